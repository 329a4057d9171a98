"""What is painted on a page beside the text: lines through it, boxes over it, and pictures."""

import ctypes
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw as c

from .boxes import Bands, Box, RawItem

THICKEST_LINE, LARGEST_BULLET = 2.5, 7  # points
DEEPEST_FORM = 15
RENDERED_SIZE = 800  # pixels
MOST_SEGMENTS = 30_000  # on a page; of the rest of a map, only the sizes of its paths are compared
MOST_DECODED_PIXELS = 2_000_000
WHITE = (255, 255, 255)

Color = tuple[int, int, int]
Point = tuple[float, float]


class Paint(NamedTuple):
    """A filled area."""

    order: int
    color: Color | None  # none for a picture, or where what is behind shows through


class _Shape(NamedTuple):
    points: list[Point]
    is_rectangle: bool


class Graphics:
    """The objects of one page."""

    def __init__(self, page: Any) -> None:
        self.lines: list[Box] = []  # the thin, level ones
        self._orders: dict[int, int] = {}  # of the text objects, by their addresses
        self._paints: list[tuple[Box, Paint]] = []
        self._shapes: list[_Shape] = []
        self._pictures: list[RawItem] = []
        self._page, self._page_box = page, Box(*page.get_bbox())
        self._unexamined: list[tuple[int, int]] = []
        self._count = self._segments = 0
        for index in range(c.FPDFPage_CountObjects(page)):
            self._add(c.FPDFPage_GetObject(page, index), pdfium.PdfMatrix(), 0)
        self._painted = Bands(self._paints)
        self._inks: dict[int, Color | None] = {}

    def _add(self, thing: Any, outer: Any, depth: int) -> None:
        self._count += 1
        kind = c.FPDFPageObj_GetType(thing)
        if kind == c.FPDF_PAGEOBJ_TEXT:
            self._orders[_address(thing)] = self._count
            return
        if kind == c.FPDF_PAGEOBJ_PATH and self._segments > MOST_SEGMENTS:
            self._unexamined.append(_size(thing))
            return
        own = c.FS_MATRIX()
        c.FPDFPageObj_GetMatrix(thing, own)
        matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
        if kind == c.FPDF_PAGEOBJ_FORM and depth < DEEPEST_FORM:
            for index in range(c.FPDFFormObj_CountObjects(thing)):
                self._add(c.FPDFFormObj_GetObject(thing, index), matrix, depth + 1)
        elif kind == c.FPDF_PAGEOBJ_PATH:
            self._add_path(thing, matrix)
        elif kind == c.FPDF_PAGEOBJ_IMAGE:
            box = Box(*matrix.on_rect(0, 0, 1, 1))
            self._paints.append((box, Paint(self._count, None)))
            self._pictures.append(("picture", picture_digest(thing), "", box))
        elif kind == c.FPDF_PAGEOBJ_SHADING:
            self._paints.append((self._page_box, Paint(self._count, None)))

    def _add_path(self, path: Any, matrix: Any) -> None:
        fill_mode, is_stroked = ctypes.c_int(), ctypes.c_int()
        c.FPDFPath_GetDrawMode(path, fill_mode, is_stroked)
        color, alpha = _fill(path)
        is_filled = bool(fill_mode.value and alpha)
        if not (is_filled or is_stroked.value):
            return
        self._segments += c.FPDFPath_CountSegments(path)
        if self._segments > MOST_SEGMENTS:
            self._unexamined.append(_size(path))
            return
        outlines = list(_outlines(path, matrix))
        for points in outlines:
            box = Box.around(points)
            is_square = all(
                abs(a[0] - b[0]) < 0.5 or abs(a[1] - b[1]) < 0.5 for a, b in pairwise(points)
            )
            if box.height <= THICKEST_LINE:
                self.lines.append(box)
            elif box.width > THICKEST_LINE:
                if is_filled:
                    # Several outlines may leave holes, and a blend mode lets text show through.
                    is_solid = is_square and len(outlines) == 1 and len(points) <= 5
                    is_solid = is_solid and not c.FPDFPageObj_HasTransparency(path)
                    self._paints.append((box, Paint(self._count, color if is_solid else None)))
                if not is_square or (is_filled and color != WHITE):
                    self._shapes.append(_Shape(points, is_square))

    def hides(self, text_object: Any, box: Box) -> bool:
        """Whether text in this box is off the page, painted over, or not told from its ground."""
        x, y = box.centre
        if not self._page_box.holds(x, y):
            return True
        if not text_object:
            return False
        address = _address(text_object)
        if address not in self._inks:
            color, alpha = _fill(text_object)
            mode = c.FPDFTextObj_GetTextRenderMode(text_object)
            self._inks[address] = (
                None if mode == c.FPDF_TEXTRENDERMODE_INVISIBLE or not alpha else color
            )
        paints = [paint for _, paint in self._painted.touching(Box(x, y, x, y))]
        order = self._orders.get(address, self._count)
        top = max(paints, default=Paint(0, WHITE), key=lambda paint: paint.order)
        covers = [paint.color for paint in paints if paint.color and paint.order > order]
        if covers:
            return covers[-1] in self._colors_in(box)
        # Invisible text on a picture is what text recognition read there.
        if top.color is None or self._inks[address] not in (None, top.color):
            return False
        return not paints or self._colors_in(box) <= {top.color}

    def _colors_in(self, box: Box) -> set[tuple[int, ...]]:
        """A sample of what is really shown, since a fill may be clipped, or be a gradient."""
        bitmap = self._bitmap
        x, y = box.centre
        shown = set()
        for share in (-0.4, -0.2, 0, 0.2, 0.4):
            column, row = bitmap.get_posconv(self._page).to_bitmap(x + share * box.width, y)
            if 0 <= column < bitmap.width and 0 <= row < bitmap.height:
                start = row * bitmap.stride + column * bitmap.n_channels
                shown.add(tuple(bitmap.buffer[start : start + 3]))
        return shown

    @cached_property
    def _bitmap(self) -> Any:
        scale = RENDERED_SIZE / max(*self._page.get_size(), 1)
        return self._page.render(scale, draw_annots=False, may_draw_forms=False, rev_byteorder=True)

    def raw(self, words: list[Box]) -> Iterator[RawItem]:
        """The pictures, and the shapes that are not rules, bullets or the ground of some text."""
        yield from self._pictures
        if self._unexamined:
            yield "shape", _digest(self._unexamined), "", self._page_box
        written = Bands((box, None) for box in words) if self._shapes else Bands[None]([])
        rings = Bands(
            (Box.around(each.points), None) for each in self._shapes if not each.is_rectangle
        )
        for shape in self._shapes:
            box = Box.around(shape.points)
            is_closed = shape.is_rectangle or len(shape.points) > 8
            if is_closed and any(box.holds(*word.centre) for word, _ in written.touching(box)):
                continue
            is_dot = is_closed and max(box.width, box.height) <= LARGEST_BULLET
            if is_dot and all(ring.width <= box.width + 2 for ring, _ in rings.touching(box)):
                continue  # within a ring it is a chosen radio button
            outline = [(round(x - box.left), round(y - box.bottom)) for x, y in shape.points]
            yield "shape", _digest(outline), "", box


def picture_digest(image: Any) -> str:
    """Of the decoded data, which compressing the file anew keeps. That is too slow for scans."""
    width, height = ctypes.c_uint(), ctypes.c_uint()
    c.FPDFImageObj_GetImagePixelSize(image, width, height)
    is_large = width.value * height.value > MOST_DECODED_PIXELS
    read = c.FPDFImageObj_GetImageDataRaw if is_large else c.FPDFImageObj_GetImageDataDecoded
    data = ctypes.create_string_buffer(read(image, None, 0))
    read(image, data, len(data))
    return sha256(data).hexdigest()


def _digest(points: list[tuple[int, int]]) -> str:
    return sha256(repr(points).encode()).hexdigest()


def _size(thing: Any) -> tuple[int, int]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    c.FPDFPageObj_GetBounds(thing, left, bottom, right, top)
    return round(right.value - left.value), round(top.value - bottom.value)


def _address(thing: Any) -> int:
    return ctypes.addressof(thing.contents)


def _fill(thing: Any) -> tuple[Color, int]:
    red, green, blue, alpha = (ctypes.c_uint(each) for each in (0, 0, 0, 255))
    c.FPDFPageObj_GetFillColor(thing, red, green, blue, alpha)
    return (red.value, green.value, blue.value), alpha.value


def _outlines(path: Any, matrix: Any) -> Iterator[list[Point]]:
    """The points of each subpath, on the page."""
    points: list[Point] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(c.FPDFPath_CountSegments(path)):
        segment = c.FPDFPath_GetPathSegment(path, index)
        if c.FPDFPathSegment_GetType(segment) == c.FPDF_SEGMENT_MOVETO:
            if len(points) > 1:
                yield points
            points = []
        c.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(matrix.on_point(x.value, y.value))
    if len(points) > 1:
        yield points
