"""CSV and TSV, with quote marks that may be quoting or may be part of the text."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from functools import partial

from samesense.errors import InvalidInputError
from samesense.files.decoding import LONGEST_RECORD, TextFile
from samesense.tables.records import MOST_COLUMNS, Record, Records, is_fence

DELIMITERS = "\t;|,"  # in a tie the comma loses, since texts and decimals are full of commas
DECLARATION = re.compile(r'"?sep=([^\w\n"])"?\s*$', re.IGNORECASE)  # Excel's first line
MOST_LINES_IN_A_ROW = 2000
MOST_REREAD_LINES = 200_000
NO_DELIMITER = "\0"  # for a list of texts; no line holds it
PUNCTUATION = re.compile(r"\x00 |[ $£€]\d{1,3}(\x00\d{3})+")
SPACED_QUOTE = re.compile(' +"')
QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')

# The module's own limit is 128 KB, and can only be set for the whole process.
csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))


def readings(text: TextFile) -> Iterator[Records]:
    """The file as each of its possible separators would split it."""
    opening = text.opening()
    declared = DECLARATION.match(opening.partition("\n")[0])
    present = [delimiter for delimiter in DELIMITERS if delimiter in opening]
    for delimiter in declared[1] if declared else present or ",":
        literal = delimiter == "\t" and not uses_quoting(text)
        yield partial(literal_records if literal else quoted_records, text, delimiter)


def regularity(sample: list[Record]) -> float:
    """The share of rows that split into the same number of cells, two or more."""
    widths = [len(record.cells) for record in sample]
    return max((widths.count(width) / len(widths) for width in widths if width > 1), default=0)


def is_table(sample: list[Record]) -> bool:
    """Or else a list of texts, whose commas stand before a space or inside a number."""

    def is_split(record: Record) -> bool:
        joined = "\0".join(map(str, record.cells))
        return "\0" in PUNCTUATION.sub("", joined)

    return sum(map(is_split, sample)) > 0.6 * len(sample)


def literal_records(text: TextFile, delimiter: str) -> Iterator[Record]:
    """One row a line, and quote marks are text."""
    for number, line in text.lines():
        if line.replace(delimiter, "").strip() and not is_fence(line):
            yield _record(number, line.rstrip("\n").split(delimiter))


def quoted_records(text: TextFile, delimiter: str) -> Iterator[Record]:
    """As RFC 4180, but a quote mark that is never properly closed takes no other row with it."""
    lines = _Lines(text)
    plain, spaced = (
        csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=skip)
        for skip in (False, True)
    )
    while True:
        lines.start_row()
        try:
            cells = next(plain)
            # Spaces belong to their cell, except before its opening quote.
            if ' "' in lines.taken[0][1] and any(map(SPACED_QUOTE.match, cells)):
                lines.take_back(0)
                cells = next(spaced)
        except StopIteration:
            return
        except csv.Error:
            lines.take_back(1)
            cells = _split_leniently(lines.taken[0][1], delimiter)
        number, first_line = lines.taken[0]
        if "".join(cells).strip() and not (DECLARATION.match(first_line) or is_fence(first_line)):
            joined = _joined_rows(lines.taken, delimiter, len(cells)) if lines.taken[1:] else None
            yield _record(number, cells, joined)


def _joined_rows(taken: list[tuple[int, str]], delimiter: str, width: int) -> str | None:
    """Two stray quote marks make valid CSV, in which the rows between them are one cell."""
    widths = {len(_split_leniently(line, delimiter)) for _, line in taken if line.strip()}
    if len(widths) > 1 or min(widths) < max(width, 2):
        return None
    return (
        f"line {taken[0][0]} opens a quote that closes on line {taken[-1][0]}, so these lines were "
        'read as one row. If they are separate rows, write each quote mark as "" in a quoted cell.'
    )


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


def _record(line: int, cells: list[str], warning: str | None = None) -> Record:
    """All cells past the limit become one, which is enough to refuse the row."""
    excess = ["".join(cells[MOST_COLUMNS:])] if len(cells) > MOST_COLUMNS else []
    return Record(line, [*cells[:MOST_COLUMNS], *excess], None, warning)


def _split_leniently(line: str, delimiter: str) -> list[str]:
    """Cells that are properly quoted lose their quotes. Any other quote mark is text."""
    end = re.escape(delimiter)
    cell = re.compile(rf'(?: *"((?:[^"\\]|""|\\"(?! *{end})|\\)*+)" *|([^{end}]*)){end}')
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

    def take_back(self, keep: int) -> None:
        number = self.taken[0][0]
        self.returned.extendleft(reversed(self.taken[keep:]))
        self.reread += len(self.taken) - 1
        self.taken, self.size = self.taken[:keep], 0
        if self.reread > MOST_REREAD_LINES + number:
            raise InvalidInputError(
                f"line {number}, like many before it, opens a quote that is never closed. "
                "Save the file again from a spreadsheet, or as TSV."
            )
