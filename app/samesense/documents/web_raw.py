"""The parts of an HTML page that are not text: pictures, embedded content, links and scripts."""

import re
import textwrap
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from samesense.documents.css import Styled
from samesense.documents.document import Raw, RawKind
from samesense.documents.raw import digest, inner_link, link, opaque
from samesense.documents.web_look import generated_text, is_hidden, is_struck

OPAQUE = {
    "svg": RawKind.DRAWING,
    "math": RawKind.EQUATION,
    **dict.fromkeys(("picture", "map"), RawKind.PICTURE),
    **dict.fromkeys(
        ("iframe", "frame", "object", "embed", "video", "audio", "canvas"), RawKind.EMBEDDED
    ),
}
PRESENTATION = {"class", "id", "style", "loading", "xmlns", "border", "frameborder", "align"}
WRITES_TEXT = re.compile(r"document\.write|innerHTML|innerText|textContent|insertAdjacent")
HIDING_CLASS = re.compile(r"hid(?:e|den)|invisible|d-none|stri?[ku]|line-through|delet|remov|gone")
UNSEEN_TEXT = "not(ancestor::script or ancestor::style)"
LONGEST_TEXT = 50  # pieces of text, for naming a link and its target


class RawReader:
    """Finds the raw content of one page's elements."""

    def __init__(self, root: Any) -> None:
        self._targets = {
            name: element
            for element in root.iter()
            if (name := element.get("id") or (element.tag == "a" and element.get("name")))
        }
        self.has_outer_styles = any(
            "stylesheet" in each.get("rel", "").lower() for each in root.iter("link")
        ) or any("@import" in (each.text or "") for each in root.iter("style"))

    def of(self, element: Any, styled: Styled) -> Iterator[Raw]:
        """What a visible element holds beside its text."""
        tag = element.tag
        if tag in OPAQUE:
            description = element.get("src") or element.get("data") or _opening(element)
            yield opaque(OPAQUE[tag], _markup(element), description[:200])
        elif tag == "img" or (tag == "input" and element.get("type") == "image"):
            yield _picture(element.get("src") or element.get("srcset", ""), element.get("alt", ""))
        elif tag == "a" and (target := element.get("href")):
            yield from self._link(_opening(element), target)
        elif tag == "abbr" and element.get("title"):
            yield Raw(RawKind.HIDDEN, element.get("title"))
        elif tag == "pre":
            yield from _indentation("".join(element.itertext()))
        elif tag == "select":
            yield Raw(RawKind.CHOICES, ", ".join(map(_opening, element.iter("option"))))
        elif tag == "nav":
            # Links within the page are its table of contents.
            texts = element.xpath(
                f".//text()[{UNSEEN_TEXT}][not(ancestor::a[starts-with(@href,'#')])]"
            )
            targets = element.xpath(".//a/@href[not(starts-with(., '#'))]")
            if content := " ".join(" ".join(texts + targets).split()):
                yield Raw(RawKind.NAVIGATION, content)
        for value in (*styled.style.values(), *styled.generated.values()):
            if "url(" in value:
                yield _picture(value.partition("url(")[2].partition(")")[0].strip("\"' "), "")
        yield from self._doubtful_styles(element, styled)

    def _link(self, text: str, target: str) -> list[Raw]:
        if not target.startswith("#"):
            return link(text, target)
        if (element := self._targets.get(target[1:])) is None:  # Markdown names its headings
            return inner_link(text, re.sub(r"[\W\d_]+", " ", target))
        return inner_link(text, _opening(element) or _opening(element.getparent()))

    def _doubtful_styles(self, element: Any, styled: Styled) -> Iterator[Raw]:
        classes = " ".join(sorted(element.get("class", "").split()))
        if self.has_outer_styles and HIDING_CLASS.search(classes):
            yield Raw(RawKind.STYLE, f'class="{classes}" on "{_opening(element)[:80]}"')
        for selector, style in styled.doubtful:
            is_concealed = is_hidden(element, style) or is_struck(element, style)
            text = generated_text(style.get("content", ""), element)
            if is_concealed or text or style.get("visibility") == "hidden":
                rule = "; ".join(f"{name}: {value}" for name, value in sorted(style.items()))
                yield Raw(RawKind.STYLE, f'{selector} {{{rule}}} on {element.tag} "{classes}"')


def script(element: Any) -> Iterator[Raw]:
    """A script counts if it holds a formula, or writes into the page."""
    code = " ".join((element.text or "").split())
    if element.get("type", "").startswith("math/"):
        yield Raw(RawKind.EQUATION, code)
    elif WRITES_TEXT.search(code):
        yield Raw(RawKind.SCRIPT, code)


def hidden(element: Any) -> Iterator[Raw]:
    """The text of an element that is out of sight. A script may show it, as in a tab."""
    if text := " ".join(" ".join(element.xpath(f".//text()[{UNSEEN_TEXT}]")).split()):
        yield Raw(RawKind.HIDDEN, text)


def _indentation(code: str) -> Iterator[Raw]:
    """The words of code are read as text, which loses how far each line is indented."""
    lines = [line for line in textwrap.dedent(code).splitlines() if line.strip()]
    depths = [len(line) - len(line.lstrip()) for line in lines]
    if any(depths):
        yield Raw(RawKind.INDENTATION, str(depths), f"Lines indented by {str(depths)[1:-1]}")


def _opening(element: Any) -> str:
    texts = () if element is None else islice(element.itertext(), LONGEST_TEXT)
    return " ".join("".join(text[:200] for text in texts).split())


def _picture(source: str, description: str) -> Raw:
    if source.startswith("data:"):
        with suppress(ValueError):  # then the address itself is compared
            content = digest(b64decode(source.partition(",")[2]))
            return opaque(RawKind.PICTURE, content, description)
    return Raw(RawKind.PICTURE, f"{description} ({source})".strip())


def _markup(root: Any) -> str:
    """The tags, the attributes that are not presentation, and the text."""
    parts: list[object] = []
    for element in root.iter():
        is_drawn = root.tag == "svg" and element is not root  # there, size and colour are content
        ignored = {"id"} if is_drawn else PRESENTATION | {"width", "height"}
        attributes = sorted(each for each in element.items() if each[0] not in ignored)
        tail = "" if element is root else element.tail or ""
        parts += [element.tag, len(element), attributes, (element.text or "").split(), tail.split()]
    return repr(parts)
