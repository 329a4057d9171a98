"""Finds the row that names a sheet's columns, if any does, below any title."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from samesense.core.messages import Message
from samesense.tables import columns
from samesense.tables.gold import as_gold, as_mark
from samesense.tables.records import Record, cell_text, filled_width, is_blank

# Given a row's cells, it returns how many of them name a column that the job needs.
CountNames = Callable[[list[str]], int]

MOST_TITLE_ROWS = 9
PLAIN_LABELS = ("yes", "no", "y", "n", "true", "false", "t", "f")  # these never name a column


@dataclass(frozen=True, slots=True)
class Header:
    """The columns' names, and where the data starts."""

    names: list[str]
    start: int  # how many records stand before the first row of data
    written: bool = True  # False if the names are our own: column1, column2
    known: bool = False  # the job knows these names
    evident: bool = True  # False if the row might as well be data


def known_header(sample: Sequence[Record], count_names: CountNames) -> Header | None:
    """The first row with names that the job knows. What stands above it is a title."""
    width = _widest(sample)
    for index, record in enumerate(sample):
        names = _names(record, width)
        is_inside_table = index > 0 and _filled_count(sample[0]) > 1
        if is_inside_table and any(isinstance(as_gold(name), float) for name in names):
            continue  # a scored pair whose texts happen to be "a" and "b"
        count = count_names(names)
        if not count or _is_form_field(record):
            continue
        # One known word may be a title, or a cell of data.
        spans_table = filled_width(record.cells) >= _usual_width(sample, prefer_wide=False)
        if count > 1 or (spans_table and _is_title(sample[:index], record)):
            return Header(names, index + 1, known=True)
    return None


def guessed_header(sample: Sequence[Record], has_header: bool, may_be_list: bool) -> Header:
    """The header of a sheet whose names the job does not know, judged by what the cells hold."""
    if may_be_list and _usual_width(sample, prefer_wide=False) == 1:
        return _header_of_list(sample, has_header)
    start = _table_start(sample)
    top, rest = sample[start], sample[start + 1 :]
    width = _widest(sample[start:])
    no_header = numbered_header(max(filled_width(top.cells), _usual_width(sample)), start)
    label_columns = columns.label_columns(rest, width)
    top_is_labelled = label_columns and label_columns == columns.label_columns([top], width)
    names_labels = any(_is_name_of_labels(top, rest, index) for index in label_columns)
    if not has_header or (top_is_labelled and not names_labels):
        return no_header
    names = _names(top, width)
    has_sentences = bool(rest) and all(any(map(columns.is_sentence, row.cells)) for row in rest)
    if label_columns or (has_sentences and all(len(name.split()) == 1 for name in names)):
        return Header(names, start + 1)
    # An id or a date above a column of such is one more of them.
    text_columns = columns.text_columns(rest, width)
    if any(columns.is_code(name) for index, name in enumerate(names) if index not in text_columns):
        return no_header
    return Header(names, start + 1, evident=False)


def numbered_header(width: int, start: int = 0) -> Header:
    """The names column1, column2 and so on, for a sheet without a header."""
    return Header([f"column{number}" for number in range(1, width + 1)], start, written=False)


def title_warnings(header: Header, sample: Sequence[Record]) -> list[Message]:
    """A warning that names the rows above the table which were left out, but might be data."""
    title_count = header.start - 1 if header.written else header.start
    doubtful = sample[: max(title_count, 0)]
    if header.written and len(header.names) > 1:
        # One cell above a wider header is plainly a title.
        doubtful = [row for row in doubtful if _filled_count(row) > 1]
    if not doubtful:
        return []
    lines = Message("lines", numbers=[row.line for row in doubtful])
    return [Message("title_left_out", lines=lines)]


def _is_name_of_labels(top: Record, rest: Sequence[Record], index: int) -> bool:
    """Whether the top cell is a word such as "Duplicate" above labels that are spelt otherwise."""
    word = cell_text(top.cells[index]).strip().lower() if index < len(top.cells) else ""
    below = {cell_text(cell).strip().lower() for cell in columns.filled_cells(rest, index)}
    if _is_plain_label(word) or word in below:
        return False
    return all(map(_is_plain_label, below)) or any(as_gold(each) is as_gold(word) for each in below)


def _is_plain_label(word: str) -> bool:
    return word in PLAIN_LABELS or isinstance(as_mark(word), float)


def _header_of_list(sample: Sequence[Record], has_header: bool) -> Header:
    """A word or two above a column of sentences is probably its name."""
    first, rest = cell_text(sample[0].cells[0]).strip(), sample[1:]
    is_name = first != "" and first[-1].isalpha() and not columns.is_sentence(first)
    if has_header and is_name and columns.holding(rest, 1, columns.is_sentence):
        return Header(_names(sample[0], _widest(sample)), 1, evident=False)
    return numbered_header(_widest(sample))


def _table_start(sample: Sequence[Record]) -> int:
    """The index of the first row below the title.

    A title's rows fill one cell each, or a few if a full row without labels follows them.
    """
    width = _usual_width(sample)
    counts = [_filled_count(record) for record in sample]
    first_wide = next((index for index, count in enumerate(counts) if count > 1), 0)
    first_full = next((index for index, count in enumerate(counts) if count >= width), first_wide)
    full_row = sample[first_full]
    if first_full <= first_wide or columns.label_columns([full_row], width):
        return first_wide
    has_labels_below = bool(columns.label_columns(sample[first_full + 1 :], width))
    is_header = has_labels_below or _is_form_field(sample[first_wide])
    return first_full if is_header and _is_title(sample[:first_full], full_row) else first_wide


def _is_title(above: Sequence[Record], header: Record) -> bool:
    """Whether the rows above a possible header can be a title."""
    if len(above) == 1 and header.line > above[0].line + 1 and _filled_count(above[0]) == 1:
        # An empty row sets it off, unless the gap comes from a line break in the cell.
        return "\n" not in cell_text(above[0].cells[0])
    return len(above) <= MOST_TITLE_ROWS and all(
        _filled_count(row) < _filled_count(header)
        or _is_form_field(row)
        or cell_text(row.cells[0]).startswith("# ")
        for row in above
    )


def _is_form_field(record: Record) -> bool:
    """Whether the row starts with a caption and its value, such as "Class:" beside "8B"."""
    texts = [cell_text(cell).rstrip() for cell in record.cells if not is_blank(cell)]
    return len(texts) > 1 and texts[0].endswith(":") and not texts[1].endswith(":")


def _filled_count(record: Record) -> int:
    return sum(not is_blank(cell) for cell in record.cells)


def _usual_width(sample: Sequence[Record], prefer_wide: bool = True) -> int:
    """The most common width. With `prefer_wide`, rows of one cell count only if all are such."""
    counts = Counter(filled_width(record.cells) for record in sample)
    wide = [width for width in counts if width > 1] if prefer_wide else []
    return max(wide or counts, key=lambda width: (counts[width], width))


def _widest(sample: Sequence[Record]) -> int:
    return max((filled_width(record.cells) for record in sample), default=0)


def _names(header: Record, width: int) -> list[str]:
    """The row's cells up to `width`, so that a filled last column without a name counts too."""
    return [cell_text(cell).strip() for cell in header.cells[:width]]
