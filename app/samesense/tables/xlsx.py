"""Reads an .xlsx workbook through openpyxl, row by row, with each number as the sheet shows it."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import IO, Any, BinaryIO

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser

from samesense.tables.number_formats import format_value
from samesense.tables.records import FormattedCell, UncalculatedFormula
from samesense.tables.workbook import MEGABYTE, WORKBOOK_PART, Merged, Tab

MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})\b")
MERGED_TAG_BYTES = 200  # more than such a tag has, so one that spans two blocks is still found
# Libraries set this, since they cannot calculate. A spreadsheet program drops it when it saves.
NEVER_CALCULATED = re.compile(rb"fullCalcOnLoad=[\"'](1|true)")

# openpyxl warns about styles and the like, which we do not read, and some warnings quote a cell.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def read_tabs(file: BinaryIO) -> list[Tab]:
    """The workbook's sheets. Their rows are read only when they are asked for."""
    with zipfile.ZipFile(file) as archive:
        settings = archive.read(WORKBOOK_PART) if WORKBOOK_PART in archive.namelist() else b""
    has_placeholders = NEVER_CALCULATED.search(settings) is not None
    book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    return [
        Tab(
            sheet.title,
            sheet.sheet_state == "visible",
            partial(_rows, sheet, has_placeholders),
            partial(_merged, sheet),
        )
        for sheet in book.worksheets
    ]


class _Parser(WorkSheetParser):
    """Unlike openpyxl's own, it tells a formula's result from the lack of one."""

    has_placeholders = False  # whether a result of 0 only stands in for the real one

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        if (formula := element.find(FORMULA_TAG)) is not None:
            saved = element.findtext(VALUE_TAG)
            is_missing = not saved and element.get("t") != "str"  # a text result may be empty
            if is_missing or (self.has_placeholders and saved == "0"):
                cell["value"] = UncalculatedFormula(f"={formula.text or ''}")
        return cell


def _rows(sheet: Any, has_placeholders: bool) -> Iterator[tuple[int, list[object]]]:
    book = sheet.parent
    with sheet._get_source() as xml:
        parser = _Parser(
            xml,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )
        parser.has_placeholders = has_placeholders
        for number, stored in parser.parse():
            cells: list[object] = [None] * max((cell["column"] for cell in stored), default=0)
            for cell in stored:
                if cell["value"] is not None:
                    cells[cell["column"] - 1] = _cell_value(ReadOnlyCell(sheet, **cell))
            yield number, cells


def _cell_value(cell: Any) -> object:
    """A text, a truth value, a bare number, or a number or date as the sheet shows it."""
    value = cell.value
    if isinstance(value, bool | UncalculatedFormula):
        return value
    if isinstance(value, str):
        # Excel writes a carriage return as _x000D_.
        return unescape(value).replace("\r\n", "\n") if "_x" in value or "\r" in value else value
    if isinstance(value, float):
        value = float(f"{value:.15g}")  # the digits that Excel keeps
    code = cell.number_format
    if code.lower() in ("general", "@"):
        return value if isinstance(value, int | float) else str(value)
    return FormattedCell.of(format_value(value, code) or str(value), value, code)


def _merged(sheet: Any) -> Merged:
    """openpyxl tells this only of a sheet that it holds in memory whole."""
    starts: Merged = {}
    tail = b""
    source: IO[bytes]
    with sheet._get_source() as source:
        while block := source.read(MEGABYTE):
            xml, tail = tail + block, block[-MERGED_TAG_BYTES:]
            if b"merge" not in xml:  # much faster than the pattern
                continue
            for letters, first_row, last_row in MERGED.findall(xml):
                column = column_index_from_string(letters.decode()) - 1
                starts.setdefault(int(first_row), {})[column] = int(last_row)
    return starts
