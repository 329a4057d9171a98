"""A cell's text without the HTML that forms, help desks and quiz tools export with it."""

import html
import re

from samesense.tables.records import cell_text

BLOCKS = "p|div|br|li|ul|ol|h[1-6]|blockquote|pre|table|tbody|thead|tr|td|th"
INLINE = "a|b|i|u|em|strong|span|font|code|mark|small|sub|sup"
TAG = re.compile(rf"<(/?)({BLOCKS}|{INLINE})(?:\s[^<>]*)?/?>", re.IGNORECASE)
ENTITY = re.compile(r"&#?\w{1,30};")  # only with its semicolon: "?a=1&copy=2" is part of a link


def plain_text(cell: object) -> str:
    """The text to compare. The cell itself is carried through as it was."""
    text = cell_text(cell).strip()
    if "<" in text:
        text = _without_tags(text)
    if "&" in text:
        text = ENTITY.sub(lambda found: html.unescape(found[0]).replace("\xa0", " "), text)
    return text.strip()


def _without_tags(text: str) -> str:
    """A tag that is never closed is the text's subject, as in "Use <b> for bold"."""
    markup = {name.lower() for slash, name in TAG.findall(text) if slash}
    markup &= {name.lower() for slash, name in TAG.findall(text) if not slash}
    if re.match(r"<p>\w", text, re.IGNORECASE):
        markup.add("p")
    if markup or not TAG.fullmatch(text):
        markup.add("br")

    def replacement(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if name not in markup:
            return tag[0]
        if name == "sup" and not tag[1] and re.match(r"[-−+]?\d", text[tag.end() : tag.end() + 2]):
            return "^"  # or 10<sup>2</sup> would be 102
        return "\n" if re.fullmatch(BLOCKS, name) else ""

    return TAG.sub(replacement, text)
