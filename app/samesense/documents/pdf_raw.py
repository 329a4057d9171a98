"""Places a PDF's pictures, shapes, links and annotations by the text that they stand beside."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from samesense.documents.document import Raw, RawKind
from samesense.documents.pdf_layout import Run
from samesense.documents.raw import link, opaque
from samesense.errors import InvalidInputError

WORDED = {"comment": RawKind.COMMENT, "hidden": RawKind.HIDDEN, "choices": RawKind.CHOICES}
LARGEST_MARK = 30  # points
MOST_MARKS_A_PAGE = 200  # more shapes than this are one drawing
MOST_STEPS = 20_000_000


def raw_content(items: list[list[Any]], pages: list[list[Run]]) -> Iterator[Raw]:
    """`items` holds each page's raw content, as the reading process gives it."""
    seen: set[tuple[object, ...]] = set()
    steps = 0
    for own, runs in zip(items, pages, strict=True):
        shapes = [content for kind, content, *_ in own if kind == "shape"]
        if len(shapes) > MOST_MARKS_A_PAGE:
            yield opaque(RawKind.SHAPE, "".join(shapes))
            own = [item for item in own if item[0] != "shape"]
        if (steps := steps + len(own) * len(runs)) > MOST_STEPS:
            raise InvalidInputError("The PDF has too many pictures and links. Compare it in parts.")
        for kind, content, covered, box in own:
            place = Run(covered, *box)
            near = _nearest(place, runs)
            # A logo or an ornament recurs on every page, however many there are.
            is_ornament = kind in ("picture", "shape") and not (near and _is_level(place, near))
            identity = content, *map(round, box)
            if not (is_ornament and identity in seen):
                seen.add(identity)
                for each in _raw(kind, content, place, near):
                    yield replace(each, near=near.text if near else "")


def _raw(kind: str, content: str, place: Run, near: Run | None) -> list[Raw]:
    if kind in WORDED:
        return [Raw(WORDED[kind], " ".join(content.split()))]
    if kind == "link":
        is_spelt_out = len(place.text) > 10 and place.text.strip(" .,") in content  # over two lines
        return [] if is_spelt_out and "/" in place.text else link(place.text, content)
    if kind == "annotation":
        return [opaque(RawKind.COMMENT, content, place.text)]
    if near and max(place.height, place.right - place.left) <= LARGEST_MARK:
        # A tick means something else beside another word, or in another column.
        content += f" {near.text[:20]} {(place.left - near.left) // LARGEST_MARK}"
    return [opaque(RawKind.PICTURE if kind == "picture" else RawKind.SHAPE, content)]


def _is_level(place: Run, run: Run) -> bool:
    return place.bottom < (run.bottom + run.top) / 2 < place.top


def _nearest(place: Run, runs: list[Run]) -> Run | None:
    """The run that it stands in or beside, or else the one above."""
    if beside := [run for run in runs if _is_level(place, run)]:
        return min(beside, key=lambda run: max(run.left - place.right, place.left - run.right))
    above = [run for run in runs if run.top > place.top]
    return min(above, key=lambda run: run.bottom, default=None)
