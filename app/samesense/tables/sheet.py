"""Any supported file as a sheet: column names, rows and warnings. A job then picks its columns."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import BinaryIO, Generic, TypeVar

from samesense.core.wording import listed, quoted
from samesense.errors import InvalidInputError
from samesense.files.decoding import SAVE_AS, TextFile
from samesense.files.source import Source
from samesense.tables import delimited
from samesense.tables.gold import as_number
from samesense.tables.header import (
    CountNames,
    Header,
    guessed_header,
    known_header,
    numbered,
    title_warnings,
)
from samesense.tables.json_records import JsonFile, looks_like_json
from samesense.tables.options import ReadOptions, option
from samesense.tables.records import MOST_COLUMNS, Record, Records, cell_text, filled_width
from samesense.tables.workbook import MEGABYTE, open_sheets

Opened = TypeVar("Opened")

SAMPLE_ROWS = 50
MAX_UNPACKED = 1024 * MEGABYTE
MAX_UNPACKED_UPLOAD = 64 * MEGABYTE
MOST_LINES_A_ROW = 25
MOST_WARNINGS = 20
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    b"%PDF-": "a PDF document",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1": "in Parquet format",
}
STSB_NAMES = ["genre", "source", "year", "id", "gold", "sentence1", "sentence2"]
STSB_EXTRAS = ["source1", "source2"]  # only some of its rows have these


@dataclass
class Sheet:
    records: Records
    header: Header
    sample: list[Record]  # the first rows of data
    warnings: list[str] = field(default_factory=list)  # complete once the rows have been read
    tab: str | None = None  # its name, in a workbook
    is_benchmark: bool = False  # its texts are scored as published, with any HTML
    has_keys: bool = False  # each record names its cells, as JSON objects do

    @property
    def names(self) -> list[str]:
        return self.header.names

    @property
    def is_workbook(self) -> bool:
        return self.tab is not None

    def title(self, at: int) -> str:
        return self.names[at] or f"column{at + 1}"

    def rows(self) -> Iterator[Record]:
        """Reads from the start. A row has a cell for each column; those that it lacks are None."""
        width = len(self.names)
        for line, cells, problem, warning in islice(self.records(), self.header.start, None):
            if warning and warning not in self.warnings and len(self.warnings) < MOST_WARNINGS:
                self.warnings.append(warning)
            if len(cells) != width:
                cells = cells[: max(width, filled_width(cells))] + [None] * (width - len(cells))
            if len(cells) > width and not problem:
                problem = (
                    f"the row has {len(cells)} cells for {width} columns. "
                    "Quote any cell that holds the separator, or name the extra column."
                )
            if not self._repeats_header(cells):
                yield Record(line, cells, problem)

    def warn_of_unsure_header(self) -> None:
        if not self.header.evident:
            self.warnings.append(
                f"Took the row with {quoted(self.names[0])} for the header. "
                "If it is data, set header=false (--no-header)."
            )

    def _repeats_header(self, cells: list[object]) -> bool:
        """As in files joined end to end. Under `a,b` or a single name, such a row may be data."""
        names = self.names
        return (
            len(names) > 1
            and cell_text(cells[0]).strip() == names[0]
            and self.header.start > 0
            and [cell_text(cell).strip() for cell in cells[: len(names)]] == names
            and len("".join(names)) > 2
        )


@dataclass(frozen=True)
class SheetReader(Generic[Opened]):
    """What the reader must know of a job, to find the separator, the header and the sheet."""

    noun: str  # what a row is, in the plural
    count_names: CountNames
    choose: Callable[[Sheet], Opened]  # picks the columns, or raises InvalidInputError
    may_be_list: bool = False  # whether one column is enough


def no_rows(noun: str) -> InvalidInputError:
    return InvalidInputError(f"The file has no {noun}. It needs a row for each.")


def is_workbook(file: BinaryIO) -> bool:
    file.seek(0)
    return file.read(4) == b"PK\x03\x04"


def sheet_names(source: Source) -> list[str]:
    """The visible sheets of a workbook. Any other file has none."""
    if not is_workbook(source.file):
        return []
    return list(open_sheets(source.file, None, _max_unpacked(source)))


def open_sheet(source: Source, options: ReadOptions, job: SheetReader[Opened]) -> Opened:
    """Reads the start of a file, and lets the job choose its columns."""
    with source.named_in_errors():
        return _open_sheet(source, options, job)


def _max_unpacked(source: Source) -> int:
    return MAX_UNPACKED_UPLOAD if source.limits else MAX_UNPACKED


def _open_sheet(source: Source, options: ReadOptions, job: SheetReader[Opened]) -> Opened:
    """The format is told from the content, since extensions often lie."""
    file, name, max_rows = source.file, source.name, source.max_rows
    if is_workbook(file):
        return _from_workbook(open_sheets(file, options.sheet, _max_unpacked(source)), options, job)
    file.seek(0)
    start = file.read(8)
    for signature, what in OTHER_FORMATS.items():
        if start.startswith(signature):
            raise InvalidInputError(f"The file is {what}. {SAVE_AS}")
    text = TextFile(file, options.encoding)
    if max_rows is not None and text.line_count > (most := 1000 + MOST_LINES_A_ROW * max_rows):
        raise InvalidInputError(
            f"The file has over {most:,} lines, too many for the limit of {max_rows:,} "
            f"{job.noun}. Send a sample, or use the command line."
        )
    if re.match(r"<(\?xml|!doctype|html|table)", text.opening(), re.IGNORECASE):
        raise InvalidInputError(f"The file is HTML or XML. {SAVE_AS}")
    if looks_like_json(text, name):
        sheet = _from_json(JsonFile(text, max_rows, job.may_be_list), options, job)
    else:
        sheet = _from_delimited(text, name, options, job)
    sheet.warnings += text.warnings
    return job.choose(sheet)


def _sample(records: Records) -> list[Record]:
    return list(islice(records(), SAMPLE_ROWS))


def _from_records(
    records: Records,
    options: ReadOptions,
    job: SheetReader[Opened],
    only_known_header: bool = False,
) -> Sheet:
    if not (sample := _sample(records)):
        raise no_rows(job.noun)
    for record in sample:
        if filled_width(record.cells) > MOST_COLUMNS:
            raise InvalidInputError(
                f"line {record.line} has over {MOST_COLUMNS:,} cells. Give each row its own line."
            )
    header = _known(sample, options, job) or (
        numbered(1, 0)
        if only_known_header
        else guessed_header(sample, options.header, job.may_be_list)
    )
    return Sheet(records, header, sample[header.start :], title_warnings(header, sample))


def _known(sample: list[Record], options: ReadOptions, job: SheetReader[Opened]) -> Header | None:
    return known_header(sample, job.count_names) if options.header else None


def _from_json(source: JsonFile, options: ReadOptions, job: SheetReader[Opened]) -> Sheet:
    if source.keys:
        return Sheet(source.records, Header(source.keys, 0), _sample(source.records), has_keys=True)
    if (first := next(source.records(), None)) and first.problem:
        raise InvalidInputError(f"line {first.line}: {first.problem}")
    is_list = job.may_be_list and first is not None and len(first.cells) == 1
    return _from_records(source.records, options, job, only_known_header=is_list)


def _from_delimited(
    text: TextFile, name: str, options: ReadOptions, job: SheetReader[Opened]
) -> Sheet:
    readings = [(_sample(records), records) for records in delimited.readings(text)]
    first = readings[0][0]
    if first and all(map(_is_stsb, first[:3])) and not getattr(options, "a_column", None):
        header = Header(STSB_NAMES + STSB_EXTRAS, 0, known=True)
        return Sheet(
            partial(delimited.literal_records, text, "\t"), header, first, is_benchmark=True
        )
    readings.sort(key=lambda reading: -delimited.regularity(reading[0]))
    for sample, records in readings:
        known = _known(sample, options, job)
        if known and (len(known.names) > 1 or not job.may_be_list):
            return _from_records(records, options, job)
    tables = (records for sample, records in readings if delimited.is_table(sample))
    if table := (next(tables, None) if job.may_be_list else readings[0][1]):
        return _from_records(table, options, job)
    is_plain = name.lower().endswith((".txt", ".md"))
    read = delimited.literal_records if is_plain else delimited.quoted_records
    return _from_records(partial(read, text, delimited.NO_DELIMITER), options, job, is_plain)


def _is_stsb(record: Record) -> bool:
    cells = [cell_text(cell) for cell in record.cells]
    return (
        len(cells) >= len(STSB_NAMES)
        and cells[0].startswith("main-")
        and as_number(cells[4]) is not None
    )


def _from_workbook(
    sheets: dict[str, Records], options: ReadOptions, job: SheetReader[Opened]
) -> Opened:
    usable, known, errors = {}, [], []
    for title, records in sheets.items():
        try:
            sheet = _from_records(records, options, job)
            # A note beside the table shifts no cell, so it is only one more column.
            width = max((len(record.cells) for record in sheet.sample), default=0)
            sheet.names.extend([""] * (width - len(sheet.names)))
            usable[title] = job.choose(replace(sheet, tab=title))
            known += [title] * sheet.header.known
        except InvalidInputError as error:
            errors.append(f"Sheet {quoted(title)}: {error}")
    if not usable:
        raise InvalidInputError(min(errors, key=lambda error: str(no_rows(job.noun)) in error))
    titles = known or list(usable)
    if len(titles) > 1:
        raise InvalidInputError(
            f"Several sheets hold {job.noun}: {listed([quoted(title) for title in titles])}. "
            f"Set {option('sheet')} to one of them."
        )
    return usable[titles[0]]
