"""Rows of dots. They lead to a page in a table of contents, and elsewhere to a value."""

import re
from dataclasses import replace
from itertools import groupby

from samesense.documents.document import Block
from samesense.documents.labels import split_label

LEADER = re.compile(r"\.{4,}|(?:\. ){3,}\.(?!\d)|…{2,}\.*|·{4,}|_{4,}")
PAGE = re.compile(r"\d{1,4}|[ivx]{1,5}")
CONTENTS_TITLE = re.compile(r"(?:table of )?contents:?|index", re.IGNORECASE)


def without_leaders(blocks: list[Block]) -> list[Block]:
    """Drops the entries of a table of contents. Any other line with a leader becomes a row."""
    if not any(LEADER.search(block.text) for block in blocks):
        return blocks
    positions = {_title(block.text): index for index, block in enumerate(blocks)}
    entries = [_entry(block) for block in blocks]
    kept: list[Block] = []
    for is_entry, group in groupby(range(len(blocks)), lambda index: bool(entries[index])):
        run = list(group)
        is_titled = bool(kept and CONTENTS_TITLE.fullmatch(kept[-1].text))
        listing = [entry for index in run if (entry := entries[index])]
        if is_entry and _is_contents(listing, positions, is_titled):
            run = [
                at for at, (title, _) in zip(run, listing, strict=True) if title not in positions
            ]
        kept += [_as_row(blocks[index]) for index in run]
    return kept


def _title(text: str) -> str:
    text = re.sub(r"^[\d. ]+", "", split_label(text.replace("|", " ").strip())[1])
    return " ".join(text.lower().split())


def _entry(block: Block) -> tuple[str, int] | None:
    """The title and the page, if the line has the form of an entry."""
    *titles, page = (part.strip(" |") for part in LEADER.split(block.text))
    if not (titles and PAGE.fullmatch(page)):
        return None
    return _title(titles[0]), int(page) if page.isdigit() else 0


def _is_contents(
    entries: list[tuple[str, int]], positions: dict[str, int], is_titled: bool
) -> bool:
    """A price list has the same form, but it does not name the headings in their order."""
    found = [(page, positions[title]) for title, page in entries if title in positions]
    if is_titled:
        return 2 * len(found) >= len(entries)
    pages = [page for page, _ in found]
    is_possible = pages == sorted(pages) and all(page <= index for page, index in found)
    return 2 * len(found) > len(entries) and is_possible


def _as_row(block: Block) -> Block:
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
