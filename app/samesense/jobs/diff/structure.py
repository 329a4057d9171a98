"""Finds which block stands under which: subheadings, subclauses, and the items after a lead-in."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from samesense.documents.document import BULLET, Block
from samesense.documents.labels import label_stem

CLAUSE_NUMBER = re.compile(r"\d+(?:\.\d+)*")  # 4, 4.2.1
ROMAN_NUMBER = re.compile(r"[ivx]+")
LETTER_BEFORE = {"i": "h", "v": "u", "x": "w"}  # after (h), (i) is a letter and not a number
LONGEST_CAPTION = 8  # words


class LeadingRows(NamedTuple):
    """The indexes of the rows that give a table row its meaning."""

    header: int  # the table's first row
    group: int | None  # if the row's first cell is blank, the last row above that fills it


def parents_of(blocks: list[Block]) -> list[int | None]:
    """For each block, the index of the one that it stands under.

    Text directly under a heading has none, because headings are compared on their own.
    """
    parents: list[int | None] = []
    headings: list[tuple[int, int]] = []  # the level and the index of each open one
    open_blocks: dict[Hashable, int] = {}  # by the style of their labels, outermost first
    for index, (block, style) in enumerate(zip(blocks, _label_styles(blocks), strict=True)):
        if block.is_heading:
            level = block.depth + block.label.rstrip(".").count(".")
            while headings and headings[-1][0] >= level:
                headings.pop()
            parents.append(headings[-1][1] if headings else None)
            headings.append((level, index))
            open_blocks.clear()
            continue
        while style in open_blocks:  # a block closes its sibling, and all that stands under that
            open_blocks.popitem()
        ends_a_list = not block.label and index > 0 and blocks[index - 1].is_item
        while ends_a_list and open_blocks and _belongs_to_list(blocks[_innermost(open_blocks)]):
            open_blocks.popitem()
        parents.append(_innermost(open_blocks) if open_blocks else None)
        if style:
            open_blocks[style] = index
    return parents


def leading_rows(blocks: list[Block]) -> dict[int, LeadingRows]:
    """For the index of each table row, the rows that it stands under."""
    leading: dict[int, LeadingRows] = {}
    header = group = 0
    for index, block in enumerate(blocks):
        if not block.cells:
            header = group = index + 1
        elif block.cells[0]:
            group = index
            leading[index] = LeadingRows(header, None)
        else:
            leading[index] = LeadingRows(header, group)
    return leading


def closing_blocks(blocks: list[Block]) -> set[int]:
    """The paragraphs after a section's last clause. They may belong to it, or to the section."""
    closing: set[int] = set()
    paragraphs: list[int] = []
    is_after_last_clause = True
    for index, block in reversed(list(enumerate(blocks))):
        if not (block.label or block.is_heading or _is_caption(block)):
            paragraphs.append(index)
            continue
        if is_after_last_clause and block.label and block.text.endswith("."):
            closing.update(paragraphs)
        paragraphs = []
        if block.is_heading:
            is_after_last_clause = True
        elif block.label:
            is_after_last_clause = False
    return closing


def _belongs_to_list(block: Block) -> bool:
    """Whether it is an item or a list's lead-in, and not a clause or a caption."""
    return block.is_item or (not block.label and block.text.endswith((":", ".")))


def _innermost(open_blocks: dict[Hashable, int]) -> int:
    return next(reversed(open_blocks.values()))


def _label_styles(blocks: list[Block]) -> Iterator[Hashable]:
    """How each block is labelled. Equal styles are siblings, and None can have no children."""
    last_letter = ""
    for block, next_block in zip(blocks, [*blocks[1:], Block("")], strict=False):
        stem = label_stem(block.label)
        if not stem:
            leads_in = next_block.is_item and not block.cells
            yield "caption" if leads_in or _is_caption(block) else None
        elif stem == BULLET:
            yield "bullet", block.depth
        elif number := CLAUSE_NUMBER.search(stem):
            yield "number", number[0].count("."), block.label.endswith(")"), block.depth
        elif (
            ROMAN_NUMBER.fullmatch(stem.lower()) and LETTER_BEFORE.get(stem.lower()) != last_letter
        ):
            yield "roman", stem.isupper(), block.depth
        else:
            last_letter = stem.lower()
            yield "letter", stem.isupper(), block.depth


def _is_caption(block: Block) -> bool:
    """Whether it is a lead-in, or a short line such as "The Tenant" that is no marked heading."""
    is_short = len(block.text.split()) <= LONGEST_CAPTION and block.text[-1:].isalpha()
    return not block.cells and (block.text.endswith(":") or is_short)
