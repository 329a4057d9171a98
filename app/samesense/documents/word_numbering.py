"""Counts Word's automatic numbers, which a .docx does not store as text."""

import re
from collections.abc import Iterable
from typing import Any

from docx.oxml.ns import qn

from samesense.documents.document import BULLET
from samesense.documents.labels import format_count
from samesense.documents.symbols import as_seen, check_mark
from samesense.documents.word_package import child_at, value_at
from samesense.documents.word_styles import run_properties

COUNT_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
PLACEHOLDER = re.compile(r"%(\d)")  # in a pattern such as "%1.%2", the count of that level
LONGEST_PATTERN = 100  # characters


class WordNumbering:
    """The lists of a document, and how far each has counted.

    A list (`num`) takes its levels from a definition (`abstractNum`), and may override some. Lists
    that share a definition also share their counts.
    """

    def __init__(self, numbering_parts: Iterable[Any]) -> None:
        self._definition_of: dict[str, str] = {}  # by list
        self._levels: dict[str, dict[int, Any]] = {}  # by definition, then level
        self._counts: dict[str, dict[int, int]] = {}  # the same
        self._overrides: dict[tuple[str, int], Any] = {}  # by list and level
        self._restarts: dict[tuple[str, int], int] = {}  # the same
        for root in numbering_parts:
            for definition in root.iterchildren(qn("w:abstractNum")):
                self._levels[definition.get(qn("w:abstractNumId"))] = {
                    int(level.get(qn("w:ilvl"))): level for level in definition.iter(qn("w:lvl"))
                }
            for element in root.iterchildren(qn("w:num")):
                self._add_list(element)

    def _add_list(self, element: Any) -> None:
        list_id = element.get(qn("w:numId"))
        self._definition_of[list_id] = value_at(element, "abstractNumId") or ""
        for override in element.iterchildren(qn("w:lvlOverride")):
            level = int(override.get(qn("w:ilvl")))
            if start := value_at(override, "startOverride"):
                self._restarts[list_id, level] = int(start)
            if (level_format := child_at(override, "lvl")) is not None:
                self._overrides[list_id, level] = level_format

    def next_label(self, list_id: str, level: int) -> str:
        """Counts one more paragraph of a list, and returns its label. No list gives ""."""
        definition = self._definition_of.get(list_id, "")
        levels = self._levels.get(definition, {})
        level_format = self._overrides.get((list_id, level), levels.get(level))
        if level_format is None:
            return ""
        pattern = (value_at(level_format, "lvlText") or "")[:LONGEST_PATTERN]
        if value_at(level_format, "numFmt") == "bullet":
            font = run_properties(level_format).get("rFonts", "")
            return check_mark(as_seen(pattern, font)) or BULLET

        def start_of(level: int) -> int:
            return int(value_at(levels.get(level), "start") or 1)

        # The levels below this one start again.
        so_far = self._counts.get(definition, {})
        counts = {other: count for other, count in so_far.items() if other <= level}
        count = counts[level] + 1 if level in counts else start_of(level)
        counts[level] = self._restarts.pop((list_id, level), count)
        self._counts[definition] = counts

        def fill(placeholder: re.Match[str]) -> str:
            shown = int(placeholder[1]) - 1
            style = COUNT_STYLES.get(value_at(levels.get(shown), "numFmt") or "", "1")
            return format_count(counts.get(shown, start_of(shown)), style)

        return PLACEHOLDER.sub(fill, pattern).strip()
