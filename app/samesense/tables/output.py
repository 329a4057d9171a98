"""Writes each input row with its added cells, as CSV, TSV, JSON Lines, xlsx or a SemEval run."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, BinaryIO, NamedTuple, Protocol

from more_itertools import sliced

from samesense.errors import InvalidInputError
from samesense.tables.gold import NUMBER
from samesense.tables.journal import Journal
from samesense.tables.options import OutputFormat
from samesense.tables.records import FormattedCell, Values, cell_text
from samesense.tables.workbook import LONGEST_CELL, MOST_ROWS

WriteRow = Callable[[Sequence[object], Values], None]
WriteCells = Callable[[list[object]], object]

FORMULA_STARTS = tuple("=+-@＝＋－＠")
# Where the local separator is a semicolon, Excel ignores our quotes, and starts a cell at each
# semicolon and line break. This finds the formulas that would start there. A dash after a space or
# a line break is mostly a bullet, so it counts only if something like a function call follows.
INNER_FORMULA = re.compile(
    r'(?<=;)(?="*[-+@＋－＠])'
    r'|(?<=[;\t\r\n])(?=[ "]*+(?:[=＝]|[-+@＋－＠][^;\t\r\n]*?(?:\w\(|[|!]\S)))'
)
PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
# What a workbook must escape as _x0007_, and an underscore that would be read as such an escape.
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
MOST_DIGITS = 15  # Excel rounds a longer number


class Layout(NamedTuple):
    """What an output takes over from the sheet that it is written for."""

    names: Sequence[str]  # of the sheet's own columns
    format: OutputFormat = OutputFormat.EXCEL_CSV  # for an output that is told no other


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
def row_writer(
    file: BinaryIO, output_format: OutputFormat, names: Sequence[str], added: Sequence[str]
) -> Iterator[WriteRow]:
    """Gives a function that writes one row. The file is complete when the block ends.

    `names` are the input's columns, and `added` the job's.
    """
    if output_format is OutputFormat.SEMEVAL:

        def write_score(_: Sequence[object], values: Values) -> None:
            score = values.get("score")
            file.write(b"NaN\n" if score is None else b"%.4f\n" % score)

        yield write_score
        return
    header = _distinct(names) if output_format is OutputFormat.JSONL else list(names)
    header += _added_names(header, added)
    with _cell_writer(file, output_format, header) as write_cells:

        def write(cells: Sequence[object], values: Values) -> None:
            write_cells(_fitted(list(cells), len(names)) + [values.get(name) for name in added])

        yield write


def check_fits(output_format: OutputFormat, rows: int) -> None:
    """Raises if the format cannot hold this many rows under its header."""
    if output_format is OutputFormat.XLSX and rows >= MOST_ROWS:
        raise InvalidInputError("too_many_rows_for_workbook", limit=MOST_ROWS - 1, rows=rows)


@contextmanager
def _cell_writer(
    file: BinaryIO, output_format: OutputFormat, header: list[str]
) -> Iterator[WriteCells]:
    if output_format is OutputFormat.JSONL:
        yield lambda cells: file.write(_encoded(_json_line(header, cells)))
    elif output_format is OutputFormat.XLSX:
        from openpyxl import Workbook

        book = Workbook(write_only=True)
        sheet = book.create_sheet("Results")
        sheet.freeze_panes = "A2"
        try:
            sheet.append(_sheet_row(sheet, list(header)))
            yield lambda cells: sheet.append(_sheet_row(sheet, cells))
        except BaseException:
            sheet.close()  # or its XML stream complains when it is collected
            # The rows wait in a temporary file, which only saving or the process's end removes.
            sheet._writer.cleanup()
            raise
        book.save(file)
    else:
        delimiter = "\t" if output_format is OutputFormat.TSV else ","
        # Without a byte-order mark, Excel takes UTF-8 for the local code page.
        mark = "\ufeff" if output_format is OutputFormat.EXCEL_CSV else ""
        file.write(_encoded(mark + _table_line(list(header), delimiter)))
        yield lambda cells: file.write(_encoded(_table_line(cells, delimiter)))


def _encoded(text: str) -> bytes:
    # A lone surrogate from a JSON file cannot be encoded, so it is written as its escape.
    return text.encode(errors="backslashreplace")


def _unrounded(cell: object) -> object:
    """The full value of a number that the sheet only rounds. Any other cell stays as it is."""
    if not isinstance(cell, FormattedCell) or not isinstance(cell.value, int | float):
        return cell
    return cell.value if PLAIN_NUMBER.fullmatch(cell) else cell


def _text(cell: object) -> str:
    is_json = isinstance(cell, list | dict | bool)
    return json.dumps(cell, ensure_ascii=False) if is_json else cell_text(_unrounded(cell))


def _without_formulas(text: str, delimiter: str) -> str:
    """Puts an apostrophe before each formula, which stops a spreadsheet from running it."""
    is_formula = text.startswith(("\t", "\r")) or text.lstrip().startswith(FORMULA_STARTS)
    if delimiter == "," and (";" in text or not text.isprintable()):
        text = INNER_FORMULA.sub("'", text)
    return f"'{text}" if is_formula and not NUMBER.fullmatch(text.lower()) else text


def _table_line(cells: list[object], delimiter: str) -> str:
    texts = [_without_formulas(_text(cell), delimiter) for cell in cells]
    # LibreOffice splits at semicolons and tabs as well as commas, except within quotes.
    may_be_split = any(mark in text for text in texts for mark in ";\t\r")
    line = io.StringIO()
    csv.writer(
        line,
        delimiter=delimiter,
        lineterminator="\n",
        quoting=csv.QUOTE_ALL if may_be_split else csv.QUOTE_MINIMAL,
    ).writerow(texts)
    return line.getvalue()


def _json_line(keys: list[str], cells: list[object]) -> str:
    line = json.dumps(dict(zip(keys, map(_unrounded, cells), strict=True)), ensure_ascii=False)
    for separator in "\x85\u2028\u2029":  # some readers end a line at these
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def _sheet_row(sheet: Any, cells: list[object]) -> list[object]:
    """A workbook's row. A text too long for its cell goes on after the last column."""
    from openpyxl.cell import WriteOnlyCell

    def text_cell(text: str) -> object:
        cell = WriteOnlyCell(sheet)
        # Set directly: the property would make "=1+1" a formula, and cut the escaped text short.
        cell._value = NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)  # type: ignore[attr-defined]
        cell.data_type = "s"
        return cell

    row: list[object] = []
    overflow: list[object] = []
    for cell in cells:
        if isinstance(cell, FormattedCell):
            formatted = WriteOnlyCell(sheet, cell.value)
            formatted.number_format = cell.number_format
            row.append(formatted)
        elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**MOST_DIGITS):
            row.append(cell)
        else:
            parts = [text_cell(part) for part in sliced(_text(cell), LONGEST_CELL)]
            row.append(parts[0] if parts else None)
            overflow += parts[1:]
    return row + overflow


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
            name = f"samesense_{name}"
        found.append(name)
    return found


def _fitted(cells: list[object], width: int) -> list[object]:
    """Joins a bad row's extra cells into its last column, so that nothing is lost."""
    if len(cells) <= width:
        return cells
    return [*cells[: width - 1], " | ".join(map(cell_text, cells[width - 1 :]))]
