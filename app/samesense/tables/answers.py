"""Reads a file as rows of an answer and what it is checked against."""

from functools import partial
from typing import NamedTuple

from samesense.core.messages import Message
from samesense.files.source import Source
from samesense.tables.answer_columns import (
    AnswerColumns,
    NestedColumn,
    choose_columns,
    count_names,
)
from samesense.tables.columns import handles
from samesense.tables.lists import as_points, as_sources, as_text, as_texts
from samesense.tables.options import AnswerOptions
from samesense.tables.records import Record
from samesense.tables.rows import Rows
from samesense.tables.sheet import Sheet, SheetReader, open_sheet
from samesense.tables.workbook import LONGEST_CELL

# promptfoo's assertions whose value is the expected answer.
REFERENCE_ASSERTIONS = ("equals", "similar", "factuality", "contains", "icontains", "contains-any")
GSM8K_RESULT = "\n#### "  # in that data set, the working comes before it and the answer after it


class AnswerRow(NamedTuple):
    """A row with its answer, or with the reason why it cannot be checked."""

    line: int
    cells: list[object]
    question: str | None = None
    references: tuple[str, ...] = ()
    answer: str = ""  # may be blank
    points: tuple[str, ...] = ()
    problem: Message | None = None
    sources: tuple[str, ...] = ()


def open_answers(source: Source, options: AnswerOptions) -> Rows[AnswerRow]:
    """The answer in each row. A text that the options give for all rows replaces its column."""
    reader = SheetReader(
        "answers",
        partial(count_names, options=options),
        partial(_answer_rows, source, options),
        may_be_list=bool(options.reference or options.points or options.sources),
    )
    return open_sheet(source, options, reader)


def _answer_rows(source: Source, options: AnswerOptions, sheet: Sheet) -> Rows[AnswerRow]:
    found = choose_columns(sheet, options)
    sheet.warn_of_unsure_header()
    roles = {
        "question": [found.question] if found.question else [],
        "reference": found.references,
        "answer": [found.answer],
        "points": [found.points] if found.points else [],
        "sources": [found.sources] if found.sources else [],
    }
    option_values = handles(sheet.names)
    used, chosen, indexes = {}, {}, []
    for role, columns in roles.items():
        if columns:
            used[role] = ", ".join(column.name for column in columns)
        chosen[role] = [
            column.name if column.path else option_values[column.column_index] for column in columns
        ]
        indexes += [column.column_index for column in columns]
    read = partial(_row, sheet, found, options)
    return Rows(source, sheet, "answers", used, chosen, indexes, read)


def _row(sheet: Sheet, found: AnswerColumns, options: AnswerOptions, record: Record) -> AnswerRow:
    line, cells = record.line, record.cells
    if problem := record.problem or _problem(sheet, found, cells):
        return AnswerRow(line, cells, problem=problem)
    cell = found.answer.value_in(cells)
    if _is_lm_eval(found) and isinstance(cell, list):
        [cell] = cell
    answer = as_text(cell)
    references = tuple(options.reference)
    if found.references:
        texts = (text for column in found.references for text in _references(column, cells, answer))
        references = tuple(dict.fromkeys(texts))
    question = as_text(found.question.value_in(cells)) if found.question else options.question
    points = tuple(as_points(found.points.value_in(cells))) if found.points else options.points
    sources = tuple(options.sources)
    if found.sources:
        is_deepeval = found.sources.key == "retrievalcontext"
        sources = tuple(as_sources(found.sources.value_in(cells), joined=is_deepeval))
    if not (references or points or sources):
        problem = _nothing_to_check(found)
    return AnswerRow(line, cells, question or None, references, answer, points, problem, sources)


def _is_lm_eval(found: AnswerColumns) -> bool:
    """Whether the answers are lm-evaluation-harness's, which puts each in a list."""
    return found.answer.key == "filteredresps"


def _problem(sheet: Sheet, found: AnswerColumns, cells: list[object]) -> Message | None:
    answer = found.answer.value_in(cells)
    is_wrapped = _is_lm_eval(found)
    if (
        is_wrapped
        and isinstance(answer, list)
        and (len(answer) != 1 or isinstance(answer[0], list))
    ):
        return Message("row_holds_likelihoods")
    if answer is None and not (sheet.is_workbook or sheet.has_keys):
        return Message("row_lacks_answer", column=found.answer.name)
    passages = found.sources.value_in(cells) if found.sources else None
    if sheet.is_workbook and isinstance(passages, str) and len(passages) == LONGEST_CELL:
        return Message("sources_cut_short")
    return None


def _nothing_to_check(found: AnswerColumns) -> Message:
    if not found.sources:
        return Message("row_has_no_reference")
    if found.references:
        return Message("row_has_no_reference_or_sources")
    return Message("row_has_no_sources")


def _references(column: NestedColumn, cells: list[object], answer: str) -> list[str]:
    """The references that one column of a row holds."""
    cell, is_plural = column.value_in(cells), column.key.endswith("s")
    if column.name == "testCase.assert":
        return _asserted_texts(cell)
    answer_is_list = answer.startswith("[") and as_texts(answer, plural=True) != [answer]
    if answer_is_list and not is_plural:  # a list is what was asked for, so it is one reference
        reference = as_text(cell)
        return [reference] if reference else []
    texts = as_texts(cell, is_plural)
    if column.key == "target":
        return [text.rpartition(GSM8K_RESULT)[2] for text in texts]
    return texts


def _asserted_texts(assertions: object) -> list[str]:
    """The expected answers among promptfoo's assertions."""
    if not isinstance(assertions, list):
        return []
    return [
        text
        for assertion in assertions
        if isinstance(assertion, dict) and assertion.get("type") in REFERENCE_ASSERTIONS
        for text in as_texts(assertion.get("value"))
    ]
