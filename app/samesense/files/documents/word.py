"""Word's .docx, through python-docx. Tracked changes are read as accepted."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from samesense.errors import InvalidInputError, SameSenseError
from samesense.files.documents.labels import spelt
from samesense.files.documents.limits import check_length
from samesense.files.documents.lines import PAGE_NUMBER
from samesense.jobs.diff.document import BULLET, Block, Document

MARKUP_FACTOR = 30  # unpacked bytes for each character of the limit
ALWAYS_SAFE_BYTES, HIGHEST_RATIO = 8 * 1024 * 1024, 100
MOST_TAGS_A_CHARACTER = 1  # parsing costs by the tag
PARAGRAPH, ROW, CELL, TEXT = map(qn, ("w:p", "w:tr", "w:tc", "w:t"))
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
FORMULA_TEXT = qn("m:t")
UNREAD = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), FALLBACK}
SIGNS = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
COUNT_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
LONGEST_INHERITANCE = 10


def read_word(file: BinaryIO, limit: int) -> Document:
    try:
        _check_size(file, limit)
        return _read(docx.Document(file))
    except SameSenseError:
        raise
    except Exception:  # zipfile, lxml and python-docx each fail in many ways
        raise InvalidInputError(
            "The file is damaged, or is not a Word document. Save it again as .docx or PDF."
        ) from None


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


def _read(document: Any) -> Document:
    def parts(*kinds: str) -> list[Any]:
        related = document.part.rels.values()
        return [parse_xml(each.target_part.blob) for each in related if each.reltype in kinds]

    styles = _Styles(document.styles.element, parts(RELATIONSHIP_TYPE.NUMBERING))
    blocks = list(_blocks(document.element.body, styles))
    for notes in parts(RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES):
        blocks += _blocks(notes, styles)
    margins = (
        " ".join(_text(paragraph).split())
        for part in parts(RELATIONSHIP_TYPE.HEADER, RELATIONSHIP_TYPE.FOOTER)
        for paragraph in part.iter(PARAGRAPH)
        if not any("PAGE" in (field.text or "") for field in paragraph.iter(qn("w:instrText")))
    )
    return Document(blocks, frozenset(m for m in margins if m and not PAGE_NUMBER.fullmatch(m)))


def _blocks(parent: Any, styles: "_Styles") -> Iterator[Block]:
    for element in parent:
        if element.tag == PARAGRAPH:
            yield from styles.block(element)
        elif element.tag == ROW and len(cells := list(_cells(element))) > 1:
            inner = ([block.text for block in _blocks(cell, styles)] for cell in cells)
            yield Block.row([" ".join(texts) for texts in inner])
        elif element.tag not in UNREAD:
            yield from _blocks(element, styles)


def _cells(parent: Any) -> Iterator[Any]:
    for element in parent:  # a content control may wrap a cell
        yield from [element] if element.tag == CELL else _cells(element)


def _text(parent: Any) -> str:
    """python-docx's own `text` leaves out insertions, fields, content controls and text boxes."""
    text = ""
    for element in parent:
        if element.tag in (TEXT, FORMULA_TEXT):
            text += (element.text or "").replace("\xad", "")
        elif element.tag == qn("w:sym"):
            text += chr(int(element.get(qn("w:char")), 16))
        elif element.tag in SIGNS:
            text += SIGNS[element.tag]
        elif element.tag == PARAGRAPH:
            text += f" {_text(element)} "
        elif element.tag not in UNREAD and _value(element, "rPr/strike") in (None, "0", "false"):
            inner = _text(element)
            is_power = text[-1:].isdigit() and inner[:1].isdigit()
            is_power = is_power and _value(element, "rPr/vertAlign") == "superscript"
            text += "^" * is_power + inner
    return text


def _value(element: Any, path: str) -> str | None:
    for name in path.split("/"):
        if element is not None:
            element = next(element.iterchildren(qn(f"w:{name}")), None)
    return None if element is None else str(element.get(qn("w:val"), ""))


class _Styles:
    """Says which paragraphs are headings, and counts the automatic numbers as Word does."""

    def __init__(self, styles: Any, numberings: list[Any]) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in styles}
        self._levels: dict[str, dict[int, Any]] = {}
        self._series: dict[str, str] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, dict[int, int]] = {}
        for numbering in numberings:
            for abstract in numbering.iterchildren(qn("w:abstractNum")):
                self._levels[abstract.get(qn("w:abstractNumId"))] = {
                    int(level.get(qn("w:ilvl"))): level for level in abstract.iter(qn("w:lvl"))
                }
            for number in numbering.iterchildren(qn("w:num")):
                name = number.get(qn("w:numId"))
                self._series[name] = _value(number, "abstractNumId") or ""
                for override in number.iterchildren(qn("w:lvlOverride")):
                    if start := _value(override, "startOverride"):
                        self._restarts[name, int(override.get(qn("w:ilvl")))] = int(start)

    def block(self, paragraph: Any) -> Iterator[Block]:
        chain = [paragraph]
        style = self._styles.get(_value(paragraph, "pPr/pStyle") or "")
        while style is not None and len(chain) < LONGEST_INHERITANCE:
            chain.append(style)
            style = self._styles.get(_value(style, "basedOn") or "")

        def inherited(path: str) -> str:
            return next(filter(None, (_value(each, path) for each in chain)), "")

        name, text = inherited("name").lower(), _text(paragraph)
        if text.strip() and not name.startswith("toc "):
            label = self._label(inherited("pPr/numPr/numId"), int(inherited("pPr/numPr/ilvl") or 0))
            is_heading = name.startswith("heading") or inherited("pPr/outlineLvl") not in ("", "9")
            yield Block(text, label, is_heading or name == "title")

    def _label(self, name: str, depth: int) -> str:
        series = self._series.get(name, "")
        levels = self._levels.get(series, {})
        if depth not in levels:
            return ""
        if _value(levels[depth], "numFmt") == "bullet":
            return BULLET

        def first(level: int) -> int:
            return int(_value(levels.get(level), "start") or 1)

        def shown(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            style = COUNT_STYLES.get(_value(levels.get(level), "numFmt") or "", "1")
            return spelt(counts.get(level, first(level)), style)

        counts = {at: n for at, n in self._counts.get(series, {}).items() if at <= depth}
        count = counts.get(depth, first(depth) - 1) + 1
        counts[depth] = self._restarts.pop((name, depth), count)
        self._counts[series] = counts
        return re.sub(r"%(\d)", shown, (_value(levels[depth], "lvlText") or "")[:100]).strip()
