"""Shows a sheet's first rows and the columns that a job would take, even where that is unclear."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from samesense.core.context import Context
from samesense.core.messages import Message
from samesense.core.serialising import Serialisable
from samesense.errors import InvalidInputError, SameSenseError
from samesense.files.source import Source
from samesense.jobs.options import PreviewOptions
from samesense.tables import columns, label_column
from samesense.tables.answers import open_answers
from samesense.tables.pairs import open_pairs
from samesense.tables.records import cell_text
from samesense.tables.rows import Rows
from samesense.tables.sheet import Sheet, SheetReader, open_sheet, sheet_names
from samesense.tables.texts import open_other_texts

ROWS_SHOWN = 5
LONGEST_CELL = 200


@dataclass(frozen=True)
class PreviewColumn(Serialisable):
    """One of the sheet's columns."""

    name: str
    """Blank if the sheet gives it none."""
    value: str
    """What a field such as `a_column` takes to choose it."""


@dataclass
class Preview(Serialisable):
    """How a sheet is read."""

    problem: str | None = None
    """What the job would be refused for."""
    sheets: list[str] = field(default_factory=list)
    """Those of a workbook."""
    sheet: str | None = None
    columns: list[PreviewColumn] = field(default_factory=list)
    chosen: dict[str, list[str]] = field(default_factory=dict)
    """For each role, its columns' values."""
    rows: list[list[str]] = field(default_factory=list)
    """The first five, with long cells cut."""
    count: int | None = None
    warnings: list[str] = field(default_factory=list)
    encoding_in_doubt: bool = False
    """Whether naming the file's `encoding` might read it better."""


def run(source: Source, options: PreviewOptions, context: Context) -> Preview:
    """As much as can be read. A fault of the file is the result's `problem`, and is not raised."""
    preview = Preview()
    with suppress(InvalidInputError):  # the job's reader meets the same fault below
        preview.sheets = sheet_names(source)
    try:
        rows: Rows[Any] | None = _open(source, options)
    except InvalidInputError as error:
        preview.problem = error.message
        rows = _open_without_references(source, options)
    if rows:
        preview.chosen = dict(rows.chosen)
        try:
            if options.labelled:
                preview.chosen |= _label_column(rows, options)
        except InvalidInputError as error:
            preview.problem = preview.problem or error.message
        try:
            preview.count = rows.count(context)
        except SameSenseError as error:
            preview.problem = error.message
    if sheet := rows.sheet if rows else _open_any_columns(source, options):
        _show(sheet, preview)
    preview.encoding_in_doubt = any(
        isinstance(message, Message) and message.code in ("encoding_guessed", "wrong_encoding")
        for message in (preview.problem, *preview.warnings)
    )
    return preview


def _open(source: Source, options: PreviewOptions) -> Rows[Any]:
    if options.holds == "pairs":
        return open_pairs(source, options)
    if options.holds == "texts":
        return open_other_texts(source, options, options.first_list_column)
    if options.labelled:
        return open_answers(source, options.for_answers())
    return open_answers(source, options, may_be_quiz=True)


def _open_without_references(source: Source, options: PreviewOptions) -> Rows[Any] | None:
    """The answers' column can be shown while the model answer is still to be typed."""
    with suppress(InvalidInputError):
        if options.holds == "answers":
            return _open(source, options.model_copy(update={"reference": ["?"]}))
    return None


def _open_any_columns(source: Source, options: PreviewOptions) -> Sheet | None:
    """The sheet with no columns chosen, so that its rows can be shown all the same."""
    reader = SheetReader("rows", lambda _: 0, lambda sheet: sheet, options.holds != "pairs")
    with suppress(InvalidInputError):
        return open_sheet(source, options, reader)
    return None


def _label_column(rows: Rows[Any], options: PreviewOptions) -> dict[str, list[str]]:
    """A sheet without labels is no problem: it can still be scored."""
    prefer_yes_no = options.holds == "answers"
    if options.gold_column:
        index = columns.find_column(rows.names, options.gold_column)
    elif label_column.gold_candidates(rows.sheet, rows.indexes, prefer_yes_no):
        index = label_column.gold_column(rows.sheet, rows.indexes, prefer_yes_no)
    else:
        return {}
    return {"gold": [columns.handles(rows.names)[index]]}


def _show(sheet: Sheet, preview: Preview) -> None:
    preview.sheet, preview.warnings = sheet.tab, sheet.warnings
    for name, value in zip(sheet.names, columns.handles(sheet.names), strict=True):
        preview.columns.append(
            PreviewColumn(shown_cell(name) if sheet.header.written else "", value)
        )
    width = len(sheet.names)
    for record in sheet.sample[:ROWS_SHOWN]:
        padded = record.cells + [None] * width
        preview.rows.append([shown_cell(cell) for cell in padded[:width]])


def shown_cell(cell: object) -> str:
    """The cell as a text, which is cut if it is long."""
    text = cell_text(cell)
    return text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"
