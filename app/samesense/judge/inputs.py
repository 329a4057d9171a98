"""The pair model's input. Training and serving both build it here."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from samesense.analysis.folding import fold

START, END = 1, 2
# A piece's mark is the sum of these. It spares the model learning to see that a word is repeated.
PIECE_REPEATED, WORD_REPEATED, IN_QUESTION, PER_TEXT = 1, 2, 4, 8
MARKS = 3 * PER_TEXT
NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")
CONTROL_WORD = re.compile(r"\[(PAD|CLS|SEP|UNK|MASK)\]")  # in a user's text it stays text
SHORTEST_PART = 4  # letters; a shorter word stands inside too many others by chance


class Word(NamedTuple):
    key: str  # its letters and digits, in lower case
    ids: list[int]
    pieces: list[str]  # in lower case


class Input(NamedTuple):
    ids: list[int]
    marks: list[int]


class InputBuilder:
    def __init__(
        self, split: Callable[[str], list[int]], name: Callable[[int], str | None]
    ) -> None:
        """`split` gives the ids of a word's pieces, and `name` the piece for an id."""
        self._split, self._name = split, name
        self._word = lru_cache(30_000)(self._read_word)

    def build(self, first: str, second: str, question: str = "") -> Input:
        """For an answer, the first text is the answer and the second its reference."""
        a, b, asked = (self._words(text) for text in (first, second, question))
        in_question = {word.key for word in asked}
        ids, marks = [START], [0]
        for number, (own, other) in enumerate(((a, b), (b, a), (asked, a))[: 3 if asked else 2]):
            keys = {word.key for word in other}
            joined = "".join(word.key for word in other)
            pieces = {piece for word in other for piece in word.pieces}
            for word in own:
                repeated = word.key in (joined if len(word.key) >= SHORTEST_PART else keys)
                mark = number * PER_TEXT + repeated * WORD_REPEATED
                mark += (word.key in in_question) * IN_QUESTION
                ids += word.ids
                marks += [mark + (piece in pieces) * PIECE_REPEATED for piece in word.pieces]
            ids.append(END)
            marks.append(number * PER_TEXT)
        return Input(ids, marks)

    def length(self, text: str) -> int:
        return sum(len(word.ids) for word in self._words(text))

    def _words(self, text: str) -> list[Word]:
        words = fold(text).text.split()
        if len(words) > 2 and text.isupper():  # the vocabulary has few words in capitals
            words = [word.lower() for word in words]
        return [self._word(word) for word in words]

    def _read_word(self, word: str) -> Word:
        ids = self._split(CONTROL_WORD.sub(r"[ \1 ]", word))
        pieces = [(self._name(piece) or "").lstrip("▁").lower() for piece in ids]
        return Word(NOT_LETTER_OR_DIGIT.sub("", word.lower()), ids, pieces)
