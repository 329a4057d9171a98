"""Reads a file as rows of two texts."""

import re
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from samesense.core.messages import Message
from samesense.errors import InvalidInputError
from samesense.files.decoding import TextFile
from samesense.files.source import Source
from samesense.tables import columns, semeval
from samesense.tables.gold import as_number
from samesense.tables.header import Header
from samesense.tables.markup import plain_text
from samesense.tables.options import PairOptions
from samesense.tables.records import Record, cell_text
from samesense.tables.rows import Rows
from samesense.tables.sheet import Sheet, SheetReader, open_sheet

STEMS = "sentence|sent|s|text|question|q|phrase|string|answer|prompt|query|title|statement|doc"
SIDES = [("a", "b"), ("one", "two"), ("first", "second"), ("left", "right")]
# The `name_key`s of two columns that go together, such as sentence1 and sentence2.
PAIRED_NAMES = [
    *SIDES,
    *((stem + a, stem + b) for stem in STEMS.split("|") for a, b in [("1", "2"), *SIDES]),
    *((a + stem, b + stem) for stem in STEMS.split("|") for a, b in [("1", "2"), *SIDES]),
    ("premise", "hypothesis"),
    ("source", "target"),
    ("original", "paraphrase"),
]
PUPILS_ANSWER = re.compile(r"(student|pupil|learner)s?(answer|response)|answer|response")


class PairRow(NamedTuple):
    """A row with its two texts, or with the reason why it cannot be used."""

    line: int
    cells: list[object]  # one for each column, and any that a bad row has too many
    a: str = ""
    b: str = ""
    problem: Message | None = None


def open_pairs(source: Source, options: PairOptions) -> Rows[PairRow]:
    """The two texts of each row, from the named columns or else from the likely ones."""
    if semeval.has_role(source.name, semeval.INPUT):
        with source.named_in_errors():
            text = TextFile(source.file, options.encoding)
        records = partial(semeval.pair_records, text)
        sheet = Sheet(records, Header(["a", "b"], 0), [], list(text.warnings), is_benchmark=True)
        return _pairs(source, sheet, 0, 1)

    def count_names(names: list[str]) -> int:
        if options.a_column and options.b_column:
            wanted = options.a_column, options.b_column
            has_both = all(columns.by_name(names, name) for name in wanted)
        else:
            has_both = bool(_usual_pairs(names))
        return 2 if has_both else 0

    def choose(sheet: Sheet) -> Rows[PairRow]:
        return _pairs(source, sheet, *_text_columns(sheet, options))

    return open_sheet(source, options, SheetReader("pairs", count_names, choose))


def _pairs(source: Source, sheet: Sheet, a: int, b: int) -> Rows[PairRow]:
    return Rows.of(source, sheet, "pairs", {"a": a, "b": b}, partial(_row, sheet, (a, b)))


def _text_columns(sheet: Sheet, options: PairOptions) -> tuple[int, int]:
    """The indexes of the two texts: as the options say, by their names, or by their content."""
    names, wanted = sheet.names, (options.a_column, options.b_column)
    chosen = [columns.find_column(names, name) for name in wanted if name]
    if len(chosen) == 2:
        return chosen[0], chosen[1]
    usual = _usual_pairs(names)
    if len(usual) == 1 and not chosen:
        return usual[0]
    texts = columns.text_columns(sheet.sample, len(names))
    if usual or chosen or len(texts) != 2 or not sheet.header.evident:
        raise InvalidInputError("pair_columns_unclear", names=names)
    a, b = texts
    _refuse_class_list([names[a], names[b]])
    if options.header:
        sheet.warnings.append(Message("pair_columns_guessed", a=names[a], b=names[b]))
    return a, b


def _refuse_class_list(names: list[str]) -> None:
    """Raises if the two columns are pupils and their answers, which make no pair."""
    people = [names[index] for index in columns.matching(names, columns.PERSON)]
    if len(people) != 1:
        return
    are_pupils = columns.name_key(people[0]).startswith(("student", "pupil"))
    if are_pupils or columns.matching(names, columns.CANDIDATE):
        raise InvalidInputError("column_holds_people", column=people[0])


def _usual_pairs(names: list[str]) -> list[tuple[int, int]]:
    """The indexes of each two columns whose names go together."""
    indexes: dict[str, list[int]] = defaultdict(list)
    for index, name in enumerate(names):
        indexes[columns.name_key(name)].append(index)
    references = list(filter(columns.REFERENCE.fullmatch, indexes))
    candidates = list(filter(columns.CANDIDATE.fullmatch, indexes))
    if not references and "modelanswer" in indexes:  # a teacher's, not a language model's
        references, candidates = ["modelanswer"], list(filter(PUPILS_ANSWER.fullmatch, candidates))
    roles = [(reference, candidate) for reference in references for candidate in candidates]
    # Two columns of one name are enough to show that the choice is unclear.
    return [
        (a, b)
        for first, second in dict.fromkeys(PAIRED_NAMES + roles)
        for a in indexes.get(first, [])[:2]
        for b in indexes.get(second, [])[:2]
    ]


def _row(sheet: Sheet, indexes: tuple[int, int], record: Record) -> PairRow:
    line, cells = record.line, record.cells
    if problem := record.problem or _problem(sheet, indexes, cells):
        return PairRow(line, cells, problem=problem)
    text_of = cell_text if sheet.is_benchmark else plain_text
    a, b = (text_of(cells[index]).strip() for index in indexes)
    return PairRow(line, cells, a, b, None if a or b else Message("row_has_no_texts"))


def _problem(sheet: Sheet, indexes: tuple[int, int], cells: list[object]) -> Message | None:
    # A workbook does not store empty cells. In a text file, a missing one shifts the others.
    is_short = cells[-1] is None and not (sheet.is_workbook or sheet.has_keys)
    for index in indexes:
        name, cell = sheet.names[index], cells[index]
        if cell is None and not sheet.is_workbook:
            return Message("row_lacks_text", column=name)
        if is_short and as_number(cell_text(cell)) is not None:
            return Message("row_is_shifted", column=name)
        if isinstance(cell, list | dict):
            return Message("cell_is_not_text", column=name)
    return None
