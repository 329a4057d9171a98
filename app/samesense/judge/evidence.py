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
from samesense.judge.outputs import ModelOutput
from samesense.judge.passages import Passage
from samesense.judge.phrases import Phrase, WordClass, is_title
from samesense.judge.product_codes import code_agreement

DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class JudgeReading:
    """The judge's output for two texts, and the measures that the calibration takes from it."""

    output: ModelOutput
    measures: Measures


@dataclass(frozen=True)
class PassageEvidence:
    """What was found in one passage."""

    passage: Passage
    reading: JudgeReading | None = None  # None if the judge was not asked
    vetoes: list[Difference] = field(default_factory=list)
    wording: Wording = field(default_factory=Wording)


@dataclass(frozen=True)
class Evidence:
    """What was found in two texts, passage by passage. The policy draws the conclusions."""

    a: Analysis
    b: Analysis
    parts: list[PassageEvidence]
    whole: JudgeReading | None  # for `duplicate`: of all passages at once, if they fit one input
    is_far: bool = False  # so dissimilar that the judge was not asked

    @cached_property
    def cosine(self) -> float:
        """The cosine of the two texts' embeddings."""
        return cosine(self.a, self.b, whole_passage(self.a, self.b))

    @cached_property
    def is_not_english(self) -> bool:
        """Whether the texts differ, and one of them is in another language."""
        return vetoes.is_not_english(self.a, self.b)

    @cached_property
    def code_difference(self) -> Difference | None:
        """The first difference in program code, if there is one."""
        return code_difference(self.a.text, self.b.text)

    @cached_property
    def are_titles(self) -> bool:
        """Whether both texts are titles or names, and no sentences."""
        return is_title(self.a) and is_title(self.b)

    @cached_property
    def code_agreement(self) -> int:
        """1 for titles that share a product code, -1 for titles with other codes, or else 0."""
        return code_agreement(self.a.text, self.b.text) if self.are_titles else 0

    @cached_property
    def changes(self) -> list[WordChange]:
        """The unexplained changes of all passages."""
        return [change for part in self.parts for change in part.wording.changes]

    @cached_property
    def unexplained(self) -> list[Phrase]:
        """The phrases of all those changes."""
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
        """How many phrases both texts have in the same order, in the passages that differ."""
        return sum(part.wording.kept for part in self.parts)

    @property
    def has_other_tense(self) -> bool:
        """Whether one text speaks of something as done, and the other of the same as to be done."""
        (past_a, present_a), (past_b, present_b) = _verbs(self.a), _verbs(self.b)
        past_only_in_a = (past_a - past_b) & (present_b - present_a)
        past_only_in_b = (past_b - past_a) & (present_a - present_b)
        return bool(past_only_in_a or past_only_in_b)

    @property
    def size(self) -> int:
        """The number of tokens in both texts."""
        return sum(part.passage.size for part in self.parts)


def _question_words(text: Analysis, phrases: list[Phrase]) -> set[str]:
    """The question words among the phrases, without a "when" or "where" that joins clauses."""
    found = set()
    for phrase in phrases:
        index = phrase.tokens[0].i
        follows_word = index > 0 and text.tokens[index - 1].text.isalnum()
        joins = phrase.key in ("when", "where") and follows_word
        if phrase.word_class is WordClass.QUESTION and not joins:
            found.add(phrase.key)
    return found


def _verbs(text: Analysis) -> tuple[set[str], set[str]]:
    """The lemmas of the verbs that stand in the past, and of those that do not."""
    return (
        {token.lemma for token in text.tokens if token.tag in ("VBD", "VBN")},
        {token.lemma for token in text.tokens if token.tag in ("VB", "VBP", "VBZ")},
    )


def whole_passage(a: Analysis, b: Analysis) -> Passage:
    """The passage that has all of both texts."""
    return Passage(range(len(a.tokens)), range(len(b.tokens)))


def cosine(a: Analysis, b: Analysis, passage: Passage) -> float:
    """The cosine of the embeddings of a passage's two sides."""
    return float(embedding_of(a, passage.a) @ embedding_of(b, passage.b))


def embedding_of(text: Analysis, indices: range) -> np.ndarray:
    """The normalised embedding of the sentences that have these tokens."""
    assert text.encoding
    first, last = text.tokens[indices[0]].sentence, text.tokens[indices[-1]].sentence
    summed = text.encoding.sentences[first : last + 1].sum(axis=0)
    return np.asarray(summed / np.linalg.norm(summed))
