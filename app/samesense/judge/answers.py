"""The judge on an answer and one reference."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from samesense import wordlists
from samesense.analysis.english import is_foreign
from samesense.analysis.rewriting import Rewritten
from samesense.judge.calibration import WORD, calibrated, measure
from samesense.judge.evidence import LONGEST_PAIR, Reader, Reading, cosine, texts_of, whole_of
from samesense.judge.glossary import Glossary
from samesense.judge.passages import Passage
from samesense.judge.policy import Odds
from samesense.options import Task
from samesense.result import Difference
from samesense.text import Analysis
from samesense.turns import checkpoint

LONGEST_QUESTION = 60  # words; of a longer one the end is read, where the asking is
LONGEST_REFERENCE = 170  # pieces
PARAGRAPH_FROM = 50  # words of a reference; it then has several points, and calibrates otherwise
PARAGRAPH = "paragraph"
SAME_FACT_FROM = 0.6  # the cosine of two sentences
LONGEST_PLAIN_ANSWER = 3  # sentences
LONGEST_READ_WHOLE, ASIDE_FROM = 8, 0.5  # sentences; and how much less close than the closest
LONGEST_NAME = 5  # tokens
LETTERS = re.compile(r"[^\W\d_]{4,}")


class Attempt(NamedTuple):
    answer: Analysis
    reference: Analysis
    question: str


class Marked(NamedTuple):
    odds: Odds
    vetoes: list[Difference]
    sentence: range  # the tokens of the answer's sentence that is closest to the reference
    is_foreign: bool


def mark(attempts: Sequence[Attempt], reader: Reader, glossary: Glossary) -> list[Marked]:
    excerpts = [_Excerpts(attempt, reader.model.length) for attempt in attempts]
    outputs = iter(reader.model.read([texts for each in excerpts for texts in each.inputs]))
    marks = []
    for (answer, reference, question), own in zip(attempts, excerpts, strict=True):
        output = min([next(outputs) for _ in own.inputs], key=lambda each: each.odds("answer"))
        whole = whole_of(answer, reference)
        measures = measure(output, cosine(answer, reference, whole), answer.text, reference.text)
        measures |= {
            "reference_words": _share_of_words(reference.text, answer.text, question),
            "answer_length": math.log(1 + len(answer.tokens)),
        }
        is_paragraph = len(reference.text.split()) >= PARAGRAPH_FROM
        # A paragraph has many values, and a right answer need not have them all.
        vetoes = [] if is_paragraph else reader.vetoes(answer, reference, whole, glossary)
        vetoes = [veto for veto in vetoes if not _is_given(veto, question)]
        # A few words are most often a name, which belongs to no language.
        is_sentence = len(answer.tokens) > LONGEST_NAME or answer.text.endswith(".")
        foreign = (
            is_sentence
            and is_foreign(answer.text)
            and _share_of_words(answer.text, reference.text, "") < 1
        )
        value = calibrated(PARAGRAPH if is_paragraph else Task.ANSWER, measures)
        odds = Odds(value, Reading(output, measures), bool(vetoes) or foreign)
        marks.append(Marked(odds, vetoes, own.closest, foreign))
    return marks


class _Excerpts:
    """What the model reads. Every sentence is weighed; of a long text the closest ones are read."""

    def __init__(self, attempt: Attempt, length: Callable[[str], int]) -> None:
        answer, reference, question = attempt
        question = " ".join(question.split()[-LONGEST_QUESTION:])[-8 * LONGEST_QUESTION :]
        own, other = _sentences(answer), _sentences(reference)
        whole = whole_of(answer, reference)
        said = [texts_of(answer, reference, Passage(places, whole.b))[0] for places in own]
        wanted = [reference.span(places.start, places.stop).text for places in other]
        self.cosines = _directions(answer) @ _directions(reference).T
        shared = np.array([_share_of_words(reference.text, text, question) for text in said])
        closeness = self.cosines.max(axis=1) + shared
        self.closest = own[int(closeness.argmax())]

        target = _excerpt(wanted, self.cosines.max(axis=0), LONGEST_REFERENCE, length)
        room = max(LONGEST_REFERENCE, LONGEST_PAIR - length(target) - length(question))
        # A correction follows what it corrects, and the last sentence often concludes.
        weights = np.maximum(closeness, np.append(0, closeness[:-1] - 0.2))
        weights[-1] = max(weights[-1], closeness.max() - 0.3)
        if len(said) > LONGEST_READ_WHOLE and len(other) == 1:  # the rest would only distract
            weights[weights < weights.max() - ASIDE_FROM] = -np.inf
        self.inputs = [(_excerpt(said, weights, room, length), target, question)]
        # Among many others, the model may overlook that two sentences on one fact disagree.
        on_fact = np.flatnonzero(self.cosines.max(axis=1) >= SAME_FACT_FROM)
        if len(said) > LONGEST_PLAIN_ANSWER and len(other) == 1 and 1 < len(on_fact) < len(said):
            focus = _excerpt([said[i] for i in on_fact], closeness[on_fact], room // 2, length)
            self.inputs.append((focus, target, question))


def _excerpt(
    sentences: list[str], weights: np.ndarray, room: int, length: Callable[[str], int]
) -> str:
    """The weightiest sentences that fit, in their own order. A repeat is read once."""
    chosen: dict[str, int] = {}
    for place in np.argsort(-weights, kind="stable")[: np.isfinite(weights).sum()].tolist():
        if sentences[place] not in chosen and (
            (size := length(sentences[place])) <= room or not chosen
        ):
            chosen[sentences[place]] = place
            room -= size
    return " ".join(sorted(chosen, key=chosen.__getitem__))


def _sentences(text: Analysis) -> list[range]:
    groups = (list(group) for _, group in groupby(text.tokens, lambda token: token.sentence))
    return [range(tokens[0].i, tokens[-1].i + 1) for tokens in groups]


def _directions(text: Analysis) -> np.ndarray:
    assert text.encoding
    vectors = text.encoding.sentences
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def _share_of_words(text: str, other: str, question: str) -> float:
    """How many of a text's own content words the other has, by their first letters."""

    def stems(words: str) -> set[str]:
        found = WORD.findall(words.lower())
        return {word[:5] for word in set(found) - wordlists.words("nltk-stop-words") or found}

    own = stems(text) - stems(question) or stems(text)
    return len(own & stems(other)) / max(1, len(own))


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
