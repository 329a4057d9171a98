"""Word's styles and automatic numbers: what they make of a paragraph and of a run."""

import re
from typing import Any, NamedTuple

from docx.oxml.ns import qn

from samesense.documents.document import BULLET, Block
from samesense.documents.labels import spelt
from samesense.documents.symbols import as_seen, mark_of
from samesense.documents.word_package import child, is_on, name_of, value

COUNT_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
LONGEST_INHERITANCE = 10
RUN_PROPERTIES = {"strike", "dstrike", "vanish", "color", "shd", "highlight", "rFonts", "vertAlign"}
UNPAINTED = ("", "auto", "ffffff", "none", "white")


class RunLook(NamedTuple):
    is_struck: bool
    is_hidden: bool
    is_white: bool  # on no colour of its own or of its paragraph
    is_raised: bool
    font: str


class Styles:
    """Says which paragraphs are headings, and counts the automatic numbers as Word does."""

    def __init__(self, styles: Any, numberings: list[Any]) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in styles}
        self._defaults = _run_properties(child(styles, "docDefaults/rPrDefault"))
        self._inherited: dict[str, dict[str, str]] = {}
        self._overrides: dict[tuple[str, int], Any] = {}
        self._levels: dict[str, dict[int, Any]] = {}
        self._series: dict[str, str] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, dict[int, int]] = {}
        for numbering in numberings:
            for abstract in numbering.iterchildren(qn("w:abstractNum")):
                self._levels[abstract.get(qn("w:abstractNumId"))] = {
                    int(level.get(qn("w:ilvl"))): level for level in abstract.iter(qn("w:lvl"))
                }
            for number in numbering.iterchildren(qn("w:num")):
                name = number.get(qn("w:numId"))
                self._series[name] = value(number, "abstractNumId") or ""
                for override in number.iterchildren(qn("w:lvlOverride")):
                    depth = int(override.get(qn("w:ilvl")))
                    if start := value(override, "startOverride"):
                        self._restarts[name, depth] = int(start)
                    if (level := child(override, "lvl")) is not None:
                        self._overrides[name, depth] = level

    def _chain(self, name: str) -> list[Any]:
        """A style and those that it is based on."""
        chain: list[Any] = []
        while name in self._styles and len(chain) < LONGEST_INHERITANCE:
            chain.append(self._styles[name])
            name = value(chain[-1], "basedOn") or ""
        return chain

    def _properties(self, name: str) -> dict[str, str]:
        if name not in self._inherited:
            self._inherited[name] = {}
            for style in reversed(self._chain(name)):
                self._inherited[name] |= _paragraph_shading(style) | _run_properties(style)
        return self._inherited[name]

    def paragraph_properties(self, paragraph: Any) -> dict[str, str]:
        """What the runs of a paragraph inherit."""
        inherited = self._properties(value(paragraph, "pPr/pStyle") or "Normal")
        return self._defaults | inherited | _paragraph_shading(paragraph)

    def look(self, run: Any, inherited: dict[str, str]) -> RunLook:
        """How a run shows, given the properties of its paragraph."""
        own = inherited | self._properties(value(run, "rPr/rStyle") or "") | _run_properties(run)
        fills = (own.get(name, "").lower() for name in ("shd", "highlight", "paragraph shd"))
        return RunLook(
            is_on(own.get("strike")) or is_on(own.get("dstrike")),
            is_on(own.get("vanish")),
            own.get("color", "").lower() == "ffffff" and all(fill in UNPAINTED for fill in fills),
            own.get("vertAlign") == "superscript",
            own.get("rFonts", ""),
        )

    def is_contents(self, paragraph: Any) -> bool:
        """Whether the paragraph has the style of an entry in a table of contents."""
        chain = self._chain(value(paragraph, "pPr/pStyle") or "")
        return bool(chain) and (value(chain[0], "name") or "").lower().startswith("toc ")

    def block(self, paragraph: Any, text: str) -> Block:
        """The paragraph with its label. Call it once for each, in order, since it counts."""
        chain = [paragraph, *self._chain(value(paragraph, "pPr/pStyle") or "")]

        def inherited(path: str) -> str:
            return next(filter(None, (value(each, path) for each in chain)), "")

        name, depth = inherited("name").lower(), int(inherited("pPr/numPr/ilvl") or 0)
        label = self._label(inherited("pPr/numPr/numId"), depth)
        if mark := mark_of(label):
            label, text = BULLET, f"{mark} {text}" if text.strip() else ""
        outline_level = inherited("pPr/outlineLvl")
        is_heading = name.startswith("heading") or name == "title" or outline_level not in ("", "9")
        if named_level := re.fullmatch(r"(?:heading|list \w+) (\d)", name):
            depth = max(depth, int(named_level[1]) - (not is_heading))
        elif is_heading and outline_level:
            depth = int(outline_level) + 1
        return Block(text, label, is_heading, depth=depth)

    def _label(self, name: str, depth: int) -> str:
        series = self._series.get(name, "")
        levels = self._levels.get(series, {})
        own = self._overrides.get((name, depth), levels.get(depth))
        if own is None:
            return ""
        pattern = (value(own, "lvlText") or "")[:100]
        if value(own, "numFmt") == "bullet":
            return mark_of(as_seen(pattern, _run_properties(own).get("rFonts", ""))) or BULLET

        def first(level: int) -> int:
            return int(value(levels.get(level), "start") or 1)

        def shown(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            style = COUNT_STYLES.get(value(levels.get(level), "numFmt") or "", "1")
            return spelt(counts.get(level, first(level)), style)

        counts = {at: n for at, n in self._counts.get(series, {}).items() if at <= depth}
        count = counts.get(depth, first(depth) - 1) + 1
        counts[depth] = self._restarts.pop((name, depth), count)
        self._counts[series] = counts
        return re.sub(r"%(\d)", shown, pattern).strip()


def _run_properties(owner: Any) -> dict[str, str]:
    found = {}
    properties = child(owner, "rPr")
    for element in () if properties is None else properties:
        if (name := name_of(element)) in RUN_PROPERTIES:
            attribute = {"shd": "w:fill", "rFonts": "w:ascii"}.get(name, "w:val")
            setting = element.get(qn(attribute), "")
            if setting or name != "rFonts" or element.get(qn("w:asciiTheme")):
                found[name] = setting
    return found


def _paragraph_shading(owner: Any) -> dict[str, str]:
    shading = child(owner, "pPr/shd")
    return {} if shading is None else {"paragraph shd": shading.get(qn("w:fill"), "")}
