"""Reads the pages one by one, within limits of time and memory."""

import json
import signal
import sys
from typing import Any

import pypdfium2 as pdfium

from . import MOST_PAGES
from .annotations import Annotations, attachments
from .graphics import Graphics
from .words import runs_of, words_of

MOST_MEMORY = 1 << 30
SECONDS_A_PAGE = 5


def main(limit: int) -> None:
    """`limit` is the most characters of text."""
    data = sys.stdin.buffer.read()
    _limit_next_step()
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        locks = pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY
        print(json.dumps({"refused": "locked" if error.err_code in locks else "damaged"}))
        return
    if len(document) > MOST_PAGES:
        print(json.dumps({"refused": "pages"}))
        return
    document.init_forms()
    files = list(attachments(document))
    pages, length = [], 0
    for page in document:
        _limit_next_step()
        text = page.get_textpage()
        if (length := length + text.count_chars()) > limit:
            break
        pages.append(_read(page, text))
        length += pages[-1].pop("added_length")
        page.close()
    print(json.dumps({"pages": pages, "length": length, "files": files}))


def _read(page: Any, text: Any) -> dict[str, Any]:
    graphics, annotations = Graphics(page), Annotations(page, text)
    words, hidden, fonts = words_of(text, graphics, annotations.struck)
    runs = runs_of(words, annotations.fields)
    hidden_items = [("hidden", run.text, "", run.box) for run in runs_of(hidden, [])]
    raw = [*graphics.raw([word.box for word in words]), *annotations.raw, *hidden_items]
    added = [field.text for field in annotations.fields] + [item[1] for item in annotations.raw]
    return {
        "height": page.get_height(),
        "runs": [(run.text, *run.box) for run in runs],
        "raw": raw,
        "fonts": fonts,
        "is_scan": not words and any(page.get_objects()),
        "added_length": sum(map(len, added)),
    }


def _limit_next_step() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.setitimer(signal.ITIMER_PROF, SECONDS_A_PAGE)
