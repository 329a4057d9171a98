"""Reads Word's .docx through python-docx. Tracked changes are read as accepted.

A .docx is a zip archive of parts: the body, the styles, the footnotes, each header, each picture.
In their XML, `pPr`, `rPr`, `trPr` and `tcPr` hold the properties of a paragraph, a run of text, a
table row and a cell.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from samesense.documents.document import (
    BULLET,
    Block,
    Document,
    DocumentFormat,
    RawContent,
    RawKind,
)
from samesense.documents.grid import TableCell, TableGrid
from samesense.documents.limits import MARKUP_FACTOR, check_length
from samesense.documents.lines import PAGE_NUMBER
from samesense.documents.raw import raw_margin
from samesense.documents.symbols import check_mark
from samesense.documents.word_numbering import WordNumbering
from samesense.documents.word_package import child_at, is_on, local_name, open_package, value_at
from samesense.documents.word_raw import RelatedParts
from samesense.documents.word_styles import UNPAINTED, WordStyles
from samesense.documents.word_text import UNSEEN_TAGS, ParagraphText, WordContext
from samesense.errors import InvalidInputError, SameSenseError

PARAGRAPH, TABLE, ROW, CELL, TEXT = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:t"))
NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
DOT_LEADER = " ...... "  # stands for a tab that Word fills with dots
LONGEST_BOOKMARK_TEXT = 200  # characters


def read_word(file: BinaryIO, max_chars: int) -> Document:
    """The document in a .docx file. Raises if it is damaged or too long."""
    try:
        return _read(open_package(file, max_chars), max_chars)
    except SameSenseError:
        raise
    except Exception:  # zipfile, lxml and python-docx each fail in many ways
        raise InvalidInputError("docx_damaged") from None


def _read(document: Any, max_chars: int) -> Document:
    notes = _related_parts(document, *NOTES)
    context = _context(document, notes)
    reader = _WordReader(context, max_chars)
    blocks = list(reader.blocks(document.element.body, document.part))
    for part, root in notes.items():
        blocks += reader.blocks(root, part)
    raw = reader.raw
    for part in _margin_parts(document):
        raw += _read_margin(part, context, max_chars)
    return Document([block for block in blocks if block.text], tuple(raw), DocumentFormat.WORD)


def _related_parts(document: Any, *kinds: str) -> dict[Any, Any]:
    """The parts of these kinds, each with its parsed XML."""
    relationships = document.part.rels.values()
    parts = dict.fromkeys(each.target_part for each in relationships if each.reltype in kinds)
    return {part: parse_xml(part.blob) for part in parts}


def _context(document: Any, notes: dict[Any, Any]) -> WordContext:
    numberings = _related_parts(document, RELATIONSHIP_TYPE.NUMBERING)
    comments = _related_parts(document, RELATIONSHIP_TYPE.COMMENTS)
    background = child_at(document.element, "background")
    page_color = "" if background is None else background.get(qn("w:color"), "")
    return WordContext(
        styles=WordStyles(document.styles.element),
        numbering=WordNumbering(numberings.values()),
        parts=RelatedParts(),
        bookmarks=dict(_bookmarks(document.element.body)),
        notes={
            (local_name(note), note.get(qn("w:id"))): _plain_text(note)
            for root in (*notes.values(), *comments.values())
            for note in root
        },
        is_page_white=page_color.lower() in UNPAINTED,
    )


def _bookmarks(body: Any) -> Iterator[tuple[str, str]]:
    """Each bookmark's name, and how its paragraph begins."""
    for paragraph in body.iter(PARAGRAPH):
        if marks := list(paragraph.iterchildren(qn("w:bookmarkStart"))):
            opening = _plain_text(paragraph)[:LONGEST_BOOKMARK_TEXT]
            yield from ((mark.get(qn("w:name")), opening) for mark in marks)


def _plain_text(element: Any) -> str:
    return "".join(each.text or "" for each in element.iter(TEXT)).strip()


def _margin_parts(document: Any) -> list[Any]:
    """The headers and footers in use. Word also keeps unused ones for first and even pages."""
    sections = list(document.element.body.iter(qn("w:sectPr")))
    is_shown = {
        "first": any(is_on(value_at(section, "titlePg")) for section in sections),
        "even": is_on(value_at(document.settings.element, "evenAndOddHeaders")),
    }
    parts = (
        document.part.related_parts[reference.get(qn("r:id"))]
        for section in sections
        for reference in section.iterchildren(qn("w:headerReference"), qn("w:footerReference"))
        if is_shown.get(reference.get(qn("w:type")), True)
    )
    return list(dict.fromkeys(parts))


def _read_margin(part: Any, context: WordContext, max_chars: int) -> Iterator[RawContent]:
    """All the text and the pictures of a header or footer, as raw content."""
    reader = _WordReader(context, max_chars, is_margin=True)
    for block in reader.blocks(parse_xml(part.blob), part):
        if not PAGE_NUMBER.fullmatch(block.text.strip()):
            yield from raw_margin(block.text)
    for raw in reader.raw:
        yield RawContent(RawKind.MARGIN, raw.content, f"{raw.kind}: {raw.shown or raw.content}")


class _WordReader:
    """Turns paragraphs and tables into blocks, and collects the raw content on the way."""

    def __init__(self, context: WordContext, max_chars: int, is_margin: bool = False) -> None:
        self.raw: list[RawContent] = []
        self._context, self._is_margin = context, is_margin
        self._max_chars, self._length = max_chars, 0
        self._grid = TableGrid(max_chars)
        self._last_text = ""  # the text that raw content stands in or after
        self._carried: list[str] = []  # the text of paragraphs that join the next one

    def blocks(self, parent: Any, part: Any, is_in_cell: bool = False) -> Iterator[Block]:
        """The blocks within an element. A table within a cell is read as paragraphs."""
        for element in parent.iterchildren("{*}*"):
            if element.tag == PARAGRAPH:
                yield from self._paragraph(element, part)
            elif element.tag == ROW and child_at(element, "trPr/del") is not None:
                continue  # a tracked change deleted the row
            elif element.tag == ROW and not is_in_cell and len(cells := list(_cells(element))) > 1:
                yield self._row(element, cells, part)
            elif local_name(element) not in UNSEEN_TAGS:
                if element.tag == TABLE and not is_in_cell:
                    self._grid.start_table()
                self._add_raw(list(self._context.parts.raw_content_of(element, part)))
                yield from self.blocks(element, part, is_in_cell)

    def _row(self, row: Any, cells: list[Any], part: Any) -> Block:
        read = [self._cell(cell, part) for cell in cells]
        if skipped_columns := int(value_at(row, "trPr/gridBefore") or 0):
            read.insert(0, TableCell("", skipped_columns))
        return self._grid.add_row(read)

    def _cell(self, cell: Any, part: Any) -> TableCell:
        blocks = list(self.blocks(cell, part, is_in_cell=True))
        text = "\n".join(block.text for block in blocks if block.text)
        if len(blocks) == 1 and not text and blocks[0].label != BULLET:
            text = blocks[0].label  # a column of automatic numbers
        columns = int(value_at(cell, "tcPr/gridSpan") or 1)
        is_merged = value_at(cell, "tcPr/vMerge") in ("", "continue")
        return TableCell(text, columns, continues_above=is_merged)

    def _paragraph(self, paragraph: Any, part: Any) -> Iterator[Block]:
        """The paragraph's block, unless it joins the next one or is in a table of contents."""
        read = ParagraphText(paragraph, part, self._context, self._is_margin)
        self._carried.append(read.text)
        if _joins_next_paragraph(paragraph):
            self._add_raw(read.raw)
            return
        text, self._carried = "".join(self._carried), []
        # People also use the style of a table of contents for price lists, which link nowhere.
        has_contents_style = self._context.styles.is_contents(paragraph)
        is_linked = read.refers_to_page or child_at(paragraph, "hyperlink") is not None
        if has_contents_style and is_linked:
            return
        if has_contents_style or _has_dot_leader(paragraph):
            text = DOT_LEADER.join(text.rsplit("\t", 1))
        if text.strip():
            self._last_text = text
        self._add_raw(read.raw)
        # An empty paragraph still takes an automatic number, unless it is hidden.
        if text.strip() or not is_on(value_at(paragraph, "pPr/rPr/vanish")):
            yield self._block(paragraph, text.strip())

    def _block(self, paragraph: Any, text: str) -> Block:
        role = self._context.styles.role(paragraph)
        label = self._context.numbering.next_label(role.list_id, role.list_level)
        if mark := check_mark(label):  # a box or a tick says something, so it is part of the text
            label = BULLET
            text = f"{mark} {text}" if text else ""
        return Block(text, label, role.is_heading, depth=role.depth)

    def _add_raw(self, found: list[RawContent]) -> None:
        self.raw += [replace(raw, near=raw.near or self._last_text) for raw in found]
        # The file's size does not bound this, since one long note may be referred to many times.
        self._length += sum(len(raw.content) for raw in found)
        check_length(self._length, self._max_chars, MARKUP_FACTOR)


def _joins_next_paragraph(paragraph: Any) -> bool:
    """Whether it is a drop capital, or a tracked change deleted its end."""
    frame = child_at(paragraph, "pPr/framePr")
    is_drop_capital = frame is not None and frame.get(qn("w:dropCap"), "none") != "none"
    is_joined = is_drop_capital or child_at(paragraph, "pPr/rPr/del") is not None
    return is_joined and getattr(paragraph.getnext(), "tag", None) == PARAGRAPH


def _has_dot_leader(paragraph: Any) -> bool:
    return any(tab.get(qn("w:leader")) == "dot" for tab in paragraph.iterfind("{*}pPr/*/{*}tab"))


def _cells(parent: Any) -> Iterator[Any]:
    for element in parent:  # a content control may wrap a cell
        if element.tag == CELL:
            yield element
        else:
            yield from _cells(element)
