"""The conflicts that the checks find, and the state that they share."""

from dataclasses import dataclass, field
from functools import cached_property

from samesense.core.result import Difference, Kind
from samesense.explain.items import Item, ItemSort
from samesense.explain.pairing import Edge, Pairing, Perspective

LOWER_DEGREES = ("less", "least")


@dataclass(frozen=True)
class Finding:
    """The items at which two statements conflict."""

    kind: Kind
    a: tuple[Item, ...]
    b: tuple[Item, ...]

    def difference(self, pairing: Pairing) -> Difference:
        """The finding as users see it, with spans of text for its items."""
        return Difference(
            self.kind,
            pairing.a.own.span(*self.a) if self.a else None,
            pairing.b.own.span(*self.b) if self.b else None,
        )


@dataclass
class ConflictFindings:
    """What the checks have found so far. Each skips the items that an earlier one explained."""

    pairing: Pairing
    found: list[Finding] = field(default_factory=list)
    reported: set[Item] = field(default_factory=set)
    # Opposites that agree after all, as in "A before B" and "B after A", or "not open" and "shut".
    undone_by_roles: set[Item] = field(default_factory=set)
    undone_by_negation: set[Item] = field(default_factory=set)

    @cached_property
    def contrasts(self) -> list[Edge]:
        """The matched items that are opposites."""
        return [edge for edge in self.pairing.a.edges.values() if _is_contrast(edge)]

    def is_unexplained(self, item: Item) -> bool:
        """Whether no check has dealt with the item yet."""
        return not (
            item in self.reported or item in self.undone_by_roles or item in self.undone_by_negation
        )

    def report(self, kind: Kind, view: Perspective, own: list[Item], other: list[Item]) -> None:
        """Records a conflict between items of `view`'s own statement and items of the other."""
        a, b = (own, other) if view is self.pairing.a else (other, own)
        self.found.append(Finding(kind, tuple(a), tuple(b)))
        if kind is not Kind.ROLE:
            self.reported.update(own, other)


def first_pair(view: Perspective, own: list[Item], other: list[Item]) -> tuple[Item, Item]:
    """The first two items of these lists that are matched, or else the first of each."""
    for item in own:
        partner = view.partner(item)
        if partner and partner in other:
            return item, partner
    return own[0], other[0]


def _is_contrast(edge: Edge) -> bool:
    # "Less" turns a word round: "less safe" is the opposite of "safer", and agrees with "riskier".
    if (edge.own.degree in LOWER_DEGREES) != (edge.other.degree in LOWER_DEGREES):
        return edge.is_close
    relation = edge.relation
    is_opposed = relation.opposite or (relation.converse and not relation.listed)
    return (
        bool(is_opposed) and edge.own.sort is not ItemSort.PRONOUN
    )  # "he" and "she" are no opposites
