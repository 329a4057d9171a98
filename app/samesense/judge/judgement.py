"""Turns the evidence on two texts into their verdict, their score and their probability."""

from dataclasses import dataclass
from typing import NamedTuple

from samesense.core.options import Task
from samesense.core.result import Difference, Term, Verdict
from samesense.judge.calibration import terms, words_of
from samesense.judge.changes import REPLACEMENTS, Nature, WordChange
from samesense.judge.evidence import Evidence, JudgeReading, PassageEvidence
from samesense.judge.outputs import VERDICTS
from samesense.judge.policy import (
    assess_pair,
    decide,
    decisive_changes,
    meaning_logit,
    whole_text_veto,
)
from samesense.judge.profile import DEFAULT, Profile


class ScoreRange(NamedTuple):
    """The lowest and the highest score that go with a verdict."""

    floor: float
    cap: float


# They follow the descriptions of the grades on the STS scale.
SCORES = {
    Verdict.EQUIVALENT: ScoreRange(4.0, 5.0),
    Verdict.A_SAYS_MORE: ScoreRange(1.5, 4.4),
    Verdict.B_SAYS_MORE: ScoreRange(1.5, 4.4),
    Verdict.CONFLICT: ScoreRange(1.0, 3.0),
    Verdict.RELATED: ScoreRange(0.5, 3.9),
    Verdict.UNRELATED: ScoreRange(0.0, 1.5),
}
SAME_WORDS_FLOOR = 4.9  # of equivalent passages that have the same words
NEVER_UNRELATED_FROM, NEARLY_SAME_WORDS_FROM = 0.5, 0.75  # the measure `shared_words`
TOPIC_SCALE = 3.0  # what sentences without a counterpart earn at a cosine of 1
SAME_TOPIC_FROM = 0.25  # the cosine of texts that have no passage in common
SAYING_MORE = (Verdict.A_SAYS_MORE, Verdict.B_SAYS_MORE)
OTHER_STATEMENT = (Verdict.RELATED, Verdict.UNRELATED)


class Ruling(NamedTuple):
    """The verdict and the terms of the score for one passage."""

    part: PassageEvidence
    verdict: Verdict
    breakdown: tuple[Term, ...]
    overlooked: tuple[WordChange, ...] = ()  # the changed words that the verdict rests on


@dataclass(frozen=True)
class Judgement:
    """The conclusion on two texts, with the rulings on their passages."""

    verdict: Verdict
    breakdown: tuple[Term, ...]  # the terms of the score, then its floor and its cap
    same: bool
    probability: float
    sure: bool
    rulings: list[Ruling]
    veto: Difference | None  # one that rests on the whole texts, not on a passage

    @property
    def score(self) -> float:
        """The similarity from 0 to 5."""
        return _score(self.breakdown)


def judge(evidence: Evidence, task: Task, profile: Profile = DEFAULT) -> Judgement:
    """The verdict and the score of two texts, with the yes or no for the task."""
    assessments = {each: assess_pair(evidence, each) for each in {task, Task.MEANING}}
    decisions = {each: decide(own, each, profile) for each, own in assessments.items()}
    # The verdict always follows the task `meaning`.
    is_equivalent = decisions[Task.MEANING].same
    # A profile's stricter threshold can give a no though every passage passes by default.
    # The no is then blamed on the weakest passage, unless a veto accounts for it.
    blamed = None if assessments[Task.MEANING].vetoed else min(evidence.parts, key=meaning_logit)
    rulings = [
        _rule(evidence, part, is_equivalent or (part is not blamed and _passes(evidence, part)))
        for part in evidence.parts
    ]
    veto = whole_text_veto(evidence)
    verdict, breakdown = rulings[0].verdict, rulings[0].breakdown
    if len(rulings) > 1 or veto:
        verdict = _overall(evidence, rulings, is_equivalent, bool(veto))
        breakdown = _overall_terms(evidence, rulings, verdict)
    same, probability, sure = decisions[task]
    return Judgement(verdict, breakdown, same, probability, sure, rulings, veto)


def _score(breakdown: tuple[Term, ...]) -> float:
    """The sum of the terms, held between the floor and the cap that end the breakdown."""
    *parts, floor, cap = breakdown
    return min(cap.value, max(floor.value, sum(term.value for term in parts)))


def _passes(evidence: Evidence, part: PassageEvidence) -> bool:
    """Whether a passage is equivalent by default, without a profile."""
    is_vetoed = part.vetoes or decisive_changes(part) or evidence.is_not_english
    return meaning_logit(part) >= 0 and not is_vetoed


def _rule(evidence: Evidence, part: PassageEvidence, passes: bool) -> Ruling:
    """The ruling on one passage. `passes` says whether it counts as equivalent."""
    passage = part.passage
    if passage.identical and (len(evidence.parts) > 1 or not evidence.is_not_english):
        breakdown = (Term("identical", 5.0), *_limits(SAME_WORDS_FLOOR, 5))
        return Ruling(part, Verdict.EQUIVALENT, breakdown)
    if not part.reading:
        if passage.a and passage.b:
            verdict = Verdict.UNRELATED if evidence.is_far else Verdict.RELATED
        else:
            verdict = Verdict.A_SAYS_MORE if passage.a else Verdict.B_SAYS_MORE
        breakdown = (Term("cosine", TOPIC_SCALE * evidence.cosine), *_limits(*SCORES[verdict]))
        return Ruling(part, verdict, breakdown)
    score_terms = [Term(*term) for term in terms("score", part.reading.measures).items()]
    score = sum(term.value for term in score_terms)
    would_pass = meaning_logit(part) >= 0 and not (part.vetoes or evidence.is_not_english)
    if would_pass and (overlooked := decisive_changes(part)):
        verdict = _verdict_of_changes(overlooked)
        return Ruling(part, verdict, (*score_terms, *_limits(*SCORES[verdict])), overlooked)
    verdict = (
        Verdict.EQUIVALENT if passes else _most_likely_verdict(evidence, part, part.reading, score)
    )
    floor, cap = SCORES[verdict]
    if passes and part.reading.measures["shared_words"] == 1:
        floor = SAME_WORDS_FLOOR
    # The judge only sees that something was added. The alignment knows which words.
    added = decisive_changes(part) if verdict in SAYING_MORE and not part.vetoes else ()
    return Ruling(part, verdict, (*score_terms, *_limits(floor, cap)), added)


def _most_likely_verdict(
    evidence: Evidence, part: PassageEvidence, reading: JudgeReading, score: float
) -> Verdict:
    """Of the verdicts other than `equivalent`, the most likely one that suits the score."""
    shared_words = reading.measures["shared_words"]
    others = (verdict for verdict in VERDICTS if verdict is not Verdict.EQUIVALENT)
    allowed = [verdict for verdict in others if score >= SCORES[verdict].floor]
    if score > SCORES[Verdict.UNRELATED].cap or shared_words >= NEVER_UNRELATED_FROM:
        allowed = [each for each in allowed if each is not Verdict.UNRELATED] or [Verdict.RELATED]
    verdict = max(allowed or [Verdict.UNRELATED], key=reading.output.logit)
    is_same_statement = verdict not in OTHER_STATEMENT or meaning_logit(part) >= 0
    # The judge may take a changed unit or code for another statement, though all else agrees.
    is_close = score > SCORES[Verdict.CONFLICT].cap or shared_words >= NEARLY_SAME_WORDS_FROM
    if part.vetoes and (is_same_statement or is_close or _only_vetoed_words_differ(evidence, part)):
        return Verdict.CONFLICT
    return Verdict.RELATED if is_same_statement and evidence.is_not_english else verdict


def _verdict_of_changes(changes: tuple[WordChange, ...]) -> Verdict:
    """The verdict where the judge would pass a passage, but these changes rule that out."""
    is_replaced = any(change.nature in (*REPLACEMENTS, Nature.PERSON) for change in changes)
    if is_replaced or any(phrase.is_negation for change in changes for phrase in change.phrases):
        return Verdict.CONFLICT
    if not any(change.b for change in changes):
        return Verdict.A_SAYS_MORE
    if not any(change.a for change in changes):
        return Verdict.B_SAYS_MORE
    return Verdict.RELATED


def _only_vetoed_words_differ(evidence: Evidence, part: PassageEvidence) -> bool:
    own, other = (words_of(span.text) for span in part.passage.spans(evidence.a, evidence.b))
    vetoed = " ".join(span.text for veto in part.vetoes for span in (veto.a, veto.b) if span)
    return own.symmetric_difference(other) <= words_of(vetoed)


def _overall(
    evidence: Evidence, rulings: list[Ruling], is_equivalent: bool, is_vetoed: bool
) -> Verdict:
    """The verdict on the whole texts, from those on their passages."""
    if is_equivalent:
        return Verdict.EQUIVALENT
    verdicts = {ruling.verdict for ruling in rulings}
    if is_vetoed or Verdict.CONFLICT in verdicts:
        return Verdict.CONFLICT
    for verdict in SAYING_MORE:
        if verdicts - {Verdict.EQUIVALENT} == {verdict}:
            return verdict
    shares_passage = any(
        ruling.part.passage.a and ruling.part.passage.b and ruling.verdict not in OTHER_STATEMENT
        for ruling in rulings
    )
    is_related = shares_passage or evidence.cosine >= SAME_TOPIC_FROM
    return Verdict.RELATED if is_related else Verdict.UNRELATED


def _overall_terms(evidence: Evidence, rulings: list[Ruling], verdict: Verdict) -> tuple[Term, ...]:
    """The terms of the whole texts' score. Each passage counts by its share of the tokens."""
    matched = alone = 0.0
    for ruling in rulings:
        passage = ruling.part.passage
        if passage.differs or passage.identical:
            matched += passage.size * _score(ruling.breakdown)
        else:
            alone += passage.size * TOPIC_SCALE * max(evidence.cosine, 0)
    return (
        Term("matched_sentences", matched / evidence.size),
        Term("other_sentences", alone / evidence.size),
        *_limits(*SCORES[verdict]),
    )


def _limits(floor: float, cap: float) -> tuple[Term, Term]:
    return Term("floor", floor), Term("cap", cap)
