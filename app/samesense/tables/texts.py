"""Reads a file as rows of one text, or of several that count together."""

import re
from collections.abc import Sequence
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
    """A row with its texts, or with the reason why it cannot be used."""

    line: int
    cells: list[object]
    texts: tuple[str, ...]  # one for each chosen column; all are blank for a bad row
    problem: Message | None = None

    @property
    def text(self) -> str:
        """The texts as one."""
        return as_one_text(self.texts)


def as_one_text(texts: Sequence[str]) -> str:
    """How a row's texts are quoted: "Kettle | Red"."""
    return " | ".join(filter(None, texts))


def open_texts(source: Source, options: TextOptions) -> Rows[TextRow]:
    """The texts of the named columns, or of the one column that holds texts."""
    wanted = list(filter(None, options.column))

    def count_names(names: list[str]) -> int:
        named = {index for name in wanted for index in columns.by_name(names, name)[:1]}
        return len(named) or int(bool(columns.matching(names, TEXT_NAME)))

    def choose(sheet: Sheet) -> Rows[TextRow]:
        named = dict.fromkeys(columns.find_column(sheet.names, name) for name in wanted)
        indexes = list(named) or [_text_column(sheet)]
        sheet.warn_of_unsure_header()
        handles = columns.handles(sheet.names)
        used = {"text": ", ".join(map(sheet.title, indexes))}
        chosen = {"text": [handles[index] for index in indexes]}
        return Rows(source, sheet, "texts", used, chosen, indexes, partial(_row, sheet, indexes))

    return open_sheet(source, options, SheetReader("texts", count_names, choose, may_be_list=True))


def open_other_texts(source: Source, options: TextOptions, first: list[str]) -> Rows[TextRow]:
    """Opens a second list. Unless its own columns are named, it is tried with the `first` one's."""
    if any(options.column) or not any(first):
        return open_texts(source, options)
    try:
        return open_texts(source, options.model_copy(update={"column": first}))
    except InvalidInputError as error:
        if len(first) == 1:
            return open_texts(source, options)
        if error.code == "no_such_column":
            message = Message("other_list_lacks_columns", names=first)
            raise InvalidInputError(message.at(source.name)) from error
        raise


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


def _row(sheet: Sheet, indexes: list[int], record: Record) -> TextRow:
    line, cells, problem, _ = record
    for index in indexes:
        if isinstance(cells[index], list | dict):
            problem = Message("cell_is_not_text", column=sheet.names[index])
    texts = tuple("" if problem else plain_text(cells[index]) for index in indexes)
    return TextRow(line, cells, texts, problem)
