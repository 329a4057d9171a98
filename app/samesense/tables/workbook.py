"""Excel workbooks, through openpyxl."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, BinaryIO

from samesense.core.wording import listed, quoted
from samesense.errors import InvalidInputError, SameSenseError
from samesense.files.decoding import SAVE_AS
from samesense.tables.number_formats import shown
from samesense.tables.options import option
from samesense.tables.records import Record, Records, Shown, filled_width

MEGABYTE = 1024 * 1024
ALWAYS_SAFE_BYTES = 8 * MEGABYTE
HIGHEST_RATIO = 100  # real workbooks unpack to between 3 and 30 times their size
MOST_ROWS = 1_048_576  # Excel's own limit
MOST_CELLS = 50_000_000  # one far cell makes a row 16,384 cells long
MOST_SHEETS = 100
# Parsing costs by the tag, not by the byte. Real workbooks have about one tag a packed byte.
ALWAYS_SAFE_TAGS = 100_000
MOST_TAGS_A_BYTE = 10
MOST_STYLE_TAGS = 200_000  # Excel allows 65,490 cell formats
MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})\b")

# They are about styles and the like, which we do not read, and some quote a cell.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def open_sheets(file: BinaryIO, wanted: str | None, max_unpacked: int) -> dict[str, Records]:
    """The sheet asked for, or else all that are visible."""
    from openpyxl import load_workbook

    with _as_invalid_input():
        _check_size(file, max_unpacked)
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    sheets = book.worksheets
    if wanted is None:
        chosen = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    else:
        chosen = [sheet for sheet in sheets if sheet.title.casefold() == wanted.casefold()]
    if not 0 < len(chosen) <= MOST_SHEETS:
        titles = listed([quoted(sheet.title) for sheet in sheets])
        raise InvalidInputError(f"Set {option('sheet')} to one of the workbook's sheets: {titles}.")
    return {sheet.title: partial(_records, sheet, _merged(sheet), max_unpacked) for sheet in chosen}


def _check_size(file: BinaryIO, max_unpacked: int) -> None:
    packed = file.seek(0, io.SEEK_END)
    with zipfile.ZipFile(file) as archive:
        # zipfile never reads past a declared size, so a false one gains nothing.
        unpacked = sum(member.file_size for member in archive.infolist())
        limit = min(max_unpacked, max(ALWAYS_SAFE_BYTES, HIGHEST_RATIO * packed))
        if unpacked > limit:
            raise InvalidInputError(
                f"The workbook unpacks to {unpacked / MEGABYTE:,.0f} MB, and the limit for it is "
                f"{limit / MEGABYTE:,.0f} MB. Save the sheet as CSV."
            )
        excess = 0
        for member in archive.infolist():
            tags = sum(block.count(b"<") for block in _blocks(archive.open(member)))
            excess += max(tags - MOST_TAGS_A_BYTE * member.compress_size, 0)
            is_styles = member.filename == "xl/styles.xml"
            if excess > ALWAYS_SAFE_TAGS or (is_styles and tags > MOST_STYLE_TAGS):
                what = "styles" if is_styles else "empty or repeated parts"
                raise InvalidInputError(f"The workbook has too many {what}. Save the sheet as CSV.")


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
            for letters, first, last in (
                MERGED.findall(tail + block) if b"merge" in tail + block else ()
            ):
                column = column_index_from_string(letters.decode()) - 1
                starts.setdefault(int(first), {})[column] = int(last)
            tail = block[-200:]
    return starts


def _records(sheet: Any, merged: dict[int, dict[int, int]], max_chars: int) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs declare a wrong size, which would cut rows off
    seen = chars = 0
    spanning: dict[int, tuple[int, object]] = {}  # by column: a merged cell's last row and value
    with _as_invalid_input():
        for number, row in enumerate(sheet.iter_rows(), 1):
            seen += len(row)
            if number > MOST_ROWS or seen > MOST_CELLS:
                raise InvalidInputError("The sheet has too many rows or cells. Save it as CSV.")
            cells = [None if cell.value is None else _plain(cell) for cell in row]
            if cells.count(None) == len(cells) or not filled_width(cells):
                continue
            spanning = {at: span for at, span in spanning.items() if span[0] >= number}
            for at, (_, value) in spanning.items():
                cells += [None] * (at + 1 - len(cells))
                cells[at] = value
            for at, last in merged.get(number, {}).items():
                if at < len(cells):
                    spanning[at] = last, cells[at]
            seen += len(cells) - len(row)
            # Many cells can point to one long text, which the archive holds only once.
            chars += sum(len(cell) for cell in cells if isinstance(cell, str))
            if chars > max_chars:
                raise InvalidInputError(
                    f"The sheet unpacks to over {max_chars / MEGABYTE:,.0f} MB of text. "
                    "Save it as CSV."
                )
            yield Record(number, cells[: filled_width(cells)])


def _plain(cell: Any) -> object:
    value = cell.value
    if isinstance(value, str):
        from openpyxl.utils.escape import unescape

        # Excel writes a carriage return as _x000D_.
        return unescape(value).replace("\r\n", "\n") if "_x" in value or "\r" in value else value
    if isinstance(value, bool):
        return value
    if isinstance(value, float):
        value = float(f"{value:.15g}")  # the digits that Excel keeps
    if (code := cell.number_format).lower() in ("general", "@"):
        return value if isinstance(value, int | float) else str(value)
    return Shown.of(shown(value, code) or str(value), value, code)


@contextmanager
def _as_invalid_input() -> Iterator[None]:
    try:
        yield
    except SameSenseError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InvalidInputError(
            f"The file is not an xlsx workbook, or is damaged. {SAVE_AS}"
        ) from error
