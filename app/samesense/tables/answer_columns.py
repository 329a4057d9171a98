"""Finds the columns of the question, the references, the answer, the key points and the sources."""

import re
from collections.abc import Callable, Iterator, Sequence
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
MODEL_ANSWER = re.compile(r"modelanswers?\d*")  # a teacher's, or a language model's
# Beside another answer, and without a reference, these are the reference.
ANSWER_OR_REFERENCE = [MODEL_ANSWER, re.compile("answers"), re.compile("answer")]
POINTS = re.compile(rf"({POINTS_NAME.pattern})(\d*|[a-e])")
SOURCES = re.compile(r"retrievedcontexts|contexts|retrievalcontext")
# These often hold links or a setting, so they count only where there is nothing else to check.
MAYBE_SOURCES = re.compile(r"sources|context")
REMARK = re.compile(r"(teachers?)?(comment|note|feedback|remark)s?")

NAME = re.compile(
    r"(student|pupil|learner|candidate|child|first|given|last|family|full|sur|fore)?s?name"
)

# A question's number in a column's name: 2, 2b, 2(b) or 2.1, best known by a Q before it. Or B.
LABEL = r"(?<!\d)(\d{1,3}(?:\.\d{1,2})?(?:[a-h](?![a-z])|\([a-h]\))?)(?!\d)"
LABELS = [
    re.compile(rf"(?<![a-z])q(?:uestion|u|n)?[\W_]*{LABEL}"),
    re.compile(LABEL),
    re.compile(r"[ _]\(?([a-h])\)?$"),
]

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
    stem: str | None = None  # in a quiz, its key without the question's number

    @property
    def key(self) -> str:
        """The `name_key` of the name's last part."""
        if self.stem is not None:
            return self.stem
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
    points: list[NestedColumn]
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


def split_label(name: str) -> tuple[str, str] | None:
    """A numbered name's number, and the `name_key` of the rest: "Q2 Answer" gives 2 and answer."""
    name = columns.SCALE.sub("", name[: columns.LONGEST_NAME].strip()).lower()
    for pattern in LABELS:
        if found := pattern.search(name):
            label = re.sub(r"[()]|^0+(?=\d)", "", found[1])
            return label, columns.name_key(pattern.sub("", name, count=1))
    return None


def pupil_columns(sheet: Sheet) -> list[int]:
    """The indexes of the columns that say whose row it is: of names, or else of ids."""
    people = columns.matching(sheet.names, columns.PERSON)
    people = [index for index in people if columns.name_key(sheet.names[index]) != "class"]
    if found := columns.matching(sheet.names, NAME) or people[:1]:
        return found
    first = NestedColumn(sheet.title(0), 0)
    is_named = count_names(sheet.names[:1], AnswerOptions()) or split_label(sheet.names[0])
    may_be_people = len(sheet.names) > 1 and (first.key == "candidate" or not is_named)
    return [0] if may_be_people and _ColumnSearch(sheet).holds_people(first) else []


def named_answers(sheet: Sheet) -> list[str]:
    """The names of the columns that are called an answer, without a number."""
    found = _ColumnSearch(sheet).named_answers()
    return _names([column for column in found if not MODEL_ANSWER.fullmatch(column.key)])


def choose_columns(
    sheet: Sheet,
    options: AnswerOptions,
    has_scheme: Callable[[], bool],
    among: list[NestedColumn] | None = None,
) -> AnswerColumns:
    """The columns that the options name, and the likely ones for the other roles.

    `has_scheme` says whether a mark scheme can stand in for a column of references. With `among`,
    the columns of one question of a quiz, no other column is guessed.
    """
    search = _ColumnSearch(sheet, among)
    answer = search.take(options.answer_column)
    references = list(filter(None, map(search.take, options.reference_column)))
    points = list(filter(None, map(search.take, options.points_column)))
    question, sources = search.take(options.question_column), search.take(options.sources_column)
    if options.guess_columns:
        references = references or search.references(answer_is_known=bool(answer))
        question = question or search.question(is_needed=not options.question)
        points = points or search.points(is_needed=not options.points)
    if options.only is Only.SOURCES:
        references, points = [], []
    has_references = bool(references or points or options.reference or options.points)
    if options.guess_columns and options.only is not Only.REFERENCES:
        sources = sources or search.sources(SOURCES)
        if not (sources or has_references or options.sources):
            sources = search.sources(MAYBE_SOURCES)
    if not (has_references or sources or options.sources) and (
        options.only is Only.SOURCES or not has_scheme()
    ):
        raise _nothing_to_check(sheet, options.only)
    if not answer:
        answer = search.answer()
        is_a_models = references or sources or options.sources or sheet.has_keys
        if MODEL_ANSWER.fullmatch(answer.key) and not is_a_models:
            raise InvalidInputError("only_model_answers", column=answer.name)
    if options.reference and references:
        sheet.warnings.append(Message("reference_replaces_columns", names=_names(references)))
    if options.sources and sources:
        sheet.warnings.append(Message("sources_replace_column", column=sources.name))
    return AnswerColumns(
        answer,
        [] if options.reference else references,
        None if options.question else question,
        [] if options.points else points,
        None if options.sources else sources,
    )


class _ColumnSearch:
    """Gives each column to at most one role. A method raises where several columns would fit."""

    def __init__(self, sheet: Sheet, among: list[NestedColumn] | None = None) -> None:
        self.sheet = sheet
        outer = [NestedColumn(sheet.title(index), index) for index in range(len(sheet.names))]
        self.all = outer + [inner for column in among or outer for inner in self._inside(column)]
        self.free = list(among or self.all)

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
            if not found and (answer_is_known or set(self.named_answers()) - set(either)):
                found = either
        # "Reference 1" and "Reference 2" are alternatives. "Reference" and "Target" may not be.
        if _differ_beyond_numbers(found):
            raise InvalidInputError("several_reference_columns", names=_names(found))
        return self._claim(found) + alternatives

    def question(self, is_needed: bool) -> NestedColumn | None:
        """The questions' column, if there is one."""
        found = self._named_with_text(QUESTION) or self._named_with_text(PROMPT)
        if len(found) > 1 and is_needed:
            raise InvalidInputError("several_question_columns", names=_names(found))
        return self._claim_first(found)

    def points(self, is_needed: bool) -> list[NestedColumn]:
        """The key points' column, or several that are numbered."""
        found = self._named_with_text(POINTS)
        if not any(map(self._holds_points, found)):
            return []
        if _differ_beyond_numbers(found) and is_needed:
            raise InvalidInputError("several_points_columns", names=_names(found))
        return self._claim(found)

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
        found = self.named_answers()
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
            and not self.holds_people(column)
        ]
        if len(found) != 1:
            raise InvalidInputError("answer_column_unclear", names=self.sheet.names)
        if len(self.all) > 1:
            self.sheet.warnings.append(Message("answer_column_guessed", column=found[0].name))
        return found[0]

    def named_answers(self) -> list[NestedColumn]:
        """The free columns that are called an answer."""
        if promptfoo_output := [each for each in self.free if each.name == "response.output"]:
            return promptfoo_output
        return [  # an exam's "Candidate" is a person
            column
            for column in self._named(ANSWER)
            if not (column.key == "candidate" and self.holds_people(column))
        ]

    def _holds_points(self, column: NestedColumn) -> bool:
        """False for a "Criterion 1" that holds each pupil's "met" or "not met"."""
        cells = self._cells(column)
        is_named_so = POINTS_NAME.fullmatch(column.key) or column.key.startswith("key")
        is_constant = len(set(map(cell_text, cells))) == 1
        return bool(is_named_so) or is_constant or any(map(columns.is_sentence, cells))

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
        taken = {(column.column_index, column.path) for column in found}
        self.free = [each for each in self.free if (each.column_index, each.path) not in taken]
        return found

    def _claim_first(self, found: list[NestedColumn]) -> NestedColumn | None:
        """Returns the first, and keeps all of them from other roles."""
        return self._claim(found)[0] if found else None

    def _cells(self, column: NestedColumn) -> list[object]:
        """The column's filled cells in the sheet's first rows."""
        cells = (column.value_in(row.cells) for row in self.sheet.sample)
        return [cell for cell in cells if cell_text(cell).strip()]

    def holds_people(self, column: NestedColumn) -> bool:
        """Whether most of the column's cells look like people's names."""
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


def _differ_beyond_numbers(found: Sequence[NestedColumn]) -> bool:
    return len({_without_numbering(column.name) for column in found}) > 1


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
