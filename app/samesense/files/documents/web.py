"""HTML through lxml, and Markdown through markdown-it as HTML."""

import re
from dataclasses import dataclass
from html import escape
from typing import Any

from lxml import etree, html
from lxml.html import defs

from samesense.errors import InvalidInputError
from samesense.files.documents.labels import spelt
from samesense.jobs.diff.document import BULLET, Block

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
BREAKING = (defs.block_tags - {"ins", "del"}) | {
    *("article", "aside", "details", "figcaption", "figure"),
    *("footer", "header", "main", "section", "summary"),
}
UNREAD = {"head", "script", "style", "template", "nav", "del", "s", "strike"}
TAG_NAME = re.compile(r"\s*</?([a-zA-Z][\w-]*)")
FRONT_MATTER = re.compile(r"\A---\n(?=\w+:)(.*?)\n---\n", re.DOTALL)


def read_markdown(text: str) -> list[Block]:
    from markdown_it import MarkdownIt

    def known_html(_: object, tokens: Any, place: int, *__: object) -> str:
        """A placeholder such as <name> is text."""
        content: str = tokens[place].content
        tag = TAG_NAME.match(content)
        return escape(content) if tag and tag[1].lower() not in defs.tags | BREAKING else content

    parser = MarkdownIt("js-default", {"html": True})
    parser.add_render_rule("html_inline", known_html)
    parser.add_render_rule("html_block", known_html)
    return read_html(parser.render(FRONT_MATTER.sub(r"\1\n\n", text)))


def read_html(text: str) -> list[Block]:
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(text.encode() or b" ", parser)
    if parser.error_log.filter_from_fatals():  # the parser has dropped the rest
        raise InvalidInputError("The HTML is damaged or nested too deeply. Save it again.")
    if root is None:
        return []
    reader = _Reader()
    walk = etree.iterwalk(root, ("start", "end"))
    for event, element in walk:
        if element.tag in UNREAD:
            if event == "start":
                walk.skip_subtree()
        elif event == "start":
            reader.open(element)
        else:
            reader.close(element)
        if event == "end":
            reader.parts.append(element.tail or "")
    reader.end_block()
    return reader.blocks


@dataclass
class _List:
    style: str | None  # none for bullets
    count: int


class _Reader:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.parts: list[str] = []
        self._label = ""
        self._lists: list[_List] = []
        self._row: Any = None
        self._cells: list[str] = []

    def open(self, element: Any) -> None:
        tag = element.tag
        if tag in BREAKING:
            self.end_block()
        if tag == "tr" and self._row is None and _holds_data(element):
            self._row, self._cells = element, []
        elif tag in ("ol", "ul"):
            style = element.get("type", "1") if tag == "ol" else None
            self._lists.append(_List(style, _number(element.get("start"), 1) - 1))
        elif tag == "li" and self._row is None:
            own = self._lists[-1] if self._lists else _List(None, 0)
            own.count = _number(element.get("value"), own.count + 1)
            self._label = f"{spelt(own.count, own.style)}." if own.style else BULLET
        elif tag == "br":
            self.parts.append("\n")
        elif tag == "sup" and self.parts and self.parts[-1][-1:].isdigit():
            self.parts.append("^" if (element.text or "")[:1].isdigit() else "")  # 10² is not 102
        self.parts.append(element.text or "")

    def close(self, element: Any) -> None:
        tag = element.tag
        if tag in ("ol", "ul"):
            self._lists.pop()
        if element is self._row:
            self.blocks.append(Block.row(self._cells))
            self._row = None
        elif tag in ("td", "th") and self._row is not None:
            self._cells.append(self._take())
        elif tag in BREAKING:
            self.end_block(is_heading=tag in HEADINGS)

    def end_block(self, is_heading: bool = False) -> None:
        if self._row is not None:
            self.parts.append(" ")
        elif text := self._take():
            self.blocks.append(Block(text, self._label, is_heading))
            self._label = ""

    def _take(self) -> str:
        text = "".join(self.parts).replace("\xad", "").strip()
        self.parts.clear()
        return text


def _holds_data(row: Any) -> bool:
    """A table may also lay a whole page out."""
    return len(row) > 1 and next(row.iter("table", *HEADINGS), None) is None


def _number(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and re.fullmatch(r"\d{1,9}", attribute) else default
