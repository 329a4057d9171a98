"""Tells a PDF's running headers, footers and page numbers from its body."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from samesense.documents.lines import PAGE_NUMBER
from samesense.documents.pdf_layout import TextRun, differ_in_size
from samesense.documents.raw import PAGE_MARK

MARGIN_SHARE = 0.14  # of the page's height, at the top and at the bottom
# The distance in line heights that sets a header off: in the body's font size, and in another.
WIDE_GAP = 1.6
NARROW_GAP = 0.5
HEIGHT_TOLERANCE = 4  # points
NUMBER = re.compile(r"\d{1,4}")
MOST_NUMBERS_TRIED = 8  # in one run


class _HeaderPattern(NamedTuple):
    """What a running header or footer has in common on all its pages."""

    height: int
    text: str  # with `PAGE_MARK` for the page's number
    page_offset: int | None  # that number minus the page's index


def split_off_margins(
    pages: list[list[TextRun]], heights: list[float]
) -> tuple[list[list[TextRun]], set[str]]:
    """The pages without their headers, footers and page numbers, and the text of the first two.

    A header or footer recurs at one height, unchanged but for the page's number.
    """
    candidates = [
        {run: _patterns(run, index) for run in _set_off_at_edges(page, height)}
        for index, (page, height) in enumerate(zip(pages, heights, strict=True))
    ]
    page_counts = Counter(
        pattern for on_page in candidates for pattern in set().union(*on_page.values())
    )
    fewest_pages = max(2, len(pages) / 3)  # left and right pages may differ
    bodies, margins = [], set()
    for page, on_page in zip(pages, candidates, strict=True):
        dropped = set()
        for run, patterns in on_page.items():
            commonest = max(patterns, key=lambda pattern: page_counts[pattern])
            if page_counts[commonest] >= fewest_pages:
                margins.add(commonest.text)
                dropped.add(run)
            elif _is_page_number(run.text, len(pages)):
                dropped.add(run)
        bodies.append([run for run in page if run not in dropped])
    return bodies, margins


def _is_page_number(text: str, page_count: int) -> bool:
    return bool(PAGE_NUMBER.fullmatch(text)) and int(NUMBER.findall(text)[0]) <= page_count


def _set_off_at_edges(page: list[TextRun], height: float) -> Iterator[TextRun]:
    """The runs in the top and bottom margins that a gap or their size sets off from the body."""
    downwards = sorted(page, key=lambda run: -run.top)
    for from_edge in (downwards, downwards[::-1]):
        for count, (run, next_run) in enumerate(pairwise(from_edge), 1):
            if MARGIN_SHARE * height < run.bottom < (1 - MARGIN_SHARE) * height:
                break
            gap = abs(run.bottom - next_run.bottom) / run.height
            if gap > WIDE_GAP or (gap > NARROW_GAP and differ_in_size(run, next_run)):
                yield from from_edge[:count]
                break


def _patterns(run: TextRun, page_index: int) -> list[_HeaderPattern]:
    """The run as it stands, and with each of its numbers taken for the page's."""
    height = round(run.bottom / HEIGHT_TOLERANCE)
    patterns = [_HeaderPattern(height, run.text, None)]
    for number in islice(NUMBER.finditer(run.text), MOST_NUMBERS_TRIED):
        text = run.text[: number.start()] + PAGE_MARK + run.text[number.end() :]
        patterns.append(_HeaderPattern(height, text, int(number[0]) - page_index))
    return patterns
