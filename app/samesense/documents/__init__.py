"""Reads a text, Markdown, HTML, Word or PDF file. Each library is imported when it is needed."""

import io
import os
import re
from dataclasses import replace
from pathlib import Path, PurePath
from typing import BinaryIO

from samesense.core.wording import printable
from samesense.documents.document import Document
from samesense.documents.limits import MARKUP_FACTOR, check_length
from samesense.documents.outline import outlined
from samesense.documents.plain import read_plain
from samesense.errors import InvalidInputError
from samesense.files.decoding import TextFile
from samesense.files.paths import naming, open_input
from samesense.settings import Settings

SAVE_AS = "Save it as .docx, PDF, HTML, Markdown or UTF-8 text."
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapping of a .docx with a password
HTML_OPENING = re.compile(r"<(?:!doctype html|html)\b", re.IGNORECASE)


def open_document(path: str | os.PathLike[str], settings: Settings) -> Document:
    """Reads the file at a path."""
    with open_input(Path(path)) as file:
        return read_document(file, os.fspath(path), settings)


def read_document(file: BinaryIO, name: str, settings: Settings) -> Document:
    """The content decides the format. Among the kinds of text, the name does."""
    name, limit = printable(name), settings.max_document_chars
    with naming(Path(name)):
        if file.seek(0, io.SEEK_END) > settings.max_document_bytes:
            raise InvalidInputError(
                f"The file has over {settings.max_document_bytes:,} bytes. "
                "Compare it in parts, or raise SAMESENSE_MAX_DOCUMENT_BYTES."
            )
        document = _read(file, PurePath(name).suffix.lower(), limit)
        check_length(sum(len(block.text) for block in document.blocks), limit)
        if not (blocks := outlined(document.blocks)):
            raise InvalidInputError("The file has no text. Check that it is the right one.")
    warnings = tuple(f"{name}: {warning}" for warning in document.warnings)
    return replace(document, blocks=blocks, warnings=warnings)


def _read(file: BinaryIO, suffix: str, limit: int) -> Document:
    file.seek(0)
    opening = file.read(16).lstrip()
    file.seek(0)
    if opening.startswith(OLD_OFFICE):
        raise InvalidInputError(
            "The file is locked with a password, or is in Word's old .doc format. "
            "Save it as .docx without a password."
        )
    if opening.startswith(b"{\\rtf"):
        raise InvalidInputError(f"The file is in RTF. {SAVE_AS}")
    if opening.startswith(b"PK\x03\x04") or (suffix == ".docx" and not opening.startswith(b"%PDF")):
        from samesense.documents.word import read_word

        return read_word(file, limit)
    if opening.startswith(b"%PDF-") or suffix == ".pdf":
        from samesense.documents.pdf import read_pdf

        return read_pdf(file.read(), limit)
    return _read_text(file, suffix, limit)


def _read_text(file: BinaryIO, suffix: str, limit: int) -> Document:
    try:
        source = TextFile(file)
    except InvalidInputError:  # its own message speaks of tables and their options
        raise InvalidInputError(f"The file is not a document, or is damaged. {SAVE_AS}") from None
    with source.open() as stream:
        text = stream.read(MARKUP_FACTOR * limit + 1)
    check_length(len(text), limit, MARKUP_FACTOR)
    text = text.replace("\ufeff", "").replace("\0", "").replace("\xad", "").rstrip("\x1a")
    if suffix in (".html", ".htm", ".xhtml") or HTML_OPENING.match(text.lstrip()):
        from samesense.documents.web import read_html

        return read_html(text, limit)
    check_length(len(text), limit)
    if suffix in (".md", ".markdown"):
        from samesense.documents.web import read_markdown

        return read_markdown(text, limit)
    return Document(read_plain(text))
