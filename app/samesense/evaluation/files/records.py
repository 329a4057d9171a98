"""What each format's reader yields."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

LONGEST_RECORD = 4_000_000  # characters; keeps memory bounded whatever a file holds
MOST_COLUMNS = 1000


class Record(NamedTuple):
    line: int  # where it starts
    cells: list[object]
    problem: str | None = None


Records = Callable[[], Iterator[Record]]  # each call reads from the start; empty rows are left out


def cell_text(cell: object) -> str:
    return "" if cell is None else str(cell)


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def filled_width(cells: list[object]) -> int:
    width = len(cells)
    while width and is_blank(cells[width - 1]):
        width -= 1
    return width
