"""Each input row with its added cells, as CSV, TSV, JSON Lines, xlsx or a SemEval run."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, BinaryIO, NamedTuple, Protocol

from samesense.errors import InvalidInputError
from samesense.tables.gold import NUMBER
from samesense.tables.journal import Journal
from samesense.tables.options import OutputFormat
from samesense.tables.records import Shown, Values, cell_text
from samesense.tables.workbook import MOST_ROWS

WriteRow = Callable[[Sequence[object], Values], None]
WriteCells = Callable[[list[object]], object]

FORMULA_STARTS = tuple("=+-@＝＋－＠")
# Where the separator is a semicolon, Excel ignores our quotes, and starts a cell at each semicolon
# and line break. A dash after a space or a break is mostly a bullet: it counts only before a call.
INNER_FORMULA = re.compile(
    r'(?<=;)(?="*[-+@＋－＠])'
    r'|(?<=[;\t\r\n])(?=[ "]*+(?:[=＝]|[-+@＋－＠][^;\t\r\n]*?(?:\w\(|[|!]\S)))'
)
ONLY_ROUNDED = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
LONGEST_CELL = 32_767  # in Excel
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
        """Whether `open` wants a key."""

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
    """`names` are the input's columns, and `added` ours. The file is complete on leaving."""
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
    if output_format is OutputFormat.XLSX and rows >= MOST_ROWS:
        raise InvalidInputError(
            f"A sheet holds {MOST_ROWS - 1:,} rows, and there are {rows:,}. Name a .csv file."
        )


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
        # Without the mark, Excel takes UTF-8 for the local code page.
        mark = "\ufeff" if output_format is OutputFormat.EXCEL_CSV else ""
        file.write(_encoded(mark + _table_line(list(header), delimiter)))
        yield lambda cells: file.write(_encoded(_table_line(cells, delimiter)))


def _encoded(text: str) -> bytes:
    # Half a character from a JSON file cannot be encoded, and its escape is what JSON had.
    return text.encode(errors="backslashreplace")


def _kept(cell: object) -> object:
    """A number that the sheet only rounds keeps all its digits."""
    is_number = isinstance(cell, Shown) and isinstance(cell.value, int | float)
    return (
        cell.value
        if isinstance(cell, Shown) and is_number and ONLY_ROUNDED.fullmatch(cell)
        else cell
    )


def _text(cell: object) -> str:
    is_json = isinstance(cell, list | dict | bool)
    return json.dumps(cell, ensure_ascii=False) if is_json else cell_text(_kept(cell))


def _table_line(cells: list[object], delimiter: str) -> str:
    def defused(text: str) -> str:
        """An apostrophe stops a spreadsheet from running what follows as a formula."""
        runs = text.startswith(("\t", "\r")) or text.lstrip().startswith(FORMULA_STARTS)
        if delimiter == "," and (";" in text or not text.isprintable()):
            text = INNER_FORMULA.sub("'", text)
        return f"'{text}" if runs and not NUMBER.fullmatch(text.lower()) else text

    texts = [defused(_text(cell)) for cell in cells]
    # LibreOffice splits at semicolons and tabs as well as commas, except within quotes.
    risky = any(mark in text for text in texts for mark in ";\t\r")
    line = io.StringIO()
    csv.writer(
        line,
        delimiter=delimiter,
        lineterminator="\n",
        quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL,
    ).writerow(texts)
    return line.getvalue()


def _json_line(keys: list[str], cells: list[object]) -> str:
    line = json.dumps(dict(zip(keys, map(_kept, cells), strict=True)), ensure_ascii=False)
    for separator in "\x85\u2028\u2029":  # some readers end a line at these
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def _sheet_row(sheet: Any, cells: list[object]) -> list[object]:
    """What does not fit into a cell goes on after the last column, so that nothing is lost."""
    from openpyxl.cell import WriteOnlyCell

    def text_cell(text: str) -> object:
        cell = WriteOnlyCell(sheet)
        # Set directly: the property would make "=1+1" a formula, and cut the escaped text short.
        cell._value = NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)  # type: ignore[attr-defined]
        cell.data_type = "s"
        return cell

    row: list[object] = []
    rest: list[object] = []
    for cell in cells:
        if isinstance(cell, Shown):
            formatted = WriteOnlyCell(sheet, cell.value)
            formatted.number_format = cell.number_format
            row.append(formatted)
        elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**MOST_DIGITS):
            row.append(cell)
        else:
            text = _text(cell)
            parts = [
                text_cell(text[at : at + LONGEST_CELL]) for at in range(0, len(text), LONGEST_CELL)
            ]
            row += parts[:1] or [None]
            rest += parts[1:]
    return row + rest


def _distinct(names: Sequence[str]) -> list[str]:
    keys: list[str] = []
    for number, name in enumerate(names, 1):
        key = name or f"column{number}"
        while key in keys:
            key += f"_{number}"
        keys.append(key)
    return keys


def _added_names(names: list[str], added: Sequence[str]) -> list[str]:
    """The input's own `score` keeps its name and its values."""
    taken = {name.casefold() for name in names}
    found = []
    for name in added:
        while name in taken:
            name = f"samesense_{name}"
        found.append(name)
    return found


def _fitted(cells: list[object], width: int) -> list[object]:
    """A bad row's extra cells go into its last column, so that nothing is lost."""
    if len(cells) <= width:
        return cells
    return [*cells[: width - 1], " | ".join(map(cell_text, cells[width - 1 :]))]
