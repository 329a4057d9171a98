"""Labelled pairs beside what one method said of them."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samesense.core.result import Comparison, Verdict
from samesense.jobs.check import Check
from samesense.jobs.evaluate.statistics import Flags, Floats
from samesense.tables.gold import OUR_SCALE, GoldKind, LabelledPair, Scale, is_yes


@dataclass(frozen=True, slots=True)
class CheckedAnswer(Comparison):
    """An answer's check, in the shape of a comparison. Its score is its probability."""

    reason: str = ""

    @classmethod
    def of(cls, check: Check) -> "CheckedAnswer":
        """The check, ready to be graded."""
        return cls(
            check.probability,
            # The report shows only the first reference, so spans in another would be misplaced.
            differences=() if check.reference else tuple(check.differences),
            warnings=check.warnings,
            method="check",
            signature=check.signature,
            same=check.passed,
            sure=check.sure,
            probability=check.probability,
            reason=check.reason,
        )


@dataclass(frozen=True)
class ScoredPairs:
    """Labelled pairs and one method's results. Each array has one item for each pair."""

    kind: GoldKind
    pairs: tuple[LabelledPair, ...]
    results: tuple[Comparison, ...]
    scale: Scale | None = None

    def __len__(self) -> int:
        return len(self.pairs)

    def __iter__(self) -> Iterator[tuple[LabelledPair, Comparison]]:
        return zip(self.pairs, self.results, strict=True)

    def only(self, wanted: Container[LabelledPair]) -> "ScoredPairs":
        """The same without the other pairs."""
        pairs, results = zip(
            *((pair, result) for pair, result in self if pair in wanted), strict=True
        )
        return ScoredPairs(self.kind, pairs, results, self.scale)

    @cached_property
    def scores(self) -> Floats:
        """The method's scores."""
        return np.array([result.score for result in self.results], dtype=float)

    @cached_property
    def yes(self) -> Flags:
        """Whether the label is yes or `equivalent`."""
        return np.array([is_yes(pair.gold) for pair in self.pairs])

    @cached_property
    def gold(self) -> Floats:
        """The labels as numbers: yes and `equivalent` are 1, the other labels 0."""
        if self.kind is GoldKind.GRADED:
            return np.array([pair.gold for pair in self.pairs], dtype=float)
        return self.yes.astype(float)

    @cached_property
    def called_equivalent(self) -> Flags | None:
        """Whether the method's verdict is `equivalent`. None if it gives no verdicts."""
        if self.results[0].verdict is None:
            return None
        return np.array([result.verdict is Verdict.EQUIVALENT for result in self.results])

    @cached_property
    def same(self) -> Flags | None:
        """The method's own yes or no. None if it gives none."""
        if self.results[0].same is None:
            return None
        return np.array([result.same for result in self.results], dtype=bool)

    @cached_property
    def probabilities(self) -> Floats | None:
        """The method's probabilities of a yes. None if it gives none."""
        if self.results[0].probability is None:
            return None
        return np.array([result.probability for result in self.results], dtype=float)

    @property
    def of_answers(self) -> bool:
        """Whether the rows are answers with their references, and not pairs of texts."""
        return bool(self.pairs[0].references)

    @cached_property
    def distances(self) -> Floats | None:
        """How far each score is from its mark, on the marks' scale. None if that is not known."""
        if self.scale is None:
            return None
        low, high = self.scale
        return np.abs(low + (high - low) * self.scores / OUR_SCALE[1] - self.gold)
