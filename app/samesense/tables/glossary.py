"""Reads a glossary: pairs of terms that do, or do not, mean the same."""

import re
from dataclasses import replace

from samesense.core.messages import line
from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.tables import columns
from samesense.tables.gold import as_gold, is_yes, is_yes_or_no
from samesense.tables.header import numbered_header
from samesense.tables.markup import plain_text
from samesense.tables.options import ReadOptions
from samesense.tables.records import Record, is_blank
from samesense.tables.sheet import Sheet, SheetReader, open_sheet

# These patterns match a column's `name_key`.
FIRST = re.compile(r"(term|word|phrase|text)?[a1]|term|word|phrase|abbreviation|from")
SECOND = re.compile(r"(term|word|phrase|text)?[b2]|synonym|meaning|means|expansion|to")
SAME = re.compile(r"(is)?(same|equivalent)|label")
MOST_ENTRIES = 10_000

GlossaryRow = tuple[str, str, bool]  # two terms, and whether they mean the same


def read_glossary(source: Source) -> list[GlossaryRow]:
    """The rows of the columns a, b and same. Without a header, they must stand in that order."""
    reader = SheetReader("terms", lambda names: len(_named_columns(names)), lambda sheet: sheet)
    sheet = open_sheet(source, ReadOptions(), reader)
    with source.named_in_errors():
        indexes = _named_columns(sheet.names)
        if not indexes:
            if sheet.has_keys or len(sheet.names) not in (2, 3):
                raise InvalidInputError("glossary_columns_unclear", names=sheet.names)
            indexes, sheet = [0, 1, 2], replace(sheet, header=numbered_header(3))
        elif len(indexes) == 2:
            _refuse_unread_labels(sheet, indexes)
        return _entries(sheet, indexes)


def _named_columns(names: list[str]) -> list[int]:
    """The indexes of a, b and any column `same`, or none unless a and b are both clear."""
    a, b, same = (columns.matching(names, pattern) for pattern in (FIRST, SECOND, SAME))
    if len(a) != 1 or len(b) != 1:
        return []
    return a + b + same[:1]


def _refuse_unread_labels(sheet: Sheet, indexes: list[int]) -> None:
    """A "no" in a column that is passed over would become a yes."""
    for index in columns.holding(sheet.sample, len(sheet.names), is_yes_or_no):
        if index not in indexes:
            raise InvalidInputError("glossary_same_column_misnamed", column=sheet.title(index))


def _entries(sheet: Sheet, indexes: list[int]) -> list[GlossaryRow]:
    """Each pair of terms once, in either order."""
    seen: dict[frozenset[str], tuple[int, GlossaryRow]] = {}
    for record in sheet.rows():
        try:
            a, b, same = entry = _entry(record, indexes)
            first_line, (_, _, first_same) = seen.setdefault(
                frozenset((a, b)), (record.line, entry)
            )
            if same != first_same:
                raise InvalidInputError("glossary_rows_disagree", line=line(first_line))
            if len(seen) > MOST_ENTRIES:
                raise InvalidInputError("glossary_file_too_long", limit=MOST_ENTRIES)
        except InvalidInputError as error:
            raise error.at(line(record.line)) from None
    if not seen:
        raise InvalidInputError("no_rows", noun="terms")
    return [entry for _, entry in seen.values()]


def _entry(record: Record, indexes: list[int]) -> GlossaryRow:
    if record.problem:
        raise InvalidInputError(record.problem)
    cells = [record.cells[index] for index in indexes]
    a, b = plain_text(cells[0]), plain_text(cells[1])
    if not (a and b) or any(isinstance(cell, list | dict) for cell in cells):
        raise InvalidInputError("glossary_row_lacks_term")
    if len(cells) == 2 or is_blank(cells[2]):
        return a, b, True
    label = as_gold(cells[2])
    if label is None or not (is_yes(label) or label == 0):
        raise InvalidInputError("glossary_row_not_yes_or_no", value=cells[2])
    return a, b, is_yes(label)
