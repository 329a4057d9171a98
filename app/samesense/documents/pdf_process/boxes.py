"""Places on a page, in points from its lower left corner."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

BAND = 12  # points
HIGHEST_PAGE = 15_000  # PDF's own limit, rounded up

T = TypeVar("T")


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def holds(self, x: float, y: float) -> bool:
        """Whether a point lies in the box."""
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    @classmethod
    def around(cls, points: list[tuple[float, float]]) -> "Box":
        """The smallest box that holds the points."""
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))


class Word(NamedTuple):
    text: str
    box: Box


RawItem = tuple[str, str, str, Box]  # its kind, its content, the text that it covers, its place


class Bands(Generic[T]):
    """Things by their height on the page, so that a word is checked against few of them."""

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
    return range(int(max(box.bottom, 0) // BAND), int(min(box.top, HIGHEST_PAGE) // BAND) + 1)
