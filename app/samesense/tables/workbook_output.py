"""Writes rows to an xlsx workbook, in constant memory."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, BinaryIO

from more_itertools import sliced
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

from samesense.tables.records import FormattedCell, output_text
from samesense.tables.workbook import LONGEST_CELL

# What a workbook must escape as _x0007_, and an underscore that would be read as such an escape.
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
MOST_DIGITS = 15  # Excel rounds a longer number


@contextmanager
def workbook_writer(
    file: BinaryIO, header_row: int
) -> Iterator[Callable[[Sequence[object]], None]]:
    """Gives a function that appends a row. The rows down to `header_row` stay in view."""
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = f"A{header_row + 1}"
    # openpyxl would keep the rows in a named file, which a killed process leaves behind.
    with tempfile.TemporaryFile() as rows:
        sheet._writer = _UnnamedFileWriter(sheet, rows)
        sheet._writer.write_top()
        try:
            yield lambda cells: sheet.append(_sheet_row(sheet, cells))
        finally:
            sheet.close()
        ExcelWriter(book, _Archive(file, "w", zipfile.ZIP_DEFLATED)).save()


class _UnnamedFileWriter(WorksheetWriter):
    def cleanup(self) -> None:
        """There is no name to remove."""


class _Archive(zipfile.ZipFile):
    def write(self, rows: IO[bytes], name: str) -> None:  # type: ignore[override]
        """openpyxl calls this with the file that it was given for the rows."""
        is_huge = rows.tell() > zipfile.ZIP64_LIMIT
        rows.seek(0)
        with self.open(name, "w", force_zip64=is_huge) as member:
            shutil.copyfileobj(rows, member)


def _sheet_row(sheet: Any, cells: Sequence[object]) -> list[object]:
    """A workbook's row. A text too long for its cell goes on after the last column."""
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
            parts = [_text_cell(sheet, part) for part in sliced(output_text(cell), LONGEST_CELL)]
            row.append(parts[0] if parts else None)
            overflow += parts[1:]
    return row + overflow


def _text_cell(sheet: Any, text: str) -> object:
    cell = WriteOnlyCell(sheet)
    # Set directly: the property would make "=1+1" a formula, and cut the escaped text short.
    cell._value = NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)  # type: ignore[attr-defined]
    cell.data_type = "s"
    return cell
