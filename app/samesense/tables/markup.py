"""Removes the HTML that forms, help desks and quiz tools export with a cell's text."""

import html
import re

from samesense.tables.records import cell_text

BLOCKS = "p|div|br|li|ul|ol|h[1-6]|blockquote|pre|table|tbody|thead|tr|td|th"
INLINE = "a|b|i|u|em|strong|span|font|code|mark|small|sub|sup"
TAG = re.compile(rf"<(/?)({BLOCKS}|{INLINE})(?:\s[^<>]*)?/?>", re.IGNORECASE)
EXPONENT = re.compile(r"[-−+]?\d")
ENTITY = re.compile(r"&#?\w{1,30};")  # only with its semicolon: "?a=1&copy=2" is part of a link


def plain_text(cell: object) -> str:
    """The text to compare: "<p>salt &amp; water</p>" gives "salt & water"."""
    text = cell_text(cell).strip()
    if "<" in text:
        text = _without_tags(text)
    if "&" in text:
        text = ENTITY.sub(lambda found: html.unescape(found[0]).replace("\xa0", " "), text)
    return text.strip()


def _without_tags(text: str) -> str:
    markup = _markup_tags(text)

    def replacement(tag: re.Match[str]) -> str:
        is_closing, name = bool(tag[1]), tag[2].lower()
        if name not in markup:
            return tag[0]
        if name == "sup" and not is_closing and EXPONENT.match(text, tag.end()):
            return "^"  # or 10<sup>2</sup> would be 102
        return "\n" if re.fullmatch(BLOCKS, name) else ""

    return TAG.sub(replacement, text)


def _markup_tags(text: str) -> set[str]:
    """The names of the tags that format the text.

    A tag that is never closed is what the text is about, as in "Use <b> for bold".
    """
    tags = TAG.findall(text)
    opened = {name.lower() for slash, name in tags if not slash}
    closed = {name.lower() for slash, name in tags if slash}
    markup = opened & closed
    # HTML needs no closing tag for these two.
    if re.match(r"<p>\w", text, re.IGNORECASE):
        markup.add("p")
    if not TAG.fullmatch(text):
        markup.add("br")
    return markup
