"""Finds a teacher's mark scheme: above the table, among the pupils' rows, or on another tab."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from samesense.core.messages import Message
from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.tables import columns
from samesense.tables.answer_columns import (
    ALTERNATIVE,
    ANSWER,
    MODEL_ANSWER,
    POINTS,
    QUESTION,
    REFERENCE,
    pupil_columns,
    split_label,
)
from samesense.tables.header import CountNames, Header, title_warnings
from samesense.tables.lists import as_text, split_points
from samesense.tables.options import ReadOptions
from samesense.tables.records import Record, cell_text, is_blank
from samesense.tables.sheet import SAMPLE_ROWS, Sheet, SheetReader, open_sheet

MOST_SCHEME_ROWS = 20  # above the header

# These patterns match a `name_key`.
CAPTIONS = {
    "question": QUESTION,
    "reference": re.compile(
        f"{REFERENCE.pattern}|{MODEL_ANSWER.pattern}|{ALTERNATIVE.pattern}|markingscheme"
    ),
    "points": POINTS,
}
SCHEME_TAB = re.compile(
    r".*(mark(ing)?(scheme|guide)|answers?key|rubric|(model|correct)answers?).*|key|solutions?"
)
QUESTION_NUMBER = re.compile(r"q|no|n|(question)?(number|no)|")
# What stands in a column of names and is no pupil. All but the first might also name a test.
SURE_KEY_ROW = re.compile(r"(model|teachers?)answers?|mark(ing)?scheme|answers?key|keypoints?\d*")
KEY_ROW = re.compile(r"teachers?|answers?|key")
SUMMARY_ROW = re.compile(r"(overall|class|group)?(average|mean|total)s?|max(imum)?(marks?|points?)")


class MarkScheme(NamedTuple):
    """What the answers to one question are checked against."""

    question: str | None = None
    references: tuple[str, ...] = ()
    points: tuple[str, ...] = ()

    @classmethod
    def of(cls, cells: Sequence[tuple[str, object]]) -> "MarkScheme":
        """From cells, each with its role: a key of `CAPTIONS`."""
        texts = {role: [as_text(cell) for of, cell in cells if of == role] for role in CAPTIONS}
        question, references, points = (
            tuple(dict.fromkeys(filter(None, each))) for each in texts.values()
        )
        if len(points) == 1:
            points = tuple(split_points(points[0]))
        else:
            points = tuple(point for text in points for point in split_points(text, inline=False))
        return cls(question[0] if question else None, references, points)

    def __bool__(self) -> bool:
        return bool(self.references or self.points)


class SchemeTab(NamedTuple):
    """A workbook's tab that holds a mark scheme."""

    title: str
    questions: dict[str, MarkScheme]  # by the question's number, or else by its text


class MarkSchemes:
    """The mark schemes for one sheet of answers. Nothing is searched until one is needed."""

    def __init__(self, sheet: Sheet, tabs: Callable[[], list[SchemeTab]]) -> None:
        self.sheet, self._tabs = sheet, tabs
        self._name_indexes = [] if sheet.has_keys else pupil_columns(sheet)

    def exist(self) -> bool:
        """Whether the sheet or its workbook has a mark scheme."""
        return bool(self._among_pupils or _from_captions(self._titles) or self._tabs())

    def has_key_row(self) -> bool:
        """Whether a mark scheme stands among the pupils' rows."""
        return bool(self._among_pupils)

    def is_no_pupil(self, record: Record, own_indexes: Sequence[int]) -> bool:
        """Whether the row's name says that it is a part of the mark scheme, or a total.

        `own_indexes` are the columns in which a row has what it is checked against.
        """
        name = self._caption_in(record)
        if not (self._role_of(name) or SUMMARY_ROW.fullmatch(name)):
            return False
        has_own = not all(is_blank(record.cells[index]) for index in own_indexes)
        return bool(SURE_KEY_ROW.fullmatch(self._name_in(record))) or not has_own

    def for_sheet(self, answer_index: int) -> MarkScheme:
        """The scheme of a sheet with one question. Raises if there are several."""
        if self._among_pupils:
            return self._in_column(self._among_pupils, answer_index)
        if scheme := _from_captions(self._titles):
            captions = _captions(self._titles)
            if sum(role == "question" for role, _ in captions) > 1:
                raise InvalidInputError("mark_scheme_unclear", place=_lines(self._titles))
            self._say_where(_lines([row for row in self._titles if _captions([row])]))
            return scheme
        tab = self._tab()
        if len(tab.questions) > 1:
            place = Message("mark_scheme_tab", name=tab.title)
            raise InvalidInputError("mark_scheme_unclear", place=place)
        return next(iter(tab.questions.values()))

    def for_question(self, label: str, answer_index: int) -> MarkScheme:
        """The scheme of one question of a quiz, which is empty if it has none."""
        above = [(role, row) for row in self._titles for role, _ in _captions([row])[:1]]
        # Above a quiz, only a row that has a cell over each question is a key to it.
        above = [(role, row) for role, row in above if len(_filled(row)) > 2]
        if rows := self._among_pupils or above:
            return self._in_column(rows, answer_index)
        return self._tab().questions.get(label, MarkScheme()) if self._tabs() else MarkScheme()

    def _in_column(self, rows: list[tuple[str, Record]], index: int) -> MarkScheme:
        place = _lines([row for _, row in rows])
        cells = [(role, row.cells[index]) for role, row in rows if index < len(row.cells)]
        scheme = MarkScheme.of(cells)
        if len(scheme.references) > 1:  # each may head the answers to another question
            raise InvalidInputError("mark_scheme_unclear", place=place)
        if scheme:
            self._say_where(place)
        return scheme

    def _tab(self) -> SchemeTab:
        first, *others = tabs = self._tabs()
        if others:
            raise InvalidInputError("several_mark_schemes", names=[tab.title for tab in tabs])
        self._say_where(Message("mark_scheme_tab", name=first.title))
        return first

    def _say_where(self, place: Message) -> None:
        warning = Message("mark_scheme_found", place=place)
        if warning not in self.sheet.warnings:
            self.sheet.warnings.append(warning)
        if place.code == "mark_scheme_lines":  # they are used, and so not left out
            _drop_title_warning(self.sheet)

    @cached_property
    def _titles(self) -> list[Record]:
        header = self.sheet.header
        return list(islice(self.sheet.records(), max(header.start - header.written, 0)))

    @cached_property
    def _among_pupils(self) -> list[tuple[str, Record]]:
        rows = () if self.sheet.has_keys else self.sheet.rows()
        found = [(role, row) for row in rows if (role := self._role_of(self._caption_in(row)))]
        return found if any(role != "question" for role, _ in found) else []

    def _role_of(self, name: str) -> str | None:
        return "reference" if KEY_ROW.fullmatch(name) else _role(name)

    def _name_in(self, record: Record) -> str:
        """The `name_key` of the whole name, since a pupil's last name may be Key."""
        return columns.name_key(" ".join(cell_text(record.cells[i]) for i in self._name_indexes))

    def _caption_in(self, record: Record) -> str:
        """The row's name, unless its first cell, which may be meant for an id, says what it is."""
        first = columns.name_key(cell_text(record.cells[0])) if len(record.cells) > 1 else ""
        return first if SURE_KEY_ROW.fullmatch(first) else self._name_in(record)


def move_header_below_scheme(sheet: Sheet, count_names: CountNames) -> None:
    """A row such as "Question, Why is it cold?" looks like a header, but may stand above one."""
    if sheet.has_keys or count_names(sheet.names) > 1:
        return
    top = list(islice(sheet.records(), SAMPLE_ROWS))
    for index in range(max(sheet.header.start, 1), min(len(top), MOST_SCHEME_ROWS)):
        names = [cell_text(cell).strip() for cell in top[index].cells]
        follows_caption = _captions([top[index - 1]]) and columns.matching(names, columns.PERSON)
        if follows_caption or (count_names(names) > 1 and _captions(top[:index])):
            width = max(len(row.cells) for row in top[index:])
            names += [""] * (width - len(names))
            sheet.header, sheet.sample = Header(names, index + 1, known=True), top[index + 1 :]
            _drop_title_warning(sheet)
            sheet.warnings += title_warnings(sheet.header, top)
            return


def is_scheme_tab(sheet: Sheet) -> bool:
    """Whether the tab's name says that it is a mark scheme, unless its columns deny it."""
    if not SCHEME_TAB.fullmatch(columns.name_key(sheet.tab or "")):
        return False
    has_both = columns.matching(sheet.names, ANSWER) and columns.matching(sheet.names, REFERENCE)
    return not (has_both or columns.matching(sheet.names, columns.PERSON))


def scheme_tabs(source: Source) -> list[SchemeTab]:
    """The tabs of a workbook that hold a mark scheme."""
    tabs: list[SchemeTab] = []

    def note(sheet: Sheet) -> None:
        if sheet.tab and (questions := _questions_of_tab(sheet)):
            tabs.append(SchemeTab(sheet.tab, questions))

    reader = SheetReader("rows", lambda names: sum(bool(_role(name)) for name in names), note)
    with suppress(InvalidInputError):  # that there are several tabs is no fault here
        open_sheet(source, ReadOptions(), reader)
    return tabs


def _questions_of_tab(sheet: Sheet) -> dict[str, MarkScheme]:
    roles = {index: role for index, name in enumerate(sheet.names) if (role := _role(name))}
    answers = [index for index in columns.matching(sheet.names, ANSWER) if index not in roles]
    if columns.matching(sheet.names, columns.PERSON) or (answers and not is_scheme_tab(sheet)):
        return {}
    if "reference" not in roles.values():
        roles |= dict.fromkeys(answers, "reference")
    top = list(islice(sheet.records(), SAMPLE_ROWS))
    captioned = [role for row in top for role, _ in _captions([row])[:1]]
    if len(roles) < 2 and (len(captioned) > 1 or len(top) == 1):  # the names run down, not across
        is_clear = captioned.count("question") <= 1
        return {"": scheme} if is_clear and (scheme := _from_captions(top)) else {}
    # A column "Points" of numbers says what each question is worth.
    texts = columns.text_columns(sheet.sample, len(sheet.names))
    roles = {index: role for index, role in roles.items() if role == "reference" or index in texts}
    keys = columns.matching(sheet.names, QUESTION_NUMBER) + columns.matching(sheet.names, QUESTION)
    cells: dict[str, list[tuple[str, object]]] = {}
    key = ""
    for row in sheet.rows():
        own = [(role, row.cells[index]) for index, role in roles.items()]
        if keys and (text := as_text(row.cells[keys[0]])):  # a row without one goes on from above
            key = _leading_label(text) or text
        elif not keys and MarkScheme.of(own).references:
            key = f"line {row.line}"  # nothing says which question it answers
        cells.setdefault(key, []).extend(own)
    return {key: scheme for key, each in cells.items() if (scheme := MarkScheme.of(each))}


def _leading_label(text: str) -> str | None:
    """The number in "2", "Q2" or "2. Why is it cold?". "What is 2 + 3?" has none."""
    start = re.match(r"(q(uestion)?\W*)?\d[\w.]*(\([a-h]\))?(?=[.:)]|$)", text, re.IGNORECASE)
    parts = split_label(start[0]) if start else None
    return parts[0] if parts else None


def _role(name: str) -> str | None:
    key = columns.name_key(name)
    return next((role for role, pattern in CAPTIONS.items() if pattern.fullmatch(key)), None)


def _from_captions(rows: Sequence[Record]) -> MarkScheme:
    return MarkScheme.of(_captions(rows))


def _captions(rows: Sequence[Record]) -> list[tuple[str, object]]:
    """The cells that follow a caption such as "Model answer", each with its role."""
    found: list[tuple[str, object]] = []
    role = None
    for row in rows:
        if not (cells := _filled(row)):
            continue
        caption, _, rest = cell_text(cells[0]).partition(":")
        if own_role := _role(caption):
            role, cells = own_role, [rest] if rest.strip() else cells[1:]
        elif role != "points" or not (is_blank(row.cells[0]) or len(cells) == 1):
            role = None  # only key points go on in the rows below their caption
        if role:
            found += [(role, cell) for cell in _values(role, cells)]
    return found


def _values(role: str, cells: list[object]) -> Iterator[object]:
    """Key points may fill several cells. What follows a model answer may be its marks."""
    return filter(columns.is_text, cells) if role == "points" else iter(cells[:1])


def _filled(row: Record) -> list[object]:
    return [cell for cell in row.cells if not is_blank(cell)]


def _lines(rows: Sequence[Record]) -> Message:
    return Message("mark_scheme_lines", numbers=[row.line for row in rows])


def _drop_title_warning(sheet: Sheet) -> None:
    sheet.warnings[:] = [
        each for each in sheet.warnings if getattr(each, "code", None) != "title_left_out"
    ]
