"""Which block stands under which: subheadings, subclauses, and the items after a lead-in."""

import re
from collections.abc import Hashable, Iterator

from samesense.documents.document import BULLET, Block

NUMBER = re.compile(r"\d+(?:\.\d+)*")
ROMAN = re.compile(r"[ivx]+")
LONGEST_CAPTION = 8  # words
CAPTION = "caption"


def parents_of(blocks: list[Block]) -> list[int | None]:
    """For each block, the index of the one that it stands under.

    Text directly under a heading has none, because headings are compared on their own.
    """
    parents: list[int | None] = []
    headings: list[tuple[int, int]] = []  # level and index
    open_blocks: dict[Hashable, int] = {}  # by the style of their labels, outermost first
    for index, (block, style) in enumerate(zip(blocks, _styles(blocks), strict=True)):
        if block.is_heading:
            level = block.depth + block.label.rstrip(".").count(".")
            while headings and headings[-1][0] >= level:
                headings.pop()
            parents.append(headings[-1][1] if headings else None)
            headings.append((level, index))
            open_blocks.clear()
            continue
        while style in open_blocks:
            open_blocks.popitem()
        if not block.label and index and blocks[index - 1].is_item:  # the list has ended
            while open_blocks and _ends_with_list(blocks[_innermost(open_blocks)]):
                open_blocks.popitem()
        parents.append(_innermost(open_blocks) if open_blocks else None)
        if style:
            open_blocks[style] = index
    return parents


def leading_rows(blocks: list[Block]) -> dict[int, tuple[int, int | None]]:
    """For each row: its table's first row; and if its first cell is blank, the row that has one."""
    leaders: dict[int, tuple[int, int | None]] = {}
    first = named = 0
    for index, block in enumerate(blocks):
        if not block.cells:
            first = named = index + 1
            continue
        named = index if block.cells[0] else named
        leaders[index] = first, None if block.cells[0] else named
    return leaders


def closing_blocks(blocks: list[Block]) -> set[int]:
    """The paragraphs after a section's last clause. They may close the whole section."""
    closing: set[int] = set()
    pending: list[int] = []
    is_last = True
    for index, block in reversed(list(enumerate(blocks))):
        if not (block.label or block.is_heading or _is_caption(block)):
            pending.append(index)
            continue
        if is_last and block.label and block.text.endswith("."):
            closing.update(pending)
        pending, is_last = [], block.is_heading or (is_last and not block.label)
    return closing


def _ends_with_list(block: Block) -> bool:
    """An item or its lead-in, unlike a clause or a caption."""
    return block.is_item or (not block.label and block.text.endswith((":", ".")))


def _innermost(open_blocks: dict[Hashable, int]) -> int:
    return next(reversed(open_blocks.values()))


def _styles(blocks: list[Block]) -> Iterator[Hashable]:
    """Blocks of one style are siblings. A block without a style has no children."""
    letter = ""
    for block, following in zip(blocks, [*blocks[1:], Block("")], strict=False):
        stem = block.label.strip("().")
        if not stem:
            yield CAPTION if _is_caption(block) or (following.is_item and not block.cells) else None
        elif stem == BULLET:
            yield BULLET, block.depth
        elif number := NUMBER.search(stem):
            yield "1", number[0].count("."), block.label.endswith(")"), block.depth
        elif ROMAN.fullmatch(stem.lower()) and letter + stem.lower() not in ("hi", "uv", "wx"):
            yield "i", stem.isupper(), block.depth
        else:
            letter = stem.lower()
            yield "a", stem.isupper(), block.depth


def _is_caption(block: Block) -> bool:
    """A lead-in, or a short line such as "The Tenant" that is not marked as a heading."""
    is_short = len(block.text.split()) <= LONGEST_CAPTION and block.text[-1:].isalpha()
    return not block.cells and (block.text.endswith(":") or is_short)
