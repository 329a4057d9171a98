"""Finds a PDF's lines, columns and table rows from where its words stand, which is all it says.

Positions are in points from the page's lower left corner, so a higher line has a larger `bottom`.
"""

from collections.abc import Iterator
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from samesense.documents.breaks import DROP_CAPITAL
from samesense.documents.document import LINE_END_HYPHEN
from samesense.documents.labels import as_label
from samesense.documents.lines import TextLine, join_lines

# These are in line heights.
USUAL_SPACING, TIGHTEST_SPACING, LOOSEST_SPACING = 1.1, 0.7, 2.5  # from one line to the next
PARAGRAPH_GAP = 0.25  # beyond the document's spacing
TALLEST_CELL = 12  # text that goes on further up than this is in the page's next column
RAGGED_EDGE = 2  # how far before the right edge a full line may end
WIDEST_LABEL_GAP = 3  # between a clause's number and its text
SMALLEST_DROP_CAPITAL = 1.5
WIDEST_DROP_CAPITAL_GAP = 2

SIZE_TOLERANCE = 0.1  # the share by which two heights of one font size may differ
NARROWEST_COLUMN = 200  # points
MOST_DROP_CAPITALS = 20  # on a page


class TextRun(NamedTuple):
    """Words that stand together on one line."""

    text: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        """The line height, which is never zero."""
        return max(self.top - self.bottom, 1)


Cell = list[TextRun]  # its lines
Row = list[Cell]  # outside a table, a row has one cell


def lines_of(pages: list[list[TextRun]]) -> Iterator[TextLine]:
    """The lines and the table rows of the pages, in the order of reading."""
    pages = [_with_drop_capitals(page) for page in pages]
    widest_spacing = _line_spacing(pages) + PARAGRAPH_GAP
    above: TextRun | None = None
    header: Row = []  # of the table that is being read
    for column in (column for page in pages if page for column in _columns(page)):
        right_edge = _right_edge(column)
        for index, row in enumerate(_rows(column, widest_spacing)):
            if len(row) == 1:
                header = []
                for run in row[0]:
                    yield _text_line(run, above, right_edge, widest_spacing)
                    above = run
                continue
            above = None
            repeats_header = index == 0 and _texts(row) == _texts(header)  # on a new page
            if not repeats_header:
                header = header or row
                yield TextLine(_under_header(row, header), is_apart=True, is_wrapped=False)


def differ_in_size(one: TextRun, other: TextRun) -> bool:
    """Whether two runs have different font sizes."""
    return abs(one.height - other.height) > SIZE_TOLERANCE * other.height


def _line_spacing(pages: list[list[TextRun]]) -> float:
    """The commonest spacing within a paragraph, where a line begins in lower case."""
    steps = [
        (above.bottom - run.bottom) / above.height
        for page in pages
        for above, run in pairwise(page)
        if run.text[0].islower()
    ]
    likely = [round(step, 1) for step in steps if TIGHTEST_SPACING < step < LOOSEST_SPACING]
    return mode(likely) if likely else USUAL_SPACING


def _right_edge(column: list[TextRun]) -> float:
    """Where the column's text wraps: nine lines in ten end before it."""
    rights = sorted(run.right for run in column)
    return max(rights[len(rights) * 9 // 10], min(run.left for run in column) + NARROWEST_COLUMN)


def _with_drop_capitals(page: list[TextRun]) -> list[TextRun]:
    """Joins each large first letter to the line at its upper right."""
    runs = list(page)
    capitals = [run for run in page if DROP_CAPITAL.fullmatch(run.text)]
    for capital in sorted(capitals, key=lambda run: -run.height)[:MOST_DROP_CAPITALS]:
        beside = [
            run
            for run in runs
            if capital.height > SMALLEST_DROP_CAPITAL * run.height
            and abs(run.left - capital.right) < WIDEST_DROP_CAPITAL_GAP * run.height
            and capital.bottom < run.top <= capital.top
        ]
        if beside and capital in runs:
            first = max(beside, key=lambda run: run.top)
            text = capital.text + LINE_END_HYPHEN + first.text
            runs[runs.index(first)] = first._replace(text=text, left=capital.left)
            runs.remove(capital)
    return runs


def _columns(page: list[TextRun]) -> list[list[TextRun]]:
    """Cuts a page where the text goes on to the right and far up."""
    columns = [page[:1]]
    for last, run in pairwise(page):
        if run.left > last.right and run.bottom - last.bottom >= TALLEST_CELL * run.height:
            columns.append([])
        columns[-1].append(run)
    return columns


def _text_line(
    run: TextRun, above: TextRun | None, right_edge: float, widest_spacing: float
) -> TextLine:
    if above is None:
        return TextLine([run.text], is_apart=True, is_wrapped=False)
    has_gap = above.bottom - run.bottom > widest_spacing * run.height
    is_apart = (has_gap or differ_in_size(above, run)) and not run.text[0].islower()
    first_word_width = (run.right - run.left) * (len(run.text.split()[0]) + 1) / len(run.text)
    is_wrapped = above.right + first_word_width > right_edge - RAGGED_EDGE * run.height
    return TextLine([run.text], is_apart, is_wrapped)


def _rows(column: list[TextRun], widest_spacing: float) -> list[Row]:
    """Groups the runs: one beside the last starts a cell, and one close below continues it."""
    rows: list[Row] = [[[column[0]]]]
    for run in column[1:]:
        row = rows[-1]
        cell = row[-1]
        last = cell[-1]
        drop = last.bottom - run.bottom
        is_beside = run.left > last.right and -TALLEST_CELL * run.height < drop < run.height
        is_below = 0 < drop <= widest_spacing * run.height and _overlap(last, run) > 0
        if is_beside and len(row) == 1 and _is_label_of(last, run):
            cell[-1] = run._replace(text=f"{last.text} {run.text}", left=last.left)
        elif is_beside:
            # The lines that end above this run were a paragraph before the table.
            earlier = [line for line in cell[:-1] if line.bottom > run.top - run.height / 4]
            if len(row) == 1 and earlier:
                rows.insert(-1, [earlier])
                row[0] = [line for line in cell if line not in earlier]
            row.append([run])
        elif is_below and (len(row) == 1 or run.left > row[-2][0].right):
            cell.append(run)
        else:
            rows.append([[run]])
    return rows


def _is_label_of(label: TextRun, run: TextRun) -> bool:
    """Whether the first run is only the number or the bullet of the second."""
    is_level = abs(label.bottom - run.bottom) < run.height / 2
    is_near = run.left - label.right < WIDEST_LABEL_GAP * run.height
    return is_level and is_near and bool(as_label(label.text))


def _overlap(one: TextRun, other: TextRun) -> float:
    """How far two runs overlap from left to right. It is negative if they do not."""
    return min(one.right, other.right) - max(one.left, other.left)


def _texts(row: Row) -> list[str]:
    return [join_lines([run.text for run in cell]) for cell in row]


def _under_header(row: Row, header: Row) -> list[str]:
    """The row's texts by column. An empty cell leaves no trace, so the header must show it."""
    texts, columns = _texts(row), range(len(header))
    if len(row) >= len(header):
        return texts

    def nearest_column(cell: Cell) -> int:
        return max(columns, key=lambda column: _overlap(cell[0], header[column][0]))

    text_in = dict(zip(map(nearest_column, row), texts, strict=True))
    if len(text_in) < len(row):  # two cells fell under one header
        return texts
    return [text_in.get(column, "") for column in columns]
