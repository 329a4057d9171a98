"""A file as rows of one text."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from samesense.core.wording import listed, quoted
from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.tables import columns
from samesense.tables.markup import plain_text
from samesense.tables.options import TextOptions, option
from samesense.tables.records import Record
from samesense.tables.rows import Rows
from samesense.tables.sheet import Sheet, SheetReader, open_sheet

TEXT_NAME = re.compile(
    r"(ticket|product|item|issue|customer|user)?"
    r"(text|title|question|query|querie|sentence|description|subject|summary|body|message|prompt"
    r"|content|comment|complaint|request|headline)s?|(product|item)(name)?s?|tickets?"
)
# The columns in which `dedupe` quotes another row.
QUOTING_NAME = re.compile(r"(samesense)*(possible)?duplicateof")


class TextRow(NamedTuple):
    line: int
    cells: list[object]
    text: str = ""  # blank for a blank cell, and for a bad row
    problem: str | None = None


def only_column(given: Sequence[str] | None, name: str) -> str | None:
    """The column that the option `name` chooses, if any. Raises if it was given several."""
    chosen = list(dict.fromkeys(filter(None, given or ())))
    if len(chosen) > 1:
        raise InvalidInputError(
            f"{option(name)} names several columns: {listed([quoted(each) for each in chosen])}. "
            "Duplicates are found in one column only. Name one, or join them into a new column."
        )
    return chosen[0] if chosen else None


def open_texts(source: Source, options: TextOptions, option_name: str = "column") -> Rows[TextRow]:
    """The texts of the named column, or of the one column that holds texts."""
    column = only_column(options.column, option_name)

    def count_names(names: list[str]) -> int:
        named = columns.by_name(names, column) if column else []
        return bool(named or columns.matching(names, TEXT_NAME))

    def choose(sheet: Sheet) -> Rows[TextRow]:
        at = columns.find_column(sheet.names, column) if column else _text_column(sheet)
        sheet.warn_of_unsure_header()
        return Rows.of(source, sheet, "texts", {"text": at}, partial(_row, sheet, at))

    job = SheetReader("texts", count_names, choose, may_be_list=True)
    return open_sheet(source, options, job)


def _text_column(sheet: Sheet) -> int:
    names, width = sheet.names, len(sheet.names)
    if width == 1:
        return 0
    named = columns.matching(names, TEXT_NAME)
    quoting = columns.matching(names, QUOTING_NAME)
    found = [at for at in columns.text_columns(sheet.sample, width) if at not in quoting] or named
    if len(found) > 1:  # a person's name or a status is not what is compared
        likely = named + columns.sentence_columns(sheet.sample, width)
        found = [at for at in found if at in likely]
    if len(found) != 1:
        raise InvalidInputError(
            f"It is not clear which column holds the texts. {columns.list_columns(names)} "
            f"Set {option('column')} to one of them."
        )
    return found[0]


def _row(sheet: Sheet, at: int, record: Record) -> TextRow:
    line, cells, problem, _ = record
    if isinstance(cells[at], list | dict):
        problem = f"{quoted(sheet.names[at])} holds a list or an object. Give a text."
    return TextRow(line, cells, "" if problem else plain_text(cells[at]), problem)
