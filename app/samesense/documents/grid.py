"""Lays a table's merged cells out, so that each column of a row has its value."""

from typing import NamedTuple

from samesense.documents.document import CELL_GAP, Block
from samesense.documents.limits import check_length

WIDEST_SPAN = 1_000  # as in HTML


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1
    continues: bool = False  # it belongs to the cell above, as Word marks a merge


class Grid:
    """Serves all the tables of a document, since a few spans can repeat much text."""

    def __init__(self, limit: int) -> None:
        self._limit, self._length = limit, 0
        self._above: list[str] = []
        self._hanging: dict[int, Cell] = {}  # by column, the cells that reach into the next row

    @property
    def reaches_down(self) -> bool:
        """Whether a cell of the last row also fills a column of the next."""
        return bool(self._hanging)

    def start_table(self) -> None:
        """No cell reaches from one table into the next."""
        self._above, self._hanging = [], {}

    def row(self, cells: list[Cell]) -> Block:
        """The next row. If one cell fills it, it is a paragraph."""
        texts: list[str] = []
        spanned: set[int] = set()
        hanging, self._hanging = self._hanging, {}

        def put(cell: Cell, is_repeat: bool) -> None:
            if is_repeat:
                spanned.add(len(texts))
                self._length += len(cell.text) + len(CELL_GAP)
                check_length(self._length, self._limit)
            if cell.rows > 1:
                self._hanging[len(texts)] = cell._replace(rows=cell.rows - 1)
            texts.append(cell.text)

        for cell in cells:
            while len(texts) in hanging:
                put(hanging.pop(len(texts)), True)
            is_continued = cell.continues and len(texts) < len(self._above)
            if is_continued:
                cell = cell._replace(text=self._above[len(texts)])
            for column in range(min(max(cell.columns, 1), WIDEST_SPAN)):
                put(cell, is_continued or column > 0)
        while len(texts) in hanging:
            put(hanging.pop(len(texts)), True)
        self._above = texts
        if len(cells) == 1 and len(texts) <= max(cells[0].columns, 1):
            return Block(texts[0])
        return Block.row(texts, frozenset(spanned))
