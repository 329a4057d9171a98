"""Compares a long reference with an answer sentence by sentence.

Read whole, two long texts that mostly agree pass, whatever one number or "not" in them says.
"""

import re
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.judge.answer_words import sentence_cosines, sentences, stems
from samesense.judge.calibration import WORD
from samesense.judge.passages import Passage
from samesense.judge.reader import LONGEST_PAIR, Reader, texts_of
from samesense.judge.vetoes import DISAGREEING, disagreeing_values
from samesense.result import Difference, Kind
from samesense.text import Analysis, Span
from samesense.turns import checkpoint

PAIRED_FROM = 0.55  # the cosine of two sentences that may state one fact
WORD_FOR_WORD_FROM = 0.75  # the share of words that two sentences have in the same order
# Stop words that can change what a sentence says.
OPERATIVE = {"and", "or", "all", "some", "only", "if", "before", "after", "over", "under", "can"}
MOST_READ = 12  # pairs that the judge reads: first those where only one side denies
MOST_VALUES = 200  # of a text, among which another spelling of a value is looked for
MOST_IN_PAIR = 24  # values of two sentences; more are no prose, and slow to compare
BARE_NUMBER = re.compile(r"[a-z ]{0,9}[-\d.,/]+")
NEGATION = re.compile(r"\b(?:no|not|never|none|nothing|neither|cannot|without)\b|n['’]t\b", re.I)


class SentencePair(NamedTuple):
    """A sentence of the answer, and the reference's sentence on the same matter."""

    whole: Difference
    cosine: float
    shared_words: float  # of the sentence that has fewer
    one_denies: bool  # they have different numbers of negations
    is_edited: bool  # nearly word for word, yet the answer lacks a word that matters
    changed_values: list[Difference]  # each stands nowhere in the other text
    other_values: list[
        Difference
    ]  # codes, bounds, and values that stand elsewhere in the other text
    has_units: bool  # a changed value is no bare number, so the two measure the same thing
    conflict: float = -np.inf  # the judge's logit, if it read them


def sentence_pairs(answer: Analysis, reference: Analysis, reader: Reader) -> list[SentencePair]:
    """Each sentence with its most similar one in the other text, unless they are the same."""
    own, other = sentences(answer), sentences(reference)
    cosines = sentence_cosines(answer, reference)
    indices = {*enumerate(cosines.argmax(axis=1).tolist())}
    indices |= {(row, column) for column, row in enumerate(cosines.argmax(axis=0).tolist())}
    found = []
    for row, column in sorted(indices):
        passage, cosine = Passage(own[row], other[column]), float(cosines[row, column])
        if cosine >= PAIRED_FROM and (pair := _pair(answer, reference, passage, cosine)):
            found.append((pair, passage))
    found.sort(key=lambda each: (not each[0].one_denies, -each[0].cosine))
    texts = [texts_of(answer, reference, passage) for _, passage in found[:MOST_READ]]
    pairs = [pair for pair, _ in found]
    for index, (said, wanted) in enumerate(texts):
        if reader.model.length(said) + reader.model.length(wanted) <= LONGEST_PAIR:
            [output] = reader.model.compare([(said, wanted)], both_ways=False)
            pairs[index] = pairs[index]._replace(conflict=output.odds("conflict"))
    return pairs


def _pair(
    answer: Analysis, reference: Analysis, passage: Passage, cosine: float
) -> SentencePair | None:
    checkpoint()
    said = answer.span(passage.a.start, passage.a.stop)
    wanted = reference.span(passage.b.start, passage.b.stop)
    sides = (answer, passage.a), (reference, passage.b)
    values = sum(value.first in indices for text, indices in sides for value in text.values)
    if said.text == wanted.text or values > MOST_IN_PAIR:
        return None
    x, y = stems(said.text), stems(wanted.text)
    changed: list[Difference] = []
    other: list[Difference] = []
    for each in disagreeing_values(answer, reference, passage):
        is_elsewhere = _has(reference, answer, each.a) or _has(answer, reference, each.b)
        # Codes in formulas differ by the writer's choice, and bounds have a rule of their own.
        (changed if each.kind in (Kind.NUMBER, Kind.TIME) and not is_elsewhere else other).append(
            each
        )
    one_denies = len(NEGATION.findall(said.text)) != len(NEGATION.findall(wanted.text))
    whole = Difference(Kind.NEGATION if one_denies else Kind.OPPOSITE, said, wanted)
    shared = len(x & y) / max(1, min(len(x), len(y)))
    has_units = any(each.a and not BARE_NUMBER.fullmatch(each.a.value or "") for each in changed)
    is_edited = _is_edited(*texts_of(answer, reference, passage))
    return SentencePair(whole, cosine, shared, one_denies, is_edited, changed, other, has_units)


def _is_edited(said: str, wanted: str) -> bool:
    x, y = WORD.findall(said.lower()), WORD.findall(wanted.lower())
    if Indel.normalized_similarity(x, y) < WORD_FOR_WORD_FROM:
        return False
    return bool(stems(wanted) - stems(said) or (set(x) ^ set(y)) & OPERATIVE)


def _has(text: Analysis, source: Analysis, span: Span | None) -> bool:
    """Whether the text has the value that stands at the span of the source."""
    start = span.start if span else -1
    value = next((v for v in source.values if source.tokens[v.first].start == start), None)
    refusing = (*DISAGREEING, Agreement.UNRELATED)
    return value is not None and any(
        compare_values(value, other) not in refusing for other in text.values[:MOST_VALUES]
    )
