"""The sentence encoder, which gives a contextual embedding for each subword token of a sentence."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from more_itertools import chunked

from samesense.resources.runtime import Transformer, Vectors

WORD = re.compile(r"[^\W_]+|\S")
START_MARKER, END_MARKER = 101, 102  # [CLS] and [SEP]
WINDOW = 254  # tokens; with the two markers, the longest input the model was trained on
CACHED_WORDS = 30_000
WORD_TABLE = "words.npy"
WORD_TABLE_SCALE = 400  # stores the parts of a unit vector in 8 bits


class EncodedSentence(NamedTuple):
    """A sentence's subword tokens with their embeddings."""

    starts: list[int]  # each token's offset in the sentence
    vectors: Vectors
    embedding: Vectors  # of the sentence: the sum of those vectors and the markers'


class Encoder:
    """Runs all-MiniLM-L6-v2, and holds its embeddings of single words."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._transformer = Transformer(folder, threads)
        self._split_word = lru_cache(CACHED_WORDS)(self._tokens_of_word)
        self._alone = np.load(folder / WORD_TABLE)

    def words_alone(self, spellings: Sequence[tuple[str, str]]) -> Vectors:
        """Each word's embedding without context.

        It is that of the first of its two spellings that is a single token, and zero if neither is.
        """
        to_id = self._transformer.tokenizer.token_to_id
        rows = [to_id(first) or to_id(second) or 0 for first, second in spellings]
        vectors: Vectors = self._alone[rows] * np.float32(1 / WORD_TABLE_SCALE)
        return vectors

    def is_one_token(self, word: str) -> bool:
        """Whether the vocabulary has the word, as it has the 22,000 commonest in lower case."""
        return self._transformer.tokenizer.token_to_id(word) is not None

    def encode(self, sentences: Sequence[str]) -> list[EncodedSentence]:
        """Encodes each sentence. A long one is read in windows, so nothing is cut off."""
        splits = [self._split(sentence) for sentence in sentences]
        windows = [
            [START_MARKER, *window, END_MARKER]
            for ids, _ in splits
            for window in chunked(ids, WINDOW)
        ]
        outputs = iter(self._transformer.run(windows))
        encoded = []
        for ids, starts in splits:
            own = [next(outputs) for _ in range(0, len(ids), WINDOW)]
            vectors = np.concatenate([window[1:-1] for window in own])
            encoded.append(EncodedSentence(starts, vectors, np.concatenate(own).sum(axis=0)))
        return encoded

    def _split(self, sentence: str) -> tuple[list[int], list[int]]:
        """The ids and offsets of the tokens. It goes by words: the tokenizer gives no offsets."""
        ids: list[int] = []
        starts: list[int] = []
        for word in WORD.finditer(sentence):
            for token_id, offset in self._split_word(word[0]):
                ids.append(token_id)
                starts.append(word.start() + offset)
        return ids, starts

    def _tokens_of_word(self, word: str) -> list[tuple[int, int]]:
        tokenizer = self._transformer.tokenizer
        tokens, offset = [], 0
        for token_id in self._transformer.ids(word) or self._transformer.ids("?"):
            tokens.append((token_id, min(offset, len(word) - 1)))
            offset += len((tokenizer.id_to_token(token_id) or "").removeprefix("##"))
        return tokens


def build_word_table(folder: Path) -> None:
    """Encodes each whole word of the vocabulary on its own, once, at download time."""
    transformer = Transformer(folder, threads=2)
    vocabulary = transformer.tokenizer.get_vocab()
    token_ids = sorted(
        token_id for word, token_id in vocabulary.items() if word.isascii() and word.isalpha()
    )
    outputs = transformer.run([[START_MARKER, token_id, END_MARKER] for token_id in token_ids])
    vectors = np.array([output.sum(axis=0) for output in outputs])
    vectors -= vectors.mean(axis=0)  # what all single words share says nothing of their meaning
    vectors *= WORD_TABLE_SCALE / np.linalg.norm(vectors, axis=1, keepdims=True)
    table = np.zeros((len(vocabulary), vectors.shape[1]), np.int8)
    table[token_ids] = vectors.round().clip(-127, 127)
    np.save(folder / WORD_TABLE, table)
