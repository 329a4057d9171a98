"""An answer beside one reference or point, and what is known of the two."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from samesense.analysis.rewriting import Rewritten
from samesense.core.options import Task
from samesense.jobs.check.exact import Exact
from samesense.jobs.check.screening import Screen
from samesense.judge.answers import Marked
from samesense.judge.doubts import Doubt
from samesense.judge.policy import CERTAIN, SUPPORT, Assessment
from samesense.judge.policy.answers import LIKELY, with_doubts
from samesense.judge.policy.support import assess_claim, weakest
from samesense.judge.support.weighing import Support


@dataclass
class Comparand:
    """Both texts are as they are judged."""

    claim: Rewritten
    target: Rewritten
    question: str
    doubts: set[Doubt]  # from the words alone; `marked` has more
    withdrawn: str  # what the answer said and took back, which is no part of the claim
    exact: Exact | None = None
    marked: Marked | None = None  # against a reference
    supports: list[Support] = field(default_factory=list)  # of a point's clauses, in the answer

    @property
    def assessment(self) -> Assessment:
        """The evidence, as the policy takes it."""
        if self.exact and not self.exact.passed:
            return Assessment(-CERTAIN, None, True)
        if self.exact:
            in_doubt = not self.exact.sure or Doubt.LOOP in self.doubts
            return Assessment(LIKELY if in_doubt else CERTAIN, None, False, in_doubt)
        if self.supports:
            # A pupil writes "it" or "our planet", where the point has a name.
            assessment = weakest([assess_claim(each, needs_names=False) for each in self.supports])
            return assessment._replace(in_doubt=assessment.in_doubt or bool(self.doubts))
        if not self.marked:
            return Assessment(-CERTAIN - 1, None, True)
        return with_doubts(self.marked.assessment, self.doubts | self.marked.doubts)

    @property
    def task(self) -> str:
        """Whose lines its odds are held to."""
        return SUPPORT if self.supports else Task.ANSWER

    @property
    def is_foreign(self) -> bool:
        return bool(self.marked and self.marked.is_foreign) or any(
            each.is_foreign for each in self.supports
        )

    @property
    def closeness(self) -> float:
        """The cosine of the two texts. What code decided is closest."""
        reading = self.assessment.reading
        return reading.measures["cosine"] if reading else 1.0 if self.exact else -1.0


class Findings(NamedTuple):
    """One answer beside all that it is checked against."""

    references: list[Comparand]
    points: list[Comparand]
    sources: Sequence[str]
    screen: Screen
    question: str


def best(references: list[Comparand]) -> int:
    """By the default's logit, so that a profile is applied to what it was fitted on."""
    ranks = [(not each.assessment.vetoed, each.assessment.logit) for each in references]
    return ranks.index(max(ranks))
