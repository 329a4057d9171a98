"""Builds the judge's input from texts. Training and serving both use it."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from samesense.analysis.folding import fold

START, END = 1, 2  # the ids of [CLS] and [SEP]
# Each subword token has a mark, so that the model need not learn to see what the texts share.
# A mark is the sum of the flags that apply, plus PER_TEXT times the index of the token's text.
SUBWORD_REPEATED = 1  # the other text has this subword token
WORD_REPEATED = 2  # the other text has the whole word
IN_QUESTION = 4  # the question has the whole word
PER_TEXT = 8
MARKS = 3 * PER_TEXT  # how many different marks there are
NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")
CONTROL_WORD = re.compile(r"\[(PAD|CLS|SEP|UNK|MASK)\]")  # in a user's text it stays text
SHORTEST_PART = 4  # letters; a shorter word is part of too many others by accident


class TokenizedWord(NamedTuple):
    """A word with its subword tokens."""

    key: str  # its letters and digits, in lower case
    ids: list[int]
    subwords: list[str]  # in lower case


class ModelInput(NamedTuple):
    """The id and the mark of each subword token."""

    ids: list[int]
    marks: list[int]


class InputBuilder:
    """Tokenizes texts, and marks the words that they share."""

    def __init__(
        self, split: Callable[[str], list[int]], name: Callable[[int], str | None]
    ) -> None:
        """`split` gives the ids of a word's subword tokens, and `name` the token for an id."""
        self._split, self._name = split, name
        self._word = lru_cache(30_000)(self._read_word)

    def build(self, first: str, second: str, question: str = "") -> ModelInput:
        """The input for two texts. For an answer, they are the answer and then its reference."""
        a, b, asked = (self._words(text) for text in (first, second, question))
        in_question = {word.key for word in asked}
        ids, marks = [START], [0]
        sides = [(a, b), (b, a)]  # each text, with the one that it is compared with
        if asked:
            sides.append((asked, a))
        for number, (own, other) in enumerate(sides):
            keys = {word.key for word in other}
            joined = "".join(word.key for word in other)
            subwords = {subword for word in other for subword in word.subwords}
            for word in own:
                mark = number * PER_TEXT
                if word.key in keys or (len(word.key) >= SHORTEST_PART and word.key in joined):
                    mark += WORD_REPEATED
                if word.key in in_question:
                    mark += IN_QUESTION
                ids += word.ids
                marks += [
                    mark + SUBWORD_REPEATED if each in subwords else mark for each in word.subwords
                ]
            ids.append(END)
            marks.append(number * PER_TEXT)
        return ModelInput(ids, marks)

    def length(self, text: str) -> int:
        """The number of subword tokens in a text."""
        return sum(len(word.ids) for word in self._words(text))

    def _words(self, text: str) -> list[TokenizedWord]:
        words = fold(text).text.split()
        if len(words) > 2 and text.isupper():  # the vocabulary has few words in capitals
            words = [word.lower() for word in words]
        return [self._word(word) for word in words]

    def _read_word(self, word: str) -> TokenizedWord:
        ids = self._split(CONTROL_WORD.sub(r"[ \1 ]", word))
        subwords = [(self._name(each) or "").lstrip("▁").lower() for each in ids]
        return TokenizedWord(NOT_LETTER_OR_DIGIT.sub("", word.lower()), ids, subwords)
