"""Matches the items of two statements one to one, by maximum-weight bipartite matching.

In the table of weights, the items of a are the rows and those of b the columns.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from samesense.analysis.lexicon import SAME, STRANGERS, WordRelation
from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.explain.items import Item, ItemSort
from samesense.explain.statement import Statement

# The weight of two items is their cosine, plus these bonuses and that for their word relation.
SAME_SORT_BONUS = 0.25
SAME_NEIGHBOUR_BONUS = 0.2
SAME_CASE_POINTS = 3  # "his" prefers "his" to "he", even if both neighbours speak for "he"
DISTANCE_PENALTY = 1e-4  # for each position between them; it only breaks ties
WEAKEST_EDGE = 0.3  # items with a lower weight are not matched
LONGEST_ACRONYM = 3  # letters of an acronym that may stand whole inside another
LONGEST_SPELLED_OUT = 7  # items that one word may stand for
CLOSE = 0.45  # from this closeness on, two items count as the same participant or predicate
MOST_LOOKUPS = 2_500  # pairs of items in one passage; beyond that only likely pairs are looked up
VALUE_RELATIONS = {
    Agreement.SAME: SAME,
    Agreement.A_MORE_PRECISE: WordRelation(similar=1.0, narrower=1.0),
    Agreement.B_MORE_PRECISE: WordRelation(similar=1.0, broader=1.0),
    Agreement.DIFFERENT: WordRelation(sister=1.0),
    Agreement.OPPOSITE_BOUND: WordRelation(opposite=1.0),
    Agreement.UNRELATED: STRANGERS,
}

Relations = dict[tuple[int, int], WordRelation]  # by the positions of an item of a and one of b


class Edge(NamedTuple):
    """Two matched items, with the cosine of their embeddings and their relation in the lexicon."""

    own: Item
    other: Item
    cosine: float
    relation: WordRelation

    @property
    def is_close(self) -> bool:
        """Whether the two items mean the same."""
        return self.relation.closeness >= CLOSE and not self.relation.opposite

    @property
    def is_alike(self) -> bool:
        """Whether the two items are related at all. The matching also joins some that are not."""
        return self.cosine >= CLOSE or any(self.relation)


@dataclass(frozen=True)
class Perspective:
    """The matching, seen from one of the two statements."""

    own: Statement
    other: Statement
    edges: dict[Item, Edge]
    relatives: dict[Item, list[WordRelation]]  # each item's relations, matched or not

    def partner(self, item: Item | None) -> Item | None:
        """The item that this one is matched to, if there is any."""
        return self.edges[item].other if item in self.edges else None

    def twin(self, item: Item | None) -> Item | None:
        """The item that this one is matched to, if it means the same."""
        return self.edges[item].other if item in self.edges and self.edges[item].is_close else None

    @cached_property
    def leftovers(self) -> list[Item]:
        """The items that the other statement does not simply repeat."""
        edges = self.edges
        return [
            item for item in self.own.items if item not in edges or not edges[item].relation.same
        ]

    def moved_balance(self, own_part: set[Item], other_part: set[Item]) -> int:
        """Positive if most twins of `own_part` stand outside `other_part`, negative if inside.

        A verb counts twice, because it stands for its whole clause.
        """
        balance = 0
        for item in own_part & self.own.trackable:
            if twin := self.twin(item):
                weight = 2 if item.head.pos == "VERB" else 1
                balance += -weight if twin in other_part else weight
        return balance

    def shared_neighbours(self, own: list[Item], other: list[Item]) -> int:
        """On how many sides, from 0 to 2, both runs of items have the same thing next to them."""
        before = self.own.beside(own[0], -1), self.other.beside(other[0], -1)
        after = self.own.beside(own[-1], 1), self.other.beside(other[-1], 1)
        return sum(self._corresponds(*neighbours) for neighbours in (before, after))

    def _corresponds(self, own: Item | None, other: Item | None) -> bool:
        if own and other:
            return self.twin(own) is other
        return own is None and other is None


class Pairing(NamedTuple):
    """The matching of two statements, seen from each of them."""

    a: Perspective
    b: Perspective


def pair_items(a: Statement, b: Statement) -> Pairing:
    """Matches each item of `a` to at most one of `b`, by their embeddings and the lexicon."""
    cosines = a.vectors @ b.vectors.T
    weights = cosines.copy()
    repeats = _repeats(a, b)
    for row, column in repeats:
        weights[row, column] += _repeat_bonus(a, row, b, column)
    relations = repeats | _relatives(a, b, cosines)
    for (row, column), relation in relations.items():
        weights[row, column] += _relation_bonus(relation)
    sorts_a, sorts_b = ([item.sort for item in side.items] for side in (a, b))
    weights += SAME_SORT_BONUS * np.equal.outer(sorts_a, sorts_b)
    weights[weights < WEAKEST_EDGE] = 0

    view_a, view_b = Perspective(a, b, {}, {}), Perspective(b, a, {}, {})
    rows, columns = linear_sum_assignment(weights, maximize=True)
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        if weights[row, column]:
            x, y = a.items[row], b.items[column]
            cosine, relation = float(cosines[row, column]), relations.get((row, column), STRANGERS)
            view_a.edges[x] = Edge(x, y, cosine, relation)
            view_b.edges[y] = Edge(y, x, cosine, relation.mirrored())
    for (row, column), relation in relations.items():
        view_a.relatives.setdefault(a.items[row], []).append(relation)
        view_b.relatives.setdefault(b.items[column], []).append(relation.mirrored())
    return Pairing(view_a, view_b)


def _relation_bonus(relation: WordRelation) -> float:
    """What a relation adds to a weight. Opposites get much, since one replaces the other."""
    contrast = max(relation.opposite, relation.converse)
    loose = max(relation.similar, relation.broader, relation.narrower, relation.sister)
    return max(2 * relation.same, 0.7 * relation.closeness, 0.6 * contrast, 0.15 * loose)


def _repeats(a: Statement, b: Statement) -> Relations:
    """Every two items with the same key."""
    columns: dict[str, list[int]] = {}
    for column, item in enumerate(b.items):
        columns.setdefault(item.key, []).append(column)
    return {
        (row, column): SAME
        for row, item in enumerate(a.items)
        for column in columns.get(item.key, ())
    }


def _repeat_bonus(a: Statement, row: int, b: Statement, column: int) -> float:
    """Where a word occurs twice, this favours the occurrence with the same neighbours."""
    x, y = a.items[row], b.items[column]
    points = sum(_key(a.beside(x, step)) == _key(b.beside(y, step)) for step in (-1, 1))
    if x.is_possessive == y.is_possessive:
        points += SAME_CASE_POINTS
    return SAME_NEIGHBOUR_BONUS * points - DISTANCE_PENALTY * abs(row - column)


def _key(item: Item | None) -> str:
    return item.key if item else ""


def _relatives(a: Statement, b: Statement, cosines: NDArray[np.float32]) -> Relations:
    """The relations among the items that one statement has more often than the other."""
    counts_a, counts_b = (Counter(item.key for item in side.items) for side in (a, b))
    rows, columns = _surplus(a, counts_a - counts_b), _surplus(b, counts_b - counts_a)
    if not rows or not columns:
        return {}
    candidates: Iterable[tuple[int, int]] = product(rows, columns)
    if len(rows) * len(columns) > MOST_LOOKUPS:
        most_similar = np.argsort(-cosines[np.ix_(rows, columns)], axis=None)[:MOST_LOOKUPS]
        candidates = [(rows[i // len(columns)], columns[i % len(columns)]) for i in most_similar]
    entries_a = {row: a.entry(a.items[row]) for row in rows}
    entries_b = {column: b.entry(b.items[column]) for column in columns}
    found = {}
    for row, column in candidates:
        x, y = a.items[row], b.items[column]
        if x.value and y.value:
            relation = VALUE_RELATIONS[compare_values(x.value, y.value)]
        elif x.meanings and y.meanings and x.sort is y.sort:
            is_shared = x.meanings & y.meanings
            relation = WordRelation(listed=1.0) if is_shared else WordRelation(sister=1.0)
        else:
            relation = a.lexicon.relation(entries_a[row], entries_b[column])
            if x.sort is ItemSort.NAME and y.sort is ItemSort.NAME:
                relation = _name_relation(x, y, relation)
        if relation != STRANGERS:
            found[row, column] = relation
    found |= _short_forms(a, rows, b, columns)
    return found | {(row, column): SAME for column, row in _short_forms(b, columns, a, rows)}


def _surplus(statement: Statement, keys: Counter[str]) -> list[int]:
    """The positions of the items with those keys, without emoji, which no dictionary has."""
    return [
        row
        for row, item in enumerate(statement.items)
        if item.key in keys and (item.sort is not ItemSort.SYMBOL or item.key.isascii())
    ]


def _name_relation(x: Item, y: Item, relation: WordRelation) -> WordRelation:
    """The relation of two names. One changed letter is no typo here: Maria is not Marta."""
    if relation.same and x.key.rstrip("s") != y.key.rstrip("s"):
        return WordRelation(similar=1.0)
    return relation


def _is_acronym(item: Item) -> bool:
    return (
        item.sort is ItemSort.NAME and len(item.key) <= LONGEST_ACRONYM and item.head.text.isupper()
    )


def _short_forms(
    short: Statement, rows: list[int], long: Statement, columns: list[int]
) -> Relations:
    """Finds words that stand for several items of `long`: as initials, or written as one word."""
    row_of = {
        short.items[row].head.lower.replace(".", ""): row
        for row in rows
        if short.items[row].sort in (ItemSort.WORD, ItemSort.NAME)
    }
    found = {}
    for first in columns:
        initials = joined = ""
        for last, item in enumerate(long.items[first : first + LONGEST_SPELLED_OUT], first):
            joined += item.head.lower
            if item.is_content:
                initials += item.key if _is_acronym(item) else item.head.lower[0]
            row = row_of.get(joined, row_of.get(initials))
            if row is None or last == first:
                continue
            if joined in row_of or _may_abbreviate(short, short.items[row]):
                found.update({(row, column): SAME for column in range(first, last + 1)})
    return found


def _may_abbreviate(statement: Statement, item: Item) -> bool:
    return len(item.key) > 1 and (item.head.text.isupper() or statement.lexicon.is_name(item.key))
