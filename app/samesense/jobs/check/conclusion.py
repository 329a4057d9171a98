"""From an answer beside its references and points to one result, with its reason."""

from collections.abc import Sequence
from dataclasses import replace

from samesense.engine import Comparer, is_blank
from samesense.jobs.check import reasons
from samesense.jobs.check.comparand import Comparand, best
from samesense.jobs.check.failure import explain_failure
from samesense.jobs.check.result import Check, Point
from samesense.judge.policy import Decision, decide
from samesense.judge.profile import Profile
from samesense.options import Task
from samesense.result import Difference
from samesense.text import Span

# The characters that the points of one check may quote. Each could quote the whole answer.
QUOTED_CHARS = 20_000


class Concluder:
    """Call it with the engine's lock held."""

    def __init__(self, engine: Comparer, profile: Profile, min_probability: float | None) -> None:
        self._engine, self._profile, self._min_probability = engine, profile, min_probability

    def conclude(self, references: list[Comparand], points: list[Comparand]) -> Check:
        """The answer passes if it agrees with a reference and covers every point."""
        covered = tuple(self._point(each, QUOTED_CHARS // len(points)) for each in points)
        check = Check(True, 1.0, "", sure=True)
        if references:
            check = self._against(references)
        if covered and (check.passed or not references):
            check = replace(check, reason=self._coverage(points, covered))
        warnings = list(self._profile.warnings_for(Task.ANSWER))
        if is_blank((references or points)[0].claim.text):
            check = replace(check, reason=reasons.BLANK)
            warnings.append("The answer is blank, so it fails.")
        if any(each.marked and each.marked.is_foreign for each in references + points):
            warnings.append("The answer does not look like English, so the result is unreliable.")
        parts = [(check.passed, check.sure), *((point.covered, point.sure) for point in covered)]
        passed = all(yes for yes, _ in parts)
        # A pass rests on every part, and one sure failure is enough to fail.
        deciding = [sure for yes, sure in parts if yes == passed]
        return replace(
            check,
            passed=passed,
            sure=all(deciding) if passed else any(deciding),
            probability=min([check.probability, *(point.probability for point in covered)]),
            points=covered,
            warnings=tuple(warnings),
            signature=self._engine.signature(profile=self._profile),
        )

    def _decide(self, each: Comparand) -> Decision:
        return decide(each.odds, Task.ANSWER, self._profile, self._min_probability)

    def _is_best_guess(self, each: Comparand) -> bool:
        """Whether it would pass without the user's minimum."""
        return decide(each.odds, Task.ANSWER, self._profile).same

    def _coverage(self, points: list[Comparand], marks: Sequence[Point]) -> str:
        lacking = [mark for mark in marks if not mark.covered]
        if lacking and self._min_probability and all(map(self._is_best_guess, points)):
            weakest = min(lacking, key=lambda mark: mark.probability)
            finding = f"covers {reasons.quote(weakest.text)}"
            return reasons.below_minimum(finding, weakest.probability, self._min_probability)
        return reasons.coverage(marks)

    def _point(self, each: Comparand, longest: int) -> Point:
        covered, probability, sure = self._decide(each)
        span = _covering_span(each, longest) if covered and not is_blank(each.claim.text) else None
        return Point(each.target.original, covered, probability, span, sure)

    def _against(self, references: list[Comparand]) -> Check:
        index = best(references)
        passed, probability, sure = self._decide(references[index])
        if self._min_probability is not None and passed != self._is_best_guess(references[index]):
            finding = f"agrees with the reference, {reasons.quote(references[index].target.text)}"
            explain = reasons.above_minimum if passed else reasons.below_minimum
            reason = explain(finding, probability, self._min_probability)
            return Check(passed, probability, reason, index, sure=sure)
        if not passed:  # a reference that is contradicted is closer than one that is ignored
            index = max(range(len(references)), key=lambda number: references[number].closeness)
        each = references[index]
        reason, differences = reasons.agrees(each.target.text), []
        if each.exact:
            reason, differences = each.exact.reason, list(each.exact.differences)
        elif each.marked and not passed:
            reason, differences = explain_failure(self._engine, each, each.marked)
        if each.withdrawn and not passed and reasons.mentions(each.withdrawn, each.target.text):
            reason = reasons.TAKEN_BACK
        restored = (
            Difference(d.kind, each.claim.restore(d.a), each.target.restore(d.b))
            for d in differences
        )
        return Check(passed, probability, reason, index, tuple(restored), sure=sure)


def _covering_span(each: Comparand, longest: int) -> Span:
    text = each.claim.text
    span = each.claim.restore(each.marked.span if each.marked else Span(0, len(text), text))
    assert span
    quoted = span.text[:longest]
    return Span(span.start, span.start + len(quoted), quoted)
