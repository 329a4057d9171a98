"""What a method says of two texts. Every route, command and page is a view of a Comparison."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from samesense.text import Span


class Verdict(StrEnum):
    EQUIVALENT = "equivalent"
    A_SAYS_MORE = "a_says_more"
    B_SAYS_MORE = "b_says_more"
    CONFLICT = "conflict"
    RELATED = "related"
    UNRELATED = "unrelated"


class Kind(StrEnum):
    NEGATION = "negation"
    OPPOSITE = "opposite"
    NUMBER = "number"
    TIME = "time"
    NAME = "name"
    IDENTIFIER = "identifier"
    ROLE = "role"
    MODALITY = "modality"
    QUANTIFIER = "quantifier"
    SUBSTITUTION = "substitution"
    ADDITION = "addition"
    CONDITION = "condition"


class Relation(StrEnum):
    EQUIVALENT = "equivalent"
    OPPOSITE = "opposite"
    A_MORE_SPECIFIC = "a_more_specific"
    B_MORE_SPECIFIC = "b_more_specific"
    SIMILAR = "similar"
    RELATED = "related"
    UNMATCHED = "unmatched"


MIRRORED_VERDICT: dict[Verdict | None, Verdict] = {
    Verdict.A_SAYS_MORE: Verdict.B_SAYS_MORE,
    Verdict.B_SAYS_MORE: Verdict.A_SAYS_MORE,
}
MIRRORED_RELATION = {
    Relation.A_MORE_SPECIFIC: Relation.B_MORE_SPECIFIC,
    Relation.B_MORE_SPECIFIC: Relation.A_MORE_SPECIFIC,
}
LONGEST_QUOTE = 120


@dataclass(frozen=True, slots=True)
class Difference:
    kind: Kind
    a: Span | None
    b: Span | None

    @property
    def message(self) -> str:
        if self.a and self.b:
            x, y = _indentation(self.a), _indentation(self.b)
            if x != y and self.a.text.split() == self.b.text.split():
                return f"{_quote(self.a)} has {x} in a, {y} in b"
            lead = "roles exchanged: " if self.kind is Kind.ROLE else ""
            return f"{lead}{_quote(self.a)} in a, {_quote(self.b)} in b"
        lead = "" if self.kind is Kind.ADDITION else f"{self.kind} "
        side, span = ("a", self.a) if self.a else ("b", self.b)
        return f"{lead}only in {side}: {_quote(span) if span else ''}"

    def mirrored(self) -> "Difference":
        return Difference(self.kind, self.b, self.a)

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind.value,
            "message": self.message,
            "a": self.a and span_dict(self.a),
            "b": self.b and span_dict(self.b),
        }


@dataclass(frozen=True, slots=True)
class Rewording:
    """Changed words that were judged harmless."""

    a: Span | None
    b: Span | None

    @property
    def message(self) -> str:
        return Difference(Kind.ADDITION, self.a, self.b).message

    def mirrored(self) -> "Rewording":
        return Rewording(self.b, self.a)

    def to_dict(self) -> dict[str, Any]:
        return {"a": self.a and span_dict(self.a), "b": self.b and span_dict(self.b)}


@dataclass(frozen=True, slots=True)
class Link:
    a: tuple[Span, ...]
    b: tuple[Span, ...]
    relation: Relation
    score: float  # 0-5

    def mirrored(self) -> "Link":
        return Link(self.b, self.a, MIRRORED_RELATION.get(self.relation, self.relation), self.score)

    def to_dict(self) -> dict[str, Any]:
        return {
            "a": [span_dict(span) for span in self.a],
            "b": [span_dict(span) for span in self.b],
            "relation": self.relation.value,
            "score": round(self.score, 4),
        }


@dataclass(frozen=True, slots=True)
class Coverage:
    """The share of each text's content that the other one states."""

    a: float = 0.0
    b: float = 0.0


@dataclass(frozen=True, slots=True)
class Term:
    """A part of the score. A name that ends in `_a` or `_b` belongs to that text."""

    name: str
    value: float

    def mirrored(self) -> "Term":
        other = {"_a": "_b", "_b": "_a"}.get(self.name[-2:])
        return Term(self.name[:-2] + other, self.value) if other else self


@dataclass(frozen=True, slots=True)
class Comparison:
    score: float
    verdict: Verdict | None = None
    differences: tuple[Difference, ...] = ()
    links: tuple[Link, ...] = ()
    coverage: Coverage = Coverage()
    breakdown: tuple[Term, ...] = ()
    warnings: tuple[str, ...] = ()
    method: str = ""
    signature: str = ""
    same: bool | None = None
    probability: float | None = None  # that people would say yes
    rewordings: tuple[Rewording, ...] = ()
    sure: bool | None = None  # whether `same` can be acted on without a person looking
    # For the jobs that are stricter than a comparison is.
    unexplained: int = 0  # changed words with no synonym, other form or equal value
    cosine: float = 0.0  # of the two texts' embeddings

    @property
    def a_covers_b(self) -> bool:
        """Whether a states all of b and adds at most detail: no conflict, no condition."""
        if self.verdict is Verdict.A_SAYS_MORE:
            # Without the differences, what a adds may be a condition.
            return {difference.kind for difference in self.differences} == {Kind.ADDITION}
        return self.verdict is Verdict.EQUIVALENT

    def mirrored(self) -> "Comparison":
        """The same result with the texts exchanged."""
        return replace(
            self,
            verdict=MIRRORED_VERDICT.get(self.verdict, self.verdict),
            differences=tuple(difference.mirrored() for difference in self.differences),
            rewordings=tuple(rewording.mirrored() for rewording in self.rewordings),
            links=tuple(link.mirrored() for link in self.links),
            coverage=Coverage(self.coverage.b, self.coverage.a),
            breakdown=tuple(term.mirrored() for term in self.breakdown),
        )

    def to_dict(self, *, alignment: bool = False) -> dict[str, Any]:
        """The answer of `/similarity`, or with `alignment` that of `/align`."""
        answer: dict[str, Any] = {
            "score": self.score,
            "verdict": self.verdict and self.verdict.value,
            "same": self.same,
            "sure": self.sure,
            "probability": self.probability,
            "differences": [difference.to_dict() for difference in self.differences],
            "rewordings": [rewording.to_dict() for rewording in self.rewordings],
            "warnings": list(self.warnings),
            "method": self.method,
            "signature": self.signature,
        }
        if alignment:
            answer["links"] = [link.to_dict() for link in self.links]
            answer["coverage"] = {"a": round(self.coverage.a, 4), "b": round(self.coverage.b, 4)}
            answer["breakdown"] = [
                {"name": term.name, "value": round(term.value, 6)} for term in self.breakdown
            ]
        return answer


def _quote(span: Span) -> str:
    text = " ".join(span.text.split())
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 3] + "..."


def _indentation(span: Span) -> str:
    indent = span.text[: len(span.text) - len(span.text.lstrip(" \t"))]
    counts = (indent.count("\t"), "tab"), (indent.count(" "), "space")
    parts = [f"{count} {name}{'s' * (count > 1)}" for count, name in counts if count]
    return f"an indent of {' and '.join(parts)}" if parts else "no indent"


def span_dict(span: Span) -> dict[str, Any]:
    fields: dict[str, Any] = {"start": span.start, "end": span.end, "text": span.text}
    if span.value is not None:
        fields["value"] = span.value
    return fields
