"""What each format's reader yields."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from samesense.errors import InvalidInputError

MOST_COLUMNS = 1000

Values = Mapping[str, Any]  # a row's added cells by their columns; one that is absent is blank


class Record(NamedTuple):
    line: int  # where it starts
    cells: list[object]
    problem: str | None = None  # why the row cannot be used
    warning: str | None = None  # why it may have been misread


class Shown(str):
    """A workbook's number or date as the sheet shows it, with what the cell holds."""

    value: Any
    number_format: str

    @classmethod
    def of(cls, text: str, value: object, number_format: str) -> "Shown":
        cell = cls(text)
        cell.value, cell.number_format = value, number_format
        return cell


Records = Callable[[], Iterator[Record]]  # each call reads from the start; empty rows are left out


def too_many_pairs(limit: int) -> InvalidInputError:
    return InvalidInputError(
        f"The file has more than {limit:,} pairs, which is the limit. Send a sample, use "
        "`samesense evaluate`, or raise SAMESENSE_MAX_EVALUATE_PAIRS."
    )


def is_fence(line: str) -> bool:
    """Tables copied from a chat come between Markdown's code fences."""
    return re.fullmatch(r"```\w*\s*", line) is not None


def cell_text(cell: object) -> str:
    return "" if cell is None else str(cell)


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def filled_width(cells: list[object]) -> int:
    width = len(cells)
    while width and cells[width - 1] == "":  # the common case, without a call for each cell
        width -= 1
    while width and is_blank(cells[width - 1]):
        width -= 1
    return width
