"""Joins the lines of a PDF, or of hard-wrapped text, into paragraphs."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from samesense.documents.document import BULLET, LINE_END_HYPHEN, Block
from samesense.documents.labels import comes_next, split_label
from samesense.documents.leaders import LEADER
from samesense.documents.symbols import check_mark

# "3", "Page 3 of 12", "- 3 -"
PAGE_NUMBER = re.compile(r"(?:page |[-–] ?)?\d{1,4}(?: ?(?:of|/) ?\d{1,4}| ?[-–])?", re.IGNORECASE)
# The end of "Late return ...... $75"
ENTRY_END = re.compile(rf"(?:{LEADER.pattern}) ?\S*\d\S*$")
LONGEST_ENTRY_END = 60  # characters; searching a whole line of dots would be slow


class TextLine(NamedTuple):
    """A line, and how it stands to the one above."""

    cells: Sequence[str]  # one, unless it is a table's row
    is_apart: bool  # set off by a gap or by another font size
    is_wrapped: bool  # its first word had no room in the line above


def blocks_from_lines(lines: Iterable[TextLine]) -> list[Block]:
    """The paragraphs and the table rows that the lines form."""
    blocks: list[Block] = []
    paragraph: list[str] = []
    for line in lines:
        is_row = len(line.cells) > 1
        if paragraph and (is_row or not _continues(paragraph, line)):
            blocks.append(Block(join_lines(paragraph)))
            paragraph = []
        if is_row:
            blocks.append(Block.row(list(line.cells)))
        else:
            paragraph.append(line.cells[0])
    return [*blocks, Block(join_lines(paragraph))]


def join_lines(lines: Sequence[str]) -> str:
    """The lines as one text. A hyphen that may only break a word becomes `LINE_END_HYPHEN`."""
    parts = []
    for line, next_line in zip_longest(lines, lines[1:], fillvalue=""):
        before_hyphen = line[-2:-1] if line.endswith("-") else ""
        if not before_hyphen.isalnum():
            parts.append(f"{line} ")
        elif not (before_hyphen.isalpha() and next_line[:1].isalpha()):  # "30-" and "day"
            parts.append(line)
        elif next_line.startswith(("and ", "or ")):  # "short-" and "and long-term"
            parts.append(f"{line} ")
        else:
            parts.append(line.removesuffix("-") + LINE_END_HYPHEN)
    return "".join(parts).strip()


def _continues(paragraph: list[str], line: TextLine) -> bool:
    """Whether the line belongs to the paragraph whose lines stand above it."""
    text, above = line.cells[0], paragraph[-1]
    if line.is_apart or check_mark(text[0]) or ENTRY_END.search(above[-LONGEST_ENTRY_END:]):
        return False
    label, _ = split_label(text)
    if not label:
        return line.is_wrapped or text[0].islower()
    if not line.is_wrapped or above.endswith((".", ":", ";", "?", "; and", "; or")):
        return False
    # A sentence may happen to wrap just before a number or a dash.
    paragraph_label, _ = split_label(paragraph[0])
    if label == BULLET:
        return text[0] in "-–—+" and paragraph_label != BULLET
    return not comes_next(label, paragraph_label)
