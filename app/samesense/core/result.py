"""What a method says of two texts. Every route, command and page is a view of a Comparison."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated, Any

from pydantic import computed_field

from samesense.core.serialising import INTERNAL, Score, Serialisable, Share, adapter, rounded
from samesense.core.text import Span


class Verdict(StrEnum):
    """How two texts stand to each other."""

    EQUIVALENT = "equivalent"
    A_SAYS_MORE = "a_says_more"
    B_SAYS_MORE = "b_says_more"
    CONFLICT = "conflict"
    RELATED = "related"
    UNRELATED = "unrelated"


class Kind(StrEnum):
    """What sort of difference it is."""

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
    """How the two sides of a link stand to each other."""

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
class Difference(Serialisable):
    """Words that change the meaning. A side is null where that text has nothing in their place."""

    kind: Kind
    a: Span | None
    b: Span | None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def message(self) -> str:
        """The difference in a line of words."""
        if self.a and self.b:
            indent_a, indent_b = _indentation(self.a), _indentation(self.b)
            if indent_a != indent_b and self.a.text.split() == self.b.text.split():
                return f"{_quote(self.a)} has {indent_a} in a, {indent_b} in b"
            lead = "roles exchanged: " if self.kind is Kind.ROLE else ""
            return f"{lead}{_quote(self.a)} in a, {_quote(self.b)} in b"
        lead = "" if self.kind is Kind.ADDITION else f"{self.kind} "
        side, span = ("a", self.a) if self.a else ("b", self.b)
        return f"{lead}only in {side}: {_quote(span) if span else ''}"

    def mirrored(self) -> "Difference":
        """The same with the texts exchanged."""
        return Difference(self.kind, self.b, self.a)


@dataclass(frozen=True, slots=True)
class Rewording(Serialisable):
    """Changed words that were judged harmless."""

    a: Span | None
    b: Span | None

    @property
    def message(self) -> str:
        """The rewording in a line of words."""
        return Difference(Kind.ADDITION, self.a, self.b).message

    def mirrored(self) -> "Rewording":
        """The same with the texts exchanged."""
        return Rewording(self.b, self.a)


@dataclass(frozen=True, slots=True)
class Link(Serialisable):
    """Parts of the two texts that belong together, and how they relate."""

    a: tuple[Span, ...]
    b: tuple[Span, ...]
    relation: Relation
    score: Annotated[Score, rounded(4)]

    def mirrored(self) -> "Link":
        """The same with the texts exchanged."""
        return Link(self.b, self.a, MIRRORED_RELATION.get(self.relation, self.relation), self.score)


@dataclass(frozen=True, slots=True)
class Coverage(Serialisable):
    """The share of each text's content that the other one states."""

    a: Annotated[Share, rounded(4)] = 0.0
    b: Annotated[Share, rounded(4)] = 0.0


@dataclass(frozen=True, slots=True)
class Term(Serialisable):
    """A part of the score. A name that ends in `_a` or `_b` belongs to that text."""

    name: str
    value: Annotated[float, rounded(6)]

    def mirrored(self) -> "Term":
        """The same with the texts exchanged."""
        other = {"_a": "_b", "_b": "_a"}.get(self.name[-2:])
        return Term(self.name[:-2] + other, self.value) if other else self


@dataclass(frozen=True, slots=True)
class Similarity(Serialisable):
    """How close two texts are, and what differs. `/similarity` answers with this."""

    score: Score
    """From 0, different topics, to 5, equivalent."""
    verdict: Verdict | None = None
    """Only the `hybrid` methods give one."""
    same: bool | None = None
    """The answer to the task's question."""
    sure: bool | None = None
    """Whether `same` can be acted on without a person looking."""
    probability: Share | None = None
    """That people would say yes."""
    differences: tuple[Difference, ...] = ()
    """The most decisive first."""
    rewordings: tuple[Rewording, ...] = ()
    """The changed words that were judged harmless."""
    warnings: tuple[str, ...] = ()
    method: str = ""
    signature: str = ""
    """The version, options and models behind the score."""

    def describe_differences(self) -> str:
        """All the differences in one line, each after its kind."""
        return "; ".join(f"{found.kind}: {found.message}" for found in self.differences)


@dataclass(frozen=True, slots=True)
class Comparison(Similarity):
    """The similarity, with the alignment and the terms of the score. `/align` answers with this."""

    links: tuple[Link, ...] = ()
    coverage: Coverage = Coverage()
    breakdown: tuple[Term, ...] = ()
    """The terms and caps that make up the score."""
    # For the jobs that are stricter than a comparison is.
    unexplained: Annotated[int, INTERNAL] = 0  # changed words with no synonym or equal value
    cosine: Annotated[float, INTERNAL] = 0.0  # of the two texts' embeddings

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
        shape = Comparison if alignment else Similarity
        content: dict[str, Any] = adapter(shape).dump_python(self, mode="json")
        return content


def _quote(span: Span) -> str:
    text = " ".join(span.text.split())
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 3] + "..."


def _indentation(span: Span) -> str:
    indent = span.text[: len(span.text) - len(span.text.lstrip(" \t"))]
    counts = (indent.count("\t"), "tab"), (indent.count(" "), "space")
    parts = [f"{count} {name}{'s' * (count > 1)}" for count, name in counts if count]
    return f"an indent of {' and '.join(parts)}" if parts else "no indent"
