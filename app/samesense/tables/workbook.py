"""Reads Excel workbooks through openpyxl, and refuses those built to exhaust memory or time."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, BinaryIO

from samesense.errors import InvalidInputError, SameSenseError
from samesense.tables.number_formats import format_value
from samesense.tables.records import FormattedCell, Record, Records, filled_width

MEGABYTE = 1024 * 1024
ALWAYS_SAFE_BYTES = 8 * MEGABYTE
HIGHEST_RATIO = 100  # real workbooks unpack to between 3 and 30 times their size
MOST_ROWS = 1_048_576  # Excel's own limit
LONGEST_CELL = 32_767  # characters, and also Excel's
MOST_CELLS = 50_000_000  # one far cell makes a row 16,384 cells long
MOST_SHEETS = 100
# Parsing costs by the tag, not by the byte. Real workbooks have about one tag a packed byte.
ALWAYS_SAFE_TAGS = 100_000
MOST_TAGS_A_BYTE = 10
MOST_STYLE_TAGS = 200_000  # Excel allows 65,490 cell formats
MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})\b")
MERGED_TAG_BYTES = 200  # more than such a tag has, so one that spans two blocks is still found

# openpyxl warns about styles and the like, which we do not read, and some warnings quote a cell.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def open_sheets(file: BinaryIO, wanted: str | None, max_unpacked: int) -> dict[str, Records]:
    """The records of the `wanted` sheet, or else of each visible one, by the sheet's name."""
    from openpyxl import load_workbook

    with _as_invalid_input():
        _check_size(file, max_unpacked)
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    sheets = book.worksheets
    if wanted is None:
        chosen = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    else:
        chosen = [sheet for sheet in sheets if sheet.title.casefold() == wanted.casefold()]
    if not chosen or len(chosen) > MOST_SHEETS:
        raise InvalidInputError("sheet_not_found", names=[sheet.title for sheet in sheets])
    return {sheet.title: partial(_records, sheet, _merged(sheet), max_unpacked) for sheet in chosen}


def _check_size(file: BinaryIO, max_unpacked: int) -> None:
    packed = file.seek(0, io.SEEK_END)
    with zipfile.ZipFile(file) as archive:
        # zipfile never reads past a declared size, so a false one gains nothing.
        unpacked = sum(member.file_size for member in archive.infolist())
        limit = min(max_unpacked, max(ALWAYS_SAFE_BYTES, HIGHEST_RATIO * packed))
        if unpacked > limit:
            raise InvalidInputError(
                "workbook_too_large", megabytes=unpacked / MEGABYTE, limit=limit / MEGABYTE
            )
        excess_tags = 0
        for member in archive.infolist():
            tags = sum(block.count(b"<") for block in _blocks(archive.open(member)))
            excess_tags += max(tags - MOST_TAGS_A_BYTE * member.compress_size, 0)
            is_styles = member.filename == "xl/styles.xml"
            if is_styles and (tags > MOST_STYLE_TAGS or excess_tags > ALWAYS_SAFE_TAGS):
                raise InvalidInputError("workbook_has_too_many_styles")
            if excess_tags > ALWAYS_SAFE_TAGS:
                raise InvalidInputError("workbook_has_too_many_tags")


def _blocks(part: IO[bytes]) -> Iterator[bytes]:
    with part:
        yield from iter(lambda: part.read(MEGABYTE), b"")


def _merged(sheet: Any) -> dict[int, dict[int, int]]:
    """For each row, the columns in which a merged cell starts, and the last row of each.

    openpyxl tells this only of a sheet that it holds in memory whole.
    """
    from openpyxl.utils import column_index_from_string

    starts: dict[int, dict[int, int]] = {}
    tail = b""
    with _as_invalid_input():
        for block in _blocks(sheet._get_source()):
            xml, tail = tail + block, block[-MERGED_TAG_BYTES:]
            if b"merge" not in xml:  # much faster than the pattern
                continue
            for letters, first_row, last_row in MERGED.findall(xml):
                column = column_index_from_string(letters.decode()) - 1
                starts.setdefault(int(first_row), {})[column] = int(last_row)
    return starts


def _records(sheet: Any, merged: dict[int, dict[int, int]], max_chars: int) -> Iterator[Record]:
    """Yields the rows that are not empty. A merged cell's value stands in each of its rows."""
    sheet.reset_dimensions()  # some programs declare a wrong size, which would cut rows off
    cell_count = char_count = 0
    spans: dict[int, tuple[int, object]] = {}  # by column: a merged cell's last row and value
    with _as_invalid_input():
        for number, row in enumerate(sheet.iter_rows(), 1):
            cell_count += len(row)
            if number > MOST_ROWS or cell_count > MOST_CELLS:
                raise InvalidInputError("sheet_has_too_many_cells")
            cells = [None if cell.value is None else _cell_value(cell) for cell in row]
            # The count is only a shortcut, for rows of thousands of empty cells.
            if cells.count(None) == len(cells) or not filled_width(cells):
                continue
            spans = {index: span for index, span in spans.items() if span[0] >= number}
            for index, (_, value) in spans.items():
                cells += [None] * (index + 1 - len(cells))
                cells[index] = value
            for index, last_row in merged.get(number, {}).items():
                if index < len(cells):
                    spans[index] = last_row, cells[index]
            cell_count += len(cells) - len(row)
            # Many cells can point to one long text, which the archive holds only once.
            char_count += sum(len(cell) for cell in cells if isinstance(cell, str))
            if char_count > max_chars:
                raise InvalidInputError("sheet_has_too_much_text", limit=max_chars / MEGABYTE)
            yield Record(number, cells[: filled_width(cells)])


def _cell_value(cell: Any) -> object:
    """A text, a truth value, a bare number, or a number or date as the sheet shows it."""
    value = cell.value
    if isinstance(value, str):
        from openpyxl.utils.escape import unescape

        # Excel writes a carriage return as _x000D_.
        return unescape(value).replace("\r\n", "\n") if "_x" in value or "\r" in value else value
    if isinstance(value, bool):
        return value
    if isinstance(value, float):
        value = float(f"{value:.15g}")  # the digits that Excel keeps
    code = cell.number_format
    if code.lower() in ("general", "@"):
        return value if isinstance(value, int | float) else str(value)
    return FormattedCell.of(format_value(value, code) or str(value), value, code)


@contextmanager
def _as_invalid_input() -> Iterator[None]:
    try:
        yield
    except SameSenseError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InvalidInputError("workbook_damaged") from error
