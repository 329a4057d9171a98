"""Makes raw content of a PDF's pictures, shapes, links and annotations, with the text by each."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from samesense.documents.document import RawContent, RawKind
from samesense.documents.pdf_layout import TextRun
from samesense.documents.raw import raw_by_digest, raw_link
from samesense.errors import InvalidInputError

# The kinds that the reading process reports with words as their content, and those with a digest.
WORDED_KINDS = {"comment": RawKind.COMMENT, "hidden": RawKind.HIDDEN, "choices": RawKind.CHOICES}
DRAWN_KINDS = {"picture": RawKind.PICTURE, "shape": RawKind.SHAPE}
LARGEST_MARK = 30  # points; a picture or shape up to this size may be a tick
MARK_CONTEXT_LENGTH = 20  # characters of the text beside such a mark
LONGEST_LINK_WORD = 10  # characters; a longer part of an address is no word for the link
MOST_SHAPES_A_PAGE = 200  # more than these are taken as one drawing
MOST_STEPS = 20_000_000  # each compares an item with a run


def raw_content(items_by_page: list[list[Any]], pages: list[list[TextRun]]) -> Iterator[RawContent]:
    """The raw content of all pages. The items are `pdf_process.boxes.RawItem`s, read from JSON."""
    seen: set[tuple[object, ...]] = set()
    steps = 0
    for items, runs in zip(items_by_page, pages, strict=True):
        shapes = [content for kind, content, *_ in items if kind == "shape"]
        if len(shapes) > MOST_SHAPES_A_PAGE:
            yield raw_by_digest(RawKind.SHAPE, "".join(shapes))
            items = [item for item in items if item[0] != "shape"]
        steps += len(items) * len(runs)
        if steps > MOST_STEPS:
            raise InvalidInputError("pdf_too_many_pictures")
        for kind, content, text, box in items:
            area = TextRun(text, *box)
            near = _nearest(area, runs)
            # A logo or an ornament counts once, or a new page would be a change.
            is_ornament = kind in DRAWN_KINDS and not (near and _is_level(area, near))
            identity = content, *map(round, box)
            if is_ornament and identity in seen:
                continue
            seen.add(identity)
            for raw in _to_raw(kind, content, area, near):
                yield replace(raw, near=near.text if near else "")


def _to_raw(kind: str, content: str, area: TextRun, near: TextRun | None) -> list[RawContent]:
    if kind in WORDED_KINDS:
        return [RawContent(WORDED_KINDS[kind], " ".join(content.split()))]
    if kind == "link":
        return [] if _is_part_of_address(area.text, content) else raw_link(area.text, content)
    if kind == "annotation":
        return [raw_by_digest(RawKind.COMMENT, content, area.text)]
    if near and max(area.height, area.right - area.left) <= LARGEST_MARK:
        # A tick means something else beside another word, or in another column.
        column = (area.left - near.left) // LARGEST_MARK
        content += f" {near.text[:MARK_CONTEXT_LENGTH]} {column}"
    return [raw_by_digest(DRAWN_KINDS[kind], content)]


def _is_part_of_address(text: str, address: str) -> bool:
    """Whether a link's text is one line of its own address, which was wrapped."""
    return len(text) > LONGEST_LINK_WORD and "/" in text and text.strip(" .,") in address


def _is_level(area: TextRun, run: TextRun) -> bool:
    return area.bottom < (run.bottom + run.top) / 2 < area.top


def _nearest(area: TextRun, runs: list[TextRun]) -> TextRun | None:
    """The run that the area stands in or beside, or else the one above it."""
    if beside := [run for run in runs if _is_level(area, run)]:
        return min(beside, key=lambda run: max(run.left - area.right, area.left - run.right))
    above = [run for run in runs if run.top > area.top]
    return min(above, key=lambda run: run.bottom, default=None)
