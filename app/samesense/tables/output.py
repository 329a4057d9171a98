"""Writes each input row with its added cells, as CSV, TSV, JSON Lines, xlsx or a SemEval run."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import BinaryIO, NamedTuple, Protocol

from samesense.errors import InvalidInputError
from samesense.tables.delimited_output import CsvStyle
from samesense.tables.journal import Journal
from samesense.tables.options import OutputFormat
from samesense.tables.records import Record, Values, cell_text, unrounded
from samesense.tables.workbook import MOST_ROWS

WriteCells = Callable[[Sequence[object]], object]

ADDED_PREFIX = "samesense_"


class WriteRow(Protocol):
    """Writes a row's own cells and the added ones. `line` is where it stood in the input."""

    def __call__(self, cells: Sequence[object], values: Values, line: int = 0) -> None: ...


class Placement(NamedTuple):
    """What stands above a sheet's data, so that an output can keep each row where it was."""

    titles: Sequence[Record]
    header_line: int | None  # None if the sheet has no header
    counts_line_breaks: bool  # in a text file, a cell's line break moves the next row's line


class Layout(NamedTuple):
    """What an output takes over from the sheet that it is written for."""

    names: Sequence[str]  # of the sheet's own columns
    format: OutputFormat = OutputFormat.EXCEL_CSV
    style: CsvStyle = CsvStyle()
    placement: Placement | None = None  # without one, rows follow the header without a gap


class RowSink(NamedTuple):
    """An open output."""

    write: WriteRow
    journal: Journal | None = None

    def earlier(self) -> Iterator[Values]:
        """The added cells of the rows that an interrupted run has finished."""
        return self.journal.earlier() if self.journal else iter(())

    def remember(self, values: Values) -> None:
        """Keeps a row's added cells, in case this run is interrupted."""
        if self.journal:
            self.journal.add(values)


class TableOutput(Protocol):
    """Where a job writes its rows: a command's file or terminal, or a route's download."""

    @property
    def can_resume(self) -> bool:
        """Whether an interrupted run can go on, so that `open` should be given a key."""

    def format_for(self, layout: Layout) -> OutputFormat:
        """The format in which a sheet of this layout will be written."""

    def open(
        self, layout: Layout, added: Sequence[str], total: int, key: str | None = None
    ) -> AbstractContextManager[RowSink]:
        """Opens it for `total` rows. An interrupted run with the same `key` is resumed."""


@contextmanager
def row_writer(file: BinaryIO, layout: Layout, added: Sequence[str]) -> Iterator[WriteRow]:
    """Gives a function that writes one row. The file is complete when the block ends.

    `added` are the job's columns.
    """
    names, placement = layout.names, layout.placement
    if layout.format is OutputFormat.SEMEVAL:

        def write_score(cells: Sequence[object], values: Values, line: int = 0) -> None:
            score = values.get("score")
            file.write(b"NaN\n" if score is None else b"%.4f\n" % score)

        yield write_score
        return
    if placement and placement.header_line is None:
        added = [*added, "line"]  # the new header moves each row down, so it says where it was
    header = _distinct(names) if layout.format is OutputFormat.JSONL else list(names)
    header += _added_names(header, added)
    with _cell_writer(file, layout, header) as write_cells:
        rows = _PlacedRows(write_cells, placement)
        if layout.format is not OutputFormat.JSONL:
            rows.write_header(header)

        def write(cells: Sequence[object], values: Values, line: int = 0) -> None:
            values = {"line": line, **values}
            rows.write(_fitted(list(cells), len(names)), [values.get(name) for name in added], line)

        yield write


class _PlacedRows:
    """Writes rows with the titles above them and the empty rows between them, as in the input."""

    def __init__(self, write_cells: WriteCells, placement: Placement | None) -> None:
        self._write_cells, self._placement = write_cells, placement
        self._next_line = 1

    def write_header(self, header: list[str]) -> None:
        for title in self._placement.titles if self._placement else ():
            self.write(title.cells, [], title.line)
        if self._placement and self._placement.header_line:
            self.write(header, [], self._placement.header_line)
        else:
            self._write_cells(header)

    def write(self, own: Sequence[object], added: Sequence[object], line: int) -> None:
        if self._placement and line:
            for _ in range(self._next_line, line):
                self._write_cells([])
            self._next_line = line + 1
            if self._placement.counts_line_breaks:
                self._next_line += sum(cell_text(cell).count("\n") for cell in own)
        self._write_cells([*own, *added])


def check_fits(output_format: OutputFormat, rows: int) -> None:
    """Raises if the format cannot hold this many rows under its header."""
    if output_format is OutputFormat.XLSX and rows >= MOST_ROWS:
        raise InvalidInputError("too_many_rows_for_workbook", limit=MOST_ROWS - 1, rows=rows)


@contextmanager
def _cell_writer(file: BinaryIO, layout: Layout, header: list[str]) -> Iterator[WriteCells]:
    if layout.format is OutputFormat.JSONL:
        yield lambda cells: file.write(_encoded(_json_line(header, cells)))
    elif layout.format is OutputFormat.XLSX:
        from samesense.tables.workbook_output import workbook_writer  # openpyxl is slow to import

        header_row = layout.placement.header_line if layout.placement else None
        with workbook_writer(file, header_row or 1) as append:
            yield append
    else:
        style = CsvStyle("\t") if layout.format is OutputFormat.TSV else layout.style
        if layout.format is OutputFormat.EXCEL_CSV:
            # Without a byte-order mark, Excel takes UTF-8 for the local code page.
            file.write(_encoded("\ufeff"))
        yield lambda cells: file.write(_encoded(style.line(cells)))


def _encoded(text: str) -> bytes:
    # A lone surrogate from a JSON file cannot be encoded, so it is written as its escape.
    return text.encode(errors="backslashreplace")


def _json_line(keys: list[str], cells: Sequence[object]) -> str:
    line = json.dumps(dict(zip(keys, map(unrounded, cells), strict=True)), ensure_ascii=False)
    for separator in "\x85\u2028\u2029":  # some readers end a line at these
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def _distinct(names: Sequence[str]) -> list[str]:
    """The columns' names as the keys of a JSON object: none is blank, and none is repeated."""
    keys: list[str] = []
    for number, name in enumerate(names, 1):
        key = name or f"column{number}"
        while key in keys:
            key += f"_{number}"
        keys.append(key)
    return keys


def _added_names(names: list[str], added: Sequence[str]) -> list[str]:
    """The added columns' names. Where the input has a `score`, ours is `samesense_score`."""
    taken = {name.casefold() for name in names}
    found = []
    for name in added:
        while name in taken:
            name = ADDED_PREFIX + name
        found.append(name)
    return found


def _fitted(cells: list[object], width: int) -> list[object]:
    """Joins a bad row's extra cells into its last column, so that nothing is lost."""
    if len(cells) <= width:
        return cells
    return [*cells[: width - 1], " | ".join(map(cell_text, cells[width - 1 :]))]
