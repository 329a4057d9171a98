"""Rectangles on a page, in points from its lower left corner, and what stands in them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

BAND_HEIGHT = 12  # points
HIGHEST_PAGE = 15_000  # PDF's own limit, rounded up

T = TypeVar("T")


class Box(NamedTuple):
    """A rectangle on a page."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        """The width in points."""
        return self.right - self.left

    @property
    def height(self) -> float:
        """The height in points."""
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        """The x and the y of its middle."""
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def contains(self, x: float, y: float) -> bool:
        """Whether a point lies in the box."""
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    @classmethod
    def around(cls, points: list[tuple[float, float]]) -> "Box":
        """The smallest box that holds the points."""
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))


class PageText(NamedTuple):
    """A word, or a run of words, and where it stands."""

    text: str
    box: Box


class RawItem(NamedTuple):
    """Something on a page that is not its text."""

    kind: str  # picture, shape, link, comment, annotation, choices or hidden
    content: str  # its words, its address or its digest
    text: str  # a link's text, or an annotation's description
    box: Box


class BoxIndex(Generic[T]):
    """Things filed in horizontal bands of the page, so that a search looks at few of them."""

    def __init__(self, things: Iterable[tuple[Box, T]]) -> None:
        self._bands: dict[int, list[tuple[Box, T]]] = defaultdict(list)
        for box, thing in things:
            for band in _bands(box):
                self._bands[band].append((box, thing))

    def touching(self, box: Box) -> list[tuple[Box, T]]:
        """The things whose boxes meet this one. One may come twice."""
        if not self._bands:
            return []
        return [
            (other, thing)
            for band in _bands(box)
            for other, thing in self._bands.get(band, ())
            if other.left <= box.right and box.left <= other.right
            if other.bottom <= box.top and box.bottom <= other.top
        ]


def _bands(box: Box) -> range:
    return range(
        int(max(box.bottom, 0) // BAND_HEIGHT), int(min(box.top, HIGHEST_PAGE) // BAND_HEIGHT) + 1
    )
