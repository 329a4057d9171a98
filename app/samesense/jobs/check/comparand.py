"""An answer beside one reference or point, and what is known of the two."""

from dataclasses import dataclass

from samesense.analysis.rewriting import Rewritten
from samesense.jobs.check.exact import Exact
from samesense.judge.answers import Marked
from samesense.judge.doubts import Doubt
from samesense.judge.policy import CERTAIN, Odds
from samesense.judge.policy.answers import LIKELY


@dataclass
class Comparand:
    """Both texts are as they are judged."""

    claim: Rewritten
    target: Rewritten
    question: str
    doubts: set[Doubt]  # from the words alone; `marked` has more
    withdrawn: str  # what the answer said and took back, which is no part of the claim
    exact: Exact | None = None
    marked: Marked | None = None

    @property
    def odds(self) -> Odds:
        """The evidence, as the policy takes it."""
        if self.exact and not self.exact.passed:
            return Odds(-CERTAIN, None, True)
        if self.exact:
            in_doubt = not self.exact.sure or Doubt.LOOP in self.doubts
            return Odds(LIKELY if in_doubt else CERTAIN, None, False, in_doubt)
        if not self.marked:
            return Odds(-CERTAIN - 1, None, True)
        return self.marked.odds._replace(in_doubt=bool(self.doubts or self.marked.doubts))

    @property
    def closeness(self) -> float:
        """The cosine of the two texts. What code decided is closest."""
        reading = self.odds.reading
        return reading.measures["cosine"] if reading else 1.0 if self.exact else -1.0


Sides = tuple[list[Comparand], list[Comparand]]  # for each reference, and for each point


def best(references: list[Comparand]) -> int:
    """By the default's logit, so that a profile is applied to what it was fitted on."""
    ranks = [(not each.odds.vetoed, each.odds.value) for each in references]
    return ranks.index(max(ranks))
