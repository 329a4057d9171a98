"""The judge on an answer and one reference."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from samesense.analysis.english import is_foreign
from samesense.analysis.glossary import Glossary
from samesense.analysis.rewriting import Rewritten
from samesense.core.context import checkpoint
from samesense.core.options import Task
from samesense.core.result import Difference
from samesense.core.text import Analysis, Span
from samesense.judge.answer_lists import IsSynonym, list_gap
from samesense.judge.answer_values import gives_the_value, shared_bounds
from samesense.judge.answer_words import (
    count_words,
    sentence_cosines,
    sentences,
    share_of_words,
    stems,
)
from samesense.judge.calibration import calibrated, measure
from samesense.judge.doubts import Doubt
from samesense.judge.evidence import Reading, cosine, whole_of
from samesense.judge.model import CrossEncoder
from samesense.judge.passages import Passage
from samesense.judge.policy import Assessment
from samesense.judge.policy.answers import AnswerRuling, is_read_by_sentence
from samesense.judge.reader import LONGEST_PAIR, Reader, texts_of
from samesense.judge.support.retrieval import SourceIndex
from samesense.judge.support.sentences import claims_of, sentences_of
from samesense.judge.support.weighing import weigh

LONGEST_REFERENCE = 170  # subword tokens
PARAGRAPH_FROM = 50  # words of a reference; it then has several points
SAME_FACT_FROM = 0.6  # the cosine of two sentences
LONGEST_PLAIN_ANSWER = 3  # sentences
LONGEST_READ_WHOLE, ASIDE_FROM = 8, 0.5  # sentences; and how much less close than the closest
OTHER_MATTER_BELOW, FEWEST_IN_ASIDE = 0.3, 2  # the cosine with the reference; content words
MOST_VALUE_PAIRS = 5_000  # with more, equal values keep their spellings: it would take too long
LONGEST_ALIGNED = 300  # tokens of both texts; longer ones are compared sentence by sentence
LONGEST_NAME = 5  # tokens
LETTERS = re.compile(r"[^\W\d_]{4,}")


class Attempt(NamedTuple):
    answer: Analysis
    reference: Analysis
    question: str


class Marked(NamedTuple):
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
    excerpts = [_Excerpts(attempt, reader.model) for attempt in attempts]
    outputs = iter(reader.model.read([texts for each in excerpts for texts in each.inputs]))
    marks = []
    for (answer, reference, question), own in zip(attempts, excerpts, strict=True):
        output = min([next(outputs) for _ in own.inputs], key=lambda each: each.logit("answer"))
        whole = whole_of(answer, reference)
        measures = measure(output, cosine(answer, reference, whole), answer.text, reference.text)
        shared, total = count_words(reference.text, answer.text, question)
        measures |= {
            "reference_words": shared / total,
            # A right answer has a smaller share of a long reference's words than of a short one's.
            "shared_reference_words": shared / math.sqrt(total),
            "missing_words": math.log1p(total - shared),
            "answer_length": math.log(1 + len(answer.tokens)),
        }
        is_paragraph = len(reference.text.split()) >= PARAGRAPH_FROM
        logit = calibrated(Task.ANSWER, measures)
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
        vetoes = [veto for veto in dict.fromkeys(ruling.vetoes) if not _is_given(veto, question)]
        # A few words are most often a name, which belongs to no language.
        is_sentence = len(answer.tokens) > LONGEST_NAME or answer.text.endswith(".")
        foreign = (
            is_sentence
            and is_foreign(answer.text)
            and share_of_words(answer.text, reference.text) < 1
        )
        assessment = Assessment(ruling.logit, Reading(output, measures), bool(vetoes))
        if foreign:
            assessment = assessment._replace(logit=0.0, vetoed=True)
            ruling.doubts.add(Doubt.NOT_ENGLISH)
        span, size = answer.span(own.closest.start, own.closest.stop), len(reference.tokens)
        marks.append(Marked(assessment, vetoes, own.closest, span, size, foreign, ruling.doubts))
    return marks


class _Excerpts:
    """What the model reads. Every sentence is weighed; of a long text the closest ones are read."""

    def __init__(self, attempt: Attempt, model: CrossEncoder) -> None:
        answer, reference, question = attempt
        question = model.clipped_question(question)
        own, other = sentences(answer), sentences(reference)
        whole = whole_of(answer, reference)
        said = [answer.span(indices.start, indices.stop).text for indices in own]
        if len(answer.values) * len(reference.values) <= MOST_VALUE_PAIRS:
            said = [texts_of(answer, reference, Passage(indices, whole.b))[0] for indices in own]
        wanted = [reference.span(places.start, places.stop).text for places in other]
        self.cosines = sentence_cosines(answer, reference)
        shared = np.array([share_of_words(reference.text, text, question) for text in said])
        closeness = self.cosines.max(axis=1) + shared
        self.closest = own[int(closeness.argmax())]

        target = _excerpt(wanted, self.cosines.max(axis=0), LONGEST_REFERENCE, model)
        room = max(LONGEST_REFERENCE, LONGEST_PAIR - model.length(target) - model.length(question))
        # A correction follows what it corrects, and the last sentence often concludes.
        weights = np.maximum(closeness, np.append(0, closeness[:-1] - 0.2))
        weights[-1] = max(weights[-1], closeness.max() - 0.3)
        if len(said) > LONGEST_READ_WHOLE and len(other) == 1:  # the rest would only distract
            weights[weights < weights.max() - ASIDE_FROM] = -np.inf
        weights[
            _asides(answer, reference, question, self.cosines, int(closeness.argmax()))
        ] = -np.inf
        self.inputs = [(_excerpt(said, weights, room, model), target, question)]
        # Among many others, the model may overlook that two sentences on one fact disagree.
        on_fact = np.flatnonzero(self.cosines.max(axis=1) >= SAME_FACT_FROM)
        if len(said) > LONGEST_PLAIN_ANSWER and len(other) == 1 and 1 < len(on_fact) < len(said):
            focus = _excerpt([said[i] for i in on_fact], closeness[on_fact], room // 2, model)
            self.inputs.append((focus, target, question))


def _asides(
    answer: Analysis, reference: Analysis, question: str, cosines: np.ndarray, closest: int
) -> list[int]:
    """The sentences on another matter. The judge would take them for a second guess."""
    said = sentences_of(answer)
    topic = stems(f"{reference.text} {question} {said[closest].span.text}")
    return [
        index
        for index, sentence in enumerate(said)
        if cosines[index].max() < OTHER_MATTER_BELOW
        and len(sentence.words) >= FEWEST_IN_ASIDE
        and not stems(sentence.span.text) & topic
        and not (sentence.denies or any(token.pos == "PRON" for token in sentence.tokens))
    ]


def _excerpt(texts: list[str], weights: np.ndarray, room: int, model: CrossEncoder) -> str:
    """The weightiest sentences that fit, in their own order. A repeat is read once."""
    chosen: dict[str, int] = {}
    for index in np.argsort(-weights, kind="stable")[: np.isfinite(weights).sum()].tolist():
        text = texts[index] if chosen else model.clipped(texts[index])
        if text not in chosen and ((size := model.length(text)) <= room or not chosen):
            chosen[text] = index
            room -= size
    return " ".join(sorted(chosen, key=chosen.__getitem__))


def _is_given(veto: Difference, question: str) -> bool:
    """A value that the question states is neither an answer nor asked for."""
    return any(
        re.search(rf"(?<![\w.,]){re.escape(span.text)}(?![\w]|[.,]\d)", question, re.I)
        and not re.search(r"\bor\b|\b[A-D][).]", question)
        for span in (veto.a, veto.b)
        if span and span.value
    )


def without_slips(answer: Rewritten, reference: str, is_word: Callable[[str], bool]) -> Rewritten:
    """What is no word, and nearly a word of the reference, is read as that word."""
    meant = {word.lower(): word for word in LETTERS.findall(reference)}

    def mend(found: re.Match[str]) -> str:
        checkpoint()
        typed = found[0].lower()
        most = 1 if len(typed) < 7 else 2
        near = process.extractOne(typed, meant.keys(), scorer=OSA.distance, score_cutoff=most)
        if not near or not near[1] or near[0][0] != typed[0] or is_word(typed):
            return found[0]
        return meant[near[0]] if is_word(near[0]) or near[1] == 1 < len(typed) // 3 else found[0]

    return answer.sub(LETTERS, mend)
