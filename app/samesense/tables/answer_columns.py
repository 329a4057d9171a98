"""Finds the columns of the question, the references, the answer, the key points and the sources."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from samesense.core.messages import Message
from samesense.errors import InvalidInputError
from samesense.tables import columns
from samesense.tables.lists import POINTS_NAME, as_sources
from samesense.tables.options import AnswerOptions, Only
from samesense.tables.records import cell_text
from samesense.tables.sheet import Sheet

# These patterns match a column's `name_key`.
QUESTION = re.compile(r"question(text)?|userinput")
PROMPT = re.compile(r"query|prompt|input|problem|instruction")  # where there is no question
REFERENCE = re.compile(rf"({columns.REFERENCE.pattern}|target|solution)s?(\d*|[a-e])")
ALTERNATIVE = re.compile(r"(alternative|acceptable)answers?\d*")
ANSWER = re.compile(rf"({columns.CANDIDATE.pattern}|filteredresp|generation|reply)s?|answertext")
# Beside another answer, and without a reference, these are the reference.
ANSWER_OR_REFERENCE = [re.compile(name) for name in (r"modelanswers?\d*", "answers", "answer")]
SOURCES = re.compile(r"retrievedcontexts|contexts|retrievalcontext")
# These often hold links or a setting, so they count only where there is nothing else to check.
MAYBE_SOURCES = re.compile(r"sources|context")
REMARK = re.compile(r"(teachers?)?(comment|note|feedback|remark)s?")

# The words of a person's name that may be in lower case.
NAME_PARTICLES = ("de", "da", "di", "del", "der", "den", "van", "von", "la", "le", "al", "bin")
MOST_WORDS_IN_NAME = 5
# The objects in which promptfoo and lm-evaluation-harness keep a case's own fields.
CASE_OBJECTS = ("vars", "testCase.vars", "doc")
# How far the objects in a cell are searched.
MOST_LEVELS = 2
MOST_KEYS = 50


class NestedColumn(NamedTuple):
    """A column, or a field inside the JSON objects that a column holds, such as doc.question."""

    name: str
    column_index: int
    path: tuple[str, ...] = ()  # the keys that lead from the cell to the field

    @property
    def key(self) -> str:
        """The `name_key` of the name's last part."""
        return columns.name_key(self.path[-1] if self.path else self.name)

    def value_in(self, cells: list[object]) -> object:
        """Its value in a row, or None if the row lacks it."""
        value = cells[self.column_index] if self.column_index < len(cells) else None
        for step in self.path:
            value = value.get(step) if isinstance(value, dict) else None
        return value


class AnswerColumns(NamedTuple):
    """The columns for each role. A role has none if the options give its text for all rows."""

    answer: NestedColumn
    references: list[NestedColumn]
    question: NestedColumn | None
    points: NestedColumn | None
    sources: NestedColumn | None


def count_names(names: list[str], options: AnswerOptions) -> int:
    """How many of these names would be expected in the header of a sheet of answers."""
    chosen = [options.answer_column, options.question_column, *options.reference_column]
    patterns = [QUESTION, REFERENCE, ANSWER, columns.PERSON]
    if options.only is not Only.REFERENCES:
        chosen.append(options.sources_column)
        patterns.append(SOURCES)
    found = {index for name in chosen if name for index in columns.by_name(names, name)}
    for pattern in patterns:
        found.update(columns.matching(names, pattern))
    return len(found)


def choose_columns(sheet: Sheet, options: AnswerOptions) -> AnswerColumns:
    """The columns that the options name, and the likely ones for the other roles."""
    search = _ColumnSearch(sheet)
    answer = search.take(options.answer_column)
    references = list(filter(None, map(search.take, options.reference_column)))
    question, points = search.take(options.question_column), search.take(options.points_column)
    sources = search.take(options.sources_column)
    if options.guess_columns:
        references = references or search.references(answer_is_known=bool(answer))
        question = question or search.question(is_needed=not options.question)
        points = points or search.points(is_needed=not options.points)
    if options.only is Only.SOURCES:
        references, points = [], None
    has_references = bool(references or points or options.reference or options.points)
    if options.guess_columns and options.only is not Only.REFERENCES:
        sources = sources or search.sources(SOURCES)
        if not (sources or has_references or options.sources):
            sources = search.sources(MAYBE_SOURCES)
    if not (has_references or sources or options.sources):
        raise _nothing_to_check(sheet, options.only)
    answer = answer or search.answer()
    if options.reference and references:
        sheet.warnings.append(Message("reference_replaces_columns", names=_names(references)))
    if options.sources and sources:
        sheet.warnings.append(Message("sources_replace_column", column=sources.name))
    return AnswerColumns(
        answer,
        [] if options.reference else references,
        None if options.question else question,
        None if options.points else points,
        None if options.sources else sources,
    )


class _ColumnSearch:
    """Gives each column to at most one role. A method raises where several columns would fit."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        outer = [NestedColumn(sheet.title(index), index) for index in range(len(sheet.names))]
        self.all = outer + [inner for column in outer for inner in self._inside(column)]
        self.free = list(self.all)

    def take(self, name: str | None) -> NestedColumn | None:
        """The column that an option names, if it names one."""
        if not name:
            return None
        return self._claim_first([self.all[columns.find_column(_names(self.all), name)]])

    def references(self, answer_is_known: bool) -> list[NestedColumn]:
        """The columns of references, followed by any of alternative answers."""
        # promptfoo's assertions and SQuAD's spans hold their texts one level down.
        nested = [each for each in self.free if each.name in ("answers.text", "testCase.assert")]
        alternatives = self._claim(self._named(ALTERNATIVE))
        found = self._named(REFERENCE) or nested
        for pattern in ANSWER_OR_REFERENCE:
            either = [column for column in self._named(pattern) if not column.path]
            if not found and (answer_is_known or set(self._named_answers()) - set(either)):
                found = either
        # "Reference 1" and "Reference 2" are alternatives. "Reference" and "Target" may not be.
        if len({_without_numbering(column.name) for column in found}) > 1:
            raise InvalidInputError("several_reference_columns", names=_names(found))
        return self._claim(found) + alternatives

    def question(self, is_needed: bool) -> NestedColumn | None:
        """The questions' column, if there is one."""
        found = self._named_with_text(QUESTION) or self._named_with_text(PROMPT)
        if len(found) > 1 and is_needed:
            raise InvalidInputError("several_question_columns", names=_names(found))
        return self._claim_first(found)

    def points(self, is_needed: bool) -> NestedColumn | None:
        """The key points' column, if there is one."""
        found = self._named_with_text(POINTS_NAME)
        if len(found) > 1 and is_needed:
            raise InvalidInputError("several_points_columns", names=_names(found))
        return self._claim_first(found)

    def sources(self, pattern: re.Pattern[str]) -> NestedColumn | None:
        """The column with such a name, unless no row fills it: deepeval always writes one."""
        found = [
            column
            for column in self._named(pattern)
            if any(as_sources(column.value_in(row.cells)) for row in self.sheet.rows())
        ]
        if len(found) > 1:
            raise InvalidInputError("several_sources_columns", names=_names(found))
        return self._claim_first(found)

    def answer(self) -> NestedColumn:
        """The answers' column: by its name, or else the one free column of sentences."""
        found = self._named_answers()
        if len(found) > 1:
            raise InvalidInputError("several_answer_columns", names=_names(found))
        if found:
            return found[0]
        # Short texts under an unknown name might be the pupils' names, so they are never guessed.
        sentences = columns.sentence_columns(self.sheet.sample, len(self.sheet.names))
        found = [
            column
            for column in self.free
            if (column.column_index in sentences or len(self.all) == 1)
            and not column.path
            and not columns.PERSON.fullmatch(column.key)
            and not REMARK.fullmatch(column.key)
            and not self._holds_people(column)
        ]
        if len(found) != 1:
            raise InvalidInputError("answer_column_unclear", names=self.sheet.names)
        if len(self.all) > 1:
            self.sheet.warnings.append(Message("answer_column_guessed", column=found[0].name))
        return found[0]

    def _named_answers(self) -> list[NestedColumn]:
        if promptfoo_output := [each for each in self.free if each.name == "response.output"]:
            return promptfoo_output
        return [  # an exam's "Candidate" is a person
            column
            for column in self._named(ANSWER)
            if not (column.key == "candidate" and self._holds_people(column))
        ]

    def _named_with_text(self, pattern: re.Pattern[str]) -> list[NestedColumn]:
        """Leaves out columns of numbers, as a teacher's "Question" or "Points" may be."""
        return [
            column
            for column in self._named(pattern)
            if any(isinstance(cell, list) or columns.is_text(cell) for cell in self._cells(column))
        ]

    def _named(self, pattern: re.Pattern[str]) -> list[NestedColumn]:
        """The free columns with such a name: at the top level, or else in a case's own object."""
        named = [column for column in self.free if pattern.fullmatch(column.key)]
        # promptfoo's prompt and SQuAD's answers are objects around their texts.
        wrappers = {
            each.column_index for each in self.all if each.name in ("prompt.raw", "answers.text")
        }
        if outer := [each for each in named if not each.path and each.column_index not in wrappers]:
            return outer
        nested = [column for column in named if column.path]
        for case_object in CASE_OBJECTS:
            if inner := [each for each in nested if each.name == f"{case_object}.{each.path[-1]}"]:
                return inner
        return []

    def _claim(self, found: list[NestedColumn]) -> list[NestedColumn]:
        self.free = [column for column in self.free if column not in found]
        return found

    def _claim_first(self, found: list[NestedColumn]) -> NestedColumn | None:
        """Returns the first, and keeps all of them from other roles."""
        return self._claim(found)[0] if found else None

    def _cells(self, column: NestedColumn) -> list[object]:
        """The column's filled cells in the sheet's first rows."""
        cells = (column.value_in(row.cells) for row in self.sheet.sample)
        return [cell for cell in cells if cell_text(cell).strip()]

    def _holds_people(self, column: NestedColumn) -> bool:
        cells = self._cells(column)
        return sum(map(_is_person, cells)) > columns.USUAL_SHARE * len(cells)

    def _inside(self, column: NestedColumn) -> Iterator[NestedColumn]:
        """The fields of the objects that the column holds, and of the objects in those."""
        if len(column.path) == MOST_LEVELS:
            return
        keys = (key for cell in self._cells(column) if isinstance(cell, dict) for key in cell)
        for key in list(dict.fromkeys(keys))[:MOST_KEYS]:
            inner = NestedColumn(f"{column.name}.{key}", column.column_index, (*column.path, key))
            yield inner
            yield from self._inside(inner)


def _names(found: Sequence[NestedColumn]) -> list[str]:
    return [column.name for column in found]


def _without_numbering(name: str) -> str:
    """The `name_key` that "References", "Reference 2" and "reference_b" have in common."""
    without_letter = re.sub(r"[ _][a-e]$", "", name.lower())
    return columns.name_key(re.sub(r"s?\d*$", "", without_letter))


def _is_person(cell: object) -> bool:
    """Whether the cell looks like a person's name or email address."""
    words = [word for word in cell_text(cell).split() if word not in NAME_PARTICLES]
    return len(words) <= MOST_WORDS_IN_NAME and all(
        word[0].isupper() or "@" in word for word in words
    )


def _nothing_to_check(sheet: Sheet, only: Only | None) -> InvalidInputError:
    if only is Only.SOURCES:
        return InvalidInputError("no_sources_column", names=sheet.names)
    if only is Only.REFERENCES:
        return InvalidInputError("no_reference_column", names=sheet.names)
    return InvalidInputError("no_reference_or_sources_column", names=sheet.names)
