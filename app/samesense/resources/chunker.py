"""Labels a sentence's words with the chunk types of CoNLL-2000, using CRFsuite."""

from collections.abc import Sequence
from pathlib import Path

import pycrfsuite
from more_itertools import sliding_window

from samesense.core.wordlists import WEIGHTS

CHUNKER_WEIGHTS = WEIGHTS / "chunker.crfsuite"


class Chunker:
    """The trained CRF. It is not thread-safe, so the engine's lock guards it."""

    def __init__(self, weights: Path = CHUNKER_WEIGHTS) -> None:
        self._model = weights.read_bytes()  # CRFsuite reads from this buffer and does not copy it
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)

    def labels(self, words: Sequence[str], tags: Sequence[str]) -> list[str]:
        """A label such as B-NP, I-NP or O for each lower-case word."""
        labels: list[str] = self._tagger.tag(features(words, tags))
        return labels


def features(words: Sequence[str], tags: Sequence[str]) -> list[list[bytes]]:
    """Each word's features, for both training and serving.

    They are few, and in bytes, since copying them into CRFsuite is the main cost.
    """
    word_windows = sliding_window(["^", *words, "$"], 3)
    tag_windows = sliding_window(["^", "^", *tags, "$", "$"], 5)  # t2 is the word's own tag
    return [
        (
            f"a{word} b{before} c{after} d{t2} e{t1}|{t2} f{t2}|{t3} g{t0}|{t1}|{t2} "
            f"h{t1}|{t2}|{t3} i{t2}|{t3}|{t4} j{before}|{word} k{word}|{t3} l{t1}|{word}"
        )
        .encode()
        .split()
        for (before, word, after), (t0, t1, t2, t3, t4) in zip(
            word_windows, tag_windows, strict=True
        )
    ]
