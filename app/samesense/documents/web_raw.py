"""Finds an HTML page's raw content: pictures, embedded content, links, hidden text and scripts."""

import re
import textwrap
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from samesense.documents.css import ElementStyle
from samesense.documents.document import RawContent, RawKind
from samesense.documents.raw import digest, raw_by_digest, raw_inner_link, raw_link
from samesense.documents.web_look import generated_text, is_hidden, is_struck

# Elements that are compared by a checksum of their markup.
OPAQUE_TAGS = {
    "svg": RawKind.DRAWING,
    "math": RawKind.EQUATION,
    **dict.fromkeys(("picture", "map"), RawKind.PICTURE),
    **dict.fromkeys(
        ("iframe", "frame", "object", "embed", "video", "audio", "canvas"), RawKind.EMBEDDED
    ),
}
PRESENTATION_ATTRIBUTES = {
    *("class", "id", "style", "loading", "xmlns"),
    *("border", "frameborder", "align", "width", "height"),
}
WRITES_TEXT = re.compile(r"document\.write|innerHTML|innerText|textContent|insertAdjacent")
# A class whose name suggests that a linked style sheet hides or strikes out its text.
HIDING_CLASS = re.compile(r"hid(?:e|den)|invisible|d-none|stri?[ku]|line-through|delet|remov|gone")
# XPath for an element's text, and for its links. Links within the page are a table of contents.
TEXT = ".//text()[not(ancestor::script or ancestor::style)]"
TEXT_OUTSIDE_INNER_LINKS = f"{TEXT}[not(ancestor::a[starts-with(@href, '#')])]"
OUTER_LINKS = ".//a/@href[not(starts-with(., '#'))]"
# How much of an element's text is read to name it.
MOST_TEXT_NODES = 50
LONGEST_DESCRIPTION = 200  # characters
LONGEST_STYLED_TEXT = 80  # characters


class HtmlRawFinder:
    """Finds the raw content of one page's elements."""

    def __init__(self, root: Any) -> None:
        self._targets = {}  # the element that each "#name" leads to
        for element in root.iter():
            if name := element.get("id") or (element.tag == "a" and element.get("name")):
                self._targets[name] = element
        self.has_linked_styles = any(
            "stylesheet" in each.get("rel", "").lower() for each in root.iter("link")
        ) or any("@import" in (each.text or "") for each in root.iter("style"))

    def find(self, element: Any, styled: ElementStyle) -> Iterator[RawContent]:
        """The raw content of one visible element."""
        tag = element.tag
        if tag in OPAQUE_TAGS:
            description = element.get("src") or element.get("data") or _opening_text(element)
            yield raw_by_digest(
                OPAQUE_TAGS[tag], _markup(element), description[:LONGEST_DESCRIPTION]
            )
        elif tag == "img" or (tag == "input" and element.get("type") == "image"):
            yield _picture(element.get("src") or element.get("srcset", ""), element.get("alt", ""))
        elif tag == "a" and (target := element.get("href")):
            yield from self._link(_opening_text(element), target)
        elif tag == "abbr" and element.get("title"):
            yield RawContent(RawKind.HIDDEN, element.get("title"))
        elif tag == "pre":
            yield from _indentation("".join(element.itertext()))
        elif tag == "select":
            yield RawContent(RawKind.CHOICES, ", ".join(map(_opening_text, element.iter("option"))))
        elif tag == "nav":
            parts = element.xpath(TEXT_OUTSIDE_INNER_LINKS) + element.xpath(OUTER_LINKS)
            if content := " ".join(" ".join(parts).split()):
                yield RawContent(RawKind.NAVIGATION, content)
        for value in (*styled.style.values(), *styled.generated.values()):
            if "url(" in value:
                yield _picture(value.partition("url(")[2].partition(")")[0].strip("\"' "), "")
        yield from self._uncertain_styles(element, styled)

    def _link(self, text: str, target: str) -> list[RawContent]:
        if not target.startswith("#"):
            return raw_link(text, target)
        if (element := self._targets.get(target[1:])) is None:
            # In Markdown, "#late-fees" leads to the heading "Late fees", which has no id.
            return raw_inner_link(text, re.sub(r"[\W\d_]+", " ", target))
        return raw_inner_link(text, _opening_text(element) or _opening_text(element.getparent()))

    def _uncertain_styles(self, element: Any, styled: ElementStyle) -> Iterator[RawContent]:
        """The styles that might hide or add text, where we cannot tell whether they do."""
        classes = " ".join(sorted(element.get("class", "").split()))
        if self.has_linked_styles and HIDING_CLASS.search(classes):
            text = _opening_text(element)[:LONGEST_STYLED_TEXT]
            yield RawContent(RawKind.STYLE, f'class="{classes}" on "{text}"')
        for selector, style in styled.uncertain:
            is_concealed = is_hidden(element, style) or is_struck(element, style)
            added_text = generated_text(style.get("content", ""), element)
            if is_concealed or added_text or style.get("visibility") == "hidden":
                rule = "; ".join(f"{name}: {value}" for name, value in sorted(style.items()))
                yield RawContent(
                    RawKind.STYLE, f'{selector} {{{rule}}} on {element.tag} "{classes}"'
                )


def raw_script(element: Any) -> Iterator[RawContent]:
    """The code of a script that holds a formula or writes into the page. Others do not count."""
    code = " ".join((element.text or "").split())
    if element.get("type", "").startswith("math/"):
        yield RawContent(RawKind.EQUATION, code)
    elif WRITES_TEXT.search(code):
        yield RawContent(RawKind.SCRIPT, code)


def raw_hidden_text(element: Any) -> Iterator[RawContent]:
    """The text of an element that is out of sight. A script may show it, as in a tab."""
    if text := " ".join(" ".join(element.xpath(TEXT)).split()):
        yield RawContent(RawKind.HIDDEN, text)


def _indentation(code: str) -> Iterator[RawContent]:
    """How far each line of code is indented, which is lost when its words are read as text."""
    lines = [line for line in textwrap.dedent(code).splitlines() if line.strip()]
    depths = [len(line) - len(line.lstrip()) for line in lines]
    if any(depths):
        listed = ", ".join(map(str, depths))
        yield RawContent(RawKind.INDENTATION, listed, f"Lines indented by {listed}")


def _opening_text(element: Any) -> str:
    texts = () if element is None else islice(element.itertext(), MOST_TEXT_NODES)
    return " ".join("".join(text[:LONGEST_DESCRIPTION] for text in texts).split())


def _picture(source: str, description: str) -> RawContent:
    """A picture within the page is compared by its bytes, and any other by its address."""
    if source.startswith("data:"):
        with suppress(ValueError):  # then the address itself is compared
            content = digest(b64decode(source.partition(",")[2]))
            return raw_by_digest(RawKind.PICTURE, content, description)
    return RawContent(RawKind.PICTURE, f"{description} ({source})".strip())


def _markup(root: Any) -> str:
    """An element's tags, text and attributes as one string, without those for presentation."""
    parts: list[object] = []
    for element in root.iter():
        is_drawn = root.tag == "svg" and element is not root  # there, size and colour are content
        ignored = {"id"} if is_drawn else PRESENTATION_ATTRIBUTES
        attributes = sorted(each for each in element.items() if each[0] not in ignored)
        tail = "" if element is root else element.tail or ""
        parts += [element.tag, len(element), attributes, (element.text or "").split(), tail.split()]
    return repr(parts)
