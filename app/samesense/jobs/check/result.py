"""The input of a check, and its result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from samesense.core.result import Difference
from samesense.core.serialising import Serialisable, Share
from samesense.core.text import Span


class AnswerCase(NamedTuple):
    """An answer, and what it is checked against."""

    answer: str
    references: str | Sequence[str] | None = None  # any one of them suffices
    question: str | None = None
    points: Sequence[str] | None = None  # a full answer makes all of them
    sources: str | Sequence[str] | None = None  # they must support every claim of the answer


@dataclass(frozen=True, slots=True)
class SourceSpan(Serialisable):
    """A sentence of one of the sources."""

    source: int
    """Its index among the sources."""
    span: Span


@dataclass(frozen=True, slots=True)
class Claim(Serialisable):
    """A sentence of the answer that states something."""

    span: Span
    supported: bool
    probability: Share
    evidence: tuple[SourceSpan, ...]
    """The sentences that it was judged against, the closest first."""
    sure: bool
    """Whether `supported` can be acted on without a person looking."""


@dataclass(frozen=True, slots=True)
class Point(Serialisable):
    """A key point, and whether the answer makes it."""

    text: str
    covered: bool
    probability: Share
    span: Span | None
    """The sentence of the answer that covers it."""
    sure: bool = False
    """Whether `covered` can be acted on without a person looking."""


@dataclass(frozen=True, slots=True)
class Check(Serialisable):
    """Whether an answer is right, and why. `/check` answers with this."""

    passed: bool
    probability: Share
    """The probability that people would call the answer right."""
    reason: str
    """Why it passed or failed, in a sentence."""
    reference: int | None = None
    """The index of the closest reference."""
    differences: tuple[Difference, ...] = ()
    """How the answer (a) differs from that reference (b)."""
    points: tuple[Point, ...] = ()
    warnings: tuple[str, ...] = ()
    signature: str = ""
    sure: bool = False
    """Whether `passed` can be acted on without a person looking."""
    claims: tuple[Claim, ...] = ()
    """What the answer claims, and whether the sources support it. Empty without sources."""
    unchecked: tuple[Span, ...] = ()
    """Without sources, the sentences that a passing answer adds to the references."""

    @property
    def mark(self) -> float | None:
        """The share of the points that the answer covers."""
        covered = sum(point.covered for point in self.points)
        return round(covered / len(self.points), 4) if self.points else None
