"""Turns what was found for an answer's references, points and sources into one `Check`."""

from collections.abc import Sequence
from dataclasses import replace

from samesense.analysis.english import is_foreign
from samesense.analysis.folding import is_blank
from samesense.core.messages import Message, joined
from samesense.core.options import Task
from samesense.core.result import Difference
from samesense.core.text import Span
from samesense.engine import Comparer
from samesense.jobs.check import reasons
from samesense.jobs.check.claims import original_span
from samesense.jobs.check.failure import explain_failure, mentions
from samesense.jobs.check.grounding import Grounder
from samesense.jobs.check.result import Check, Point
from samesense.jobs.check.targets import CaseComparison, TargetComparison, best_reference
from samesense.judge.policy import Decision, decide
from samesense.judge.profile import Profile

# The characters that all the points of one check may quote. Each could quote the whole answer.
MOST_QUOTED_CHARS = 20_000


class CheckBuilder:
    """Decides whether answers pass under a profile and a minimum probability, and says why."""

    def __init__(self, engine: Comparer, profile: Profile, min_probability: float | None) -> None:
        self._engine, self._profile, self._minimum = engine, profile, min_probability

    def build(self, case: CaseComparison) -> Check:
        """The answer passes if it agrees with a reference, covers every point and is supported."""
        claim_checker = Grounder(self._engine, self._profile.glossary, case.screened, case.question)
        parts = []
        if case.references:
            parts.append(self._check_references(case.references))
        if case.points:
            parts.append(self._check_points(case.points))
        if case.sources:
            parts.append(claim_checker.check(case.sources, self._minimum))
        check = _combine(parts)

        # Key points alone ask only what an answer has, and not what else it says.
        if check.passed and case.references and not case.sources:
            targets = [each.target.original for each in case.references + case.points]
            if unchecked := claim_checker.added_sentences(targets):
                quotes = [reasons.quote(span.text) for span in unchecked]
                reason = joined(check.reason, Message("answer_adds_unchecked", sentences=quotes))
                check = replace(check, reason=reason, unchecked=unchecked, sure=False)
        if is_blank(case.screened.answer.text):
            check = replace(check, reason=Message("answer_is_blank"), sure=True)
        signature = self._engine.signature(profile=self._profile)
        return replace(check, warnings=self._warnings(case), signature=signature)

    def _warnings(self, case: CaseComparison) -> tuple[str, ...]:
        answer = case.screened.answer.text
        warnings = list(self._profile.warnings_for(Task.ANSWER))
        if is_blank(answer):
            warnings.append(Message("blank_answer_fails"))
        judged_foreign = any(each.is_foreign for each in case.references + case.points)
        if judged_foreign or (case.sources and is_foreign(answer)):
            warnings.append(Message("answer_not_english"))
        return tuple(warnings)

    def _decide(self, comparison: TargetComparison) -> Decision:
        return decide(comparison.assessment, comparison.task, self._profile, self._minimum)

    def _passes_without_minimum(self, comparison: TargetComparison) -> bool:
        return decide(comparison.assessment, comparison.task, self._profile).same

    def _check_references(self, references: list[TargetComparison]) -> Check:
        index = best_reference(references)
        best = references[index]
        passed, probability, sure = self._decide(best)
        if self._minimum is not None and passed != self._passes_without_minimum(best):
            reason = _decided_by_minimum(best.target.text, passed, probability, self._minimum)
            return Check(passed, probability, reason, index, sure=sure)
        if not passed:  # the reference that the answer contradicts says more than one it ignores
            index = max(range(len(references)), key=lambda index: references[index].similarity)
        reason, differences = self._explain(references[index], passed)
        answer, reference = references[index].answer, references[index].target
        in_originals = tuple(
            Difference(each.kind, answer.restore(each.a), reference.restore(each.b))
            for each in differences
        )
        return Check(passed, probability, reason, index, in_originals, sure=sure)

    def _explain(
        self, comparison: TargetComparison, passed: bool
    ) -> tuple[Message, Sequence[Difference]]:
        """The reason against one reference, and the differences from it."""
        reference = comparison.target.text
        differences: Sequence[Difference] = ()
        if comparison.by_rule:
            reason, differences = comparison.by_rule.reason, comparison.by_rule.differences
        elif comparison.by_judge and not passed:
            reason, differences = explain_failure(self._engine, comparison, comparison.by_judge)
        else:
            reason = reasons.agrees(reference)
        if not passed and comparison.withdrawn and mentions(comparison.withdrawn, reference):
            reason = Message("answer_taken_back")
        return reason, differences

    def _check_points(self, comparisons: list[TargetComparison]) -> Check:
        longest_quote = MOST_QUOTED_CHARS // len(comparisons)
        points = tuple(self._point(comparison, longest_quote) for comparison in comparisons)
        missing = [point for point in points if not point.covered]
        reason = reasons.coverage(points)
        if missing and self._minimum and all(map(self._passes_without_minimum, comparisons)):
            weakest = min(missing, key=lambda point: point.probability)
            reason = Message(
                "point_below_minimum",
                point=reasons.quote(weakest.text),
                probability=weakest.probability,
                minimum=self._minimum,
            )
        parts = [Check(each.covered, each.probability, reason, sure=each.sure) for each in points]
        return replace(_combine(parts), points=points)

    def _point(self, comparison: TargetComparison, longest_quote: int) -> Point:
        covered, probability, sure = self._decide(comparison)
        span = None
        if covered and not is_blank(comparison.answer.text):
            span = _covering_span(comparison, longest_quote)
        return Point(comparison.target.original, covered, probability, span, sure)


def _combine(parts: list[Check]) -> Check:
    """One check that passes if all its parts do. One sure failure makes the failure sure."""
    failed = [part for part in parts if not part.passed]
    return replace(
        parts[0],
        passed=not failed,
        sure=any(part.sure for part in failed) if failed else all(part.sure for part in parts),
        probability=min(part.probability for part in parts),
        reason=failed[0].reason if failed else parts[-1].reason,
        points=tuple(point for part in parts for point in part.points),
        claims=tuple(claim for part in parts for claim in part.claims),
    )


def _decided_by_minimum(
    reference: str, passed: bool, probability: float, minimum: float
) -> Message:
    """The reason where the user's minimum probability reversed the decision."""
    quoted = reasons.quote(reference)
    if passed:
        return Message(
            "agreement_reaches_minimum", reference=quoted, probability=probability, minimum=minimum
        )
    return Message(
        "agreement_below_minimum", reference=quoted, probability=probability, minimum=minimum
    )


def _covering_span(comparison: TargetComparison, longest: int) -> Span:
    """The sentence that covers a key point, or the whole answer if a rule decided."""
    text = comparison.answer.text
    span = comparison.supports[0].closest.span if comparison.supports else Span(0, len(text), text)
    span = original_span(comparison.answer, span)
    quoted = span.text[:longest]
    return Span(span.start, span.start + len(quoted), quoted)
