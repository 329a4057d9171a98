"""PDF with text. A page only places words, so paragraphs and tables are told from the places."""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from statistics import mode
from typing import Any, NamedTuple

from samesense.errors import InvalidInputError
from samesense.files.documents import pdf_process
from samesense.files.documents.labels import split_label
from samesense.files.documents.limits import check_length
from samesense.files.documents.lines import PAGE_NUMBER, Line, joined, paragraphs
from samesense.jobs.diff import Document
from samesense.wording import listed

MOST_SECONDS = 120
MARGIN = 0.14  # of the page's height
TALLEST_CELL = 12  # line heights; text that goes on further up is in the next column
REFUSALS = {
    "locked": "The PDF is locked with a password. Save a copy without one.",
    "damaged": "The file is damaged, or is not a PDF. Save it again.",
    "pages": f"The PDF has over {pdf_process.MOST_PAGES:,} pages. Compare it in parts.",
    "costly": "The PDF is damaged, or needs too much time or memory. Save it again, or in parts.",
}


class Run(NamedTuple):
    text: str
    left: float
    bottom: float  # counted upwards
    right: float
    top: float

    @property
    def height(self) -> float:
        return max(self.top - self.bottom, 1)


def read_pdf(data: bytes, limit: int) -> Document:
    found = _extract(data, limit)
    if "refused" in found:
        raise InvalidInputError(REFUSALS[found["refused"]])
    check_length(found["length"], limit)
    pages = [[Run(_whole(text), *box) for text, *box in page["runs"]] for page in found["pages"]]
    pages, margins = _without_margins(pages, [page["height"] for page in found["pages"]])
    if not any(pages):
        raise InvalidInputError(
            "The PDF has no text: it may be a scan. Run text recognition (OCR) on it first."
        )
    scans = [str(number) for number, page in enumerate(found["pages"], 1) if page["is_scan"]]
    warnings = (f"Pages without text, perhaps scans, were not compared: {listed(scans)}.",)
    return Document(paragraphs(_lines(pages)), margins, warnings if scans else ())


def _extract(data: bytes, limit: int) -> Any:
    command = [sys.executable, "-P", pdf_process.__file__, str(limit)]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=MOST_SECONDS, check=True
        )
    except subprocess.SubprocessError:
        return {"refused": "costly"}
    return json.loads(done.stdout)


def _whole(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _without_margins(
    pages: list[list[Run]], heights: list[float]
) -> tuple[list[list[Run]], frozenset[str]]:
    """A running header or footer recurs at one height, unchanged but for the page's number."""
    edges = [
        {run: _forms(run, number) for run in _at_the_edge(page, height)}
        for number, (page, height) in enumerate(zip(pages, heights, strict=True))
    ]
    counts = Counter(form for edge in edges for form in set().union(*edge.values()))
    least = max(2, len(pages) / 3)  # left and right pages may differ
    kept, margins = [], set()
    for page, edge in zip(pages, edges, strict=True):
        dropped = {
            run
            for run, forms in edge.items()
            if any(counts[form] >= least for form in forms)
            or (
                PAGE_NUMBER.fullmatch(run.text)
                and int(re.findall(r"\d+", run.text)[0]) <= len(pages)
            )
        }
        margins |= {run.text for run in dropped if counts[edge[run][0]] >= least}
        kept.append([run for run in page if run not in dropped])
    return kept, frozenset(margins)


def _at_the_edge(page: list[Run], height: float) -> Iterator[Run]:
    """The runs in the top and bottom margins that a gap or their type sets off from the body."""
    downwards = sorted(page, key=lambda run: -run.top)
    for runs in (downwards, downwards[::-1]):
        for count, (run, inner) in enumerate(pairwise(runs), 1):
            if MARGIN * height < run.bottom < (1 - MARGIN) * height:
                break
            gap = abs(run.bottom - inner.bottom) / run.height
            if gap > 1.6 or (gap > 0.5 and _is_other_type(run, inner)):
                yield from runs[:count]
                break


def _forms(run: Run, page: int) -> list[tuple[object, ...]]:
    """The run as it stands, and with each number taken for the page's."""
    level = round(run.bottom / 4)
    numbers = list(re.finditer(r"\d{1,4}", run.text))[:8]
    return [(level, run.text)] + [
        (level, run.text[: each.start()], int(each[0]) - page, run.text[each.end() :])
        for each in numbers
    ]


def _lines(pages: list[list[Run]]) -> Iterator[Line]:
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


def _columns(page: list[Run]) -> list[list[Run]]:
    columns = [page[:1]]
    for last, run in pairwise(page):
        if run.left > last.right and run.bottom - last.bottom >= TALLEST_CELL * run.height:
            columns.append([])
        columns[-1].append(run)
    return columns


def _is_other_type(a: Run, b: Run) -> bool:
    return abs(a.height - b.height) > 0.1 * b.height


def _joint(above: Run | None, run: Run, edge: float, pitch: float) -> tuple[bool, bool]:
    """Whether the run stands apart from the one above, and whether it was wrapped."""
    if above is None:
        return True, False
    is_apart = _is_other_type(above, run)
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
