"""Which row of a sheet names its columns, if any does."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from samesense.core.wording import listed
from samesense.tables import columns
from samesense.tables.gold import as_gold
from samesense.tables.records import Record, cell_text, filled_width, is_blank

# How many of the columns that a job needs a row names.
CountNames = Callable[[list[str]], int]


@dataclass(frozen=True, slots=True)
class Header:
    names: list[str]
    start: int  # how many records stand before the first row of data
    written: bool = True  # False if the names are our own: column1, column2
    known: bool = False  # the job knows these names
    evident: bool = True  # False if the row might as well be data


def known_header(sample: Sequence[Record], count_names: CountNames) -> Header | None:
    """The first row with names that the job knows. What stands above it is a title."""
    width = _widest(sample)
    for place, record in enumerate(sample):
        names = _names(record, width)
        if (
            place
            and any(isinstance(as_gold(name), float) for name in names)
            and _filled(sample[0]) > 1
        ):
            continue  # a pair whose texts happen to be "a" and "b"
        if not (count := count_names(names)) or _is_form_field(record):
            continue
        # One known word may be a title, or a cell of data.
        spans_table = filled_width(record.cells) >= _usual_width(sample, prefer_wide=False)
        if count > 1 or (spans_table and _is_title(sample[:place], record)):
            return Header(names, place + 1, known=True)
    return None


def guessed_header(sample: Sequence[Record], has_header: bool, may_be_list: bool) -> Header:
    """For unusual names, or none."""
    if may_be_list and _usual_width(sample, prefer_wide=False) == 1:
        first, rest = cell_text(sample[0].cells[0]).strip(), sample[1:]
        is_name = first[-1:].isalpha() and not columns.is_sentence(first)
        if has_header and is_name and columns.holding(rest, 1, columns.is_sentence):
            return Header(_names(sample[0], _widest(sample)), 1, evident=False)
        return numbered(_widest(sample), 0)
    start = _first_of_table(sample)
    top, rest = sample[start], sample[start + 1 :]
    width = _widest(sample[start:])
    none = numbered(max(filled_width(top.cells), _usual_width(sample)), start)
    labels = columns.label_columns(rest, width)
    if not has_header or (labels and labels == columns.label_columns([top], width)):
        return none
    names = _names(top, width)
    sentences = rest and all(any(map(columns.is_sentence, row.cells)) for row in rest)
    if labels or (sentences and all(len(name.split()) == 1 for name in names)):
        return Header(names, start + 1)
    codes = set(range(width)) - set(columns.text_columns(rest, width))
    if any(columns.CODE.fullmatch(names[at][:60]) for at in codes if at < len(names)):
        return none
    return Header(names, start + 1, evident=False)


def numbered(width: int, start: int) -> Header:
    return Header([f"column{number}" for number in range(1, width + 1)], start, written=False)


def title_warnings(header: Header, sample: Sequence[Record]) -> list[str]:
    """One cell above a wider header is plainly a title. Anything else might be data."""
    above = sample[: max(header.start - header.written, 0)]
    plain = header.written and len(header.names) > 1
    lines = [str(row.line) for row in above if _filled(row) > 1 or not plain]
    return [f"Taken for a title, and left out: line {listed(lines)}."] if lines else []


def _first_of_table(sample: Sequence[Record]) -> int:
    """A title fills one cell, or a few above a fuller row that holds no label."""
    wide = next((place for place, record in enumerate(sample) if _filled(record) > 1), 0)
    width = _usual_width(sample)
    full = next((place for place, record in enumerate(sample) if _filled(record) >= width), wide)
    is_header = not columns.label_columns([sample[full]], width) and (
        columns.label_columns(sample[full + 1 :], width) or _is_form_field(sample[wide])
    )
    return full if is_header and full > wide and _is_title(sample[:full], sample[full]) else wide


def _is_title(above: Sequence[Record], header: Record) -> bool:
    if len(above) == 1 and header.line > above[0].line + 1 and _filled(above[0]) == 1:
        return "\n" not in cell_text(above[0].cells[0])  # set off by an empty row
    return len(above) < 10 and all(
        _filled(row) < _filled(header)
        or _is_form_field(row)
        or cell_text(row.cells[0]).startswith("# ")
        for row in above
    )


def _is_form_field(record: Record) -> bool:
    """As in "Class:" beside "8B"."""
    colons = [cell_text(cell).rstrip().endswith(":") for cell in record.cells if not is_blank(cell)]
    return colons[:2] == [True, False]


def _filled(record: Record) -> int:
    return sum(not is_blank(cell) for cell in record.cells)


def _usual_width(sample: Sequence[Record], prefer_wide: bool = True) -> int:
    widths = Counter(filled_width(record.cells) for record in sample)
    return max(widths, key=lambda width: (prefer_wide and width > 1, widths[width], width))


def _widest(sample: Sequence[Record]) -> int:
    return max((filled_width(record.cells) for record in sample), default=0)


def _names(header: Record, width: int) -> list[str]:
    """A last column without a name counts if it holds anything."""
    return [cell_text(cell).strip() for cell in header.cells[:width]]
