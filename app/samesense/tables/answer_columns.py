"""Which columns hold the question, the references, the answer, the key points and the sources."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from samesense.core.wording import listed, quoted
from samesense.errors import InvalidInputError
from samesense.tables import columns
from samesense.tables.lists import POINTS_NAME, as_sources
from samesense.tables.options import AnswerOptions, Only, option
from samesense.tables.records import cell_text
from samesense.tables.sheet import Sheet

# The patterns match a name's `key`.
QUESTION = re.compile(r"question(text)?|userinput")
PROMPT = re.compile(r"query|prompt|input|problem|instruction")  # where there is no question
REFERENCE = re.compile(rf"({columns.REFERENCE.pattern}|target|solution)s?(\d*|[a-e])")
ALTERNATIVE = re.compile(r"(alternative|acceptable)answers?\d*")
ANSWER = re.compile(rf"({columns.CANDIDATE.pattern}|filteredresp|generation|reply)s?|answertext")
# Beside another answer, and without a reference, these are the reference.
EITHER = [re.compile(r"modelanswers?\d*"), re.compile(r"answers"), re.compile(r"answer")]
SOURCES = re.compile(r"retrievedcontexts|contexts|retrievalcontext")
# These often hold links or a setting, so they count only where there is nothing else to check.
MAYBE_SOURCES = re.compile(r"sources|context")
REMARK = re.compile(r"(teachers?)?(comment|note|feedback|remark)s?")
NAME_PARTICLES = ("de", "da", "di", "del", "der", "den", "van", "von", "la", "le", "al", "bin")
# Where promptfoo and lm-evaluation-harness keep a case's own fields.
NESTS = ("vars", "testCase.vars", "doc")
DEEPEST = 2


class Field(NamedTuple):
    """A column, or a value inside the objects that a column holds, such as doc.question."""

    name: str
    at: int
    path: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return columns.key(self.path[-1] if self.path else self.name)

    def of(self, cells: list[object]) -> object:
        value = cells[self.at] if self.at < len(cells) else None
        for step in self.path:
            value = value.get(step) if isinstance(value, dict) else None
        return value


class AnswerColumns(NamedTuple):
    answer: Field
    references: list[Field]
    question: Field | None
    points: Field | None
    sources: Field | None


def count_names(names: list[str], options: AnswerOptions) -> int:
    chosen = options.answer_column, options.question_column, *options.reference_column
    patterns = [QUESTION, REFERENCE, ANSWER, columns.PERSON]
    if options.only is not Only.REFERENCES:
        chosen, patterns = (*chosen, options.sources_column), [*patterns, SOURCES]
    found = {at for name in chosen if name for at in columns.by_name(names, name)}
    return len(found.union(*(columns.matching(names, pattern) for pattern in patterns)))


def choose_columns(sheet: Sheet, options: AnswerOptions) -> AnswerColumns:
    search = _Search(sheet)
    answer = search.take(options.answer_column)
    references = [field for name in options.reference_column if (field := search.take(name))]
    question, points = search.take(options.question_column), search.take(options.points_column)
    sources = search.take(options.sources_column)
    if options.guess_columns:
        references = references or search.references(answer_is_known=bool(answer))
        question = question or search.wordy(QUESTION, "question", not options.question)
        question = question or search.wordy(PROMPT, "question", not options.question)
        points = points or search.wordy(POINTS_NAME, "points", not options.points)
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
        sheet.warnings.append(f"The reference that was given replaces {_names(references)}.")
    if options.sources and sources:
        sheet.warnings.append(f"The sources that were given replace {_names([sources])}.")
    return AnswerColumns(
        answer,
        [] if options.reference else references,
        None if options.question else question,
        None if options.points else points,
        None if options.sources else sources,
    )


class _Search:
    """Each field can be taken for one role."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        tops = [Field(sheet.title(at), at) for at in range(len(sheet.names))]
        self.all = tops + [field for top in tops for field in self._inside(top)]
        self.free = list(self.all)

    def take(self, name: str | None) -> Field | None:
        if not name:
            return None
        return self._claim([self.all[columns.find_column([f.name for f in self.all], name)]])[0]

    def references(self, answer_is_known: bool) -> list[Field]:
        # promptfoo's assertions and SQuAD's spans hold their texts one level down.
        nested = [field for field in self.free if field.name in ("answers.text", "testCase.assert")]
        others = self._claim(self._named(ALTERNATIVE))
        found = self._named(REFERENCE) or nested
        for pattern in EITHER:
            either = [field for field in self._named(pattern) if not field.path]
            if not found and (answer_is_known or set(self._answers()) - set(either)):
                found = either
        # "Reference 1" and "Reference 2" are alternatives. "Reference" and "Target" may not be.
        stems = {re.sub(r"s?\d*$", "", re.sub(r"[ _][a-e]$", "", f.name.lower())) for f in found}
        if len({columns.key(stem) for stem in stems}) > 1:
            raise _ambiguous("reference", found)
        return self._claim(found) + others

    def wordy(self, pattern: re.Pattern[str], role: str, needed: bool) -> Field | None:
        """By its name, unless it holds numbers, as a teacher's "Question" or "Points" may."""
        found = [
            field
            for field in self._named(pattern)
            if any(isinstance(cell, list) or columns.is_text(cell) for cell in self._cells(field))
        ]
        if len(found) > 1 and needed:
            raise _ambiguous(role, found)
        return next(iter(self._claim(found)), None)

    def sources(self, pattern: re.Pattern[str]) -> Field | None:
        """By its name, unless no row fills it: deepeval writes the column in any case."""
        found = [
            field
            for field in self._named(pattern)
            if any(as_sources(field.of(row.cells)) for row in self.sheet.rows())
        ]
        if len(found) > 1:
            raise _ambiguous("sources", found)
        return next(iter(self._claim(found)), None)

    def answer(self) -> Field:
        if len(found := self._answers()) > 1:
            raise _ambiguous("answer", found)
        if found:
            return found[0]
        # Short texts under an unknown name might be the pupils' names, so they are never guessed.
        sentences = columns.sentence_columns(self.sheet.sample, len(self.sheet.names))
        found = [
            field
            for field in self.free
            if (field.at in sentences or len(self.all) == 1)
            and not (
                field.path or columns.PERSON.fullmatch(field.key) or REMARK.fullmatch(field.key)
            )
            and not self._holds_names(field)
        ]
        if len(found) != 1:
            raise InvalidInputError(
                "It is not clear which column holds the answers. "
                f"{columns.list_columns(self.sheet.names)} Set {option('answer_column')} to one."
            )
        if len(self.all) > 1:
            self.sheet.warnings.append(f"Took {_names(found)} for the answers.")
        return found[0]

    def _answers(self) -> list[Field]:
        if output := [field for field in self.free if field.name == "response.output"]:
            return output
        return [  # an exam's "Candidate" is a person
            field
            for field in self._named(ANSWER)
            if not (field.key == "candidate" and self._holds_names(field))
        ]

    def _named(self, pattern: re.Pattern[str]) -> list[Field]:
        """At the top level or, failing that, in the first nest that has such a field."""
        named = [field for field in self.free if pattern.fullmatch(field.key)]
        nests = (
            [f for f in named if f.path and f.name == f"{nest}.{f.path[-1]}"] for nest in NESTS
        )
        # promptfoo's prompt and SQuAD's answers are objects around their texts.
        wrappers = {f.at for f in self.all if f.name in ("prompt.raw", "answers.text")}
        tops = [field for field in named if not field.path and field.at not in wrappers]
        return tops or next(filter(None, nests), [])

    def _claim(self, fields: list[Field]) -> list[Field]:
        self.free = [field for field in self.free if field not in fields]
        return fields

    def _cells(self, field: Field) -> list[object]:
        cells = (field.of(row.cells) for row in self.sheet.sample)
        return [cell for cell in cells if cell_text(cell).strip()]

    def _holds_names(self, field: Field) -> bool:
        def is_name(cell: object) -> bool:
            words = [word for word in cell_text(cell).split() if word not in NAME_PARTICLES]
            return len(words) < 6 and all(word[0].isupper() or "@" in word for word in words)

        cells = self._cells(field)
        return sum(map(is_name, cells)) > 0.7 * len(cells)

    def _inside(self, field: Field) -> Iterator[Field]:
        keys = (key for cell in self._cells(field) if isinstance(cell, dict) for key in cell)
        for key in list(dict.fromkeys(keys))[:50] if len(field.path) < DEEPEST else ():
            inner = Field(f"{field.name}.{key}", field.at, (*field.path, key))
            yield inner
            yield from self._inside(inner)


def _names(fields: Sequence[Field]) -> str:
    return listed([quoted(field.name) for field in fields])


def _nothing_to_check(sheet: Sheet, only: Only | None) -> InvalidInputError:
    names = columns.list_columns(sheet.names)
    if only is Only.SOURCES:
        return InvalidInputError(
            f"No column of sources was found. {names} Set {option('sources_column')} to one."
        )
    other = "" if only else f" To check against sources instead, set {option('sources_column')}."
    return InvalidInputError(
        f"No column of references was found. {names} Set {option('reference_column')}, "
        f"or give one for all rows with {option('reference')}." + other
    )


def _ambiguous(role: str, fields: Sequence[Field]) -> InvalidInputError:
    return InvalidInputError(
        f"Several columns could hold the {role}: {_names(fields)}. "
        f"Set {option(f'{role}_column')} to one."
    )
