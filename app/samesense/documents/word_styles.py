"""Applies Word's styles: which paragraphs are headings or items, and which text can be seen."""

import re
from typing import Any, NamedTuple

from docx.oxml.ns import qn

from samesense.documents.word_package import child_at, is_on, local_name, value_at

LONGEST_INHERITANCE = 10  # styles; they may be based on each other in a circle
# The properties of a run that matter here, each with the attribute that holds its value.
RUN_PROPERTIES = {
    **dict.fromkeys(("strike", "dstrike", "vanish", "color", "highlight", "vertAlign"), "w:val"),
    "shd": "w:fill",  # shading
    "rFonts": "w:ascii",
}
PARAGRAPH_SHADING = "paragraph shd"  # kept with the properties that its runs inherit
WHITE = "ffffff"
UNPAINTED = ("", "auto", WHITE, "none", "white")
BODY_TEXT_LEVEL = "9"  # the outline level of what is no heading
STYLE_WITH_LEVEL = re.compile(r"(?:heading|list \w+) (\d)")  # "heading 2", "list bullet 3"


class RunStyle(NamedTuple):
    """How a run of text shows."""

    is_struck: bool
    is_hidden: bool
    is_white: bool  # and neither the run nor its paragraph has a colour behind it
    is_superscript: bool
    font: str


class ParagraphRole(NamedTuple):
    """Where a paragraph stands in the document's outline."""

    is_heading: bool
    depth: int  # a heading's level, or an item's nesting
    list_id: str  # of its automatic numbering, or ""
    list_level: int


class WordStyles:
    """The styles of a document, with what each inherits."""

    def __init__(self, styles: Any) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in styles}
        self._defaults = run_properties(child_at(styles, "docDefaults/rPrDefault"))
        self._properties_by_style: dict[str, dict[str, str]] = {}

    def paragraph_properties(self, paragraph: Any) -> dict[str, str]:
        """The properties that the runs of a paragraph inherit."""
        inherited = self._properties(value_at(paragraph, "pPr/pStyle") or "Normal")
        return self._defaults | inherited | _paragraph_shading(paragraph)

    def run_style(self, run: Any, inherited: dict[str, str]) -> RunStyle:
        """How a run shows, given the properties of its paragraph."""
        of_style = self._properties(value_at(run, "rPr/rStyle") or "")
        properties = inherited | of_style | run_properties(run)
        is_unpainted = all(
            properties.get(name, "").lower() in UNPAINTED
            for name in ("shd", "highlight", PARAGRAPH_SHADING)
        )
        return RunStyle(
            is_struck=is_on(properties.get("strike")) or is_on(properties.get("dstrike")),
            is_hidden=is_on(properties.get("vanish")),
            is_white=properties.get("color", "").lower() == WHITE and is_unpainted,
            is_superscript=properties.get("vertAlign") == "superscript",
            font=properties.get("rFonts", ""),
        )

    def is_contents(self, paragraph: Any) -> bool:
        """Whether the paragraph has the style of an entry in a table of contents."""
        style = self._styles.get(value_at(paragraph, "pPr/pStyle") or "")
        return (value_at(style, "name") or "").lower().startswith("toc ")

    def role(self, paragraph: Any) -> ParagraphRole:
        """Whether the paragraph is a heading, how deep it stands, and which list it is in."""
        chain = [paragraph, *self._with_bases(value_at(paragraph, "pPr/pStyle") or "")]

        def inherited(path: str) -> str:
            return next(filter(None, (value_at(element, path) for element in chain)), "")

        style, outline_level = inherited("name").lower(), inherited("pPr/outlineLvl")
        is_heading = (
            style.startswith("heading")
            or style == "title"
            or outline_level not in ("", BODY_TEXT_LEVEL)
        )
        depth = list_level = int(inherited("pPr/numPr/ilvl") or 0)
        if named := STYLE_WITH_LEVEL.fullmatch(style):
            # Headings count their depth from 1, and items from 0.
            depth = max(depth, int(named[1]) if is_heading else int(named[1]) - 1)
        elif is_heading and outline_level:
            depth = int(outline_level) + 1
        return ParagraphRole(is_heading, depth, inherited("pPr/numPr/numId"), list_level)

    def _with_bases(self, style_id: str) -> list[Any]:
        """A style, then those that it is based on."""
        chain: list[Any] = []
        while style_id in self._styles and len(chain) < LONGEST_INHERITANCE:
            chain.append(self._styles[style_id])
            style_id = value_at(chain[-1], "basedOn") or ""
        return chain

    def _properties(self, style_id: str) -> dict[str, str]:
        if style_id not in self._properties_by_style:
            properties: dict[str, str] = {}
            for style in reversed(self._with_bases(style_id)):
                properties |= _paragraph_shading(style) | run_properties(style)
            self._properties_by_style[style_id] = properties
        return self._properties_by_style[style_id]


def run_properties(owner: Any) -> dict[str, str]:
    """The `RUN_PROPERTIES` that a run, a style or a list's level sets itself."""
    if (properties := child_at(owner, "rPr")) is None:
        return {}
    found = {}
    for element in properties:
        name = local_name(element)
        if name not in RUN_PROPERTIES:
            continue
        value = element.get(qn(RUN_PROPERTIES[name]), "")
        # A font that is set only for other scripts leaves the inherited one in force.
        if name == "rFonts" and not value and not element.get(qn("w:asciiTheme")):
            continue
        found[name] = value
    return found


def _paragraph_shading(owner: Any) -> dict[str, str]:
    shading = child_at(owner, "pPr/shd")
    return {} if shading is None else {PARAGRAPH_SHADING: shading.get(qn("w:fill"), "")}
