"""What is checked, and what comes of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from samesense.result import Difference, span_dict
from samesense.text import Span


class AnswerCase(NamedTuple):
    answer: str
    references: str | Sequence[str] | None = None  # any one of them suffices
    question: str | None = None
    points: Sequence[str] | None = None  # a full answer makes all of them
    sources: str | Sequence[str] | None = None  # they must support every claim of the answer


class SourceSpan(NamedTuple):
    source: int  # its index among the sources
    span: Span


@dataclass(frozen=True, slots=True)
class Claim:
    """A sentence of the answer that states something."""

    span: Span
    supported: bool
    probability: float
    evidence: tuple[SourceSpan, ...]  # the sentences that it was judged against, the closest first
    sure: bool  # whether `supported` can be acted on without a person looking

    def to_dict(self) -> dict[str, Any]:
        return {
            "span": span_dict(self.span),
            "supported": self.supported,
            "sure": self.sure,
            "probability": self.probability,
            "evidence": [
                {"source": source, "span": span_dict(span)} for source, span in self.evidence
            ],
        }


@dataclass(frozen=True, slots=True)
class Point:
    text: str
    covered: bool
    probability: float
    span: Span | None  # the sentence of the answer that covers it
    sure: bool = False  # whether `covered` can be acted on without a person looking

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "covered": self.covered,
            "sure": self.sure,
            "probability": self.probability,
            "span": self.span and span_dict(self.span),
        }


@dataclass(frozen=True, slots=True)
class Check:
    passed: bool
    probability: float  # that people would call the answer right
    reason: str
    reference: int | None = None  # the place of the closest one
    differences: tuple[Difference, ...] = ()  # a is the answer, and b that reference
    points: tuple[Point, ...] = ()
    warnings: tuple[str, ...] = ()
    signature: str = ""
    sure: bool = False  # whether `passed` can be acted on without a person looking
    claims: tuple[Claim, ...] = ()  # with sources
    unchecked: tuple[Span, ...] = ()  # without them: what a passing answer adds to the references

    @property
    def mark(self) -> float | None:
        """The share of the points that the answer covers."""
        covered = sum(point.covered for point in self.points)
        return round(covered / len(self.points), 4) if self.points else None

    def to_dict(self) -> dict[str, Any]:
        """The answer of `/check`."""
        return {
            "passed": self.passed,
            "sure": self.sure,
            "probability": self.probability,
            "reason": self.reason,
            "reference": self.reference,
            "differences": [difference.to_dict() for difference in self.differences],
            "points": [point.to_dict() for point in self.points],
            "claims": [claim.to_dict() for claim in self.claims],
            "unchecked": [span_dict(span) for span in self.unchecked],
            "warnings": list(self.warnings),
            "signature": self.signature,
        }
