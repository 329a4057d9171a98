"""Reads a text, Markdown, HTML, Word or PDF file into a `Document`.

Each format has a reader: `plain`, `web`, `word` and `pdf`. A reader gives the text that a person
sees as blocks, and all else as raw content. `outline` then finds the headings and the numbering in
the same way for every format. A reader is imported only when a file needs it, to start quickly.
"""

import io
import re
from dataclasses import replace
from pathlib import PurePath
from typing import BinaryIO

from samesense.core.wording import printable
from samesense.documents.document import Document
from samesense.documents.limits import MARKUP_FACTOR, check_length
from samesense.documents.outline import outline
from samesense.documents.plain import read_plain
from samesense.errors import InvalidInputError
from samesense.files.decoding import TextFile
from samesense.settings import Settings

# The first bytes of each binary format.
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also of a .docx with a password
RTF = b"{\\rtf"
ZIP = b"PK\x03\x04"
PDF = b"%PDF-"
HTML_OPENING = re.compile(r"\s*<(?:!doctype html|html)\b", re.IGNORECASE)
INVISIBLE = str.maketrans("", "", "\ufeff\0\xad")  # byte order mark, NUL and soft hyphen


def read_document(file: BinaryIO, name: str, settings: Settings) -> Document:
    """Reads the document in an open file. Its `name` opens each error and warning.

    The content tells Word and PDF from text, and the name's suffix tells the kinds of text apart.
    """
    name, max_chars = printable(name), settings.max_document_chars
    try:
        if file.seek(0, io.SEEK_END) > settings.max_document_bytes:
            raise InvalidInputError("document_too_large", limit=settings.max_document_bytes)
        document = _read_any_format(file, PurePath(name).suffix.lower(), max_chars)
        check_length(sum(len(block.text) for block in document.blocks), max_chars)
        if not (blocks := outline(document.blocks)):
            raise InvalidInputError("document_has_no_text")
    except InvalidInputError as error:
        raise error.at(name) from None
    warnings = tuple(warning.at(name) for warning in document.warnings)
    return replace(document, blocks=blocks, warnings=warnings)


def _read_any_format(file: BinaryIO, suffix: str, max_chars: int) -> Document:
    file.seek(0)
    opening = file.read(16).lstrip()
    file.seek(0)
    if opening.startswith(OLD_OFFICE):
        raise InvalidInputError("docx_locked_or_old")
    if opening.startswith(RTF):
        raise InvalidInputError("document_is_rtf")
    if opening.startswith(ZIP) or (suffix == ".docx" and not opening.startswith(PDF)):
        from samesense.documents.word import read_word

        return read_word(file, max_chars)
    if opening.startswith(PDF) or suffix == ".pdf":
        from samesense.documents.pdf import read_pdf

        return read_pdf(file.read(), max_chars)
    return _read_text_format(file, suffix, max_chars)


def _read_text_format(file: BinaryIO, suffix: str, max_chars: int) -> Document:
    try:
        source = TextFile(file)
    except InvalidInputError:  # its own message speaks of tables and their options
        raise InvalidInputError("not_a_document") from None
    with source.open() as stream:
        text = stream.read(MARKUP_FACTOR * max_chars + 1)
    check_length(len(text), max_chars, MARKUP_FACTOR)
    text = text.translate(INVISIBLE)
    if suffix in (".html", ".htm", ".xhtml") or HTML_OPENING.match(text):
        from samesense.documents.web import read_html

        return read_html(text, max_chars)
    check_length(len(text), max_chars)
    if suffix in (".md", ".markdown"):
        from samesense.documents.web import read_markdown

        return read_markdown(text, max_chars)
    return read_plain(text)
