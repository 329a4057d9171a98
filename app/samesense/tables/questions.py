"""Decides which questions a sheet of answers has, and what each is checked against."""

from contextlib import suppress
from typing import NamedTuple

from samesense.core.messages import Message
from samesense.errors import InvalidInputError
from samesense.tables import columns, lm_eval, quizzes
from samesense.tables.answer_columns import REFERENCE, AnswerColumns, choose_columns, named_answers
from samesense.tables.lists import as_text
from samesense.tables.mark_schemes import MarkScheme, MarkSchemes
from samesense.tables.options import AnswerOptions, Only
from samesense.tables.sheet import Sheet

MOST_QUESTIONS = 200


class Question(NamedTuple):
    """Where a question's texts are: in columns, or else in the scheme that holds for all rows."""

    columns: AnswerColumns
    scheme: MarkScheme


def find_questions(
    sheet: Sheet, options: AnswerOptions, schemes: MarkSchemes
) -> dict[str, Question]:
    """A quiz's questions by their numbers. Any other sheet has one, without a number."""
    return _quiz(sheet, options, schemes) or {"": _one_question(sheet, options, schemes)}


def _one_question(
    sheet: Sheet, options: AnswerOptions, schemes: MarkSchemes, among: quizzes.Group | None = None
) -> Question:
    found = choose_columns(sheet, options, schemes.exist, among)
    found = lm_eval.with_unfiltered_answers(sheet, found, is_named=bool(options.answer_column))
    given = MarkScheme(options.question, tuple(options.reference), options.points)
    if given or options.sources or found.references or found.points or found.sources:
        return Question(found, given)
    if found.question:
        asked = {as_text(found.question.value_in(row.cells)) for row in sheet.rows()} - {""}
        if len(asked) > 1:
            raise InvalidInputError("mark_scheme_has_one_question", questions=len(asked))
    scheme = schemes.for_sheet(found.answer.column_index)
    return Question(found, scheme._replace(question=options.question or scheme.question))


def _quiz(sheet: Sheet, options: AnswerOptions, schemes: MarkSchemes) -> dict[str, Question]:
    """The questions by their numbers, or none if the sheet is no quiz."""
    named = _named_answer(sheet, options)
    groups = quizzes.numbered_columns(sheet, named, schemes.has_key_row)
    answered = [label for label, group in groups.items() if quizzes.has_answer(group)]
    if not answered or options.only is Only.SOURCES:
        return {}
    with_scheme = quizzes.with_own_scheme(sheet, groups)
    if len(answered) == 1 and with_scheme != answered:
        return {}  # numbered references beside one answer are alternatives
    if options.answer_column:
        indexes = {label: [column.column_index for column in groups[label]] for label in answered}
        answered = [label for label in answered if named in indexes[label]]
    if len(answered) > MOST_QUESTIONS:
        raise InvalidInputError("too_many_questions", limit=MOST_QUESTIONS)

    questions, unmarked = {}, []
    for label in answered:
        if label in with_scheme:
            found, scheme = _one_question(sheet, options, schemes, groups[label])
        elif _gives_scheme(options):
            continue
        else:
            found = choose_columns(sheet, options, lambda: True, groups[label])
            scheme = schemes.for_question(label, found.answer.column_index)
            if not scheme:
                unmarked.append(found.answer.name)
                continue
        asked = options.question or scheme.question or quizzes.question_in_name(found.answer)
        questions[label] = Question(found, scheme._replace(question=asked))

    if not questions:
        is_plain_sheet = named_answers(sheet) or columns.matching(sheet.names, REFERENCE)
        if len(unmarked) > 1 and not is_plain_sheet:
            raise InvalidInputError("no_scheme_for_questions", names=unmarked)
    elif not options.answer_column:
        _refuse_other_readings(sheet, options, questions)
        if unmarked:
            sheet.warnings.append(Message("questions_not_marked", names=unmarked))
        if unanswered := [label for label in with_scheme if label not in answered]:
            sheet.warnings.append(Message("questions_without_answers", numbers=unanswered))
    return questions


def _named_answer(sheet: Sheet, options: AnswerOptions) -> int | None:
    with suppress(InvalidInputError):  # the option may name a field inside a column
        if options.answer_column:
            return columns.find_column(sheet.names, options.answer_column)
    return None


def _gives_scheme(options: AnswerOptions) -> bool:
    """Whether the options say what to check against."""
    texts = options.reference, options.points, options.sources
    return any((*texts, options.reference_column, options.points_column, options.sources_column))


def _refuse_other_readings(
    sheet: Sheet, options: AnswerOptions, questions: dict[str, Question]
) -> None:
    """Raises if there is also an answer without a number, or an option meant for one question."""
    others = named_answers(sheet)
    is_for_one = _gives_scheme(options) or options.question or options.question_column
    if others or (len(questions) > 1 and is_for_one):
        names = others + [question.columns.answer.name for question in questions.values()]
        raise InvalidInputError("several_answer_columns", names=names)
