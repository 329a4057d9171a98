"""HTML through lxml, and Markdown through markdown-it as HTML."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape
from typing import Any, NamedTuple

from lxml import etree, html
from lxml.html import defs

from samesense.documents import web_raw
from samesense.documents.css import StyleSheet
from samesense.documents.document import BULLET, Block, Document, Format, Raw, RawKind
from samesense.documents.grid import Cell, Grid
from samesense.documents.labels import spelt
from samesense.documents.limits import MARKUP_FACTOR, check_length
from samesense.documents.symbols import as_seen, box, mark_of
from samesense.documents.web_look import Look, generated_text, is_hidden, is_struck
from samesense.errors import InvalidInputError

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
BREAKING = (defs.block_tags - {"ins", "del"}) | {
    *("article", "aside", "details", "figcaption", "figure"),
    *("footer", "header", "main", "section", "summary"),
}
UNSEEN = {"title", "style", "template", "datalist"}
NOT_READ_WITHIN = {"nav", "select", *web_raw.OPAQUE} - {"math"}
KNOWN_TAGS = defs.tags | BREAKING | web_raw.OPAQUE.keys()
TAG_NAME = re.compile(r"\s*</?([a-zA-Z][\w-]*)")
FRONT_MATTER = re.compile(r"\A---\n(?=\w+:)(.*?)\n---\n", re.DOTALL)


def read_markdown(text: str, limit: int) -> Document:
    """`limit` is the most characters of text."""
    from markdown_it import MarkdownIt

    def known_html(_: object, tokens: Any, place: int, *__: object) -> str:
        """A placeholder such as <name> is text."""
        content: str = tokens[place].content
        tag = TAG_NAME.match(content)
        return escape(content) if tag and tag[1].lower() not in KNOWN_TAGS else content

    parser = MarkdownIt("js-default", {"html": True})
    parser.add_render_rule("html_inline", known_html)
    parser.add_render_rule("html_block", known_html)
    page = parser.render(FRONT_MATTER.sub(r"\1\n\n", text))
    return replace(read_html(page, limit), format=Format.MARKDOWN)


def read_html(text: str, limit: int) -> Document:
    """The page as a browser shows it without scripts, and without files from elsewhere."""
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(text.encode() or b" ", parser)
    if parser.error_log.filter_from_fatals():  # the parser has dropped the rest
        raise InvalidInputError("The HTML is damaged or nested too deeply. Save it again.")
    if root is None:
        return Document([])
    reader = _Reader(root, limit)
    walk = etree.iterwalk(root, ("start", "end"))
    for event, element in walk:
        if event == "end":
            reader.close(element)
        elif not reader.open(element):
            walk.skip_subtree()
    reader.end_block()
    return Document(reader.blocks, tuple(reader.raw), Format.HTML)


@dataclass
class _List:
    style: str | None  # none for bullets
    count: int


class _Open(NamedTuple):
    element: Any
    look: Look
    after: str  # the text that a style sheet adds at its end


class _Reader:
    def __init__(self, root: Any, limit: int) -> None:
        self.blocks: list[Block] = []
        self.raw: list[Raw] = []
        self._sheet, self._raw_reader = StyleSheet(root), web_raw.RawReader(root)
        self._limit, self._length = limit, 0
        self._grid = Grid(limit)
        # Under a style sheet that we do not have, white text may well stand on a colour.
        background = "unknown" if self._raw_reader.has_outer_styles else "white"
        self._open = [_Open(None, Look(background=background), "")]
        self._parts: list[str] = []
        self._placed = 0  # how much of the raw content has the text that it stands by
        self._label = ""
        self._lists: list[_List] = []
        self._row: Any = None
        self._cells: list[Cell] = []

    def open(self, element: Any) -> bool:
        """Whether what is within the element is to be read."""
        tag = element.tag
        if tag == "script":
            self._add_raw(web_raw.script(element))
        if tag == "script" or tag in UNSEEN:
            return False
        styled = self._sheet.apply(element)
        # A page that hides its whole body shows it again with a script.
        is_page = tag in ("html", "body")
        is_gone = not is_page and is_hidden(element, styled.style)
        if is_gone and tag != "input":  # a styled check box hides the real one
            self._add_raw(web_raw.hidden(element))
            return False
        if is_struck(element, styled.style):
            if tag in ("td", "th") and self._row is not None:
                self._cells.append(_cell(element, ""))
            return False
        if tag in BREAKING:
            self.end_block()
        look = self._open[-1].look.within(element, styled.style)
        generated = {at: generated_text(each, element) for at, each in styled.generated.items()}
        look = look._replace(is_invisible=False) if is_page else look
        self._open.append(_Open(element, look, generated.get("after", "")))
        self._add_raw(self._raw_reader.of(element, styled))
        self._start(element)
        if tag == "li" and (mark := mark_of(generated.get("marker") or look.bullet)):
            self._add(f"{mark} ")
        self._add(generated.get("before", "") + _value(element))
        if tag in NOT_READ_WITHIN:
            return False
        self._add(element.text or "")
        return True

    def _start(self, element: Any) -> None:
        tag = element.tag
        if tag in ("table", "tbody") and self._row is None:
            self._grid.start_table()
        elif tag == "tr" and self._row is None and self._holds_data(element):
            self._row, self._cells = element, []
        elif tag in ("ol", "ul"):
            style = element.get("type", "1") if tag == "ol" else None
            self._lists.append(_List(style, _number(element.get("start"), 1) - 1))
        elif tag == "li" and self._row is None:
            own = self._lists[-1] if self._lists else _List(None, 0)
            own.count = _number(element.get("value"), own.count + 1)
            self._label = f"{spelt(own.count, own.style)}." if own.style else BULLET
        elif tag == "br":
            self._parts.append("\n")
        elif tag == "sup" and self._parts and self._parts[-1][-1:].isdigit():
            self._add("^" if (element.text or "")[:1].isdigit() else "")  # 10² is not 102

    def _holds_data(self, row: Any) -> bool:
        """A table may also lay a whole page out."""
        is_wide = len(row) > 1 or self._grid.reaches_down
        return is_wide and next(row.iter("table", *HEADINGS), None) is None

    def close(self, element: Any) -> None:
        if self._open[-1].element is element:
            self._add(self._open[-1].after)
            self._open.pop()
            self._end(element)
        self._add(element.tail or "")

    def _end(self, element: Any) -> None:
        tag = element.tag
        if element is self._row:
            self._row = None
            self._add_block(self._grid.row(self._cells))
        elif tag in ("td", "th") and self._row is not None:
            self._cells.append(_cell(element, self._take()))
        elif tag in BREAKING:
            self.end_block(heading_level=int(tag[1]) if tag in HEADINGS else 0)
        if tag in ("ol", "ul"):
            self._lists.pop()

    def end_block(self, heading_level: int = 0) -> None:
        if self._row is not None:
            self._parts.append("\n")
        elif text := self._take():
            depth = heading_level or max(len(self._lists) - 1, 0)
            self._add_block(Block(text, self._label, heading_level > 0, depth=depth))
            self._label = ""
        elif self.blocks:
            self._place_raw()

    def _add_block(self, block: Block) -> None:
        self.blocks.append(block)
        self._place_raw()

    def _place_raw(self) -> None:
        near = self.blocks[-1].text
        self.raw[self._placed :] = [replace(each, near=near) for each in self.raw[self._placed :]]
        self._placed = len(self.raw)

    def _add(self, text: str) -> None:
        look = self._open[-1].look
        if text.strip() and not look.is_seen:
            self._add_raw([Raw(RawKind.HIDDEN, " ".join(text.split()))])
        elif text:
            self._parts.append(as_seen(text, look.font))
            self._count(text)

    def _add_raw(self, found: Iterable[Raw]) -> None:
        for each in found:
            self.raw.append(each)
            self._count(each.content)

    def _count(self, text: str) -> None:
        """A style sheet can repeat its text at every element."""
        self._length += len(text)
        check_length(self._length, self._limit, MARKUP_FACTOR)

    def _take(self) -> str:
        text = "".join(self._parts).replace("\xad", "").strip()
        self._parts.clear()
        return text


def _cell(element: Any, text: str) -> Cell:
    rows = _number(element.get("rowspan"), 1) or sys.maxsize  # 0 reaches to the end
    return Cell(text, _number(element.get("colspan"), 1), rows)


def _value(element: Any) -> str:
    """What a form's control shows."""
    kind = element.get("type", "").lower()
    if element.tag == "input" and kind in ("checkbox", "radio"):
        return f" {box(element.get('checked') is not None)} "
    if element.tag in ("input", "progress", "meter") and kind != "hidden":
        return f" {element.get('value') or element.get('placeholder', '')} "
    if element.tag != "select":
        return ""
    options = list(element.iter("option"))
    chosen = [option for option in options if option.get("selected") is not None]
    if element.get("multiple") is None:
        chosen = chosen[-1:] or options[:1]
    return f" {', '.join(option.get('label') or option.text_content() for option in chosen)} "


def _number(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and re.fullmatch(r"\d{1,9}", attribute) else default
