"""Word's .docx, through python-docx. Tracked changes are read as accepted."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from samesense.documents.document import BULLET, Block, Document, Format, Raw, RawKind
from samesense.documents.grid import WIDEST_SPAN, Cell, Grid
from samesense.documents.limits import MARKUP_FACTOR, check_length
from samesense.documents.lines import PAGE_NUMBER
from samesense.documents.raw import margin
from samesense.documents.word_package import child, is_on, name_of, open_package, value
from samesense.documents.word_raw import Parts
from samesense.documents.word_styles import UNPAINTED, Styles
from samesense.documents.word_text import UNSEEN, Context, ParagraphText
from samesense.errors import InvalidInputError, SameSenseError

PARAGRAPH, TABLE, ROW, CELL, TEXT = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:t"))
NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
DOT_LEADER = " ...... "


def read_word(file: BinaryIO, limit: int) -> Document:
    """`limit` is the most characters of text."""
    try:
        return _read(open_package(file, limit), limit)
    except SameSenseError:
        raise
    except Exception:  # zipfile, lxml and python-docx each fail in many ways
        raise InvalidInputError(
            "The file is damaged, or is not a Word document. Save it again as .docx or PDF."
        ) from None


def _read(document: Any, limit: int) -> Document:
    def parts(*kinds: str) -> list[tuple[Any, Any]]:
        related = {
            each.target_part: 0 for each in document.part.rels.values() if each.reltype in kinds
        }
        return [(part, parse_xml(part.blob)) for part in related]

    body, notes = document.element.body, parts(*NOTES)
    background = child(document.element, "background")
    context = Context(
        Styles(document.styles.element, [root for _, root in parts(RELATIONSHIP_TYPE.NUMBERING)]),
        Parts(),
        dict(_bookmarks(body)),
        {
            (name_of(note), note.get(qn("w:id"))): _plain_text(note)
            for _, root in (*notes, *parts(RELATIONSHIP_TYPE.COMMENTS))
            for note in root
        },
        background is None or background.get(qn("w:color"), "").lower() in UNPAINTED,
    )
    reader = _Reader(context, limit)
    blocks = list(reader.blocks(body, document.part))
    for part, root in notes:
        blocks += reader.blocks(root, part)
    for part in _margin_parts(document):
        reader.raw += _margin(part, context, limit)
    return Document([block for block in blocks if block.text], tuple(reader.raw), Format.WORD)


def _bookmarks(body: Any) -> Iterator[tuple[str, str]]:
    """Each one's name, and how its paragraph begins."""
    for paragraph in body.iter(PARAGRAPH):
        if marks := list(paragraph.iterchildren(qn("w:bookmarkStart"))):
            opening = _plain_text(paragraph)[:200]
            yield from ((mark.get(qn("w:name")), opening) for mark in marks)


def _plain_text(element: Any) -> str:
    return "".join(each.text or "" for each in element.iter(TEXT)).strip()


def _margin_parts(document: Any) -> list[Any]:
    """The headers and footers. Word keeps those for first and even pages when they are off."""
    sections = list(document.element.body.iter(qn("w:sectPr")))
    is_shown = {
        "first": any(is_on(value(section, "titlePg")) for section in sections),
        "even": is_on(value(document.settings.element, "evenAndOddHeaders")),
    }
    parts = (
        document.part.related_parts[reference.get(qn("r:id"))]
        for section in sections
        for reference in section.iterchildren(qn("w:headerReference"), qn("w:footerReference"))
        if is_shown.get(reference.get(qn("w:type")), True)
    )
    return list(dict.fromkeys(parts))


def _margin(part: Any, context: Context, limit: int) -> Iterator[Raw]:
    reader = _Reader(context, limit, is_margin=True)
    for block in list(reader.blocks(parse_xml(part.blob), part)):
        if not PAGE_NUMBER.fullmatch(block.text.strip()):
            yield from margin(block.text)
    for each in reader.raw:
        yield Raw(RawKind.MARGIN, each.content, f"{each.kind}: {each.shown or each.content}")


class _Reader:
    def __init__(self, context: Context, limit: int, is_margin: bool = False) -> None:
        self.raw: list[Raw] = []
        self._context, self._is_margin = context, is_margin
        self._limit, self._length = limit, 0
        self._grid = Grid(limit)
        self._last_text = ""
        self._carried: list[str] = []  # a drop capital, or a paragraph whose end was deleted

    def blocks(self, parent: Any, part: Any, is_in_cell: bool = False) -> Iterator[Block]:
        for element in parent.iterchildren("{*}*"):
            if element.tag == PARAGRAPH:
                yield from self._paragraph(element, part)
            elif element.tag == ROW and child(element, "trPr/del") is not None:
                continue
            elif element.tag == ROW and not is_in_cell and len(cells := list(_cells(element))) > 1:
                skipped = min(int(value(element, "trPr/gridBefore") or 0), WIDEST_SPAN)
                blank = [Cell("", skipped)] if skipped else []
                yield self._grid.row(blank + [self._cell(cell, part) for cell in cells])
            elif name_of(element) not in UNSEEN:
                if element.tag == TABLE and not is_in_cell:
                    self._grid.start_table()
                self._add_raw(list(self._context.parts.referred_to(element, part)))
                yield from self.blocks(element, part, is_in_cell)

    def _cell(self, cell: Any, part: Any) -> Cell:
        blocks = list(self.blocks(cell, part, is_in_cell=True))
        text = "\n".join(block.text for block in blocks if block.text)
        if len(blocks) == 1 and not text and blocks[0].label != BULLET:
            text = blocks[0].label  # a column of automatic numbers
        continues = value(cell, "tcPr/vMerge") in ("", "continue")
        return Cell(text, int(value(cell, "tcPr/gridSpan") or 1), continues=continues)

    def _paragraph(self, paragraph: Any, part: Any) -> Iterator[Block]:
        styles = self._context.styles
        read = ParagraphText(paragraph, part, self._context, self._is_margin)
        self._carried.append(read.text)
        frame = child(paragraph, "pPr/framePr")
        is_drop_capital = frame is not None and frame.get(qn("w:dropCap"), "none") != "none"
        is_joined = is_drop_capital or child(paragraph, "pPr/rPr/del") is not None
        if is_joined and getattr(paragraph.getnext(), "tag", None) == PARAGRAPH:
            self._add_raw(read.raw)
            return
        text, self._carried = "".join(self._carried), []
        if styles.is_contents(paragraph):
            if read.refers_to_page or child(paragraph, "hyperlink") is not None:
                return
            text = DOT_LEADER.join(text.rsplit("\t", 1))  # the style also serves price lists
        elif any(tab.get(qn("w:leader")) == "dot" for tab in paragraph.iterfind("{*}pPr/*/{*}tab")):
            text = DOT_LEADER.join(text.rsplit("\t", 1))
        self._last_text = text if text.strip() else self._last_text
        self._add_raw(read.raw)
        if text.strip() or not is_on(value(paragraph, "pPr/rPr/vanish")):
            yield styles.block(paragraph, text.strip())

    def _add_raw(self, found: list[Raw]) -> None:
        self.raw += [replace(each, near=each.near or self._last_text) for each in found]
        self._length += sum(len(each.content) for each in found)  # one note may be used often
        check_length(self._length, self._limit, MARKUP_FACTOR)


def _cells(parent: Any) -> Iterator[Any]:
    for element in parent:  # a content control may wrap a cell
        yield from [element] if element.tag == CELL else _cells(element)
