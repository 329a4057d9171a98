"""Handles leaders, the rows of dots in "Fees ...... 12". They lead to a page or to a value."""

import re
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from samesense.documents.document import Block
from samesense.documents.labels import split_label

LEADER = re.compile(r"\.{4,}|(?:\. ){3,}\.(?!\d)|…{2,}\.*|·{4,}|_{4,}")  # ...., . . . ., ____
PAGE = re.compile(r"\d{1,4}|[ivx]{1,5}")
CONTENTS_TITLE = re.compile(r"(?:table of )?contents:?|index", re.IGNORECASE)


class _ContentsEntry(NamedTuple):
    title: str
    page: int  # 0 for a Roman number


def without_leaders(blocks: list[Block]) -> list[Block]:
    """Drops the entries of a table of contents. Any other line with a leader becomes a row."""
    if not any(LEADER.search(block.text) for block in blocks):
        return blocks
    index_of_title = {_title(block.text): index for index, block in enumerate(blocks)}
    entry_of = [_as_entry(block) for block in blocks]
    kept: list[Block] = []
    for are_entries, group in groupby(range(len(blocks)), lambda index: bool(entry_of[index])):
        indexes = list(group)
        entries = list(filter(None, (entry_of[index] for index in indexes)))
        is_titled = bool(kept and CONTENTS_TITLE.fullmatch(kept[-1].text))
        if are_entries and _are_contents(entries, index_of_title, is_titled):
            # An entry that names no heading says something of its own, and stays.
            indexes = [
                index
                for index, entry in zip(indexes, entries, strict=True)
                if entry.title not in index_of_title
            ]
        kept += [_as_row(blocks[index]) for index in indexes]
    return kept


def _title(text: str) -> str:
    """The text in lower case and without its number, to match an entry with its heading."""
    _, text = split_label(text.replace("|", " ").strip())
    return " ".join(re.sub(r"^[\d. ]+", "", text).lower().split())


def _as_entry(block: Block) -> _ContentsEntry | None:
    """The title and the page, if the line has the form of an entry in a table of contents."""
    *titles, page = (part.strip(" |") for part in LEADER.split(block.text))
    if not (titles and PAGE.fullmatch(page)):
        return None
    return _ContentsEntry(_title(titles[0]), int(page) if page.isdigit() else 0)


def _are_contents(
    entries: list[_ContentsEntry], index_of_title: dict[str, int], is_titled: bool
) -> bool:
    """Tells a table of contents from a price list: most entries name headings, at likely pages."""
    naming = [entry for entry in entries if entry.title in index_of_title]
    if is_titled:
        return len(naming) >= len(entries) / 2
    pages = [entry.page for entry in naming]
    # A heading cannot have more pages than blocks before it.
    are_possible = all(entry.page <= index_of_title[entry.title] for entry in naming)
    return len(naming) > len(entries) / 2 and pages == sorted(pages) and are_possible


def _as_row(block: Block) -> Block:
    """Turns "Keys ...... 5" into a row of two cells. Any other leader is only taken out."""
    if not LEADER.search(block.text):
        return block
    if block.cells:
        cells = [LEADER.sub(" ", cell).strip() for cell in block.cells]
    else:
        cells = [part.strip() for part in LEADER.split(block.text) if part.strip()]
        if len(cells) != 2 or cells[1].endswith("."):  # blanks to fill in, within a sentence
            cells = [" ".join(cells)]
    row = Block.row(cells)
    return replace(block, text=row.text, cells=row.cells)
