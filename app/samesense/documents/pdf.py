"""PDF with text: runs the reading process, and parts the body from the running headers."""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from samesense.core.wording import listed
from samesense.documents import pdf_process
from samesense.documents.document import Document, Format, RawKind
from samesense.documents.limits import check_length
from samesense.documents.lines import PAGE_NUMBER, paragraphs
from samesense.documents.pdf_layout import Run, is_other_type, lines_of
from samesense.documents.pdf_raw import raw_content
from samesense.documents.raw import PAGE_MARK, margin, opaque
from samesense.documents.symbols import as_seen
from samesense.errors import InvalidInputError

MOST_SECONDS = 120
MARGIN = 0.14  # of the page's height
START = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from pdf_process.main import main; main(int(sys.argv[2]))"
)
REFUSALS = {
    "locked": "The PDF is locked with a password. Save a copy without one.",
    "damaged": "The file is damaged, or is not a PDF. Save it again.",
    "pages": f"The PDF has over {pdf_process.MOST_PAGES:,} pages. Compare it in parts.",
    "costly": "The PDF is damaged, or needs too much time or memory. Save it again, or in parts.",
}


class _Form(NamedTuple):
    level: int  # its height on the page
    text: str
    offset: int | None  # from the page's index to the number that the text leaves out


def read_pdf(data: bytes, limit: int) -> Document:
    """`limit` is the most characters of text."""
    found = _extract(data, limit)
    if "refused" in found:
        raise InvalidInputError(REFUSALS[found["refused"]])
    check_length(found["length"], limit)
    pages = [_runs(page) for page in found["pages"]]
    pages, margins = _without_margins(pages, [page["height"] for page in found["pages"]])
    if not any(pages):
        raise InvalidInputError(
            "The PDF has no text: it may be a scan. Run text recognition (OCR) on it first."
        )
    scans = [str(number) for number, page in enumerate(found["pages"], 1) if page["is_scan"]]
    warning = f"Pages without text, perhaps scans, were compared as pictures: {listed(scans)}."
    raw = (
        *raw_content([page["raw"] for page in found["pages"]], pages),
        *(each for text in sorted(margins) for each in margin(text)),
        *(opaque(RawKind.EMBEDDED, content, _whole(name)) for name, content in found["files"]),
    )
    return Document(paragraphs(lines_of(pages)), raw, Format.PDF, (warning,) if scans else ())


def _runs(page: Any) -> list[Run]:
    glyphs = {ord(private): as_seen(private, font) for private, font in page["fonts"].items()}
    runs = (Run(_whole(text).translate(glyphs).strip(), *box) for text, *box in page["runs"])
    return [run for run in runs if run.text]


def _extract(data: bytes, limit: int) -> Any:
    command = [sys.executable, "-P", "-c", START, str(Path(__file__).parent), str(limit)]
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
        for run in dropped:
            if counts[form := max(edge[run], key=counts.__getitem__)] >= least:
                margins.add(form.text)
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
            if gap > 1.6 or (gap > 0.5 and is_other_type(run, inner)):
                yield from runs[:count]
                break


def _forms(run: Run, page: int) -> list[_Form]:
    """The run as it stands, and with each number taken for the page's."""
    level = round(run.bottom / 4)
    numbers = list(re.finditer(r"\d{1,4}", run.text))[:8]
    return [_Form(level, run.text, None)] + [
        _Form(
            level,
            run.text[: each.start()] + PAGE_MARK + run.text[each.end() :],
            int(each[0]) - page,
        )
        for each in numbers
    ]
