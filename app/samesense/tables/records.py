"""The record, which is one row as every format's reader yields it, and helpers for its cells."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from samesense.core.messages import Message
from samesense.errors import InvalidInputError
from samesense.files.source import UploadLimits

MOST_COLUMNS = 1000
PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
CODE_FENCE = re.compile(r"```\w*\s*")

Values = Mapping[str, Any]  # a row's added cells by their columns; one that is absent is blank


class Record(NamedTuple):
    """One row of a file, before any job has chosen its columns."""

    line: int  # where it starts
    cells: list[object]
    problem: Message | None = None  # why the row cannot be used
    warning: Message | None = None  # why it may have been misread


class FormattedCell(str):
    """A workbook's number or date as the sheet shows it, such as "33%", with its true value."""

    value: Any
    number_format: str

    @classmethod
    def of(cls, text: str, value: object, number_format: str) -> "FormattedCell":
        """The cell that shows `text` for `value`."""
        cell = cls(text)
        cell.value, cell.number_format = value, number_format
        return cell


class UncalculatedFormula(str):
    """The text of a workbook's formula whose result was never saved."""


Records = Callable[[], Iterator[Record]]  # each call reads from the start; empty rows are left out


def check_row_count(count: int, noun: str, limits: UploadLimits | None) -> None:
    """Raises if an upload has more rows than it may. `noun` says what a row is, in the plural."""
    if limits and count > limits.rows:
        raise InvalidInputError(
            "too_many_rows", limit=limits.rows, noun=noun, setting=limits.rows_setting
        )


def is_fence(line: str) -> bool:
    """Whether the line is a Markdown code fence, as stands around a table copied from a chat."""
    return CODE_FENCE.fullmatch(line) is not None


def cell_text(cell: object) -> str:
    """The cell as a string, which is empty for a missing cell."""
    return "" if cell is None else str(cell)


def unrounded(cell: object) -> object:
    """The full value of a number that the sheet only rounds. Any other cell stays as it is."""
    if not isinstance(cell, FormattedCell) or not isinstance(cell.value, int | float):
        return cell
    return cell.value if PLAIN_NUMBER.fullmatch(cell) else cell


def output_text(cell: object) -> str:
    """The cell as an output's text. A list, an object or a truth value is written as JSON."""
    is_json = isinstance(cell, list | dict | bool)
    return json.dumps(cell, ensure_ascii=False) if is_json else cell_text(unrounded(cell))


def is_blank(cell: object) -> bool:
    """Whether the cell is missing or holds only space."""
    return cell is None or (isinstance(cell, str) and not cell.strip())


def filled_width(cells: list[object]) -> int:
    """The number of cells up to the last one that is not blank."""
    width = len(cells)
    while width and cells[width - 1] == "":  # the common case, without a call for each cell
        width -= 1
    while width and is_blank(cells[width - 1]):
        width -= 1
    return width
