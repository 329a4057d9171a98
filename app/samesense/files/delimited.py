"""CSV and TSV, with quote marks that may be quoting or may be part of the text."""

import csv
import re
from collections import deque
from collections.abc import Iterator

from samesense.errors import InvalidInputError
from samesense.files.decoding import TextFile
from samesense.files.records import LONGEST_RECORD, MOST_COLUMNS, Record, is_fence

DELIMITERS = "\t;|,"  # in a tie the comma loses, since texts and decimals are full of commas
DECLARATION = re.compile(r'"?sep=([^\w\n"])"?\s*$', re.IGNORECASE)  # Excel's first line
MOST_LINES_IN_A_ROW = 2000
MOST_REREAD_LINES = 200_000
QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')

# The module's own limit is 128 KB, and can only be set for the whole process.
csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))


def possible_delimiters(text: TextFile) -> str:
    opening = text.opening()
    if declared := DECLARATION.match(opening.partition("\n")[0]):
        return declared[1]
    return "".join(delimiter for delimiter in DELIMITERS if delimiter in opening) or ","


def literal_records(text: TextFile, delimiter: str) -> Iterator[Record]:
    """One row a line, and quote marks are text."""
    for number, line in text.lines():
        if line.replace(delimiter, "").strip() and not is_fence(line):
            yield _record(number, line.rstrip("\n").split(delimiter))


def quoted_records(text: TextFile, delimiter: str) -> Iterator[Record]:
    """As RFC 4180, but a quote mark that is never properly closed takes no other row with it."""
    lines = _Lines(text)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        lines.start_row()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = _split_leniently(lines.keep_first_line(), delimiter)
        number, first_line = lines.taken[0]
        if "".join(cells).strip() and not (DECLARATION.match(first_line) or is_fence(first_line)):
            yield _record(number, cells)


def uses_quoting(text: TextFile) -> bool:
    """Whether a TSV file is quoted, as spreadsheets write it, or literal, as most programs do.

    It is literal if a quote mark stands where no quoting writer would put it, or if quoting would
    join lines that are each a whole row.
    """
    pending, tabs, joins_whole_rows = "", [], False
    quoted = needed = rows = 0
    for _, line in text.lines():
        if not pending and '"' not in line:
            rows += bool(line.strip())
            continue
        pending += line
        tabs.append(line.count("\t"))
        if line.count('"') % 2 == (len(tabs) == 1):  # a quote is still open
            if len(tabs) > MOST_LINES_IN_A_ROW or len(pending) > LONGEST_RECORD:
                return False
            continue
        outline = QUOTED_CELL.sub('"', pending).rstrip("\n").split("\t")
        if any('"' in cell and cell.strip(" ") != '"' for cell in outline):
            return False
        joins_whole_rows |= len(tabs) > 1 and tabs[0] == tabs[-1] >= len(outline) - 1 > 0
        cells = QUOTED_CELL.findall(pending)
        needed += any(re.search(r'["\t\n,;]', cell[1:-1]) for cell in cells)
        quoted += len(cells) > 1
        pending, tabs, rows = "", [], rows + 1
    # Quotes round a cell that needs none are text, unless every row has them.
    return not pending and not joins_whole_rows and (needed > 0 or quoted >= max(rows - 1, 1))


def _record(line: int, cells: list[str]) -> Record:
    """All cells past the limit become one, which is enough to refuse the row."""
    excess = ["".join(cells[MOST_COLUMNS:])] if len(cells) > MOST_COLUMNS else []
    return Record(line, [*cells[:MOST_COLUMNS], *excess])


def _split_leniently(line: str, delimiter: str) -> list[str]:
    """Cells that are properly quoted lose their quotes. Any other quote mark is text."""
    end = re.escape(delimiter)
    cell = re.compile(rf' *(?:"((?:[^"\\]|""|\\"(?! *{end})|\\)*+)" *|([^{end}]*)){end}')
    return [
        found[2] if found[1] is None else re.sub(r'["\\]"', '"', found[1])
        for found in cell.finditer(line.rstrip("\n") + delimiter)
    ]


class _Lines:
    """Feeds the CSV reader, and can take back the lines that an open quote swallowed."""

    def __init__(self, text: TextFile) -> None:
        self.source = text.lines()
        self.returned: deque[tuple[int, str]] = deque()
        self.taken: list[tuple[int, str]] = []
        self.size = self.reread = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if len(self.taken) >= MOST_LINES_IN_A_ROW or self.size > LONGEST_RECORD:
            raise csv.Error
        self.taken.append(self.returned.popleft() if self.returned else next(self.source))
        line = self.taken[-1][1]
        self.size += len(line)
        return line

    def start_row(self) -> None:
        self.taken, self.size = [], 0

    def keep_first_line(self) -> str:
        number, line = self.taken[0]
        self.returned.extendleft(reversed(self.taken[1:]))
        self.reread += len(self.taken) - 1
        if self.reread > MOST_REREAD_LINES + number:
            raise InvalidInputError(
                f"line {number}, like many before it, opens a quote that is never closed. "
                "Save the file again from a spreadsheet, or as TSV."
            )
        return line
