"""The process's entry point. It reads the pages one by one, within limits of time and memory."""

import json
import signal
import sys
from typing import Any

import pypdfium2 as pdfium

from . import MOST_PAGES
from .annotations import PageAnnotations, attachments
from .boxes import RawItem
from .graphics import PageGraphics
from .words import runs_of, words_of

MOST_MEMORY = 1 << 30  # bytes
SECONDS_A_PAGE = 5  # of CPU time


def main(max_chars: int) -> None:
    """Prints the pages of the PDF on standard input, or why it is refused.

    It stops early when the text is over `max_chars`, which the printed `length` then shows.
    """
    data = sys.stdin.buffer.read()
    _limit_next_step()
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        locks = pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY
        print(json.dumps({"refused": "locked" if error.err_code in locks else "damaged"}))
        return
    if len(document) > MOST_PAGES:
        print(json.dumps({"refused": "too_many_pages"}))
        return
    document.init_forms()
    files = list(attachments(document))
    pages, length = [], 0
    for page in document:
        _limit_next_step()
        text = page.get_textpage()
        length += text.count_chars()
        if length > max_chars:
            break
        annotations = PageAnnotations(page, text)
        length += annotations.text_length
        pages.append(_read_page(page, text, annotations))
        page.close()
    print(json.dumps({"pages": pages, "length": length, "files": files}))


def _read_page(page: Any, text: Any, annotations: PageAnnotations) -> dict[str, Any]:
    graphics = PageGraphics(page)
    words, hidden, fonts = words_of(text, graphics, annotations.struck)
    runs = runs_of(words, annotations.fields)
    hidden_items = [RawItem("hidden", run.text, "", run.box) for run in runs_of(hidden, [])]
    raw = [*graphics.raw([word.box for word in words]), *annotations.raw, *hidden_items]
    return {
        "height": page.get_height(),
        "runs": [(run.text, *run.box) for run in runs],
        "raw": raw,
        "fonts": fonts,
        "is_scan": not words and any(page.get_objects()),
    }


def _limit_next_step() -> None:
    """Limits the memory, and restarts the timer whose signal ends this process."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.setitimer(signal.ITIMER_PROF, SECONDS_A_PAGE)
