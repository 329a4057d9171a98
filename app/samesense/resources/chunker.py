"""CRFsuite: a sentence's words and tags in, CoNLL-2000 chunk labels out."""

from collections.abc import Sequence
from pathlib import Path

import pycrfsuite

from samesense.core.wordlists import WEIGHTS

CHUNKER_WEIGHTS = WEIGHTS / "chunker.crfsuite"


class Chunker:
    """Not safe under threads: the engine's lock guards it."""

    def __init__(self, weights: Path = CHUNKER_WEIGHTS) -> None:
        self._model = weights.read_bytes()  # CRFsuite reads from this buffer and does not copy it
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)

    def labels(self, words: Sequence[str], tags: Sequence[str]) -> list[str]:
        """A label such as B-NP, I-NP or O for each lower-case word."""
        labels: list[str] = self._tagger.tag(features(words, tags))
        return labels


def features(words: Sequence[str], tags: Sequence[str]) -> list[list[bytes]]:
    """Shared by training and serving. Few, and in bytes, since copying them is the main cost."""
    w = ["^", *words, "$"]
    t = ["^", "^", *tags, "$", "$"]
    return [
        (
            f"a{word} b{before} c{after} d{t2} e{t1}|{t2} f{t2}|{t3} g{t0}|{t1}|{t2} "
            f"h{t1}|{t2}|{t3} i{t2}|{t3}|{t4} j{before}|{word} k{word}|{t3} l{t1}|{word}"
        )
        .encode()
        .split()
        for before, word, after, t0, t1, t2, t3, t4 in zip(
            w, w[1:], w[2:], t, t[1:], t[2:], t[3:], t[4:], strict=False
        )
    ]
