"""Finds the model's answer in a sample of lm-evaluation-harness.

`resps` has what the model wrote, and `filtered_resps` what one of the task's filters made of that.
"""

from samesense.core.messages import Message
from samesense.errors import InvalidInputError
from samesense.tables.answer_columns import AnswerColumns, NestedColumn
from samesense.tables.lists import as_text
from samesense.tables.sheet import Sheet

GSM8K_RESULT = "\n#### "  # in that data set, the working comes before it and the answer after it
NO_MATCH = "[invalid]"  # what a filter gives if its pattern finds nothing


def is_response(column: NestedColumn) -> bool:
    """Whether the column is one of the two, which put each answer in a list."""
    return column.key in ("filteredresps", "resps")


def with_unfiltered_answers(sheet: Sheet, found: AnswerColumns, is_named: bool) -> AnswerColumns:
    """With several filters, each answer has a line for each, and all must get the same result."""
    if found.answer.key != "filteredresps" or not {"filter", "resps"} <= set(sheet.names):
        return found
    index = sheet.names.index("filter")
    filters = list(
        dict.fromkeys(as_text(row.cells[index]) for row in sheet.rows() if not row.problem)
    )
    if len(filters) < 2:
        return found
    sheet.warnings.append(Message("several_filters", names=filters))
    # A filter that takes a vote among several responses cannot be done without.
    if is_named or not all(
        _unfiltered(sheet, row.cells) is not None for row in sheet.sample if not row.problem
    ):
        return found
    return found._replace(answer=NestedColumn("resps", sheet.names.index("resps")))


def response(sheet: Sheet, column: NestedColumn, cells: list[object]) -> object:
    """The row's answer. Where a filter found nothing, it is all that the model wrote."""
    cell = column.value_in(cells)
    if column.key == "resps" and isinstance(cell, list) and len(cell) == 1:
        [cell] = cell
    if isinstance(cell, list):
        if len(cell) != 1 or isinstance(cell[0], list):
            raise InvalidInputError("row_holds_likelihoods")
        [cell] = cell
    return (_unfiltered(sheet, cells) or cell) if cell == NO_MATCH else cell


def _unfiltered(sheet: Sheet, cells: list[object]) -> str | None:
    """What the model wrote, if it was asked once."""
    match dict(zip(sheet.names, cells, strict=False)).get("resps"):
        case [[str(text)]]:
            return text
    return None
