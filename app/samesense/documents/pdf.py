"""Reads a PDF that has text. `pdf_process` extracts its pages, and this builds the document."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from samesense.core.messages import Message
from samesense.documents import pdf_process
from samesense.documents.document import Document, DocumentFormat, RawKind
from samesense.documents.limits import check_length
from samesense.documents.lines import blocks_from_lines
from samesense.documents.pdf_layout import TextRun, lines_of
from samesense.documents.pdf_margins import split_off_margins
from samesense.documents.pdf_raw import raw_content
from samesense.documents.raw import raw_by_digest, raw_margin
from samesense.documents.symbols import as_seen
from samesense.errors import InvalidInputError

MOST_SECONDS = 120
# The process's program. Its arguments are this folder and the most characters of text.
PROGRAM = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from pdf_process.main import main; main(int(sys.argv[2]))"
)


def read_pdf(data: bytes, max_chars: int) -> Document:
    """The document in a PDF's bytes. Raises if it is locked, damaged, too long or only a scan."""
    extracted = _extract(data, max_chars)
    check_length(extracted["length"], max_chars)
    pages = extracted["pages"]
    heights = [page["height"] for page in pages]
    bodies, margins = split_off_margins([_text_runs(page) for page in pages], heights)
    if not any(bodies):
        raise InvalidInputError("pdf_has_no_text")

    raw = list(raw_content([page["raw"] for page in pages], bodies))
    for text in sorted(margins):
        raw += raw_margin(text)
    for name, checksum in extracted["files"]:
        raw.append(raw_by_digest(RawKind.EMBEDDED, checksum, _valid_unicode(name)))
    scans = [number for number, page in enumerate(pages, 1) if page["is_scan"]]
    warnings = (Message("pdf_pages_without_text", pages=scans),) if scans else ()
    return Document(blocks_from_lines(lines_of(bodies)), tuple(raw), DocumentFormat.PDF, warnings)


def _extract(data: bytes, max_chars: int) -> Any:
    """Runs the reading process, and returns the JSON that it prints."""
    command = [sys.executable, "-P", "-c", PROGRAM, str(Path(__file__).parent), str(max_chars)]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=MOST_SECONDS, check=True
        )
    except subprocess.SubprocessError:
        raise InvalidInputError("pdf_too_costly") from None
    extracted = json.loads(done.stdout)
    match extracted.get("refused"):
        case "locked":
            raise InvalidInputError("pdf_locked")
        case "damaged":
            raise InvalidInputError("pdf_damaged")
        case "too_many_pages":
            raise InvalidInputError("pdf_too_many_pages", limit=pdf_process.MOST_PAGES)
    return extracted


def _text_runs(page: Any) -> list[TextRun]:
    """A page's runs, with the characters of symbol fonts as the signs that they show."""
    glyphs = {ord(private): as_seen(private, font) for private, font in page["fonts"].items()}
    runs = (
        TextRun(_valid_unicode(text).translate(glyphs).strip(), *box) for text, *box in page["runs"]
    )
    return [run for run in runs if run.text]


def _valid_unicode(text: str) -> str:
    """Joins the surrogate pairs that PDFium gives for rare characters, and replaces lone ones."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
