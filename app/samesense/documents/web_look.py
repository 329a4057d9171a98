"""How an HTML element looks: hidden, struck out, in a symbol font, or with generated text."""

import re
import sys
from typing import Any, NamedTuple

from samesense.documents.css import Style
from samesense.documents.symbols import mark_of

ZERO = re.compile(r"0+(?:\.0+)?(?:[a-z]{2,3}|%)?")
FAR_OFF = re.compile(r"-\d{4,}px|-\d{3,}r?em")
CLIPPED = re.compile(r"rect\((?:[01](?:px)?[, ]*){4}\)|inset\((?:50|100)%\)")
WHITE = re.compile(r"white|#fff|#ffffff|rgb\(255, ?255, ?255\)")
STRING = re.compile(r""""([^"]*)"|'([^']*)'|attr\(([\w-]+)\)""")
ESCAPE = re.compile(r"\\([0-9a-fA-F]{1,6}) ?")
STRUCK_TAGS = {"del", "s", "strike"}


class Look(NamedTuple):
    """What an element hands down to its children."""

    font: str = ""
    color: str = ""
    background: str = "white"
    is_invisible: bool = False
    is_tiny: bool = False
    bullet: str = ""

    @property
    def is_seen(self) -> bool:
        is_white = WHITE.fullmatch(self.color) and WHITE.fullmatch(self.background)
        is_blended = is_white or self.color in (self.background, "transparent")
        return not (self.is_invisible or self.is_tiny or is_blended)

    def within(self, element: Any, style: Style) -> "Look":
        """The look of a child element with this style."""
        font = style.get("font-family") or element.get("face") or self.font
        backgrounds = [style.get(f"background{end}") for end in ("-image", "-color", "")]
        backgrounds.append(element.get("bgcolor"))
        painted = (each for each in backgrounds if each and each not in ("none", "transparent"))
        visibility, size = style.get("visibility"), style.get("font-size")
        bullet = style.get("list-style-type") or style.get("list-style")
        return Look(
            font.split(",")[0].strip("\"' "),
            (style.get("color") or element.get("color") or self.color).lower(),
            next(painted, self.background).lower(),
            visibility in ("hidden", "collapse") if visibility else self.is_invisible,
            bool(ZERO.fullmatch(size)) if size else self.is_tiny,
            generated_text(bullet, element) if bullet else self.bullet,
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
        double or single or (element.get(attribute, "") if attribute else "")
        for double, single, attribute in STRING.findall(content)
    )
    text = ESCAPE.sub(lambda code: chr(min(int(code[1], 16), sys.maxunicode)), text)
    text = text.encode(errors="replace").decode()  # an escape may name a lone surrogate
    return text if re.search(r"[\w$€£%]", text) or mark_of(text) else ""
