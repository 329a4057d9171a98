"""A file as rows of a question, its references, an answer and its sources."""

from functools import partial
from typing import NamedTuple

from samesense.core.wording import quoted
from samesense.files.source import Source
from samesense.tables.answer_columns import AnswerColumns, Field, choose_columns, count_names
from samesense.tables.columns import handles
from samesense.tables.lists import as_points, as_sources, as_text, as_texts
from samesense.tables.options import AnswerOptions
from samesense.tables.output import LONGEST_CELL
from samesense.tables.records import Record
from samesense.tables.rows import Rows
from samesense.tables.sheet import Sheet, SheetReader, open_sheet

NO_REFERENCE = "the row has no reference. Give one, or remove the row."
NO_SOURCES = "the row has no sources. Give some, or remove the row."
NEITHER = "the row has no reference and no sources. Give either, or remove the row."
CUT_SHORT = "the sources fill a workbook's cell, so they were cut short. Export to CSV instead."
# promptfoo's assertions whose value is the expected answer.
EXPECTING = ("equals", "similar", "factuality", "contains", "icontains", "contains-any")
GSM8K_RESULT = "\n#### "  # what follows it is the answer, and what precedes it the working


class AnswerRow(NamedTuple):
    line: int
    cells: list[object]
    question: str | None = None
    references: tuple[str, ...] = ()
    answer: str = ""  # may be blank
    points: tuple[str, ...] = ()
    problem: str | None = None
    sources: tuple[str, ...] = ()


def open_answers(source: Source, answers: AnswerOptions) -> Rows[AnswerRow]:
    """What `answers` gives for all rows stands in each of them, in place of a column."""

    def choose(sheet: Sheet) -> Rows[AnswerRow]:
        found = choose_columns(sheet, answers)
        sheet.warn_of_unsure_header()
        roles = {
            "question": [found.question] if found.question else [],
            "reference": found.references,
            "answer": [found.answer],
            "points": [found.points] if found.points else [],
            "sources": [found.sources] if found.sources else [],
        }
        used = {role: ", ".join(f.name for f in fields) for role, fields in roles.items() if fields}
        places = [field.at for fields in roles.values() for field in fields]
        values = handles(sheet.names)
        chosen = {
            role: [field.name if field.path else values[field.at] for field in fields]
            for role, fields in roles.items()
        }
        return Rows(
            source, sheet, "answers", used, chosen, places, partial(_row, sheet, found, answers)
        )

    one_column_will_do = bool(answers.reference or answers.points or answers.sources)
    job = SheetReader("answers", partial(count_names, options=answers), choose, one_column_will_do)
    return open_sheet(source, answers, job)


def _row(sheet: Sheet, found: AnswerColumns, given: AnswerOptions, record: Record) -> AnswerRow:
    line, cells, problem, _ = record
    cell = found.answer.of(cells)
    if found.answer.key == "filteredresps" and isinstance(cell, list) and not problem:
        if len(cell) != 1 or isinstance(cell[0], list):
            problem = "the sample holds likelihoods, not one answer. Use a generate_until task."
        cell = cell[0] if cell else None
    elif cell is None and not (sheet.is_workbook or sheet.has_keys or problem):
        problem = f"{quoted(found.answer.name)} is missing. Give each row all of its cells."
    passages = found.sources.of(cells) if found.sources else None
    if sheet.is_workbook and isinstance(passages, str) and len(passages) == LONGEST_CELL:
        problem = problem or CUT_SHORT
    if problem:
        return AnswerRow(line, cells, problem=problem)
    answer = as_text(cell)
    texts = (text for field in found.references for text in _references(field, cells, answer))
    references = tuple(given.reference) or tuple(dict.fromkeys(texts))
    question = as_text(found.question.of(cells)) if found.question else given.question
    points = tuple(as_points(found.points.of(cells))) if found.points else given.points
    sources = tuple(given.sources)
    if found.sources:
        sources = tuple(as_sources(passages, joined=found.sources.key == "retrievalcontext"))
    if not (references or points or sources):
        problem = NO_REFERENCE if not found.sources else NEITHER if found.references else NO_SOURCES
    return AnswerRow(line, cells, question or None, references, answer, points, problem, sources)


def _references(field: Field, cells: list[object], answer: str) -> list[str]:
    cell, plural = field.of(cells), field.key.endswith("s")
    if field.name == "testCase.assert":
        checks = (
            [check for check in cell if isinstance(check, dict)] if isinstance(cell, list) else []
        )
        values = [check.get("value") for check in checks if check.get("type") in EXPECTING]
        return [text for value in values for text in as_texts(value)]
    if not plural and answer.startswith("[") and as_texts(answer, plural=True) != [answer]:
        return [as_text(cell)] if as_text(cell) else []  # a list is what was asked for
    texts = as_texts(cell, plural)
    return [text.rpartition(GSM8K_RESULT)[2] for text in texts] if field.key == "target" else texts
