"""Opens a .docx within the limits, in either dialect of Office Open XML."""

import io
import re
import zipfile
from typing import Any, BinaryIO

import docx
from docx.oxml.ns import qn

from samesense.documents.limits import check_length
from samesense.errors import InvalidInputError

MARKUP_FACTOR = 30  # unpacked bytes for each character of the limit
ALWAYS_SAFE_BYTES, HIGHEST_RATIO = 8 * 1024 * 1024, 100
MOST_TAGS_A_CHARACTER = 1  # parsing costs by the tag
STRICT = re.compile(rb"(?<=[\"'])http://purl\.oclc\.org/ooxml/(\w+)/")
TRANSITIONAL = rb"http://schemas.openxmlformats.org/\1/2006/"


def open_package(file: BinaryIO, limit: int) -> Any:
    """python-docx's document. It knows only Transitional Open XML, so Strict is renamed to that."""
    _check_size(file, limit)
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


def _check_size(file: BinaryIO, limit: int) -> None:
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        packed = sum(member.compress_size for member in members)
        if unpacked > max(ALWAYS_SAFE_BYTES, HIGHEST_RATIO * packed):
            raise InvalidInputError(
                f"The file unpacks to {unpacked:,} bytes, far more than a document of its size. "
                "Save it again from Word."
            )
        check_length(unpacked, max(limit, ALWAYS_SAFE_BYTES // MARKUP_FACTOR), MARKUP_FACTOR)
        tags = 0
        for member in members:
            with archive.open(member) as part:
                while piece := part.read(1 << 20):
                    tags += piece.count(b"<")
            check_length(tags, max(limit, 100_000), MOST_TAGS_A_CHARACTER)


def child(element: Any, path: str) -> Any:
    """The element at a path of WordprocessingML names such as "pPr/numPr", or None."""
    for name in path.split("/"):
        if element is not None:
            element = next(element.iterchildren(qn(f"w:{name}")), None)
    return element


def value(element: Any, path: str) -> str | None:
    """The `val` of the element at a path: "" if it has none, and None without the element."""
    found = child(element, path)
    return None if found is None else str(found.get(qn("w:val"), ""))


def is_on(setting: str | None) -> bool:
    """A switch without a value is on."""
    return setting not in (None, "0", "false", "off")


def name_of(element: Any) -> str:
    """An element's tag without its namespace."""
    return str(element.tag).rpartition("}")[2]
