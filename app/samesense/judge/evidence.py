"""What the judge, the vetoes and the word alignment have found in two texts."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from samesense.core.result import Difference
from samesense.core.text import Analysis
from samesense.judge import vetoes
from samesense.judge.calibration import Measures
from samesense.judge.changes import WordChange, Wording
from samesense.judge.code import code_difference
from samesense.judge.outputs import Output
from samesense.judge.passages import Passage
from samesense.judge.phrases import Phrase, WordClass, is_title
from samesense.judge.product_codes import code_agreement

DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class Reading:
    output: Output
    measures: Measures


@dataclass(frozen=True)
class Part:
    passage: Passage
    reading: Reading | None = None  # only of a passage that differs, and is text
    vetoes: list[Difference] = field(default_factory=list)
    wording: Wording = field(default_factory=Wording)


@dataclass(frozen=True)
class Evidence:
    a: Analysis
    b: Analysis
    parts: list[Part]
    whole: Reading | None  # of several passages at once, for `duplicate`, where they fit
    is_far: bool = False  # so unlike that they were not read

    @cached_property
    def cosine(self) -> float:
        return cosine(self.a, self.b, whole_of(self.a, self.b))

    @cached_property
    def is_not_english(self) -> bool:
        return vetoes.is_not_english(self.a, self.b)

    @cached_property
    def code_difference(self) -> Difference | None:
        return code_difference(self.a.text, self.b.text)

    @cached_property
    def are_titles(self) -> bool:
        return is_title(self.a) and is_title(self.b)

    @cached_property
    def code_agreement(self) -> int:
        """Of two titles: 1 if they share a product code, and -1 if they have different ones."""
        return code_agreement(self.a.text, self.b.text) if self.are_titles else 0

    @cached_property
    def changes(self) -> list[WordChange]:
        return [change for part in self.parts for change in part.wording.changes]

    @cached_property
    def unexplained(self) -> list[Phrase]:
        return [phrase for change in self.changes for phrase in change.phrases]

    @property
    def only_change(self) -> WordChange | None:
        """The one change in texts that are otherwise word for word the same."""
        is_word_for_word = all(part.wording.is_word_for_word for part in self.parts)
        return self.changes[0] if is_word_for_word and len(self.changes) == 1 else None

    @property
    def has_unshared_number(self) -> bool:
        """Whether an unexplained value has digits that only one text has."""
        shared = set(DIGITS.findall(self.a.text)) & set(DIGITS.findall(self.b.text))
        values = (phrase for phrase in self.unexplained if phrase.value)
        return any(not shared.issuperset(DIGITS.findall(phrase.text)) for phrase in values)

    @property
    def asks_another_question(self) -> bool:
        """Whether a question word was replaced, or was added to a question for a yes or a no."""
        in_a = _question_words(self.a, [phrase for each in self.changes for phrase in each.a])
        in_b = _question_words(self.b, [phrase for each in self.changes for phrase in each.b])
        if in_a and in_b:
            return True
        without = self.b if in_a else self.a
        return bool((in_a | in_b) - {"how"}) and without.tokens[0].pos == "AUX"

    @property
    def kept(self) -> int:
        """The phrases that both texts have in the same order, in the passages that differ."""
        return sum(part.wording.kept for part in self.parts)

    @property
    def has_other_tense(self) -> bool:
        """Whether one text speaks of something as done, and the other of the same as to be done."""
        (done_a, open_a), (done_b, open_b) = _verbs(self.a), _verbs(self.b)
        return bool((done_a - done_b) & (open_b - open_a) or (done_b - done_a) & (open_a - open_b))

    @property
    def size(self) -> int:
        """In tokens, of both texts."""
        return sum(part.passage.size for part in self.parts)


def _question_words(text: Analysis, phrases: list[Phrase]) -> set[str]:
    """Without a "when" or a "where" that follows a word, and so only joins two clauses."""
    found = set()
    for phrase in phrases:
        index = phrase.tokens[0].i
        joins = phrase.key in ("when", "where") and index and text.tokens[index - 1].text.isalnum()
        if phrase.word_class is WordClass.QUESTION and not joins:
            found.add(phrase.key)
    return found


def _verbs(text: Analysis) -> tuple[set[str], set[str]]:
    """The lemmas of the verbs that stand in the past, and of those that do not."""
    return (
        {token.lemma for token in text.tokens if token.tag in ("VBD", "VBN")},
        {token.lemma for token in text.tokens if token.tag in ("VB", "VBP", "VBZ")},
    )


def whole_of(a: Analysis, b: Analysis) -> Passage:
    return Passage(range(len(a.tokens)), range(len(b.tokens)))


def cosine(a: Analysis, b: Analysis, passage: Passage) -> float:
    return float(direction(a, passage.a) @ direction(b, passage.b))


def direction(text: Analysis, places: range) -> np.ndarray:
    """The encoder's vector of some sentences, of length 1."""
    assert text.encoding
    first, last = text.tokens[places[0]].sentence, text.tokens[places[-1]].sentence
    total = text.encoding.sentences[first : last + 1].sum(axis=0)
    return np.asarray(total / np.linalg.norm(total))
