"""Reads a file as rows of one text."""

import re
from functools import partial
from typing import NamedTuple

from samesense.core.messages import Message
from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.tables import columns
from samesense.tables.markup import plain_text
from samesense.tables.options import TextOptions
from samesense.tables.records import Record
from samesense.tables.rows import Rows
from samesense.tables.sheet import Sheet, SheetReader, open_sheet

# These patterns match a column's `name_key`.
TEXT_NAME = re.compile(
    r"(ticket|product|item|issue|customer|user)?"
    r"(text|title|question|query|querie|sentence|description|subject|summary|body|message|prompt"
    r"|content|comment|complaint|request|headline)s?|(product|item)(name)?s?|tickets?"
)
# The columns that `dedupe` adds to quote another row. They are not a row's own text.
QUOTING_NAME = re.compile(r"(samesense)*(possible)?duplicateof")


class TextRow(NamedTuple):
    """A row with its text, or with the reason why it cannot be used."""

    line: int
    cells: list[object]
    text: str = ""  # blank for a blank cell, and for a bad row
    problem: Message | None = None


def open_texts(source: Source, options: TextOptions) -> Rows[TextRow]:
    """The texts of the named column, or of the one column that holds texts."""
    column = options.column[0] if options.column else None

    def count_names(names: list[str]) -> int:
        is_named = column is not None and bool(columns.by_name(names, column))
        return 1 if is_named or columns.matching(names, TEXT_NAME) else 0

    def choose(sheet: Sheet) -> Rows[TextRow]:
        index = columns.find_column(sheet.names, column) if column else _text_column(sheet)
        sheet.warn_of_unsure_header()
        return Rows.of(source, sheet, "texts", {"text": index}, partial(_row, sheet, index))

    return open_sheet(source, options, SheetReader("texts", count_names, choose, may_be_list=True))


def _text_column(sheet: Sheet) -> int:
    names, width = sheet.names, len(sheet.names)
    if width == 1:
        return 0
    named = columns.matching(names, TEXT_NAME)
    quoting = columns.matching(names, QUOTING_NAME)
    with_text = columns.text_columns(sheet.sample, width)
    found = [index for index in with_text if index not in quoting] or named
    if len(found) > 1:  # a person's name or a status is not what is compared
        likely = named + columns.sentence_columns(sheet.sample, width)
        found = [index for index in found if index in likely]
    if len(found) != 1:
        raise InvalidInputError("text_column_unclear", names=names)
    return found[0]


def _row(sheet: Sheet, index: int, record: Record) -> TextRow:
    line, cells, problem, _ = record
    if isinstance(cells[index], list | dict):
        problem = Message("cell_is_not_text", column=sheet.names[index])
    return TextRow(line, cells, "" if problem else plain_text(cells[index]), problem)
