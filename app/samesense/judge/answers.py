"""Judges an answer against one reference."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from samesense.analysis.english import is_foreign
from samesense.analysis.glossary import Glossary
from samesense.analysis.rewriting import Rewritten
from samesense.core.context import checkpoint
from samesense.core.options import Task
from samesense.core.result import Difference
from samesense.core.text import Analysis, Span
from samesense.judge.answer_excerpts import excerpts_of
from samesense.judge.answer_lists import IsSynonym, list_gap
from samesense.judge.answer_values import gives_the_value, shared_bounds
from samesense.judge.answer_words import (
    count_words,
    share_of_words,
)
from samesense.judge.calibration import Measures, calibrated, measure
from samesense.judge.doubts import Doubt
from samesense.judge.evidence import JudgeReading, cosine, whole_passage
from samesense.judge.outputs import ModelOutput
from samesense.judge.policy import Assessment
from samesense.judge.policy.answers import AnswerRuling, is_read_by_sentence
from samesense.judge.reader import Reader
from samesense.judge.support.retrieval import SourceIndex
from samesense.judge.support.sentences import claims_of
from samesense.judge.support.weighing import weigh

PARAGRAPH_FROM = 50  # words of a reference; it then has several points
LONGEST_ALIGNED = 300  # tokens of both texts; longer ones are compared sentence by sentence
LONGEST_NAME = 5  # tokens
LONG_WORD = re.compile(r"[^\W\d_]{4,}")
TWO_TYPOS_FROM = 7  # letters of a word that may be two keystrokes off
SHORTEST_RARE_WORD = 6  # letters of a word that may be a typo for one outside the dictionary
OFFERS_CHOICES = re.compile(r"\bor\b|\b[A-D][).]")


class Attempt(NamedTuple):
    """An answer, one of its references, and the question, which may be empty."""

    answer: Analysis
    reference: Analysis
    question: str


class Marked(NamedTuple):
    """How an answer fares against one reference."""

    assessment: Assessment
    vetoes: list[Difference]
    sentence: range  # the tokens of the answer's sentence that is closest to the reference
    span: Span  # that sentence
    reference_tokens: int
    is_foreign: bool
    doubts: set[Doubt]


def mark(
    attempts: Sequence[Attempt], reader: Reader, glossary: Glossary, is_synonym: IsSynonym
) -> list[Marked]:
    """The judge's logit for each attempt, with all that speaks against a pass."""
    excerpts = [excerpts_of(*attempt, reader.model) for attempt in attempts]
    outputs = iter(reader.model.read([texts for each in excerpts for texts in each.inputs]))
    marks = []
    for attempt, own in zip(attempts, excerpts, strict=True):
        answer, reference, _ = attempt
        worst = min(islice(outputs, len(own.inputs)), key=lambda each: each.logit("answer"))
        reading = JudgeReading(worst, _measures(attempt, worst))
        logit = calibrated(Task.ANSWER, reading.measures)
        ruling = _apply_rules(attempt, logit, reader, glossary, is_synonym)
        vetoes = [
            veto for veto in dict.fromkeys(ruling.vetoes) if not _is_given(veto, attempt.question)
        ]
        assessment = Assessment(ruling.logit, reading, vetoed=bool(vetoes))
        if foreign := _is_foreign(answer, reference):
            assessment = Assessment(0.0, reading, vetoed=True)
            ruling.doubts.add(Doubt.NOT_ENGLISH)
        span, size = answer.span(own.closest.start, own.closest.stop), len(reference.tokens)
        marks.append(Marked(assessment, vetoes, own.closest, span, size, foreign, ruling.doubts))
    return marks


def _measures(attempt: Attempt, output: ModelOutput) -> Measures:
    """The measures of any pair, and those of how much of the reference the answer has."""
    answer, reference, question = attempt
    similarity = cosine(answer, reference, whole_passage(answer, reference))
    shared, total = count_words(reference.text, answer.text, question)
    return measure(output, similarity, answer.text, reference.text) | {
        "reference_words": shared / total,
        # A right answer has a smaller share of a long reference's words than of a short one's.
        "shared_reference_words": shared / math.sqrt(total),
        "missing_words": math.log1p(total - shared),
        "answer_length": math.log(1 + len(answer.tokens)),
    }


def _apply_rules(
    attempt: Attempt, logit: float, reader: Reader, glossary: Glossary, is_synonym: IsSynonym
) -> AnswerRuling:
    """Gathers the facts that each of the policy's rules needs, and applies it to the logit."""
    answer, reference, question = attempt
    whole = whole_passage(answer, reference)
    is_paragraph = len(reference.text.split()) >= PARAGRAPH_FROM
    vetoes = [] if is_paragraph else reader.vetoes(answer, reference, whole, glossary)
    ruling = AnswerRuling(logit, vetoes)
    if is_read_by_sentence(answer, reference):
        supports = weigh(claims_of(reference), SourceIndex([answer]), "", reader, glossary)
        ruling.weigh_sentences(supports)
    if whole.size <= LONGEST_ALIGNED:
        ruling.weigh_wording(reader.wording(answer, reference, whole), answer, reference)
    has_one_value = len(reference.values) == 1 and not is_paragraph
    ruling.weigh_bounds(shared_bounds(answer, reference), is_only_value=has_one_value)
    gap = list_gap(answer.text, reference.text, question, is_synonym)
    ruling.weigh_list(gap, is_paragraph=is_paragraph)
    ruling.weigh_value(is_given=gives_the_value(answer, reference))
    return ruling


def _is_foreign(answer: Analysis, reference: Analysis) -> bool:
    """Whether the answer is a sentence in another language, with words of its own."""
    # A few words are most often a name, which belongs to no language.
    if len(answer.tokens) <= LONGEST_NAME and not answer.text.endswith("."):
        return False
    return is_foreign(answer.text) and share_of_words(answer.text, reference.text) < 1


def _is_given(veto: Difference, question: str) -> bool:
    """Whether a veto rests on a value that the question states, and that is thus not asked for."""
    if OFFERS_CHOICES.search(question):
        return False
    return any(
        re.search(rf"(?<![\w.,]){re.escape(span.text)}(?![\w]|[.,]\d)", question, re.I)
        for span in (veto.a, veto.b)
        if span and span.value
    )


def without_slips(answer: Rewritten, reference: str, is_word: Callable[[str], bool]) -> Rewritten:
    """Corrects the answer's typos: each non-word that is nearly a word of the reference."""
    spellings: dict[str, str] = {word.lower(): word for word in LONG_WORD.findall(reference)}

    def correct(found: re.Match[str]) -> str:
        checkpoint()
        typed = found[0].lower()
        most = 2 if len(typed) >= TWO_TYPOS_FROM else 1
        near = process.extractOne(typed, spellings.keys(), scorer=OSA.distance, score_cutoff=most)
        if not near:
            return found[0]
        meant, distance, _ = near
        if distance == 0 or meant[0] != typed[0] or is_word(typed):
            return found[0]
        # Two names may be nearly alike, so a word outside the dictionary must be very close.
        if is_word(meant) or (distance == 1 and len(typed) >= SHORTEST_RARE_WORD):
            return spellings[meant]
        return found[0]

    return answer.sub(LONG_WORD, correct)
