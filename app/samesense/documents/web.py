"""Reads HTML with lxml. Markdown is turned into HTML first."""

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
from samesense.documents.document import (
    BULLET,
    Block,
    Document,
    DocumentFormat,
    RawContent,
    RawKind,
)
from samesense.documents.grid import TableCell, TableGrid
from samesense.documents.labels import format_count
from samesense.documents.limits import MARKUP_FACTOR, check_length
from samesense.documents.symbols import as_seen, check_box, check_mark, is_power
from samesense.documents.web_look import InheritedStyle, generated_text, is_hidden, is_struck
from samesense.errors import InvalidInputError

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
BLOCK_TAGS = (defs.block_tags - {"ins", "del"}) | {
    *("article", "aside", "details", "figcaption", "figure"),
    *("footer", "header", "main", "section", "summary"),
}
UNSEEN_TAGS = {"title", "style", "template", "datalist"}
# These are compared as raw content. An equation's characters are also read as text.
NOT_READ_WITHIN = {"nav", "select", *web_raw.OPAQUE_TAGS} - {"math"}
KNOWN_TAGS = defs.tags | BLOCK_TAGS | web_raw.OPAQUE_TAGS.keys()
TAG_NAME = re.compile(r"\s*</?([a-zA-Z][\w-]*)")
# The YAML between two lines of "---" that opens a Markdown file. It is read as text.
FRONT_MATTER = re.compile(r"\A---\n(?=\w+:)(.*?)\n---\n", re.DOTALL)


def read_markdown(text: str, max_chars: int) -> Document:
    """The document that a Markdown text renders as."""
    from markdown_it import MarkdownIt

    def render_html(_: object, tokens: Any, index: int, *__: object) -> str:
        """Keeps real HTML, and escapes a placeholder such as <name> so that it stays text."""
        content: str = tokens[index].content
        tag = TAG_NAME.match(content)
        return escape(content) if tag and tag[1].lower() not in KNOWN_TAGS else content

    parser = MarkdownIt("js-default", {"html": True})
    parser.add_render_rule("html_inline", render_html)
    parser.add_render_rule("html_block", render_html)
    page = parser.render(FRONT_MATTER.sub(r"\1\n\n", text))
    return replace(read_html(page, max_chars), format=DocumentFormat.MARKDOWN)


def read_html(text: str, max_chars: int) -> Document:
    """The page as a browser shows it without scripts, and without files from elsewhere."""
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(text.encode() or b" ", parser)
    if parser.error_log.filter_from_fatals():  # the parser has dropped the rest
        raise InvalidInputError("html_damaged")
    if root is None:
        return Document([])
    reader = _HtmlReader(root, max_chars)
    walk = etree.iterwalk(root, ("start", "end"))
    for event, element in walk:
        if event == "end":
            reader.close(element)
        elif not reader.open(element):
            walk.skip_subtree()
    reader.end_block()
    return Document(reader.blocks, tuple(reader.raw), DocumentFormat.HTML)


@dataclass
class _OpenList:
    style: str | None  # None for bullets
    count: int  # the number of its last item


class _OpenElement(NamedTuple):
    element: Any
    inherited: InheritedStyle
    after: str  # the text that a style sheet adds at its end


class _HtmlReader:
    """Collects blocks and raw content, while a walk of the tree opens and closes each element."""

    def __init__(self, root: Any, max_chars: int) -> None:
        self.blocks: list[Block] = []
        self.raw: list[RawContent] = []
        self._sheet, self._raw_finder = StyleSheet(root), web_raw.HtmlRawFinder(root)
        self._max_chars, self._length = max_chars, 0
        self._grid = TableGrid(max_chars)
        # Under a style sheet that we do not have, white text may well stand on a colour.
        background = "unknown" if self._raw_finder.has_linked_styles else "white"
        self._open = [_OpenElement(None, InheritedStyle(background=background), "")]
        self._parts: list[str] = []  # the text of the block or cell that is being read
        self._anchored_count = 0  # the raw content before this index has its nearby text
        self._label = ""
        self._lists: list[_OpenList] = []
        self._row: Any = None  # the `tr` element that is being read
        self._cells: list[TableCell] = []

    def open(self, element: Any) -> bool:
        """Reads an element's start, and returns whether to read its children."""
        tag = element.tag
        if tag == "script":
            self._add_raw(web_raw.raw_script(element))
        if tag == "script" or tag in UNSEEN_TAGS:
            return False
        styled = self._sheet.apply(element)
        # A page that hides its whole body shows it again with a script.
        is_page = tag in ("html", "body")
        is_gone = not is_page and is_hidden(element, styled.style)
        if is_gone and tag != "input":  # a styled check box hides the real one
            self._add_raw(web_raw.raw_hidden_text(element))
            return False
        if is_struck(element, styled.style):
            if tag in ("td", "th") and self._row is not None:
                self._cells.append(_cell(element, ""))
            return False
        if tag in BLOCK_TAGS:
            self.end_block()
        inherited = self._open[-1].inherited.for_child(element, styled.style)
        if is_page:
            inherited = inherited._replace(is_invisible=False)
        generated = {
            pseudo: generated_text(content, element) for pseudo, content in styled.generated.items()
        }
        self._open.append(_OpenElement(element, inherited, generated.get("after", "")))
        self._add_raw(self._raw_finder.find(element, styled))
        self._start(element)
        if tag == "li" and (mark := check_mark(generated.get("marker") or inherited.bullet)):
            self._add_text(f"{mark} ")
        self._add_text(generated.get("before", "") + _control_text(element))
        if tag in NOT_READ_WITHIN:
            return False
        self._add_text(element.text or "")
        return True

    def _start(self, element: Any) -> None:
        """Keeps track of tables, lists, line breaks and powers."""
        tag = element.tag
        if tag in ("table", "tbody") and self._row is None:
            self._grid.start_table()
        elif tag == "tr" and self._row is None and self._is_data_row(element):
            self._row, self._cells = element, []
        elif tag in ("ol", "ul"):
            style = element.get("type", "1") if tag == "ol" else None
            self._lists.append(_OpenList(style, _integer(element.get("start"), 1) - 1))
        elif tag == "li" and self._row is None:
            items = self._lists[-1] if self._lists else _OpenList(None, 0)
            items.count = _integer(element.get("value"), items.count + 1)
            self._label = f"{format_count(items.count, items.style)}." if items.style else BULLET
        elif tag == "br":
            self._parts.append("\n")
        elif tag == "sup" and self._parts and is_power(self._parts[-1], element.text or ""):
            self._add_text("^")

    def _is_data_row(self, row: Any) -> bool:
        """Whether the row holds data. A table may also just lay out a page."""
        is_wide = len(row) > 1 or self._grid.reaches_down
        return is_wide and next(row.iter("table", *HEADINGS), None) is None

    def close(self, element: Any) -> None:
        """Reads an element's end, and the text that follows it."""
        if self._open[-1].element is element:
            self._add_text(self._open[-1].after)
            self._open.pop()
            self._end(element)
        self._add_text(element.tail or "")

    def _end(self, element: Any) -> None:
        tag = element.tag
        if element is self._row:
            self._row = None
            self._add_block(self._grid.add_row(self._cells))
        elif tag in ("td", "th") and self._row is not None:
            self._cells.append(_cell(element, self._take_text()))
        elif tag in BLOCK_TAGS:
            self.end_block(heading_level=int(tag[1]) if tag in HEADINGS else 0)
        if tag in ("ol", "ul"):
            self._lists.pop()

    def end_block(self, heading_level: int = 0) -> None:
        """Makes a block of the text so far. Within a table row, it only breaks the line."""
        if self._row is not None:
            self._parts.append("\n")
        elif text := self._take_text():
            depth = heading_level or max(len(self._lists) - 1, 0)
            self._add_block(Block(text, self._label, is_heading=heading_level > 0, depth=depth))
            self._label = ""
        elif self.blocks:
            self._anchor_raw()

    def _add_block(self, block: Block) -> None:
        self.blocks.append(block)
        self._anchor_raw()

    def _anchor_raw(self) -> None:
        """Gives the newest raw content the last block as the text that it stands by."""
        start, near = self._anchored_count, self.blocks[-1].text
        self.raw[start:] = [replace(raw, near=near) for raw in self.raw[start:]]
        self._anchored_count = len(self.raw)

    def _add_text(self, text: str) -> None:
        inherited = self._open[-1].inherited
        if text.strip() and not inherited.shows_text:
            self._add_raw([RawContent(RawKind.HIDDEN, " ".join(text.split()))])
        elif text:
            self._parts.append(as_seen(text, inherited.font))
            self._count_chars(text)

    def _add_raw(self, found: Iterable[RawContent]) -> None:
        for raw in found:
            self.raw.append(raw)
            self._count_chars(raw.content)

    def _count_chars(self, text: str) -> None:
        """Checks the length as it grows, since a style sheet can add text to every element."""
        self._length += len(text)
        check_length(self._length, self._max_chars, MARKUP_FACTOR)

    def _take_text(self) -> str:
        text = "".join(self._parts).replace("\xad", "").strip()
        self._parts.clear()
        return text


def _cell(element: Any, text: str) -> TableCell:
    rows = _integer(element.get("rowspan"), 1) or sys.maxsize  # 0 reaches to the end
    return TableCell(text, _integer(element.get("colspan"), 1), rows)


def _control_text(element: Any) -> str:
    """The text that a form's control shows. Any other element gives ""."""
    kind = element.get("type", "").lower()
    if element.tag == "input" and kind in ("checkbox", "radio"):
        return f" {check_box(element.get('checked') is not None)} "
    if element.tag in ("input", "progress", "meter") and kind != "hidden":
        return f" {element.get('value') or element.get('placeholder', '')} "
    if element.tag != "select":
        return ""
    options = list(element.iter("option"))
    chosen = [option for option in options if option.get("selected") is not None]
    if element.get("multiple") is None:
        chosen = chosen[-1:] or options[:1]
    return f" {', '.join(option.get('label') or option.text_content() for option in chosen)} "


def _integer(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and re.fullmatch(r"\d{1,9}", attribute) else default
