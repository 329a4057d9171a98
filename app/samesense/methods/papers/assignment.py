"""Finds the exact maximum-weight matching of two sequences, in bounded memory."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from samesense.methods.papers.transport import Transport

Item = TypeVar("Item", bound=Hashable)
Matrix = NDArray[np.float32]
# Gives the weights, from 0 to 1, of all pairs: a few rows at a time, from the first row down.
Weigh = Callable[[Sequence[Item], Sequence[Item]], Iterator[Matrix]]

STEPS = 10_000  # weights have four decimals, so that sums and ties are exact
LARGEST_TABLE = 1_000_000  # cells; two texts of 20,000 symbols would take 3 GB


class WeightedEdge(NamedTuple):
    """Two matched items, by their indexes, with their weight."""

    a: int
    b: int
    weight: float


def best_matching(a: Sequence[Item], b: Sequence[Item], weigh: Weigh[Item]) -> list[WeightedEdge]:
    """The edges of the best one-to-one matching in the order of `a`, without those of weight 0."""
    if len(a) * len(b) > LARGEST_TABLE:
        return _match_distinct(a, b, weigh)
    table = np.rint(np.concatenate(list(weigh(a, b))) * STEPS)
    rows, columns = linear_sum_assignment(table, maximize=True)
    chosen = zip(rows.tolist(), columns.tolist(), table[rows, columns].tolist(), strict=True)
    return [WeightedEdge(row, column, steps / STEPS) for row, column, steps in chosen if steps]


def _match_distinct(a: Sequence[Item], b: Sequence[Item], weigh: Weigh[Item]) -> list[WeightedEdge]:
    """For long sequences: matches the distinct items, and then assigns their occurrences."""
    indexes_a, indexes_b = _indexes_by_item(a), _indexes_by_item(b)
    blocks = weigh(list(indexes_a), list(indexes_b))
    weights = (row for block in blocks for row in np.rint(block * STEPS).astype(np.int16))
    transport = Transport(weights, [len(indexes) for indexes in indexes_b.values()])
    transport.solve([len(indexes) for indexes in indexes_a.values()])
    free_a = [iter(indexes) for indexes in indexes_a.values()]
    free_b = [iter(indexes) for indexes in indexes_b.values()]
    return sorted(
        WeightedEdge(next(free_a[row]), next(free_b[column]), steps / STEPS)
        for row, column, steps, count in transport.matches()
        for _ in range(count)
    )


def _indexes_by_item(items: Sequence[Item]) -> dict[Item, list[int]]:
    indexes: dict[Item, list[int]] = {}
    for index, item in enumerate(items):
        indexes.setdefault(item, []).append(index)
    return indexes
