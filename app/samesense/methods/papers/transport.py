"""The Hungarian method for rows and columns that each stand for several equal items.

SciPy's solver needs a cell for every pair of items. This one keeps only the positive weights of
distinct items. Each new row is placed along shortest augmenting paths, which keeps the matching
of all rows so far at its maximum.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesense.core.context import checkpoint

FAR = 2**29  # stands for an infinite distance, and can still be doubled in 32 bits
NOWHERE = -1  # the column of an unmatched row
SPARSE_COST = 5  # a weight with its index takes five times the bytes of a weight alone


class WeightRow(NamedTuple):
    """A row's weights: all of them, or only the positive ones with their columns."""

    columns: NDArray[np.intp] | slice
    weights: NDArray[np.int16]


class AugmentingPath(NamedTuple):
    """The (row, column) matches that a path makes, and those that it undoes."""

    takes: list[tuple[int, int]]  # the first column is NOWHERE if its row is left unmatched
    gives: list[tuple[int, int]]


class Transport:
    """A transportation problem: column n can be matched `capacities[n]` times."""

    def __init__(self, weights: Iterable[NDArray[np.int16]], capacities: Sequence[int]) -> None:
        self._rows = [_compact(row) for row in weights]
        self._free = np.array(capacities)
        self._held: list[dict[int, int]] = [{} for _ in capacities]  # by column: row -> count
        # The dual solution: profit + price >= weight everywhere, with equality where matched.
        self._profits = [0] * len(self._rows)
        self._prices = np.zeros(len(capacities), np.int32)
        self._columns = np.arange(len(capacities))

    def solve(self, counts: Sequence[int]) -> None:
        """Matches row n up to `counts[n]` times, for the maximum total weight."""
        # Any order gives the maximum, but rows with strong edges seldom have to move again.
        strongest = [int(row.weights.max(initial=0)) for row in self._rows]
        for row in sorted(range(len(counts)), key=strongest.__getitem__, reverse=True):
            count = counts[row] if strongest[row] else 0
            while count:
                checkpoint()
                count -= self._augment(self._search(row), count)

    def matches(self) -> Iterator[tuple[int, int, int, int]]:
        """Each matched row and column, with their weight and how often they are matched."""
        for column, held in enumerate(self._held):
            for row, count in held.items():
                columns, weights = self._rows[row]
                index = column if isinstance(columns, slice) else columns.searchsorted(column)
                yield row, column, int(weights[index]), count

    def _search(self, start: int) -> AugmentingPath:
        """Dijkstra's search for the cheapest way to match one more of the row's items."""
        self._profits[start] = 0
        # Distances are doubled, and odd for a full column, so that a free one wins a tie.
        tolls = 2 * self._prices + (self._free == 0)
        pending = np.full(len(tolls), FAR, np.int32)
        taker = np.zeros(len(tolls), np.intp)  # for each column, the row that reaches it cheapest
        reached = {start: (0, NOWHERE)}  # row -> its distance, and the column that it gives up
        settled: dict[int, int] = {}  # column -> its final distance
        cost, end = 0, (start, NOWHERE)
        rows, distance = [start], 0
        while True:
            for row in rows:
                leaving = distance + self._profits[row]
                if leaving < cost:
                    cost, end = leaving, (row, NOWHERE)
                columns, weights = self._rows[row]
                offers = tolls[columns] - 2 * weights + 2 * leaving
                better = np.flatnonzero(offers < pending[columns])
                improved = self._columns[columns][better]
                pending[improved], taker[improved] = offers[better], row
            column = int(pending.argmin())
            distance = int(pending[column]) // 2
            if distance >= cost:
                break
            if self._free[column]:
                cost, end = distance, (int(taker[column]), column)
                break
            settled[column] = distance
            pending[column], tolls[column] = FAR, 2 * FAR
            rows = [row for row in self._held[column] if row not in reached]
            reached.update(dict.fromkeys(rows, (distance, column)))

        for column, distance in settled.items():
            self._prices[column] += cost - distance
        for row, (distance, _) in reached.items():
            self._profits[row] -= cost - distance
        path = AugmentingPath([end], [])
        while (row := path.takes[-1][0]) != start:
            column = reached[row][1]
            path.gives.append((row, column))
            path.takes.append((int(taker[column]), column))
        return path

    def _augment(self, path: AugmentingPath, count: int) -> int:
        """Moves as many items along the path as it allows, and returns their number."""
        count = min([count, *(self._held[column][row] for row, column in path.gives)])
        last = path.takes[0][1]
        if last != NOWHERE:
            count = min(count, int(self._free[last]))
            self._free[last] -= count
        for row, column in path.takes:
            if column != NOWHERE:
                self._held[column][row] = self._held[column].get(row, 0) + count
        for row, column in path.gives:
            self._held[column][row] -= count
            if not self._held[column][row]:
                del self._held[column][row]
        return count


def _compact(weights: NDArray[np.int16]) -> WeightRow:
    columns = np.flatnonzero(weights)
    if len(columns) * SPARSE_COST < len(weights):
        return WeightRow(columns, weights[columns])
    return WeightRow(slice(None), weights.copy())
