"""Reads a file as rows of an answer and what it is checked against."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from samesense.core.context import Context
from samesense.core.messages import Message
from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.tables import columns, lm_eval, promptfoo, quizzes
from samesense.tables.answer_columns import (
    AnswerColumns,
    NestedColumn,
    count_names,
)
from samesense.tables.lists import as_sources, as_text, as_texts, split_points
from samesense.tables.mark_schemes import (
    MarkSchemes,
    SchemeTab,
    is_scheme_tab,
    move_header_below_scheme,
    scheme_tabs,
)
from samesense.tables.options import AnswerOptions
from samesense.tables.questions import Question, find_questions
from samesense.tables.records import Record, check_row_count
from samesense.tables.rows import Rows
from samesense.tables.sheet import Sheet, SheetReader, open_sheet, sheet_names
from samesense.tables.workbook import LONGEST_CELL

PROMPTFOO_ASSERTIONS = "testCase.assert"
MAY_BE_SEVERAL_POINTS = re.compile(r", .*(,|\band) |[a-z]{3}\. +[A-Z]")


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
    is_left_out: bool = False  # a mark scheme or a total, among the pupils' rows


@dataclass
class QuizRows(Rows[AnswerRow]):
    """The rows of a quiz. Each comes once for each question, with that question's texts."""

    questions: dict[str, Callable[[Record], AnswerRow]]  # how each is read, by its number

    def __iter__(self) -> Iterator[AnswerRow]:
        return (read(record) for record in self.sheet.rows() for read in self.questions.values())

    def count(self, context: Context | None = None) -> int:
        """Counts the sheet's rows. An upload's limit is on the answers in them."""
        count = super().count(context)
        with self.source.named_in_errors():
            check_row_count(count * len(self.questions), self.noun, self.source.limits)
        return count


def open_answers(
    source: Source, options: AnswerOptions, *, may_be_quiz: bool = False
) -> Rows[AnswerRow]:
    """The answer in each row. A text that the options give for all rows replaces its column.

    A sheet with several questions in a row gives `QuizRows` if it `may_be_quiz`, and else raises.
    """
    tabs = cache(partial(scheme_tabs, source))
    reader = SheetReader(
        "answers",
        partial(_count_names, options=options),
        partial(_answer_rows, source, options, may_be_quiz, tabs),
        may_be_list=bool(options.reference or options.points or options.sources),
    )
    return open_sheet(source, options, reader)


def _count_names(names: list[str], options: AnswerOptions) -> int:
    return count_names(names, options) + quizzes.count_quiz_names(names)


def _answer_rows(
    source: Source,
    options: AnswerOptions,
    may_be_quiz: bool,
    tabs: Callable[[], list[SchemeTab]],
    sheet: Sheet,
) -> Rows[AnswerRow]:
    if is_scheme_tab(sheet):
        is_chosen = options.sheet or len(sheet_names(source)) == 1
        if not (is_chosen and options.answer_column):
            raise InvalidInputError("sheet_is_mark_scheme")
    if options.header:
        move_header_below_scheme(sheet, partial(_count_names, options=options))
    schemes = MarkSchemes(sheet, tabs if sheet.is_workbook else list)
    questions = find_questions(sheet, options, schemes)
    if len(questions) > 1 and not may_be_quiz:
        names = [question.columns.answer.name for question in questions.values()]
        raise InvalidInputError("several_answer_columns", names=names)
    own_indexes = [
        column.column_index
        for found, _ in questions.values()
        for column in (*found.references, *found.points, found.sources)
        if column
    ]
    is_left_out = partial(schemes.is_no_pupil, own_indexes=own_indexes)
    if sheet.sample and all(map(is_left_out, sheet.rows())):
        raise InvalidInputError("no_rows", noun="answers")
    sheet.warn_of_unsure_header()
    for question in questions.values():
        _warn_of_doubts(sheet, question)
    readers = {
        label: partial(_row, sheet, question, tuple(options.sources), is_left_out)
        for label, question in questions.items()
    }
    used, chosen, indexes = _used_columns(sheet, [each.columns for each in questions.values()])
    if any(question.scheme.points for question in questions.values()) and not options.points:
        used.setdefault("points", "mark scheme")
    if any(question.scheme.references for question in questions.values()) and not options.reference:
        used.setdefault("reference", "mark scheme")
    first = next(iter(readers.values()))
    if len(readers) > 1:
        return QuizRows(source, sheet, "answers", used, chosen, indexes, first, dict(readers))
    return Rows(source, sheet, "answers", used, chosen, indexes, first)


def _used_columns(
    sheet: Sheet, found: list[AnswerColumns]
) -> tuple[dict[str, str], dict[str, list[str]], list[int]]:
    """The fields `used`, `chosen` and `indexes` of `Rows`."""
    roles = {
        "question": [each.question for each in found if each.question],
        "reference": [column for each in found for column in each.references],
        "answer": [each.answer for each in found],
        "points": [column for each in found for column in each.points],
        "sources": [each.sources for each in found if each.sources],
    }
    option_values = columns.handles(sheet.names)
    used, chosen, indexes = {}, {}, []
    for role, taken in roles.items():
        if taken:
            used[role] = ", ".join(column.name for column in taken)
        chosen[role] = [
            column.name if column.path else option_values[column.column_index] for column in taken
        ]
        indexes += [column.column_index for column in taken]
    return used, chosen, indexes


def _warn_of_doubts(sheet: Sheet, question: Question) -> None:
    found = question.columns
    if len(found.points) == 1 and found.points[0].key.endswith(("s", "criteria", "rubric")):
        [column] = found.points
        cells = (split_points(column.value_in(row.cells)) for row in sheet.sample)
        if any(len(points) == 1 and MAY_BE_SEVERAL_POINTS.search(points[0]) for points in cells):
            sheet.warnings.append(Message("points_read_as_one", column=column.name))
    for column in found.references:
        if column.name == PROMPTFOO_ASSERTIONS:
            cases = (row.cells[column.column_index] for row in sheet.rows())
            types = sorted({kind for case in cases for kind in promptfoo.unchecked_types(case)})
            if types:
                sheet.warnings.append(Message("assertions_not_checked", names=types))


def _row(
    sheet: Sheet,
    question: Question,
    sources: tuple[str, ...],
    is_left_out: Callable[[Record], bool],
    record: Record,
) -> AnswerRow:
    if is_left_out(record):
        return AnswerRow(record.line, record.cells, is_left_out=True)
    if record.problem:
        return AnswerRow(record.line, record.cells, problem=record.problem)
    try:
        return _read_row(sheet, question, sources, record)
    except InvalidInputError as error:
        return AnswerRow(record.line, record.cells, problem=error.message)


def _read_row(
    sheet: Sheet, question: Question, sources: tuple[str, ...], record: Record
) -> AnswerRow:
    found, (asked, references, points) = question
    cells = record.cells
    answer = _answer(sheet, found.answer, cells)
    if found.question:
        asked = as_text(found.question.value_in(cells))
    for column in found.points:
        # In "Key point 2", a semicolon is only punctuation.
        points += tuple(split_points(column.value_in(cells), inline=len(found.points) == 1))
    for column in found.references:
        if column.name == PROMPTFOO_ASSERTIONS:
            texts, required = promptfoo.expected_texts(cells[column.column_index])
            points += tuple(required)
        else:
            texts = _references(column, cells, answer)
        references = tuple(dict.fromkeys([*references, *texts]))
    if found.sources:
        passages = found.sources.value_in(cells)
        if sheet.is_workbook and isinstance(passages, str) and len(passages) == LONGEST_CELL:
            raise InvalidInputError("sources_cut_short")
        sources = tuple(as_sources(passages, joined=found.sources.key == "retrievalcontext"))
    problem = None if references or points or sources else _nothing_to_check(found)
    return AnswerRow(
        record.line, cells, asked or None, references, answer, points, problem, sources
    )


def _answer(sheet: Sheet, column: NestedColumn, cells: list[object]) -> str:
    cell = column.value_in(cells)
    if cell is None and not (sheet.is_workbook or sheet.has_keys):
        raise InvalidInputError("row_lacks_answer", column=column.name)
    return as_text(lm_eval.response(sheet, column, cells) if lm_eval.is_response(column) else cell)


def _nothing_to_check(found: AnswerColumns) -> Message:
    if not found.sources:
        return Message("row_has_no_reference")
    if found.references:
        return Message("row_has_no_reference_or_sources")
    return Message("row_has_no_sources")


def _references(column: NestedColumn, cells: list[object], answer: str) -> list[str]:
    """The references that one column of a row holds."""
    cell, is_plural = column.value_in(cells), column.key.endswith("s")
    answer_is_list = answer.startswith("[") and as_texts(answer, plural=True) != [answer]
    if answer_is_list and not is_plural:  # a list is what was asked for, so it is one reference
        reference = as_text(cell)
        return [reference] if reference else []
    texts = as_texts(cell, is_plural)
    if column.key == "target":
        return [text.rpartition(lm_eval.GSM8K_RESULT)[2] for text in texts]
    return texts
