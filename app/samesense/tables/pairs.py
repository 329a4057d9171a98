"""A file as rows of two texts."""

import re
from functools import partial
from typing import NamedTuple

from samesense.core.wording import quoted
from samesense.errors import InvalidInputError
from samesense.files.decoding import TextFile
from samesense.files.source import Source
from samesense.tables import columns, semeval
from samesense.tables.gold import as_number
from samesense.tables.header import Header
from samesense.tables.markup import plain_text
from samesense.tables.options import PairOptions, option
from samesense.tables.records import Record, cell_text
from samesense.tables.rows import Rows
from samesense.tables.sheet import Sheet, SheetReader, open_sheet

STEMS = "|sentence|sent|s|text|question|q|phrase|string|answer|prompt|query|title|statement|doc"
NUMBERED = [
    (form.format(stem, first), form.format(stem, second))
    for stem in STEMS.split("|")
    for form in ("{0}{1}", "{1}{0}")
    for first, second in (
        ("1", "2"),
        ("a", "b"),
        ("one", "two"),
        ("first", "second"),
        ("left", "right"),
    )
    if stem or first != "1"
] + [("premise", "hypothesis"), ("source", "target"), ("original", "paraphrase")]
PUPILS = re.compile(r"(student|pupil|learner)s?(answer|response)|answer|response")
NO_TEXTS = "the row has no texts. Give both, or remove it."


class PairRow(NamedTuple):
    line: int
    cells: list[object]  # one for each column, and any that a bad row has too many
    a: str = ""
    b: str = ""
    problem: str | None = None


def open_pairs(source: Source, options: PairOptions) -> Rows[PairRow]:
    """The two texts of each row, from the named columns or else from the likely ones."""
    if semeval.has_role(source.name, semeval.INPUT):
        with source.named_in_errors():
            text = TextFile(source.file, options.encoding)
        sheet = Sheet(
            partial(semeval.pair_records, text),
            Header(["a", "b"], 0),
            [],
            text.warnings,
            is_benchmark=True,
        )
        return _pairs(source, sheet, 0, 1)
    return open_sheet(source, options, _job(source, options))


def _job(source: Source, options: PairOptions) -> SheetReader[Rows[PairRow]]:
    def count_names(names: list[str]) -> int:
        if options.a_column and options.b_column:
            wanted = options.a_column, options.b_column
            return 2 * all(columns.by_name(names, name) for name in wanted)
        return 2 * bool(_usual_pairs(names))

    return SheetReader(
        "pairs", count_names, lambda sheet: _pairs(source, sheet, *_text_columns(sheet, options))
    )


def _pairs(source: Source, sheet: Sheet, a: int, b: int) -> Rows[PairRow]:
    return Rows.of(source, sheet, "pairs", {"a": a, "b": b}, partial(_row, sheet, (a, b)))


def _text_columns(sheet: Sheet, options: PairOptions) -> tuple[int, int]:
    names, wanted = sheet.names, (options.a_column, options.b_column)
    chosen = [columns.find_column(names, name) for name in wanted if name]
    if len(chosen) == 2:
        return chosen[0], chosen[1]
    usual = _usual_pairs(names)
    if len(usual) == 1 and not chosen:
        return usual[0]
    texts = columns.text_columns(sheet.sample, len(names))
    if len(texts) == 2 and sheet.header.evident and not (usual or chosen):
        _refuse_class_list([names[at] for at in texts])
        if options.header:
            a, b = (quoted(names[at]) for at in texts)
            sheet.warnings.append(
                f"Took {a} and {b} for the texts, since no other column holds text."
            )
        return texts[0], texts[1]
    raise InvalidInputError(
        f"It is not clear which two columns hold the texts. {columns.list_columns(names)} "
        f"Set both {option('a_column')} and {option('b_column')}, "
        "or header=false (--no-header) if the first row is a pair."
    )


def _refuse_class_list(names: list[str]) -> None:
    people, answers = (
        columns.matching(names, columns.PERSON),
        columns.matching(names, columns.CANDIDATE),
    )
    if len(people) == 1 and (answers or re.match("student|pupil", columns.key(names[people[0]]))):
        raise InvalidInputError(
            f"{quoted(names[people[0]])} seems to hold people's names. To mark their answers, use "
            f"`samesense check --reference`. Or set {option('a_column')} and {option('b_column')}."
        )


def _usual_pairs(names: list[str]) -> list[tuple[int, int]]:
    places: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        places.setdefault(columns.key(name), []).append(at)
    references = [name for name in places if columns.REFERENCE.fullmatch(name)]
    candidates = [name for name in places if columns.CANDIDATE.fullmatch(name)]
    if not references and "modelanswer" in places:  # a teacher's, not a language model's
        references, candidates = ["modelanswer"], list(filter(PUPILS.fullmatch, candidates))
    roles = [(reference, candidate) for reference in references for candidate in candidates]
    return [
        (a, b)
        for first, second in dict.fromkeys(NUMBERED + roles)
        for a in places.get(first, ())[:2]
        for b in places.get(second, ())[:2]
    ]


def _row(sheet: Sheet, texts: tuple[int, int], record: Record) -> PairRow:
    line, cells = record.line, record.cells
    if problem := record.problem or _problem(sheet, texts, cells):
        return PairRow(line, cells, problem=problem)
    a, b = ((cell_text if sheet.is_benchmark else plain_text)(cells[at]).strip() for at in texts)
    return PairRow(line, cells, a, b, None if a or b else NO_TEXTS)


def _problem(sheet: Sheet, texts: tuple[int, int], cells: list[object]) -> str | None:
    # A workbook does not store empty cells. In a text file, a missing one shifts the others.
    short = cells[-1] is None and not (sheet.is_workbook or sheet.has_keys)
    for at in texts:
        name = sheet.names[at]
        if cells[at] is None and not sheet.is_workbook:
            return f"{quoted(name)} is missing. Give both texts."
        if short and as_number(cell_text(cells[at])) is not None:
            return f"the row lacks a cell, and {quoted(name)} is a number. Give both texts."
        if isinstance(cells[at], list | dict):
            return f"{quoted(name)} holds a list or an object. Give a text."
    return None
