"""Opens any supported file as a sheet: column names, rows and warnings.

The format is told from the content, since extensions are often wrong. A job then picks its columns.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import BinaryIO, Generic, TypeVar

from samesense.core.messages import Message, line
from samesense.errors import InvalidInputError
from samesense.files.decoding import TextFile
from samesense.files.source import Source
from samesense.tables import delimited
from samesense.tables.gold import as_number
from samesense.tables.header import (
    CountNames,
    Header,
    guessed_header,
    known_header,
    numbered_header,
    title_warnings,
)
from samesense.tables.json_records import JsonFile, looks_like_json
from samesense.tables.options import ReadOptions
from samesense.tables.records import MOST_COLUMNS, Record, Records, cell_text, filled_width
from samesense.tables.workbook import MEGABYTE, is_workbook, open_sheets

Opened = TypeVar("Opened")

SAMPLE_ROWS = 50  # from which the separator, the header and the columns are guessed
MAX_UNPACKED = 1024 * MEGABYTE
MAX_UNPACKED_UPLOAD = 64 * MEGABYTE
# An upload may have this many lines for each row that it may have, and the spare ones besides.
MOST_LINES_A_ROW = 25
SPARE_LINES = 1000
MOST_WARNINGS = 20
MARKUP_START = re.compile(r"<(\?xml|!doctype|html|table)", re.IGNORECASE)
# The STS benchmark's files have no header. Only some of their rows have the extra columns.
STSB_NAMES = ["genre", "source", "year", "id", "gold", "sentence1", "sentence2"]
STSB_EXTRAS = ["source1", "source2"]


@dataclass
class Sheet:
    """A table whose header has been found, and whose rows can be read any number of times."""

    records: Records
    header: Header
    sample: list[Record]  # the first rows of data
    warnings: list[str] = field(default_factory=list)  # complete once the rows have been read
    tab: str | None = None  # its name, in a workbook
    delimiter: str | None = None  # in a CSV or TSV file, or a list of texts
    is_benchmark: bool = False  # its texts are scored as published, with any HTML
    has_keys: bool = False  # each record names its cells, as JSON objects do
    _warned_lines: set[int] = field(default_factory=set)

    @property
    def names(self) -> list[str]:
        """The columns' names. A column without one has an empty name."""
        return self.header.names

    @property
    def is_workbook(self) -> bool:
        """Whether the sheet is one of a workbook's."""
        return self.tab is not None

    def title(self, index: int) -> str:
        """The column's name, or one such as "column3" if it has none."""
        return self.names[index] or f"column{index + 1}"

    def rows(self) -> Iterator[Record]:
        """Yields the rows of data. Each has a cell for each column, None for those it lacks."""
        width = len(self.names)
        for number, cells, problem, warning in islice(self.records(), self.header.start, None):
            if warning and number not in self._warned_lines and len(self.warnings) < MOST_WARNINGS:
                self._warned_lines.add(number)
                self.warnings.append(warning)
            if len(cells) < width:
                cells = cells + [None] * (width - len(cells))
            elif len(cells) > width:
                cells = cells[: max(width, filled_width(cells))]
            if len(cells) > width and not problem:
                problem = Message("row_has_extra_cells", cells=len(cells), columns=width)
            if not self._repeats_header(cells):
                yield Record(number, cells, problem)

    def warn_of_unsure_header(self) -> None:
        """Adds a warning if the row that was taken for the header might be data."""
        if not self.header.evident:
            self.warnings.append(Message("header_guessed", name=self.names[0]))

    def _repeats_header(self, cells: list[object]) -> bool:
        """Whether the row is the header again, as in files that were joined end to end."""
        names = self.names
        return (
            len(names) > 1  # under a single name, such a row may be data
            and cell_text(cells[0]).strip() == names[0]
            and self.header.start > 0
            and [cell_text(cell).strip() for cell in cells[: len(names)]] == names
            and len("".join(names)) > 2  # and so may the row a,b
        )


@dataclass(frozen=True)
class SheetReader(Generic[Opened]):
    """What a job looks for in a file. It helps to find the separator, the header and the sheet."""

    noun: str  # what a row is, in the plural
    count_names: CountNames
    choose: Callable[[Sheet], Opened]  # picks the columns, or raises InvalidInputError
    may_be_list: bool = False  # whether one column is enough


def sheet_names(source: Source) -> list[str]:
    """The names of a workbook's visible sheets. Any other file has none."""
    if not is_workbook(source.file):
        return []
    return list(open_sheets(source.file, None, _max_unpacked(source)))


def open_sheet(source: Source, options: ReadOptions, reader: SheetReader[Opened]) -> Opened:
    """Finds the file's format and its header, and returns what `reader.choose` makes of it."""
    with source.named_in_errors():
        if is_workbook(source.file):
            return _from_workbook(source, options, reader)
        return reader.choose(_from_text(source, options, reader))


def _max_unpacked(source: Source) -> int:
    return MAX_UNPACKED_UPLOAD if source.limits else MAX_UNPACKED


def _from_text(source: Source, options: ReadOptions, reader: SheetReader[Opened]) -> Sheet:
    _refuse_other_formats(source.file)
    text = TextFile(source.file, options.encoding)
    if source.limits:
        most_lines = SPARE_LINES + MOST_LINES_A_ROW * source.limits.rows
        if text.line_count > most_lines:
            raise InvalidInputError(
                "too_many_lines", lines=most_lines, limit=source.limits.rows, noun=reader.noun
            )
    if MARKUP_START.match(text.opening()):
        raise InvalidInputError("file_is_markup")
    if looks_like_json(text, source.name):
        sheet = _from_json(text, source, options, reader)
    else:
        sheet = _from_delimited(text, source.name, options, reader)
    sheet.warnings += text.warnings
    return sheet


def _refuse_other_formats(file: BinaryIO) -> None:
    file.seek(0)
    start = file.read(8)
    if start.startswith(b"%PDF-"):
        raise InvalidInputError("file_is_pdf")
    if start.startswith(b"\x1f\x8b"):
        raise InvalidInputError("file_is_gzip")
    if start.startswith(b"PAR1"):
        raise InvalidInputError("file_is_parquet")


def _sample(records: Records) -> list[Record]:
    return list(islice(records(), SAMPLE_ROWS))


def _from_records(
    records: Records,
    options: ReadOptions,
    reader: SheetReader[Opened],
    is_plain_list: bool = False,
    delimiter: str | None = None,
) -> Sheet:
    """Finds the header. A plain list has one only if the job knows its name."""
    sample = _sample(records)
    if not sample:
        raise InvalidInputError("no_rows", noun=reader.noun)
    for record in sample:
        if filled_width(record.cells) > MOST_COLUMNS:
            raise InvalidInputError("too_many_columns", line=line(record.line), limit=MOST_COLUMNS)
    if known := _known_header(sample, options, reader):
        header = known
    elif is_plain_list:
        header = numbered_header(width=1)
    else:
        header = guessed_header(sample, options.header, reader.may_be_list)
    warnings: list[str] = [*title_warnings(header, sample)]
    return Sheet(records, header, sample[header.start :], warnings, delimiter=delimiter)


def _known_header(
    sample: list[Record], options: ReadOptions, reader: SheetReader[Opened]
) -> Header | None:
    return known_header(sample, reader.count_names) if options.header else None


def _from_json(
    text: TextFile, source: Source, options: ReadOptions, reader: SheetReader[Opened]
) -> Sheet:
    file = JsonFile(text, reader.may_be_list)
    names = file.field_names(reader.noun, source.limits)
    records = partial(file.records, names)
    if names:
        return Sheet(records, Header(names, 0), _sample(records), has_keys=True)
    first = next(records(), None)
    if first and first.problem:
        raise InvalidInputError(first.problem.at(line(first.line)))
    is_plain_list = reader.may_be_list and first is not None and len(first.cells) == 1
    return _from_records(records, options, reader, is_plain_list)


def _from_delimited(
    text: TextFile, name: str, options: ReadOptions, reader: SheetReader[Opened]
) -> Sheet:
    splits = delimited.possible_splits(text, SAMPLE_ROWS)
    if stsb := next(filter(_is_stsb, splits), None):
        header = Header(STSB_NAMES + STSB_EXTRAS, 0, known=True)
        records = partial(delimited.literal_records, text, "\t")
        return Sheet(records, header, stsb.sample, is_benchmark=True)
    for split in splits:
        known = _known_header(split.sample, options, reader)
        if known and (len(known.names) > 1 or not reader.may_be_list):
            return _from_records(split.records, options, reader, delimiter=split.delimiter)
    for split in splits:
        if split.is_table or not reader.may_be_list:
            return _from_records(split.records, options, reader, delimiter=split.delimiter)
    if name.lower().endswith((".txt", ".md")):
        records = partial(delimited.literal_records, text, delimited.NO_DELIMITER)
        return _from_records(
            records, options, reader, is_plain_list=True, delimiter=delimited.NO_DELIMITER
        )
    return _from_records(
        delimited.list_records(text), options, reader, delimiter=delimited.NO_DELIMITER
    )


def _is_stsb(split: delimited.Split) -> bool:
    """Whether the file is laid out as the STS benchmark is published."""
    if split.delimiter != "\t" or not split.sample:
        return False
    return all(
        len(record.cells) >= len(STSB_NAMES)
        and cell_text(record.cells[0]).startswith("main-")
        and as_number(cell_text(record.cells[STSB_NAMES.index("gold")])) is not None
        for record in split.sample[:3]
    )


def _from_workbook(source: Source, options: ReadOptions, reader: SheetReader[Opened]) -> Opened:
    """Opens the one sheet that the job can use, preferring those whose header it knows."""
    usable: dict[str, Opened] = {}
    with_known_header: list[str] = []
    errors: list[InvalidInputError] = []
    for title, records in open_sheets(source.file, options.sheet, _max_unpacked(source)).items():
        try:
            sheet = _from_records(records, options, reader)
            sheet.tab = title
            # A note beside the table shifts no cell, so it is only one more column.
            width = max((len(record.cells) for record in sheet.sample), default=0)
            sheet.names.extend([""] * (width - len(sheet.names)))
            usable[title] = reader.choose(sheet)
            if sheet.header.known:
                with_known_header.append(title)
        except InvalidInputError as error:
            errors.append(error.at(Message("sheet_named", name=title)))
    if not usable:
        # An empty sheet is unlikely to be the one that was meant.
        raise next((error for error in errors if error.code != "no_rows"), errors[0])
    titles = with_known_header or list(usable)
    if len(titles) > 1:
        raise InvalidInputError("several_sheets", noun=reader.noun, names=titles)
    return usable[titles[0]]
