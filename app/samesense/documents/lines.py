"""Joins the lines of a page, or of hard-wrapped text, into paragraphs."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from samesense.documents.document import BULLET, LINE_END_HYPHEN, Block
from samesense.documents.labels import following, split_label, stem
from samesense.documents.leaders import LEADER
from samesense.documents.symbols import mark_of

PAGE_NUMBER = re.compile(r"(?:page |[-–] ?)?\d{1,4}(?: ?(?:of|/) ?\d{1,4}| ?[-–])?", re.IGNORECASE)
ENDS_ENTRY = re.compile(rf"(?:{LEADER.pattern}) ?\S*\d\S*$")  # a leader, then a page or a price


class Line(NamedTuple):
    cells: Sequence[str]  # one, unless it is a table's row
    is_apart: bool  # from the line above, by a gap or a change of type
    is_wrapped: bool  # its first word had no room in the line above


def paragraphs(lines: Iterable[Line]) -> list[Block]:
    blocks: list[Block] = []
    pending: list[str] = []
    for line in lines:
        if pending and (len(line.cells) > 1 or not _continues(pending, line)):
            blocks.append(Block(joined(pending)))
            pending = []
        if len(line.cells) > 1:
            blocks.append(Block.row(list(line.cells)))
        else:
            pending.append(line.cells[0])
    return [*blocks, Block(joined(pending))]


def joined(lines: Sequence[str]) -> str:
    parts = []
    for line, after in zip(lines, [*lines[1:], ""], strict=False):
        if line.endswith("-") and line[-2:-1].isalpha() and after[:1].isalpha():
            is_suspended = after.startswith(("and ", "or "))  # "short- and long-term"
            parts.append(line + " " if is_suspended else line[:-1] + LINE_END_HYPHEN)
        else:
            parts.append(line if line.endswith("-") and line[-2:-1].isalnum() else line + " ")
    return "".join(parts).strip()


def _continues(pending: list[str], line: Line) -> bool:
    text = line.cells[0]
    if line.is_apart or mark_of(text[0]) or ENDS_ENTRY.search(pending[-1][-60:]):
        return False
    if not (label := split_label(text)[0]):
        return line.is_wrapped or text[0].islower()
    if not line.is_wrapped or pending[-1].endswith((".", ":", ";", "?", "; and", "; or")):
        return False
    # A sentence may happen to wrap just before a number or a dash.
    opening = split_label(pending[0])[0]
    if label == BULLET:
        return text[0] in "-–—+" and opening != BULLET
    return stem(label) not in following(opening)
