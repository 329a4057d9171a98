"""The maximum-weight bipartite match between the items of two statements."""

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
from samesense.explain.items import Item, Sort
from samesense.explain.statement import Statement

WEAKEST_EDGE = 0.3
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


class Edge(NamedTuple):
    own: Item
    other: Item
    cosine: float
    relation: WordRelation

    @property
    def is_close(self) -> bool:
        return self.relation.closeness >= CLOSE and not self.relation.opposite

    @property
    def is_alike(self) -> bool:
        """The match also joins leftovers that have nothing to do with each other."""
        return self.cosine >= CLOSE or any(self.relation)


@dataclass(frozen=True)
class Perspective:
    """The match as one of the two statements sees it."""

    own: Statement
    other: Statement
    cosines: NDArray[np.float32]  # a row for each own item
    edges: dict[Item, Edge]
    relatives: dict[Item, list[WordRelation]]  # also with the items that it was not matched to

    def partner(self, item: Item | None) -> Item | None:
        return self.edges[item].other if item in self.edges else None

    def twin(self, item: Item | None) -> Item | None:
        """The partner, if it says the same."""
        return self.edges[item].other if item in self.edges and self.edges[item].is_close else None

    @cached_property
    def leftovers(self) -> list[Item]:
        """The items that the other statement does not simply repeat."""
        edges = self.edges
        return [
            item for item in self.own.items if item not in edges or not edges[item].relation.same
        ]

    def moved(self, own_part: set[Item], other_part: set[Item]) -> int:
        """1 if most of a part stands outside the other statement's part, -1 if most is in it."""
        balance = sum(
            (-1 if twin in other_part else 1) * (2 if item.head.pos == "VERB" else 1)
            for item in own_part & self.own.landmarks
            if (twin := self.twin(item))
        )
        return (balance > 0) - (balance < 0)

    def shared_neighbours(self, own: list[Item], other: list[Item]) -> int:
        """On how many sides, of two, both runs of items have the same thing next to them."""
        return sum(
            self._corresponds(self.own.beside(own[end], step), self.other.beside(other[end], step))
            for end, step in ((0, -1), (-1, 1))
        )

    def _corresponds(self, own: Item | None, other: Item | None) -> bool:
        return self.twin(own) is other if own and other else own is other


class Pairing(NamedTuple):
    a: Perspective
    b: Perspective


def pair_items(a: Statement, b: Statement) -> Pairing:
    cosines = a.vectors @ b.vectors.T
    weights = cosines.copy()
    relations = _repeats(a, b, weights) | _relatives(a, b, cosines)
    for (row, column), relation in relations.items():
        weights[row, column] += _attraction(relation)
    sorts_a, sorts_b = ([item.sort for item in side.items] for side in (a, b))
    weights += 0.25 * np.equal.outer(sorts_a, sorts_b)
    weights[weights < WEAKEST_EDGE] = 0

    view_a, view_b = Perspective(a, b, cosines, {}, {}), Perspective(b, a, cosines.T, {}, {})
    rows, columns = linear_sum_assignment(weights, maximize=True)
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        if weights[row, column]:
            x, y, relation = a.items[row], b.items[column], relations.get((row, column), STRANGERS)
            view_a.edges[x] = Edge(x, y, float(cosines[row, column]), relation)
            view_b.edges[y] = Edge(y, x, float(cosines[row, column]), relation.mirrored())
    for (row, column), relation in relations.items():
        view_a.relatives.setdefault(a.items[row], []).append(relation)
        view_b.relatives.setdefault(b.items[column], []).append(relation.mirrored())
    return Pairing(view_a, view_b)


def _attraction(relation: WordRelation) -> float:
    """What relation adds to the contextual cosine. Opposites attract: they fill the same place."""
    contrast = max(relation.opposite, relation.converse)
    loose = max(relation.similar, relation.broader, relation.narrower, relation.sister)
    return max(2 * relation.same, 0.7 * relation.closeness, 0.6 * contrast, 0.15 * loose)


def _repeats(
    a: Statement, b: Statement, weights: NDArray[np.float32]
) -> dict[tuple[int, int], WordRelation]:
    """Items with one key. Where a word stands twice, its neighbours decide its partner."""
    columns: dict[str, list[int]] = {}
    for column, item in enumerate(b.items):
        columns.setdefault(item.key, []).append(column)
    keys_a, keys_b = (["", *(item.key for item in side.items), ""] for side in (a, b))
    found = {}
    for row, item in enumerate(a.items):
        for column in columns.get(item.key, ()):
            found[row, column] = SAME
            alike = (keys_a[row] == keys_b[column]) + (keys_a[row + 2] == keys_b[column + 2])
            alike += 3 * ((item.head.tag == "PRP$") == (b.items[column].head.tag == "PRP$"))
            weights[row, column] += 0.2 * alike - 1e-4 * abs(row - column)
    return found


def _relatives(
    a: Statement, b: Statement, cosines: NDArray[np.float32]
) -> dict[tuple[int, int], WordRelation]:
    """WordRelation among the items that one statement has more often than the other."""
    counts_a, counts_b = (Counter(item.key for item in side.items) for side in (a, b))
    rows, columns = _surplus(a, counts_a - counts_b), _surplus(b, counts_b - counts_a)
    if not rows or not columns:
        return {}
    candidates: Iterable[tuple[int, int]] = product(rows, columns)
    if len(rows) * len(columns) > MOST_LOOKUPS:
        likeliest = np.argsort(-cosines[np.ix_(rows, columns)], axis=None)[:MOST_LOOKUPS]
        candidates = [(rows[i // len(columns)], columns[i % len(columns)]) for i in likeliest]
    entries_a = {row: a.entry(a.items[row]) for row in rows}
    entries_b = {column: b.entry(b.items[column]) for column in columns}
    found = {}
    for row, column in candidates:
        x, y = a.items[row], b.items[column]
        if x.value and y.value:
            relation = VALUE_RELATIONS[compare_values(x.value, y.value)]
        elif x.meanings and y.meanings and x.sort is y.sort:
            relation = (
                WordRelation(listed=1.0) if x.meanings & y.meanings else WordRelation(sister=1.0)
            )
        else:
            relation = a.lexicon.relation(entries_a[row], entries_b[column])
            if x.sort is y.sort is Sort.NAME:
                relation = _name_relation(x, y, relation)
        if relation != STRANGERS:
            found[row, column] = relation
    found |= _short_forms(a, rows, b, columns)
    return found | {(x, y): SAME for y, x in _short_forms(b, columns, a, rows)}


def _surplus(statement: Statement, keys: Counter[str]) -> list[int]:
    """The rows with those keys. Emoji and the like are in no dictionary, so they are left out."""
    return [
        row
        for row, item in enumerate(statement.items)
        if item.key in keys and (item.sort is not Sort.SYMBOL or item.key.isascii())
    ]


def _name_relation(x: Item, y: Item, relation: WordRelation) -> WordRelation:
    """The relation of two names. One changed letter is no typo here: Maria is not Marta."""
    if relation.same and x.key.rstrip("s") != y.key.rstrip("s"):
        return WordRelation(similar=1.0)
    return relation


def _is_acronym(item: Item) -> bool:
    return item.sort is Sort.NAME and len(item.key) <= 3 and item.head.text.isupper()


def _short_forms(
    short: Statement, rows: list[int], long: Statement, columns: list[int]
) -> dict[tuple[int, int], WordRelation]:
    """One word that stands for several of the other statement: WHO, e-mail, air plane."""
    wanted = {
        item.head.lower.replace(".", ""): (row, item)
        for row in rows
        if (item := short.items[row]).sort in (Sort.WORD, Sort.NAME)
    }
    found = {}
    for first in columns:
        initials = joined = ""
        members = []
        for column in range(first, min(first + 7, len(long.items))):
            item = long.items[column]
            joined += item.head.lower
            if item.is_content:
                initials += item.key if _is_acronym(item) else item.head.lower[0]
            members.append(column)
            row, word = wanted.get(joined) or wanted.get(initials) or (0, None)
            if word and len(members) > 1 and (joined in wanted or _may_abbreviate(short, word)):
                found.update({(row, member): SAME for member in members})
    return found


def _may_abbreviate(statement: Statement, item: Item) -> bool:
    return len(item.key) > 1 and (item.head.text.isupper() or statement.lexicon.is_name(item.key))
