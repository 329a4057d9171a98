"""What was found for an answer and each of its targets. A target is a reference or a key point."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from samesense.analysis.folding import is_blank
from samesense.analysis.rewriting import Rewritten
from samesense.core.options import Task
from samesense.jobs.check.exact import RuleOutcome
from samesense.jobs.check.screening import Screen
from samesense.judge.answers import Marked
from samesense.judge.doubts import Doubt
from samesense.judge.policy import CERTAIN, SUPPORT, Assessment
from samesense.judge.policy.answers import LIKELY, with_doubts
from samesense.judge.policy.support import assess_claim, weakest
from samesense.judge.support.weighing import Support

# The logit of a target that nothing was found for. It ranks below every target that failed.
NOT_JUDGED = -CERTAIN - 1


@dataclass
class TargetComparison:
    """An answer and one target, both prepared for the judge, with what was found for them.

    At most one of the last three fields is filled.
    """

    answer: Rewritten
    target: Rewritten
    question: str
    doubts: set[Doubt]  # those that the screening found
    withdrawn: str  # what the answer said and took back, which `answer` no longer has
    by_rule: RuleOutcome | None = None
    by_judge: Marked | None = None  # for a reference
    supports: list[Support] = field(default_factory=list)  # for a key point, one for each clause

    @property
    def needs_judge(self) -> bool:
        """Whether there is an answer to judge, and no rule has settled it."""
        return not self.by_rule and not is_blank(self.answer.text)

    @property
    def assessment(self) -> Assessment:
        """What was found, as the logit, veto and doubt that the policy decides by."""
        if self.by_rule and not self.by_rule.passed:
            return Assessment(-CERTAIN, None, vetoed=True)
        if self.by_rule:
            in_doubt = not self.by_rule.sure or Doubt.LOOP in self.doubts
            logit = LIKELY if in_doubt else CERTAIN
            return Assessment(logit, None, vetoed=False, in_doubt=in_doubt)
        if self.supports:
            # A pupil writes "it" or "our planet", where the point has a name.
            assessment = weakest([assess_claim(each, needs_names=False) for each in self.supports])
            return assessment._replace(in_doubt=assessment.in_doubt or bool(self.doubts))
        if self.by_judge:
            return with_doubts(self.by_judge.assessment, self.doubts | self.by_judge.doubts)
        return Assessment(NOT_JUDGED, None, vetoed=True)

    @property
    def task(self) -> str:
        """The task whose thresholds apply to the assessment."""
        return SUPPORT if self.supports else Task.ANSWER

    @property
    def is_foreign(self) -> bool:
        """Whether the judge was given text that does not look like English."""
        if self.by_judge:
            return self.by_judge.is_foreign
        return any(support.is_foreign for support in self.supports)

    @property
    def similarity(self) -> float:
        """The cosine of the two texts. It is 1 if a rule decided, and -1 if nothing did."""
        if reading := self.assessment.reading:
            return reading.measures["cosine"]
        return 1.0 if self.by_rule else -1.0


class CaseComparison(NamedTuple):
    """One answer compared with all its targets. Its sources are still to be checked."""

    references: list[TargetComparison]
    points: list[TargetComparison]
    sources: Sequence[str]
    screened: Screen
    question: str


def best_reference(references: list[TargetComparison]) -> int:
    """The index of the reference that the answer agrees with best.

    A profile plays no part, so that fitting and checking choose the same reference.
    """
    ranks = [(not each.assessment.vetoed, each.assessment.logit) for each in references]
    return ranks.index(max(ranks))
