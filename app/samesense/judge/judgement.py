"""From the evidence to the verdict, the score and the probability."""

from dataclasses import dataclass
from typing import NamedTuple

from samesense.core.options import Task
from samesense.core.result import Difference, Term, Verdict
from samesense.judge.calibration import terms, words_of
from samesense.judge.changes import REPLACEMENTS, Nature, WordChange
from samesense.judge.evidence import Evidence, Part, Reading
from samesense.judge.outputs import VERDICTS
from samesense.judge.policy import (
    assess_pair,
    decide,
    decisive_changes,
    meaning_logit,
    whole_text_veto,
)
from samesense.judge.profile import DEFAULT, Profile

# The floor and the cap of each verdict's score, after the wording of the STS scale.
SCORES = {
    Verdict.EQUIVALENT: (4.0, 5.0),
    Verdict.A_SAYS_MORE: (1.5, 4.4),
    Verdict.B_SAYS_MORE: (1.5, 4.4),
    Verdict.CONFLICT: (1.0, 3.0),
    Verdict.RELATED: (0.5, 3.9),
    Verdict.UNRELATED: (0.0, 1.5),
}
SAME_WORDS_FLOOR = 4.9
TOPIC_SCALE = 3.0  # what sentences without a counterpart earn at a cosine of 1
SAME_TOPIC_FROM = 0.25  # the cosine of texts that have no passage in common
SAYING_MORE = (Verdict.A_SAYS_MORE, Verdict.B_SAYS_MORE)
OTHER_STATEMENT = (Verdict.RELATED, Verdict.UNRELATED)


class Ruling(NamedTuple):
    part: Part
    verdict: Verdict
    breakdown: tuple[Term, ...]
    overlooked: tuple[WordChange, ...] = ()  # the changed words that the verdict rests on


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    breakdown: tuple[Term, ...]  # the terms of the score, then its floor and its cap
    same: bool
    probability: float
    sure: bool
    rulings: list[Ruling]
    veto: Difference | None  # one that rests on the whole texts, not on a passage

    @property
    def score(self) -> float:
        return total(self.breakdown)


def judge(evidence: Evidence, task: Task, profile: Profile = DEFAULT) -> Judgement:
    assessment = {each: assess_pair(evidence, each) for each in {task, Task.MEANING}}
    answers = {each: decide(own, each, profile) for each, own in assessment.items()}
    is_equivalent = answers[Task.MEANING][0]
    # A profile may fail texts whose passages all pass by default. The weakest one then fails.
    weakest = None if assessment[Task.MEANING].vetoed else min(evidence.parts, key=meaning_logit)
    rulings = [
        _rule(evidence, part, is_equivalent or (part is not weakest and _passes(evidence, part)))
        for part in evidence.parts
    ]
    veto = whole_text_veto(evidence)
    verdict, breakdown = rulings[0].verdict, rulings[0].breakdown
    if len(rulings) > 1 or veto:
        verdict = _overall(evidence, rulings, is_equivalent, bool(veto))
        breakdown = _overall_terms(evidence, rulings, verdict)
    return Judgement(verdict, breakdown, *answers[task], rulings, veto)


def total(breakdown: tuple[Term, ...]) -> float:
    *parts, floor, cap = breakdown
    return min(cap.value, max(floor.value, sum(term.value for term in parts)))


def _passes(evidence: Evidence, part: Part) -> bool:
    is_vetoed = part.vetoes or decisive_changes(part) or evidence.is_not_english
    return meaning_logit(part) >= 0 and not is_vetoed


def _rule(evidence: Evidence, part: Part, passes: bool) -> Ruling:
    passage = part.passage
    if passage.identical and (evidence.parts[1:] or not evidence.is_not_english):
        return Ruling(
            part, Verdict.EQUIVALENT, (Term("identical", 5.0), *_limits(SAME_WORDS_FLOOR, 5))
        )
    if not part.reading:
        lone = Verdict.A_SAYS_MORE if passage.a else Verdict.B_SAYS_MORE
        both = Verdict.UNRELATED if evidence.is_far else Verdict.RELATED
        verdict = both if passage.a and passage.b else lone
        breakdown = (Term("cosine", TOPIC_SCALE * evidence.cosine), *_limits(*SCORES[verdict]))
        return Ruling(part, verdict, breakdown)
    parts = [Term(*term) for term in terms("score", part.reading.measures).items()]
    score = sum(term.value for term in parts)
    would_pass = meaning_logit(part) >= 0 and not (part.vetoes or evidence.is_not_english)
    if would_pass and (overlooked := decisive_changes(part)):
        verdict = _verdict_of_changes(overlooked)
        return Ruling(part, verdict, (*parts, *_limits(*SCORES[verdict])), overlooked)
    verdict = Verdict.EQUIVALENT if passes else _likeliest(evidence, part, part.reading, score)
    floor, cap = SCORES[verdict]
    if passes and part.reading.measures["shared_words"] == 1:
        floor = SAME_WORDS_FLOOR
    # The alignment also knows best what was added, where the judge has seen that something was.
    added = decisive_changes(part) if verdict in SAYING_MORE and not part.vetoes else ()
    return Ruling(part, verdict, (*parts, *_limits(floor, cap)), added)


def _likeliest(evidence: Evidence, part: Part, reading: Reading, score: float) -> Verdict:
    """Of the verdicts other than `equivalent`, the likeliest one that suits the score."""
    allowed = [verdict for verdict in VERDICTS[1:] if score >= SCORES[verdict][0]]
    if score > SCORES[Verdict.UNRELATED][1] or reading.measures["shared_words"] >= 0.5:
        allowed = [each for each in allowed if each is not Verdict.UNRELATED] or [Verdict.RELATED]
    verdict = max(allowed or [Verdict.UNRELATED], key=reading.output.logit)
    is_same_statement = verdict not in OTHER_STATEMENT or meaning_logit(part) >= 0
    # The model may take a changed unit or code for another statement, though all else agrees.
    is_close = score > SCORES[Verdict.CONFLICT][1] or reading.measures["shared_words"] >= 0.75
    if part.vetoes and (is_same_statement or is_close or _only_vetoed_words_differ(evidence, part)):
        return Verdict.CONFLICT
    return Verdict.RELATED if is_same_statement and evidence.is_not_english else verdict


def _verdict_of_changes(changes: tuple[WordChange, ...]) -> Verdict:
    is_replaced = any(change.nature in (*REPLACEMENTS, Nature.PERSON) for change in changes)
    if is_replaced or any(phrase.is_negation for change in changes for phrase in change.phrases):
        return Verdict.CONFLICT
    if not any(change.b for change in changes):
        return Verdict.A_SAYS_MORE
    return Verdict.RELATED if any(change.a for change in changes) else Verdict.B_SAYS_MORE


def _only_vetoed_words_differ(evidence: Evidence, part: Part) -> bool:
    sides = (evidence.a, part.passage.a), (evidence.b, part.passage.b)
    own, other = (words_of(text.span(places.start, places.stop).text) for text, places in sides)
    vetoed = " ".join(span.text for veto in part.vetoes for span in (veto.a, veto.b) if span)
    return own ^ other <= words_of(vetoed)


def _overall(
    evidence: Evidence, rulings: list[Ruling], is_equivalent: bool, is_vetoed: bool
) -> Verdict:
    if is_equivalent:
        return Verdict.EQUIVALENT
    verdicts = {ruling.verdict for ruling in rulings}
    if is_vetoed or Verdict.CONFLICT in verdicts:
        return Verdict.CONFLICT
    for verdict in SAYING_MORE:
        if verdicts - {Verdict.EQUIVALENT} == {verdict}:
            return verdict
    shares_passage = any(
        r.part.passage.a and r.part.passage.b and r.verdict not in OTHER_STATEMENT for r in rulings
    )
    is_related = shares_passage or evidence.cosine >= SAME_TOPIC_FROM
    return Verdict.RELATED if is_related else Verdict.UNRELATED


def _overall_terms(evidence: Evidence, rulings: list[Ruling], verdict: Verdict) -> tuple[Term, ...]:
    """Each passage counts by its share of the tokens."""
    matched = alone = 0.0
    for ruling in rulings:
        passage = ruling.part.passage
        if passage.differs or passage.identical:
            matched += passage.size * total(ruling.breakdown)
        else:
            alone += passage.size * TOPIC_SCALE * max(evidence.cosine, 0)
    return (
        Term("matched_sentences", matched / evidence.size),
        Term("other_sentences", alone / evidence.size),
        *_limits(*SCORES[verdict]),
    )


def _limits(floor: float, cap: float) -> tuple[Term, Term]:
    return Term("floor", floor), Term("cap", cap)
