"""Lays out a table's merged cells, so that each column of each row has its value."""

from typing import NamedTuple

from samesense.documents.document import CELL_GAP, Block
from samesense.documents.limits import check_length

WIDEST_SPAN = 1_000  # columns, as in HTML


class TableCell(NamedTuple):
    """A cell as the file has it. It may cover several columns and rows."""

    text: str
    columns: int = 1
    rows: int = 1  # how HTML merges downwards
    continues_above: bool = False  # how Word does


class TableGrid:
    """Turns the rows of a document's tables into blocks, one row at a time.

    One grid serves all the tables, because it limits how much text their merged cells repeat.
    """

    def __init__(self, max_chars: int) -> None:
        self._max_chars, self._repeated_chars = max_chars, 0
        self._texts_above: list[str] = []
        self._reaching_down: dict[int, TableCell] = {}  # into the next row, by column

    @property
    def reaches_down(self) -> bool:
        """Whether a cell of the last row also fills a column of the next."""
        return bool(self._reaching_down)

    def start_table(self) -> None:
        """Forgets the rows so far, since no cell reaches from one table into the next."""
        self._texts_above, self._reaching_down = [], {}

    def add_row(self, cells: list[TableCell]) -> Block:
        """The block for the next row. If one cell fills the row, it is a paragraph."""
        texts: list[str] = []
        spanned: set[int] = set()
        from_above, self._reaching_down = self._reaching_down, {}

        def fill_column(cell: TableCell, is_repeat: bool) -> None:
            column = len(texts)
            if is_repeat:
                spanned.add(column)
                self._repeated_chars += len(cell.text) + len(CELL_GAP)
                check_length(self._repeated_chars, self._max_chars)
            if cell.rows > 1:
                self._reaching_down[column] = cell._replace(rows=cell.rows - 1)
            texts.append(cell.text)

        def fill_from_above() -> None:
            while len(texts) in from_above:
                fill_column(from_above.pop(len(texts)), is_repeat=True)

        for cell in cells:
            fill_from_above()
            is_continued = cell.continues_above and len(texts) < len(self._texts_above)
            if is_continued:
                cell = cell._replace(text=self._texts_above[len(texts)])
            fill_column(cell, is_repeat=is_continued)
            for _ in range(1, min(cell.columns, WIDEST_SPAN)):
                fill_column(cell, is_repeat=True)
        fill_from_above()
        self._texts_above = texts
        if len(cells) == 1 and len(texts) <= max(cells[0].columns, 1):
            return Block(texts[0])
        return Block.row(texts, frozenset(spanned))
