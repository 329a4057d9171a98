"""Excel workbooks, through openpyxl."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, BinaryIO

from samesense.errors import InvalidInputError, SameSenseError
from samesense.files.decoding import SAVE_AS
from samesense.files.options import option
from samesense.files.records import Record, Records, filled_width
from samesense.wording import listed, quoted

MEGABYTE = 1024 * 1024
ALWAYS_SAFE_BYTES = 8 * MEGABYTE
HIGHEST_RATIO = 100  # real workbooks unpack to between 3 and 30 times their size
MOST_ROWS = 1_048_576  # Excel's own limit
MOST_CELLS = 50_000_000  # one far cell makes a row 16,384 cells long
MOST_SHEETS = 100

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
    return {sheet.title: partial(_records, sheet, max_unpacked) for sheet in chosen}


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


def _records(sheet: Any, max_chars: int) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs declare a wrong size, which would cut rows off
    seen = chars = 0
    with _as_invalid_input():
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            seen += len(row)
            if number > MOST_ROWS or seen > MOST_CELLS:
                raise InvalidInputError("The sheet has too many rows or cells. Save it as CSV.")
            if row.count(None) < len(row) and (width := filled_width(list(row))):
                # Many cells can point to one long text, which the archive holds only once.
                chars += sum(len(cell) for cell in row if isinstance(cell, str))
                if chars > max_chars:
                    raise InvalidInputError(
                        f"The sheet unpacks to over {max_chars / MEGABYTE:,.0f} MB of text. "
                        "Save it as CSV."
                    )
                yield Record(number, [_plain(cell) for cell in row[:width]])


def _plain(cell: object) -> object:
    from openpyxl.utils.escape import unescape

    if isinstance(cell, str):  # Excel writes a carriage return as _x000D_
        return unescape(cell).replace("\r\n", "\n") if "_x00" in cell or "\r" in cell else cell
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    if isinstance(cell, float):
        return float(f"{cell:.15g}")  # the digits that Excel shows
    return cell if isinstance(cell, int | None) else str(cell)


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
