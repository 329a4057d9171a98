"""Reads what is painted on a page besides its text: lines, filled areas, shapes and pictures.

They may strike out or cover text, and otherwise they are raw content.
"""

import ctypes
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from .boxes import Box, BoxIndex, RawItem

THICKEST_LINE, LARGEST_BULLET = 2.5, 7  # points
DEEPEST_FORM = 15  # a form object is a group of other objects, and may be nested
RENDERED_SIZE = 800  # pixels
MOST_SEGMENTS = 30_000  # on a page; beyond these, as in a map, paths are compared only by size
MOST_DECODED_PIXELS = 2_000_000
STRAIGHT_TOLERANCE = 0.5  # points by which a level or upright edge may slant
RECTANGLE_POINTS = 5  # its corners, and the first one again
FEWEST_ROUNDED_POINTS = 9  # of a circle, or of a box with round corners
THINNEST_RING = 2  # points by which a ring is wider than the dot in it
SAMPLE_OFFSETS = (-0.4, -0.2, 0, 0.2, 0.4)  # from a word's centre, as shares of its width
WHITE = (255, 255, 255)

Color = tuple[int, int, int]
Point = tuple[float, float]


class Paint(NamedTuple):
    """A filled area."""

    order: int  # a higher one is painted later, and so on top
    color: Color | None  # None for a picture, or where what is behind shows through


class _PathShape(NamedTuple):
    points: list[Point]
    is_rectangle: bool


class PageGraphics:
    """The graphics of one page."""

    def __init__(self, page: Any) -> None:
        self.lines: list[Box] = []  # thin and level, so they may strike out text
        self._orders: dict[int, int] = {}  # when each text object is painted, by its address
        self._paints: list[tuple[Box, Paint]] = []
        self._shapes: list[_PathShape] = []
        self._pictures: list[RawItem] = []
        self._page, self._page_box = page, Box(*page.get_bbox())
        self._skipped_sizes: list[tuple[int, int]] = []
        self._object_count = self._segment_count = 0
        for index in range(pdfium_c.FPDFPage_CountObjects(page)):
            self._add(pdfium_c.FPDFPage_GetObject(page, index), pdfium.PdfMatrix(), 0)
        self._painted = BoxIndex(self._paints)
        self._text_colors: dict[int, Color | None] = {}

    def _add(self, page_object: Any, outer_matrix: Any, depth: int) -> None:
        self._object_count += 1
        kind = pdfium_c.FPDFPageObj_GetType(page_object)
        if kind == pdfium_c.FPDF_PAGEOBJ_TEXT:
            self._orders[_address(page_object)] = self._object_count
            return
        if kind == pdfium_c.FPDF_PAGEOBJ_PATH and self._segment_count > MOST_SEGMENTS:
            self._skipped_sizes.append(_size(page_object))
            return
        own_matrix = pdfium_c.FS_MATRIX()
        pdfium_c.FPDFPageObj_GetMatrix(page_object, own_matrix)
        matrix = pdfium.PdfMatrix.from_raw(own_matrix).multiply(outer_matrix)
        if kind == pdfium_c.FPDF_PAGEOBJ_FORM and depth < DEEPEST_FORM:
            for index in range(pdfium_c.FPDFFormObj_CountObjects(page_object)):
                self._add(pdfium_c.FPDFFormObj_GetObject(page_object, index), matrix, depth + 1)
        elif kind == pdfium_c.FPDF_PAGEOBJ_PATH:
            self._add_path(page_object, matrix)
        elif kind == pdfium_c.FPDF_PAGEOBJ_IMAGE:
            box = Box(*matrix.on_rect(0, 0, 1, 1))
            self._paints.append((box, Paint(self._object_count, None)))
            self._pictures.append(RawItem("picture", picture_digest(page_object), "", box))
        elif kind == pdfium_c.FPDF_PAGEOBJ_SHADING:
            self._paints.append((self._page_box, Paint(self._object_count, None)))

    def _add_path(self, path: Any, matrix: Any) -> None:
        fill_mode, is_stroked = ctypes.c_int(), ctypes.c_int()
        pdfium_c.FPDFPath_GetDrawMode(path, fill_mode, is_stroked)
        color, alpha = _fill(path)
        is_filled = bool(fill_mode.value and alpha)
        if not (is_filled or is_stroked.value):
            return
        self._segment_count += pdfium_c.FPDFPath_CountSegments(path)
        if self._segment_count > MOST_SEGMENTS:
            self._skipped_sizes.append(_size(path))
            return
        outlines = list(_outlines(path, matrix))
        for points in outlines:
            box = Box.around(points)
            if box.height <= THICKEST_LINE:
                self.lines.append(box)
                continue
            if box.width <= THICKEST_LINE:  # an upright line, as between two cells
                continue
            is_rectangle = _has_only_straight_edges(points)
            if is_filled:
                # Several outlines may leave holes, and a blend mode lets text show through.
                is_plain = is_rectangle and len(outlines) == 1 and len(points) <= RECTANGLE_POINTS
                is_solid = is_plain and not pdfium_c.FPDFPageObj_HasTransparency(path)
                self._paints.append((box, Paint(self._object_count, color if is_solid else None)))
            if not is_rectangle or (is_filled and color != WHITE):
                self._shapes.append(_PathShape(points, is_rectangle))

    def hides(self, text_object: Any, box: Box) -> bool:
        """Whether the text in a box is off the page, painted over, or in its background colour."""
        x, y = box.centre
        if not self._page_box.contains(x, y):
            return True
        if not text_object:
            return False
        paints = [paint for _, paint in self._painted.touching(Box(x, y, x, y))]
        order = self._orders.get(_address(text_object), self._object_count)
        covers = [paint.color for paint in paints if paint.color and paint.order > order]
        if covers:
            return covers[-1] in self._colors_in(box)
        background = max(paints, key=lambda paint: paint.order).color if paints else WHITE
        if background is None:  # invisible text on a picture is what OCR read there
            return False
        if self._text_color(text_object) not in (None, background):
            return False
        return not paints or self._colors_in(box) <= {background}

    def _text_color(self, text_object: Any) -> Color | None:
        """The colour of a text object, or None if it is not drawn at all."""
        address = _address(text_object)
        if address not in self._text_colors:
            color, opacity = _fill(text_object)
            mode = pdfium_c.FPDFTextObj_GetTextRenderMode(text_object)
            is_drawn = opacity and mode != pdfium_c.FPDF_TEXTRENDERMODE_INVISIBLE
            self._text_colors[address] = color if is_drawn else None
        return self._text_colors[address]

    def _colors_in(self, box: Box) -> set[tuple[int, ...]]:
        """Samples the rendered page in a box, since a fill may be clipped, or be a gradient."""
        bitmap = self._bitmap
        x, y = box.centre
        shown = set()
        for share in SAMPLE_OFFSETS:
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
        """The pictures, and the shapes that are not rules, bullets or the background of text."""
        yield from self._pictures
        if self._skipped_sizes:
            yield RawItem("shape", _digest(self._skipped_sizes), "", self._page_box)
        if not self._shapes:
            return
        word_index = BoxIndex((box, None) for box in words)
        rings = BoxIndex(
            (Box.around(shape.points), None) for shape in self._shapes if not shape.is_rectangle
        )
        for shape in self._shapes:
            box = Box.around(shape.points)
            if shape.is_rectangle or len(shape.points) >= FEWEST_ROUNDED_POINTS:
                if any(box.contains(*word.centre) for word, _ in word_index.touching(box)):
                    continue
                # A dot is a bullet, unless a ring around it makes it a chosen radio button.
                if max(box.width, box.height) <= LARGEST_BULLET and not any(
                    ring.width > box.width + THINNEST_RING for ring, _ in rings.touching(box)
                ):
                    continue
            outline = [(round(x - box.left), round(y - box.bottom)) for x, y in shape.points]
            yield RawItem("shape", _digest(outline), "", box)


def picture_digest(image: Any) -> str:
    """A picture's checksum.

    It is of the decoded data, which survives compressing the file anew. A large scan would be slow
    to decode, so its stored data is used.
    """
    width, height = ctypes.c_uint(), ctypes.c_uint()
    pdfium_c.FPDFImageObj_GetImagePixelSize(image, width, height)
    is_large = width.value * height.value > MOST_DECODED_PIXELS
    read = (
        pdfium_c.FPDFImageObj_GetImageDataRaw
        if is_large
        else pdfium_c.FPDFImageObj_GetImageDataDecoded
    )
    data = ctypes.create_string_buffer(read(image, None, 0))
    read(image, data, len(data))
    return sha256(data).hexdigest()


def _has_only_straight_edges(points: list[Point]) -> bool:
    """Whether each edge is level or upright."""
    return all(
        abs(x1 - x2) < STRAIGHT_TOLERANCE or abs(y1 - y2) < STRAIGHT_TOLERANCE
        for (x1, y1), (x2, y2) in pairwise(points)
    )


def _digest(points: list[tuple[int, int]]) -> str:
    return sha256(repr(points).encode()).hexdigest()


def _size(page_object: Any) -> tuple[int, int]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    pdfium_c.FPDFPageObj_GetBounds(page_object, left, bottom, right, top)
    return round(right.value - left.value), round(top.value - bottom.value)


def _address(page_object: Any) -> int:
    return ctypes.addressof(page_object.contents)


def _fill(page_object: Any) -> tuple[Color, int]:
    """The colour that an object is filled with, and its opacity."""
    red, green, blue, alpha = (ctypes.c_uint(each) for each in (0, 0, 0, 255))
    pdfium_c.FPDFPageObj_GetFillColor(page_object, red, green, blue, alpha)
    return (red.value, green.value, blue.value), alpha.value


def _outlines(path: Any, matrix: Any) -> Iterator[list[Point]]:
    """The points of each subpath, on the page."""
    points: list[Point] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(pdfium_c.FPDFPath_CountSegments(path)):
        segment = pdfium_c.FPDFPath_GetPathSegment(path, index)
        if pdfium_c.FPDFPathSegment_GetType(segment) == pdfium_c.FPDF_SEGMENT_MOVETO:
            if len(points) > 1:
                yield points
            points = []
        pdfium_c.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(matrix.on_point(x.value, y.value))
    if len(points) > 1:
        yield points
