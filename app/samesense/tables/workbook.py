"""Opens a workbook of any format, and refuses those built to exhaust memory or time."""

import io
import json
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, BinaryIO, NamedTuple

from samesense.errors import InvalidInputError, SameSenseError
from samesense.tables.records import Record, Records, filled_width

ZIP = b"PK\x03\x04"  # the first bytes of .xlsx and .ods
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # and of .xls
WORKBOOK_PART = "xl/workbook.xml"
STRICT_NAMESPACE = b"purl.oclc.org/ooxml/spreadsheetml"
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
MOST_SECONDS = 120  # for calamine

# For each row, the columns in which a merged cell starts, and the last row of each.
Merged = dict[int, dict[int, int]]


class Tab(NamedTuple):
    """One sheet of a workbook, as its format's reader gives it."""

    title: str
    is_visible: bool
    rows: Callable[[], Iterable[tuple[int, list[object]]]]  # each with its number, from 1
    merged: Callable[[], Merged]


def is_workbook(file: BinaryIO) -> bool:
    """Whether the file starts as workbooks do."""
    return _first_bytes(file) in (ZIP, OLD_OFFICE)


def open_sheets(file: BinaryIO, wanted: str | None, max_unpacked: int) -> dict[str, Records]:
    """The records of the `wanted` sheet, or else of each visible one, by the sheet's name."""
    with _as_invalid_input():
        tabs = _read_tabs(file, max_unpacked)
        if wanted is None:
            chosen = [tab for tab in tabs if tab.is_visible]
        else:
            chosen = [tab for tab in tabs if tab.title.casefold() == wanted.casefold()]
        if not chosen or len(chosen) > MOST_SHEETS:
            raise InvalidInputError("sheet_not_found", names=[tab.title for tab in tabs])
        return {tab.title: partial(_records, tab, tab.merged(), max_unpacked) for tab in chosen}


def _first_bytes(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read(4)


def _read_tabs(file: BinaryIO, max_unpacked: int) -> list[Tab]:
    """openpyxl streams, and tells how numbers are shown. calamine reads what openpyxl cannot."""
    kind = "xls"
    if _first_bytes(file) == ZIP:
        _check_size(file, max_unpacked)
        kind = _kind_of_archive(file)
    if kind == "xlsx":
        from samesense.tables.xlsx import read_tabs  # openpyxl is slow to import

        return read_tabs(file)
    file.seek(0)
    program = Path(__file__).with_name("calamine_process.py")
    command = [sys.executable, "-P", str(program), str(max_unpacked), kind]
    try:
        done = subprocess.run(
            command, input=file.read(), capture_output=True, timeout=MOST_SECONDS, check=True
        )
    except subprocess.SubprocessError:
        raise InvalidInputError("sheet_has_too_many_cells") from None
    if (sheets := json.loads(done.stdout)) is None:
        raise InvalidInputError("workbook_damaged")
    return [_calamine_tab(sheet) for sheet in sheets]


def _kind_of_archive(file: BinaryIO) -> str:
    with zipfile.ZipFile(file) as archive:
        names = archive.namelist()
        if WORKBOOK_PART in names and STRICT_NAMESPACE in archive.read(WORKBOOK_PART):
            return "strict"
    return "ods" if "mimetype" in names else "xlsx"


def _calamine_tab(sheet: dict[str, Any]) -> Tab:
    merged: Merged = {}
    for (first_row, column), (last_row, _) in sheet["merged"]:
        merged.setdefault(first_row + 1, {})[column] = last_row + 1
    rows = partial(enumerate, sheet["rows"], 1)
    return Tab(sheet["title"], sheet["is_visible"], rows, lambda: merged)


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


def _records(tab: Tab, merged: Merged, max_chars: int) -> Iterator[Record]:
    """Yields the rows that are not empty. A merged cell's value stands in each of its rows."""
    cell_count = char_count = 0
    spans: dict[int, tuple[int, object]] = {}  # by column: a merged cell's last row and value
    with _as_invalid_input():
        for number, row in tab.rows():
            cell_count += len(row)
            if number > MOST_ROWS or cell_count > MOST_CELLS:
                raise InvalidInputError("sheet_has_too_many_cells")
            cells = list(row)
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


@contextmanager
def _as_invalid_input() -> Iterator[None]:
    try:
        yield
    except SameSenseError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InvalidInputError("workbook_damaged") from error
