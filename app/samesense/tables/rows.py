"""A sheet as one job reads it: the chosen columns, and a typed row for each record."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Generic, Protocol, TypeVar

from samesense.core.context import Context, Stage
from samesense.core.messages import Message
from samesense.errors import InvalidInputError, TooLargeError
from samesense.files.source import Source, UploadLimits
from samesense.tables import columns
from samesense.tables.delimited_output import CsvStyle
from samesense.tables.options import OutputFormat
from samesense.tables.output import Layout, Placement
from samesense.tables.records import Record, UncalculatedFormula, cell_text, check_row_count
from samesense.tables.sheet import Sheet

Row = TypeVar("Row")

SPREADSHEET_ERRORS = ("#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!")
DECIMAL_COMMA = re.compile(r"-?\d+,\d+")


class SheetRow(Protocol):
    """What every job's row has, beside its texts."""

    @property
    def line(self) -> int: ...
    @property
    def cells(self) -> list[object]: ...
    @property
    def problem(self) -> Message | None: ...


@dataclass
class Rows(Generic[Row]):
    """The rows of a sheet, as a job reads them. Each iteration starts again at the top."""

    source: Source
    sheet: Sheet
    noun: str  # what a row is, in the plural
    used: dict[str, str]  # for each role, the name of its column
    chosen: dict[str, list[str]]  # for each role, what an option takes to name its columns
    indexes: list[int]  # of those columns
    read: Callable[[Record], Row]

    @classmethod
    def of(
        cls,
        source: Source,
        sheet: Sheet,
        noun: str,
        indexes: dict[str, int],
        read: Callable[[Record], Row],
    ) -> "Rows[Row]":
        """The rows for a job that takes one column for each role, such as {"a": 0, "b": 1}."""
        used = {role: sheet.title(index) for role, index in indexes.items()}
        chosen = {role: [columns.handles(sheet.names)[index]] for role, index in indexes.items()}
        return cls(source, sheet, noun, used, chosen, list(indexes.values()), read)

    def __iter__(self) -> Iterator[Row]:
        for record in self.sheet.rows():
            yield self.read(record._replace(problem=record.problem or self._cell_problem(record)))

    def _cell_problem(self, record: Record) -> Message | None:
        """The problem, if a chosen cell holds a spreadsheet's failure in place of a text."""
        for index in () if self.sheet.has_keys else self.indexes:
            cell = record.cells[index]
            if isinstance(cell, UncalculatedFormula):
                return Message("formula_not_calculated", column=self.sheet.title(index))
            if cell in SPREADSHEET_ERRORS:
                return Message("cell_holds_error", column=self.sheet.title(index), value=cell)
        return None

    @property
    def names(self) -> list[str]:
        """The names of all the sheet's columns."""
        return self.sheet.names

    @property
    def warnings(self) -> list[str]:
        """The warnings about the whole sheet, which are complete once the rows have been read."""
        return self.sheet.warnings

    @property
    def layout(self) -> Layout:
        """The columns' names, and the output that is closest to the input."""
        sheet = self.sheet
        if sheet.is_workbook:
            return Layout(self.names, OutputFormat.XLSX, placement=self._placement())
        if sheet.delimiter is None:
            return Layout(
                self.names, OutputFormat.JSONL if sheet.has_keys else OutputFormat.EXCEL_CSV
            )
        is_tsv = self.source.name.lower().endswith(".tsv")
        output_format = OutputFormat.TSV if is_tsv else OutputFormat.EXCEL_CSV
        return Layout(self.names, output_format, self._style(), self._placement())

    def _style(self) -> CsvStyle:
        if self.sheet.delimiter != ";":
            return CsvStyle()
        cells = (cell_text(cell) for record in self.sheet.sample for cell in record.cells)
        return CsvStyle(";", "," if any(map(DECIMAL_COMMA.fullmatch, cells)) else ".")

    def _placement(self) -> Placement:
        header = self.sheet.header
        above = list(islice(self.sheet.records(), header.start))
        header_line = above.pop().line if header.written and above else None
        return Placement(above, header_line, counts_line_breaks=not self.sheet.is_workbook)

    def spare_columns(self) -> Iterator[int]:
        """The indexes of the columns that the job does not use."""
        return (index for index in range(len(self.names)) if index not in self.indexes)

    def count(self, context: Context | None = None) -> int:
        """Counts the rows. Call it first, so that a fault or a limit shows before any work."""
        context, limits = context or Context(), self.source.limits
        count = chars = 0
        context.begin(Stage.READING)
        with self.source.named_in_errors():
            for count, record in enumerate(context.track(self.sheet.rows()), 1):
                if limits:
                    # An empty cell counts as one character, since it takes memory too.
                    chars += sum(len(cell_text(cell)) or 1 for cell in record.cells)
                    check_row_count(count, self.noun, limits)
                    check_unpacked_size(chars, limits)
            if not count:
                raise InvalidInputError("no_rows", noun=self.noun)
        return count


def check_unpacked_size(chars: int, limits: UploadLimits) -> None:
    """Raises if an upload's cells hold too much. A small workbook can unpack to a great deal."""
    if chars > limits.chars:
        raise TooLargeError("sheet_too_large", limit=limits.chars)
