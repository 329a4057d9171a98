"""Opens a .docx without letting it unpack to too much, and finds elements in its XML."""

import io
import re
import zipfile
from typing import Any, BinaryIO

import docx
from docx.oxml.ns import qn

from samesense.documents.limits import check_length
from samesense.errors import InvalidInputError

UNPACKED_BYTES_PER_CHAR = 30  # allowed for each character of the limit on text
HIGHEST_COMPRESSION = 100
# Even an empty document has much markup, so these are allowed under any limit.
ALWAYS_SAFE_BYTES = 8 * 1024 * 1024
ALWAYS_SAFE_TAGS = 100_000
READ_SIZE = 1 << 20  # bytes
# The namespaces of the two dialects of Office Open XML.
STRICT = re.compile(rb"(?<=[\"'])http://purl\.oclc\.org/ooxml/(\w+)/")
TRANSITIONAL = rb"http://schemas.openxmlformats.org/\1/2006/"


def open_package(file: BinaryIO, max_chars: int) -> Any:
    """Opens it with python-docx, which knows only the Transitional dialect. Strict is converted."""
    _check_size(file, max_chars)
    with zipfile.ZipFile(file) as archive:
        if not STRICT.search(archive.read("_rels/.rels")):
            return docx.Document(file)
        renamed = io.BytesIO()
        with zipfile.ZipFile(renamed, "w") as copy:
            for name in set(archive.namelist()):
                part = archive.read(name)
                is_xml = name.endswith((".xml", ".rels"))
                copy.writestr(name, STRICT.sub(TRANSITIONAL, part) if is_xml else part)
    return docx.Document(renamed)


def _check_size(file: BinaryIO, max_chars: int) -> None:
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        packed = sum(member.compress_size for member in members)
        if unpacked > max(ALWAYS_SAFE_BYTES, HIGHEST_COMPRESSION * packed):
            raise InvalidInputError("docx_unpacks_too_large", size=unpacked)
        if unpacked > ALWAYS_SAFE_BYTES:
            check_length(unpacked, max_chars, UNPACKED_BYTES_PER_CHAR)
        tags = 0  # parsing costs by the tag, so allow only one for each character of text
        for member in members:
            with archive.open(member) as part:
                while data := part.read(READ_SIZE):
                    tags += data.count(b"<")
            if tags > ALWAYS_SAFE_TAGS:
                check_length(tags, max_chars)


def child_at(element: Any, path: str) -> Any:
    """The element at a path of WordprocessingML names such as "pPr/numPr", or None."""
    for name in path.split("/"):
        if element is not None:
            element = next(element.iterchildren(qn(f"w:{name}")), None)
    return element


def value_at(element: Any, path: str) -> str | None:
    """The `val` of the element at a path: "" if it has none, and None without the element."""
    found = child_at(element, path)
    return None if found is None else str(found.get(qn("w:val"), ""))


def is_on(setting: str | None) -> bool:
    """Whether a switch such as `strike` is on. One that is present without a value is."""
    return setting not in (None, "0", "false", "off")


def local_name(element: Any) -> str:
    """An element's tag without its namespace."""
    return str(element.tag).rpartition("}")[2]
