"""Reads CSV and TSV: finds the separator, and tells quoting from quote marks that are text."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from samesense.core.messages import Message, line
from samesense.errors import InvalidInputError
from samesense.files.decoding import LONGEST_RECORD, TextFile
from samesense.tables.records import MOST_COLUMNS, Record, Records, is_fence

DELIMITERS = "\t;|,"  # in a tie the comma loses, since texts and decimals are full of commas
NO_DELIMITER = "\0"  # for a list of texts: no line holds it
DECLARATION = re.compile(r'"?sep=([^\w\n"])"?\s*$', re.IGNORECASE)  # Excel's first line
# Where \0 stands for a separator: one that is punctuation, as in "late, again" and "£1,000".
PUNCTUATION = re.compile(r"\x00 |[ $£€]\d{1,3}(\x00\d{3})+")
LEAST_SPLIT_SHARE = 0.6  # of a table's rows
SPACED_QUOTE = re.compile(' +"')
QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')
NEEDS_QUOTES = re.compile(r'["\t\n,;]')

# The module's own limit is 128 KB, and can only be set for the whole process.
csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))


class Split(NamedTuple):
    """The file as one separator would split it."""

    delimiter: str
    records: Records
    sample: list[Record]  # the first records
    is_valid: bool  # False if the sample's quotes do not fit this separator

    @property
    def regularity(self) -> float:
        """The largest share of the sample's rows that have the same width, of two or more."""
        widths = [len(record.cells) for record in self.sample]
        return max((widths.count(width) / len(widths) for width in widths if width > 1), default=0)

    @property
    def is_table(self) -> bool:
        """False for a list of texts, whose commas stand before a space or inside a number."""
        rows = ("\0".join(map(str, record.cells)) for record in self.sample)
        split_count = sum("\0" in PUNCTUATION.sub("", row) for row in rows)
        return split_count > LEAST_SPLIT_SHARE * len(self.sample)


def possible_splits(text: TextFile, sample_size: int) -> list[Split]:
    """The file under each separator that it may use, the most regular first."""
    opening = text.opening()
    if declared := DECLARATION.match(opening.partition("\n")[0]):
        delimiters = [declared[1]]
    else:
        delimiters = [delimiter for delimiter in DELIMITERS if delimiter in opening] or [","]
    splits = [_split(text, delimiter, sample_size) for delimiter in delimiters]
    return sorted(splits, key=lambda split: (split.regularity, split.is_valid), reverse=True)


def _split(text: TextFile, delimiter: str, sample_size: int) -> Split:
    is_literal = delimiter == "\t" and not _is_quoted_tsv(text)
    records = partial(literal_records if is_literal else quoted_records, text, delimiter)
    try:
        return Split(delimiter, records, list(islice(records(), sample_size)), is_valid=True)
    except InvalidInputError:
        # Either the separator is wrong, or the file is broken and reading it will say where.
        sample = list(islice(literal_records(text, delimiter), sample_size))
        return Split(delimiter, records, sample, is_valid=False)


def list_records(text: TextFile) -> Records:
    """A list of texts: a CSV of one column if it is a valid one, and else one text a line."""
    try:
        for _ in _csv_rows(text, NO_DELIMITER):
            pass
    except InvalidInputError:
        return partial(literal_records, text, NO_DELIMITER)
    return partial(quoted_records, text, NO_DELIMITER)


def literal_records(text: TextFile, delimiter: str) -> Iterator[Record]:
    """Yields one record a line. Quote marks are text."""
    for number, content in text.lines():
        if content.replace(delimiter, "").strip() and not is_fence(content):
            yield _record(number, content.rstrip("\n").split(delimiter))


def quoted_records(text: TextFile, delimiter: str) -> Iterator[Record]:
    """Yields the records of a file that is quoted as in RFC 4180. Raises at a broken quote."""
    for number, lines, cells in _csv_rows(text, delimiter):
        if not "".join(cells).strip() or DECLARATION.match(lines[0]) or is_fence(lines[0]):
            continue
        warning = None
        if _are_whole_rows(lines, delimiter, len(cells)):
            last = number + len(lines) - 1
            warning = Message("quote_joins_rows", first=line(number), last=line(last))
        yield _record(number, cells, warning)


def _csv_rows(text: TextFile, delimiter: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """For each row: the number of its first line, its lines, and its cells."""
    number, lines, size = 1, [], 0

    def noted_lines() -> Iterator[str]:
        nonlocal size
        for _, content in text.lines():
            if size > LONGEST_RECORD:
                raise csv.Error
            lines.append(content)
            size += len(content)
            yield content

    try:
        for trimmed in csv.reader(
            noted_lines(), delimiter=delimiter, strict=True, skipinitialspace=True
        ):
            # Spaces belong to their cell, except before its opening quote.
            cells = next(csv.reader(lines, delimiter=delimiter))
            yield number, lines, trimmed if any(map(SPACED_QUOTE.match, cells)) else cells
            number, lines, size = number + len(lines), [], 0
    except csv.Error:
        raise InvalidInputError("quote_not_closed").at(line(number)) from None


def _are_whole_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether the lines of one row each look like a row of their own.

    Two stray quote marks make valid CSV, in which the rows between them are one cell.
    """
    if len(lines) == 1:
        return False
    edge = re.escape(delimiter)
    whole_quoted_cell = re.compile(rf"(?<![^{edge} ]){QUOTED_CELL.pattern}(?={edge}|$)")
    widths = {
        whole_quoted_cell.sub("", each).count(delimiter) + 1 for each in lines if each.strip()
    }
    return len(widths) == 1 and min(widths) >= max(width, 2)


def _is_quoted_tsv(text: TextFile) -> bool:
    """Whether a TSV file is quoted, as spreadsheets write it, or literal, as most programs do."""
    row_count = fully_quoted_count = 0
    needs_quotes = False
    try:
        for _, lines, cells in _csv_rows(text, "\t"):
            row = "".join(lines)
            if row.strip():
                row_count += 1
            if '"' not in row:
                continue
            if _has_literal_quotes(lines, len(cells)):
                return False
            quoted = [cell[1:-1] for cell in QUOTED_CELL.findall(row)]
            needs_quotes = needs_quotes or any(map(NEEDS_QUOTES.search, quoted))
            if len(quoted) > 1:
                fully_quoted_count += 1
    except InvalidInputError:
        return False
    # Quotes around a cell that needs none are text, unless every row under the header has them.
    return needs_quotes or fully_quoted_count >= max(row_count - 1, 1)


def _has_literal_quotes(lines: list[str], width: int) -> bool:
    """Whether a row of TSV has a quote mark where no spreadsheet puts one, or joins whole rows."""
    outline = QUOTED_CELL.sub('"', "".join(lines)).rstrip("\n").split("\t")
    if any('"' in cell and cell.strip(" ") != '"' for cell in outline):
        return True
    first_width, last_width = lines[0].count("\t") + 1, lines[-1].count("\t") + 1
    return len(lines) > 1 and width > 1 and first_width == last_width and first_width >= width


def _record(number: int, cells: list[str], warning: Message | None = None) -> Record:
    """All cells past the limit become one, which is enough to refuse the row."""
    if len(cells) > MOST_COLUMNS:
        cells = [*cells[:MOST_COLUMNS], "".join(cells[MOST_COLUMNS:])]
    return Record(number, list(cells), warning=warning)
