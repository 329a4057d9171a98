"""From an answer beside its references, points and sources to one result, with its reason."""

from collections.abc import Sequence
from dataclasses import replace

from samesense.analysis.english import is_foreign
from samesense.analysis.folding import is_blank
from samesense.core.options import Task
from samesense.core.result import Difference
from samesense.core.text import Span
from samesense.engine import Comparer
from samesense.jobs.check import reasons
from samesense.jobs.check.comparand import Comparand, Findings, best
from samesense.jobs.check.failure import explain_failure
from samesense.jobs.check.grounding import Grounder
from samesense.jobs.check.result import Check, Point
from samesense.judge.policy import Decision, decide
from samesense.judge.profile import Profile

# The characters that the points of one check may quote. Each could quote the whole answer.
QUOTED_CHARS = 20_000


class Concluder:
    """Call it with the engine's lock held."""

    def __init__(self, engine: Comparer, profile: Profile, min_probability: float | None) -> None:
        self._engine, self._profile, self._min_probability = engine, profile, min_probability

    def conclude(self, findings: Findings) -> Check:
        """The answer passes if it agrees with a reference, covers every point and is supported."""
        references, points, sources, screen, question = findings
        grounder = Grounder(self._engine, self._profile.glossary, screen, question)
        parts = [self._against(references)] if references else []
        parts += [self._covering(points)] if points else []
        parts += [grounder.against_sources(sources, self._min_probability)] if sources else []
        check = _together(parts)
        # Key points ask only what an answer has, and not what else it says.
        if check.passed and references and not sources:
            known = [each.target.original for each in references + points]
            if unchecked := grounder.unchecked(known):
                reason = reasons.adds(check.reason, unchecked)
                check = replace(check, reason=reason, unchecked=unchecked, sure=False)
        warnings = list(self._profile.warnings_for(Task.ANSWER))
        if is_blank(screen.claim.text):
            check = replace(check, reason=reasons.BLANK, sure=True)
            warnings.append("The answer is blank, so it fails.")
        if any(each.is_foreign for each in references + points) or (
            sources and is_foreign(screen.claim.text)
        ):
            warnings.append("The answer does not look like English, so the result is unreliable.")
        signature = self._engine.signature(profile=self._profile)
        return replace(check, warnings=tuple(warnings), signature=signature)

    def _decide(self, each: Comparand) -> Decision:
        return decide(each.assessment, each.task, self._profile, self._min_probability)

    def _is_best_guess(self, each: Comparand) -> bool:
        """Whether it would pass without the user's minimum."""
        return decide(each.assessment, each.task, self._profile).same

    def _covering(self, points: list[Comparand]) -> Check:
        marks = tuple(self._point(each, QUOTED_CHARS // len(points)) for each in points)
        check = _together([Check(p.covered, p.probability, "", sure=p.sure) for p in marks])
        return replace(check, reason=self._coverage(points, marks), points=marks)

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


def _together(parts: list[Check]) -> Check:
    """A pass rests on every part, and one sure failure is enough to fail."""
    failed = [part for part in parts if not part.passed]
    return replace(
        parts[0],
        passed=not failed,
        sure=any(part.sure for part in failed) if failed else all(part.sure for part in parts),
        probability=min(part.probability for part in parts),
        reason=(failed[0] if failed else parts[-1]).reason,
        points=tuple(point for part in parts for point in part.points),
        claims=tuple(claim for part in parts for claim in part.claims),
    )


def _covering_span(each: Comparand, longest: int) -> Span:
    text = each.claim.text
    span = each.claim.restore(
        each.supports[0].closest.span if each.supports else Span(0, len(text), text)
    )
    assert span
    quoted = span.text[:longest]
    return Span(span.start, span.start + len(quoted), quoted)
