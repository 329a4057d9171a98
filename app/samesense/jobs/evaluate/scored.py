"""Labelled pairs beside what one method said of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samesense.core.result import Comparison, Verdict
from samesense.errors import SameSenseError
from samesense.jobs.check import Check
from samesense.jobs.evaluate.statistics import Flags, Floats
from samesense.tables.gold import GoldKind, LabelledPair, is_yes


@dataclass(frozen=True, slots=True)
class CheckedAnswer(Comparison):
    """A check in the shape that is graded. Its score is its probability."""

    reason: str = ""

    @classmethod
    def of(cls, check: Check) -> "CheckedAnswer":
        return cls(
            check.probability,
            differences=tuple(check.differences if not check.reference else ()),
            warnings=check.warnings,
            method="check",
            signature=check.signature,
            same=check.passed,
            sure=check.sure,
            probability=check.probability,
            reason=check.reason,
        )


def as_graded(outcome: Check | Comparison | SameSenseError) -> Comparison | SameSenseError:
    return CheckedAnswer.of(outcome) if isinstance(outcome, Check) else outcome


@dataclass(frozen=True)
class Scored:
    kind: GoldKind
    pairs: tuple[LabelledPair, ...]
    results: tuple[Comparison, ...]

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def scores(self) -> Floats:
        return np.array([result.score for result in self.results], dtype=float)

    @cached_property
    def yes(self) -> Flags:
        return np.array([is_yes(pair.gold) for pair in self.pairs])

    @cached_property
    def gold(self) -> Floats:
        """As numbers: yes and `equivalent` are 1, the other labels 0."""
        if self.kind is GoldKind.GRADED:
            return np.array([pair.gold for pair in self.pairs], dtype=float)
        return self.yes.astype(float)

    @cached_property
    def called_equivalent(self) -> Flags | None:
        """None for a method that gives no verdict."""
        if self.results[0].verdict is None:
            return None
        return np.array([result.verdict is Verdict.EQUIVALENT for result in self.results])

    @cached_property
    def same(self) -> Flags | None:
        if self.results[0].same is None:
            return None
        return np.array([result.same for result in self.results], dtype=bool)

    @cached_property
    def probabilities(self) -> Floats | None:
        if self.results[0].probability is None:
            return None
        return np.array([result.probability for result in self.results], dtype=float)

    @property
    def of_answers(self) -> bool:
        return bool(self.pairs[0].references)

    @property
    def on_our_scale(self) -> bool:
        """Whether the gold looks like 0-5. Gold that stops at 3 or below is on a shorter scale."""
        return self.kind is GoldKind.GRADED and self.gold.min() >= 0 and 3 < self.gold.max() <= 5
