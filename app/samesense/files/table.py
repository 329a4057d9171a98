"""Any supported file as a table of text pairs, read row by row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import BinaryIO, NamedTuple

from samesense.errors import InvalidInputError
from samesense.files import columns, delimited, semeval
from samesense.files.columns import Layout
from samesense.files.decoding import SAVE_AS, TextFile
from samesense.files.gold import as_number
from samesense.files.json_records import JsonFile, looks_like_json
from samesense.files.options import ReadOptions, option
from samesense.files.records import (
    MOST_COLUMNS,
    Record,
    Records,
    cell_text,
    filled_width,
    is_blank,
)
from samesense.files.workbook import MEGABYTE, open_sheets
from samesense.wording import listed, quoted

SAMPLE_ROWS = 50
MAX_UNPACKED = 1024 * MEGABYTE
MAX_UNPACKED_UPLOAD = 64 * MEGABYTE
MOST_LINES_A_PAIR = 25
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    b"%PDF-": "a PDF document",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1": "in Parquet format",
}
STSB_NAMES = ["genre", "source", "year", "id", "gold", "sentence1", "sentence2"]
STSB_EXTRAS = ["source1", "source2"]  # only some of its rows have these
NO_ROWS = "The file has no pairs. It needs a row with two texts for each."


class Row(NamedTuple):
    line: int
    cells: list[object]  # one for each column, and any that a bad row has too many
    a: str = ""
    b: str = ""
    problem: str | None = None


@dataclass
class Table:
    records: Records
    layout: Layout
    sample: list[Record]
    warnings: list[str] = field(default_factory=list)
    short_rows_are_whole: bool = False  # a workbook does not store a row's last empty cells

    def rows(self) -> Iterator[Row]:
        for record in islice(self.records(), self.layout.start, None):
            if not self._repeats_header(record):
                yield self._row(record)

    def count_rows(self) -> int:
        """Reads the whole file, so a fault that stops the reading shows before any work is done."""
        if not (count := sum(1 for _ in self.rows())):
            raise InvalidInputError(NO_ROWS)
        return count

    def _repeats_header(self, record: Record) -> bool:
        """As in files joined end to end. Under the bare header `a,b`, such a row may be a pair."""
        names = self.layout.names
        cells = [cell_text(cell).strip() for cell in record.cells[: len(names)]]
        return self.layout.start > 0 and cells == names and len("".join(names)) > 2

    def _row(self, record: Record) -> Row:
        layout, width = self.layout, len(self.layout.names)
        cells = record.cells[: max(width, filled_width(record.cells))]
        cells += [None] * (width - len(cells))
        if problem := record.problem or self._problem(record, cells):
            return Row(record.line, cells, problem=problem)
        a, b = (cell_text(cells[at]).strip() for at in (layout.a, layout.b))
        return Row(record.line, cells, a, b)

    def _problem(self, record: Record, cells: list[object]) -> str | None:
        names, texts = self.layout.names, (self.layout.a, self.layout.b)
        if len(cells) > len(names):
            return (
                f"the row has {len(cells)} cells for {len(names)} columns. "
                "Quote any cell that holds the separator, or name the extra column."
            )
        short = len(record.cells) < len(names) and not self.short_rows_are_whole
        for at in texts:
            if cells[at] is None and not self.short_rows_are_whole:
                return f"{quoted(names[at])} is missing. Give both texts."
            if short and as_number(cell_text(cells[at])) is not None:
                return (
                    f"the row lacks a cell, and {quoted(names[at])} is a number. Give both texts."
                )
            if isinstance(cells[at], list | dict):
                return f"{quoted(names[at])} holds a list or an object. Give a text."
        if all(is_blank(cells[at]) for at in texts):
            return "the row has no texts. Give both, or remove it."
        return None


def open_table(
    file: BinaryIO, name: str, options: ReadOptions, max_pairs: int | None = None
) -> Table:
    """The format is told from the content, since extensions often lie. `file` must be seekable.

    `max_pairs` marks an upload, and bounds the work that it can cause before its first row.
    """
    file.seek(0)
    start = file.read(8)
    if start.startswith(b"PK\x03\x04"):
        max_unpacked = MAX_UNPACKED if max_pairs is None else MAX_UNPACKED_UPLOAD
        return _from_workbook(open_sheets(file, options.sheet, max_unpacked), options)
    for signature, what in OTHER_FORMATS.items():
        if start.startswith(signature):
            raise InvalidInputError(f"The file is {what}. {SAVE_AS}")
    text = TextFile(file, options.encoding)
    if max_pairs is not None and text.count_lines() > (
        most := 1000 + MOST_LINES_A_PAIR * max_pairs
    ):
        raise InvalidInputError(
            f"The file has over {most:,} lines, too many for the limit of {max_pairs:,} pairs. "
            "Send a sample, or use `samesense evaluate`."
        )
    if re.match(r"<(\?xml|!doctype|html|table)", text.opening(), re.IGNORECASE):
        raise InvalidInputError(f"The file is HTML or XML. {SAVE_AS}")
    if semeval.has_role(name, semeval.INPUT):
        table = Table(partial(semeval.pair_records, text), Layout(["a", "b"], 0, 0, 1), [])
    elif looks_like_json(text, name):
        table = _from_json(JsonFile(text, max_pairs), options)
    else:
        table = _from_delimited(text, options)
    table.warnings += text.warnings
    return table


def _sample(records: Records) -> list[Record]:
    sample = list(islice(records(), SAMPLE_ROWS))
    for record in sample:
        if filled_width(record.cells) > MOST_COLUMNS:
            raise InvalidInputError(
                f"line {record.line} has over {MOST_COLUMNS:,} cells. Give each pair its own row."
            )
    return sample


def _from_records(records: Records, options: ReadOptions) -> Table:
    sample = _sample(records)
    if not sample:
        raise InvalidInputError(NO_ROWS)
    layout = columns.named_layout(sample, options) or columns.guessed_layout(sample, options)
    return Table(records, layout, sample, _assumptions(layout, sample))


def _assumptions(layout: Layout, sample: list[Record]) -> list[str]:
    found = []
    if above := [str(row.line) for row in sample[: layout.start][:-1] if columns.is_wide(row)]:
        found.append(f"Taken for a title above the header, and left out: line {listed(above)}.")
    if layout.guessed:
        a, b = quoted(layout.names[layout.a]), quoted(layout.names[layout.b])
        found.append(f"Took {a} and {b} for the texts, since no other column holds text.")
    return found


def _from_json(source: JsonFile, options: ReadOptions) -> Table:
    if not source.keys:
        if (first := next(source.records(), None)) and first.problem:
            raise InvalidInputError(f"line {first.line}: {first.problem}")
        return _from_records(source.records, options)
    sample = _sample(source.records)
    layout = columns.layout_of(source.keys, sample, options)
    return Table(source.records, layout, sample, _assumptions(layout, sample))


def _from_delimited(text: TextFile, options: ReadOptions) -> Table:
    readings: list[Records] = []
    for delimiter in delimited.possible_delimiters(text):
        literal = delimiter == "\t" and not delimited.uses_quoting(text)
        read = delimited.literal_records if literal else delimited.quoted_records
        readings.append(partial(read, text, delimiter))
    samples = [list(islice(records(), SAMPLE_ROWS)) for records in readings]
    if samples[0] and all(map(_is_stsb, samples[0][:3])) and not options.a_column:
        layout = Layout(STSB_NAMES + STSB_EXTRAS, 0, a=5, b=6, gold=4)
        return Table(partial(delimited.literal_records, text, "\t"), layout, samples[0])
    ranked = sorted(zip(samples, readings, strict=True), key=lambda both: -_regularity(both[0]))
    named = (records for sample, records in ranked if columns.named_layout(sample, options))
    return _from_records(next(named, ranked[0][1]), options)


def _regularity(sample: list[Record]) -> float:
    """The share of rows that split into the same number of cells, two or more."""
    widths = [len(record.cells) for record in sample]
    return max((widths.count(width) / len(widths) for width in widths if width > 1), default=0)


def _is_stsb(record: Record) -> bool:
    cells = [cell_text(cell) for cell in record.cells]
    return (
        len(cells) >= len(STSB_NAMES)
        and cells[0].startswith("main-")
        and as_number(cells[4]) is not None
    )


def _from_workbook(sheets: dict[str, Records], options: ReadOptions) -> Table:
    tables, errors = {}, []
    for title, records in sheets.items():
        try:
            tables[title] = _from_records(records, options)
        except InvalidInputError as error:
            errors.append(f"Sheet {quoted(title)}: {error}")
    if not tables:
        raise InvalidInputError(min(errors, key=lambda error: NO_ROWS in error))
    named = [title for title in tables if columns.named_layout(tables[title].sample, options)]
    titles = named or list(tables)
    if len(titles) > 1:
        raise InvalidInputError(
            f"Several sheets hold pairs: {listed([quoted(title) for title in titles])}. "
            f"Set {option('sheet')} to one of them."
        )
    table = tables[titles[0]]
    table.short_rows_are_whole = True
    # In a sheet, a note beside the table shifts no cell, so it is only one more column.
    width = max(len(record.cells) for record in table.sample)
    table.layout.names.extend([""] * (width - len(table.layout.names)))
    return table
