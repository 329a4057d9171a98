"""How an HTML element looks: hidden, struck out, in a symbol font, or with generated text."""

import re
import sys
from typing import Any, NamedTuple

from samesense.documents.css import Style
from samesense.documents.symbols import check_mark

ZERO = re.compile(r"0+(?:\.0+)?(?:[a-z]{2,3}|%)?")  # 0, 0.0px
# Two common ways to keep text for screen readers only: "left: -9999px", "clip: rect(0, 0, 0, 0)"
FAR_OFF = re.compile(r"-\d{4,}px|-\d{3,}r?em")
CLIPPED = re.compile(r"rect\((?:[01](?:px)?[, ]*){4}\)|inset\((?:50|100)%\)")
WHITE = re.compile(r"white|#fff|#ffffff|rgb\(255, ?255, ?255\)")
# A part of the value of `content`: "text", 'text' or attr(name)
STRING = re.compile(r""""([^"]*)"|'([^']*)'|attr\(([\w-]+)\)""")
ESCAPE = re.compile(r"\\([0-9a-fA-F]{1,6}) ?")  # \2611 is ☑
STRUCK_TAGS = {"del", "s", "strike"}


class InheritedStyle(NamedTuple):
    """The part of an element's style that its children inherit."""

    font: str = ""
    color: str = ""
    background: str = "white"
    is_invisible: bool = False
    is_tiny: bool = False
    bullet: str = ""

    @property
    def shows_text(self) -> bool:
        """Whether a person can see text in this style."""
        is_white = WHITE.fullmatch(self.color) and WHITE.fullmatch(self.background)
        is_blended = is_white or self.color in (self.background, "transparent")
        return not (self.is_invisible or self.is_tiny or is_blended)

    def for_child(self, element: Any, style: Style) -> "InheritedStyle":
        """What holds within a child element that has this style of its own."""
        font = style.get("font-family") or element.get("face") or self.font
        backgrounds = [
            style.get("background-image"),
            style.get("background-color"),
            style.get("background"),
            element.get("bgcolor"),
        ]
        painted = (each for each in backgrounds if each and each not in ("none", "transparent"))
        visibility, size = style.get("visibility"), style.get("font-size")
        bullet = style.get("list-style-type") or style.get("list-style")
        return InheritedStyle(
            font=font.split(",")[0].strip("\"' "),
            color=(style.get("color") or element.get("color") or self.color).lower(),
            background=next(painted, self.background).lower(),
            is_invisible=visibility in ("hidden", "collapse") if visibility else self.is_invisible,
            is_tiny=bool(ZERO.fullmatch(size)) if size else self.is_tiny,
            bullet=generated_text(bullet, element) if bullet else self.bullet,
        )


def is_struck(element: Any, style: Style) -> bool:
    """Whether a line is drawn through the element and all within it."""
    default = "line-through" if element.tag in STRUCK_TAGS else ""
    return element.tag == "del" or "line-through" in style.get("text-decoration", default)


def is_hidden(element: Any, style: Style) -> bool:
    """Whether the element is out of sight, with all within it."""
    is_closed = element.tag == "dialog" and element.get("open") is None
    default = "none" if is_closed or element.get("hidden") is not None else ""
    is_flat = any(ZERO.fullmatch(style.get(name, "")) for name in ("height", "max-height"))
    return (
        style.get("display", default) == "none"
        or bool(ZERO.fullmatch(style.get("opacity", "")))
        or (is_flat and style.get("overflow") == "hidden")
        or any(FAR_OFF.fullmatch(style.get(name, "")) for name in ("left", "top", "text-indent"))
        or any(CLIPPED.fullmatch(style.get(name, "")) for name in ("clip", "clip-path"))
    )


def generated_text(content: str, element: Any) -> str:
    """The words or the mark that a `content` property adds. Counters and ornaments give ""."""
    if "counter" in content or "url(" in content:
        return ""
    text = "".join(
        element.get(attribute, "") if attribute else double_quoted or single_quoted
        for double_quoted, single_quoted, attribute in STRING.findall(content)
    )
    text = ESCAPE.sub(lambda code: chr(min(int(code[1], 16), sys.maxunicode)), text)
    text = text.encode(errors="replace").decode()  # an escape may name a lone surrogate
    return text if re.search(r"[\w$€£%]", text) or check_mark(text) else ""
