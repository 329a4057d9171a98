"""Embeds and judges rows. With several columns, each cell is judged against its own column."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samesense.analysis.folding import is_blank
from samesense.engine import Comparer, Pair
from samesense.jobs import search
from samesense.jobs.search import SearchEntry
from samesense.judge.policy import Decision
from samesense.judge.policy.cells import (
    CONFLICT,
    EQUAL,
    EVEN,
    decide_cells,
    decide_rows,
    is_same_address,
)
from samesense.judge.profile import Profile

Row = tuple[str, ...]  # a cell for each column that is compared
Decisions = Mapping[Pair, Decision]  # on the pairs of cells that have been judged so far


class Table:
    """The rows to compare. A decision that needs the judge gives the pair of cells to judge."""

    def __init__(self, rows: Sequence[str] | Sequence[Row]) -> None:
        tuples = ((row,) if isinstance(row, str) else row for row in rows)
        self.rows = [tuple("" if is_blank(cell) else cell for cell in row) for row in tuples]
        self._is_list = all(len(row) == 1 for row in self.rows)
        self.judge = search.judge_unless_vetoed if self._is_list else _judge_cells
        self._is_ambiguous: dict[tuple[int, int], bool] = {}

    def entry(self, index: int, cells: Mapping[str, SearchEntry]) -> SearchEntry:
        """A row's search entry, from those of its cells."""
        row = self.rows[index]
        if self._is_list:
            return cells[row[0]]
        return search.combined({cell: cells[cell] for cell in row if cell})

    def decide(self, kept: int, index: int, decisions: Decisions) -> Decision | Pair:
        """Whether a row is a duplicate of one that is kept."""
        pairs = list(zip(self.rows[kept], self.rows[index], strict=True))
        if self._is_list:
            return decisions.get(pairs[0], pairs[0])
        cells = _look_up(pairs, decisions)
        if isinstance(cells, tuple):
            return cells
        decision = decide_rows(cells)
        if decision.same and (self.fills_blank(kept, index) or self.fills_blank(index, kept)):
            if (kept, index) not in self._is_ambiguous:
                self._is_ambiguous[kept, index] = self._blank_is_ambiguous(kept, index)
            if self._is_ambiguous[kept, index]:
                return Decision(True, EVEN, sure=False)
        return decision

    def fills_blank(self, kept: int, index: int) -> bool:
        """Whether a row has a cell where the kept one has none."""
        return any(b and not a for a, b in zip(self.rows[kept], self.rows[index], strict=True))

    def conflict(self, kept: int, member: int, index: int, decisions: Decisions) -> bool | Pair:
        """Whether two rows conflict in a column that the kept row leaves blank."""
        columns = zip(self.rows[kept], self.rows[member], self.rows[index], strict=True)
        cells = _look_up([(a, b) for own, a, b in columns if not own], decisions)
        return cells if isinstance(cells, tuple) else any(not each.same for each in cells.values())

    def _blank_is_ambiguous(self, one: int, other: int) -> bool:
        """Whether the cells that two rows share also stand in rows that differ in the blank one.

        A T-shirt without a size is no sure duplicate of the small one if there is a large one too.
        """
        codes = self._codes
        is_filled = codes[[one, other]] > 0
        shared, one_sided = is_filled.all(axis=0), is_filled[0] != is_filled[1]
        has_either = (codes == codes[one]) | (codes == codes[other])
        alike = codes[has_either[:, shared].all(axis=1)]
        return any(len(np.unique(column[column > 0])) > 1 for column in alike[:, one_sided].T)

    @cached_property
    def _codes(self) -> NDArray[np.int64]:
        """Each cell as a number that its copies share, in any letter case. A blank one is 0."""
        codes = {"": 0}
        folded = ([cell.strip().casefold() for cell in row] for row in self.rows)
        return np.array([[codes.setdefault(cell, len(codes)) for cell in row] for row in folded])


def _look_up(pairs: list[Pair], decisions: Decisions) -> Decisions | Pair:
    """The decisions on the filled pairs up to the first conflict, or the pair to judge next."""
    found = {}
    # Short cells first: they are quick to judge, and the same two come up again and again.
    for a, b in sorted(filter(all, pairs), key=lambda pair: sum(map(len, pair))):
        decision = EQUAL if a.strip() == b.strip() else decisions.get((a, b))
        if decision is None:
            return a, b
        found[a, b] = decision
        if decision == CONFLICT:
            break
    return found


def _judge_cells(engine: Comparer, pairs: Sequence[Pair], profile: Profile) -> list[Decision]:
    others = [pair for pair in pairs if not is_same_address(*pair)]
    judged = search.judge_unless_vetoed(engine, others, profile, decide_cells)
    decisions = dict(zip(others, judged, strict=True))
    return [decisions.get(pair, EQUAL) for pair in pairs]
