"""What the checks work on, and what they report."""

from dataclasses import dataclass, field
from functools import cached_property

from samesense.core.result import Difference, Kind
from samesense.explain.items import Item, Sort
from samesense.explain.pairing import Edge, Pairing, Perspective


@dataclass(frozen=True)
class Finding:
    """The items at which two statements conflict."""

    kind: Kind
    a: tuple[Item, ...]
    b: tuple[Item, ...]

    def difference(self, pairing: Pairing) -> Difference:
        return Difference(
            self.kind,
            pairing.a.own.span(*self.a) if self.a else None,
            pairing.b.own.span(*self.b) if self.b else None,
        )


@dataclass
class Findings:
    """The checks run in turn, and each leaves alone what an earlier one has explained."""

    pairing: Pairing
    found: list[Finding] = field(default_factory=list)
    reported: set[Item] = field(default_factory=set)
    turned: set[Item] = field(default_factory=set)  # opposites undone by exchanged roles
    denied: set[Item] = field(default_factory=set)  # opposites undone by a negation

    @cached_property
    def contrasts(self) -> list[Edge]:
        """Matched opposites. "Less" makes one of a word, and undoes one."""
        return [
            edge
            for edge in self.pairing.a.edges.values()
            if (edge.is_close if _is_lessened(edge) else _is_contrast(edge))
        ]

    def is_open(self, item: Item) -> bool:
        return not (item in self.reported or item in self.turned or item in self.denied)

    def report(self, kind: Kind, view: Perspective, own: list[Item], other: list[Item]) -> None:
        a, b = (own, other) if view is self.pairing.a else (other, own)
        self.found.append(Finding(kind, tuple(a), tuple(b)))
        if kind is not Kind.ROLE:
            self.reported.update(own, other)


def _is_lessened(edge: Edge) -> bool:
    return edge.own.degree.startswith("le") != edge.other.degree.startswith("le")


def _is_contrast(edge: Edge) -> bool:
    relation = edge.relation
    is_opposed = relation.opposite or (relation.converse and not relation.listed)
    return bool(is_opposed) and edge.own.sort is not Sort.PRONOUN  # he and she are just two people
