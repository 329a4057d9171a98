"""Prints the sheets of the .xls, .ods or Strict Open XML workbook on standard input, as JSON.

It runs as a process of its own. calamine holds a whole sheet in memory, a small file can declare a
huge one, and running out of memory ends the process that calamine is in.
"""

import io
import json
import sys
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

MOST_MEMORY = 1 << 30  # bytes


def main(max_chars: int, has_merged_cells: bool) -> None:
    """Prints null for a file that is no workbook, and fails for one that is too large."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        grids = (each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet)
        sheets = [_sheet(book, each, has_merged_cells) for each in grids]
    except CalamineError:
        sheets = None
    content = json.dumps(sheets, default=str)  # a date becomes 2027-05-09
    if len(content) > max_chars:
        sys.exit(1)
    print(content)


def _sheet(book: CalamineWorkbook, about: SheetMetadata, has_merged_cells: bool) -> dict[str, Any]:
    sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merged_cells)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    return {
        "title": about.name,
        "is_visible": about.visible == SheetVisibleEnum.Visible,
        "rows": [[_cell(value) for value in row] for row in rows],
        "merged": sheet.merged_cell_ranges if has_merged_cells else [],
    }


def _cell(value: object) -> object:
    if isinstance(value, float):  # as Excel shows it: 15 digits, and a whole number as one
        value = float(f"{value:.15g}")
        return int(value) if value.is_integer() else value
    return value.value if isinstance(value, CellError) else value


if __name__ == "__main__":
    main(int(sys.argv[1]), has_merged_cells=sys.argv[2] != "ods")  # calamine has none for .ods
