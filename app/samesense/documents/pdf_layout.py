"""A PDF only places words, so its paragraphs and tables are told from their positions."""

from collections.abc import Iterator
from itertools import chain, pairwise
from statistics import mode
from typing import NamedTuple

from samesense.documents.breaks import DROP_CAPITAL
from samesense.documents.document import LINE_END_HYPHEN
from samesense.documents.labels import split_label
from samesense.documents.lines import Line, joined

TALLEST_CELL = 12  # line heights; text that goes on further up is in the next column
MOST_DROP_CAPITALS = 20  # on a page


class Run(NamedTuple):
    text: str
    left: float
    bottom: float  # counted upwards
    right: float
    top: float

    @property
    def height(self) -> float:
        return max(self.top - self.bottom, 1)


def lines_of(pages: list[list[Run]]) -> Iterator[Line]:
    """The lines and the table rows of the pages, in the order of reading."""
    pages = [_with_drop_capitals(page) for page in pages]
    steps = [
        (a.bottom - b.bottom) / a.height
        for page in pages
        for a, b in pairwise(page)
        if b.text[0].islower()
    ]
    pitch = mode([round(step, 1) for step in steps if 0.7 < step < 2.5] or [1.1])
    above: Run | None = None
    header: list[list[Run]] = []
    for column in chain.from_iterable(map(_columns, filter(None, pages))):
        rights = sorted(run.right for run in column)
        edge = max(rights[len(rights) * 9 // 10], min(run.left for run in column) + 200)
        for place, row in enumerate(_rows(column, pitch)):
            if len(row) > 1:
                if not (place == 0 and _texts(row) == _texts(header)):  # repeated on a new page
                    header = header or row
                    yield Line(_in_columns(row, header), True, False)
                above = None
                continue
            header = []
            for run in row[0]:
                yield Line([run.text], *_joint(above, run, edge, pitch))
                above = run


def _with_drop_capitals(page: list[Run]) -> list[Run]:
    """Joins each large first letter to the line at its upper right."""
    runs = list(page)
    capitals = [run for run in page if DROP_CAPITAL.fullmatch(run.text)]
    for capital in sorted(capitals, key=lambda run: -run.height)[:MOST_DROP_CAPITALS]:
        beside = [
            run
            for run in runs
            if capital.height > 1.5 * run.height
            and abs(run.left - capital.right) < 2 * run.height
            and capital.bottom < run.top <= capital.top
        ]
        if beside and capital in runs:
            first = max(beside, key=lambda run: run.top)
            text = capital.text + LINE_END_HYPHEN + first.text
            runs[runs.index(first)] = first._replace(text=text, left=capital.left)
            runs.remove(capital)
    return runs


def _columns(page: list[Run]) -> list[list[Run]]:
    columns = [page[:1]]
    for last, run in pairwise(page):
        if run.left > last.right and run.bottom - last.bottom >= TALLEST_CELL * run.height:
            columns.append([])
        columns[-1].append(run)
    return columns


def is_other_type(a: Run, b: Run) -> bool:
    """Whether two runs differ in the size of their type."""
    return abs(a.height - b.height) > 0.1 * b.height


def _joint(above: Run | None, run: Run, edge: float, pitch: float) -> tuple[bool, bool]:
    """Whether the run stands apart from the one above, and whether it was wrapped."""
    if above is None:
        return True, False
    is_apart = is_other_type(above, run)
    is_apart |= above.bottom - run.bottom > (pitch + 0.25) * run.height
    word = (run.right - run.left) * (len(run.text.split()[0]) + 1) / len(run.text)
    return is_apart and not run.text[0].islower(), above.right + word > edge - 2 * run.height


def _rows(page: list[Run], pitch: float) -> list[list[list[Run]]]:
    """Rows of cells of lines. Outside a table a row has one cell."""
    rows: list[list[list[Run]]] = []
    for run in page:
        row = rows[-1] if rows else [[run]]
        cell = row[-1]
        last, drop = cell[-1], cell[-1].bottom - run.bottom
        is_beside = run.left > last.right and -TALLEST_CELL * run.height < drop < run.height
        if is_beside and len(row) == 1 and abs(drop) < run.height / 2 and _is_label(last, run):
            cell[-1] = run._replace(text=f"{last.text} {run.text}", left=last.left)
        elif is_beside:
            # The lines that end above this one are not in its row.
            earlier = [line for line in cell[:-1] if line.bottom > run.top - run.height / 4]
            if len(row) == 1 and earlier:
                rows.insert(-1, [earlier])
                row[0] = [line for line in cell if line not in earlier]
            row.append([run])
        elif (
            rows
            and 0 < drop <= (pitch + 0.25) * run.height
            and _overlap(last, run) > 0
            and (len(row) == 1 or run.left > row[-2][0].right)
        ):
            cell.append(run)
        else:
            rows.append([[run]])
    return rows


def _is_label(run: Run, beside: Run) -> bool:
    is_near = beside.left - run.right < 3 * run.height
    return is_near and split_label(f"{run.text} Text")[1] == "Text"


def _overlap(a: Run, b: Run) -> float:
    return min(a.right, b.right) - max(a.left, b.left)


def _texts(row: list[list[Run]]) -> list[str]:
    return [joined([run.text for run in cell]) for cell in row]


def _in_columns(row: list[list[Run]], header: list[list[Run]]) -> list[str]:
    """An empty cell leaves no trace, so each of the others goes under the nearest header."""
    texts = _texts(row)
    if len(row) >= len(header):
        return texts
    columns = [
        max(range(len(header)), key=lambda at: _overlap(cell[0], header[at][0])) for cell in row
    ]
    placed = dict(zip(columns, texts, strict=True))
    return [placed.get(at, "") for at in range(len(header))] if len(placed) == len(row) else texts
