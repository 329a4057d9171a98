"""The sentence encoder: a vector for each word piece of a sentence."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from samesense.resources.runtime import Transformer, Vectors

WORD = re.compile(r"[^\W_]+|\S")
START_MARKER, END_MARKER = 101, 102
WINDOW = 254  # pieces; with the two markers, the longest input the model was trained on
WORD_TABLE = "words.npy"
WORD_TABLE_SCALE = 400  # stores the parts of a unit vector in 8 bits


class EncodedSentence(NamedTuple):
    starts: list[int]  # each piece's offset in the sentence
    vectors: Vectors
    embedding: Vectors  # of the sentence: the sum of those vectors and the markers'


class Encoder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._transformer = Transformer(folder, threads)
        self._split_word = lru_cache(30_000)(self._pieces_of_word)
        self._alone = np.load(folder / WORD_TABLE)

    def words_alone(self, spellings: Sequence[tuple[str, str]]) -> Vectors:
        """For each word, the vector of the first of its spellings that is one piece, else zero."""
        piece = self._transformer.tokenizer.token_to_id
        rows = [piece(first) or piece(second) or 0 for first, second in spellings]
        vectors: Vectors = self._alone[rows] * np.float32(1 / WORD_TABLE_SCALE)
        return vectors

    def is_one_token(self, word: str) -> bool:
        """True of the 22,000 commonest words and names, in lower case."""
        return self._transformer.tokenizer.token_to_id(word) is not None

    def encode(self, sentences: Sequence[str]) -> list[EncodedSentence]:
        splits = [self._split(sentence) for sentence in sentences]
        windows = [
            [START_MARKER, *ids[first : first + WINDOW], END_MARKER]
            for ids, _ in splits
            for first in range(0, len(ids), WINDOW)
        ]
        outputs = iter(self._transformer.run(windows))
        encoded = []
        for ids, starts in splits:
            own = [next(outputs) for _ in range(0, len(ids), WINDOW)]
            vectors = np.concatenate([window[1:-1] for window in own])
            encoded.append(EncodedSentence(starts, vectors, np.concatenate(own).sum(axis=0)))
        return encoded

    def _split(self, sentence: str) -> tuple[list[int], list[int]]:
        """Word by word, because the tokenizer gives no offsets."""
        ids: list[int] = []
        starts: list[int] = []
        for word in WORD.finditer(sentence):
            for piece, offset in self._split_word(word[0]):
                ids.append(piece)
                starts.append(word.start() + offset)
        return ids, starts

    def _pieces_of_word(self, word: str) -> list[tuple[int, int]]:
        tokenizer = self._transformer.tokenizer
        pieces, offset = [], 0
        for piece in self._transformer.ids(word) or self._transformer.ids("?"):
            pieces.append((piece, min(offset, len(word) - 1)))
            offset += len((tokenizer.id_to_token(piece) or "").removeprefix("##"))
        return pieces


def build_word_table(folder: Path) -> None:
    """Encodes each whole word of the vocabulary on its own, once, at download time."""
    transformer = Transformer(folder, threads=2)
    vocabulary = transformer.tokenizer.get_vocab()
    pieces = sorted(
        piece for word, piece in vocabulary.items() if word.isascii() and word.isalpha()
    )
    outputs = transformer.run([[START_MARKER, piece, END_MARKER] for piece in pieces])
    vectors = np.array([output.sum(axis=0) for output in outputs])
    vectors -= vectors.mean(axis=0)  # what all single words share says nothing of their meaning
    vectors *= WORD_TABLE_SCALE / np.linalg.norm(vectors, axis=1, keepdims=True)
    table = np.zeros((len(vocabulary), vectors.shape[1]), np.int8)
    table[pieces] = vectors.round().clip(-127, 127)
    np.save(folder / WORD_TABLE, table)
