"""Finds the words that a person sees on a page, and joins those that stand together into runs.

`text` is PDFium's list of the page's characters, and an index is a character's position in it.
"""

import ctypes
import math
from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium_c

from .boxes import Box, BoxIndex, PageText
from .graphics import PageGraphics

# These are in line heights.
COLUMN_GAP = 0.8  # a wider gap between two words may part two cells
WIDEST_JUSTIFIED_GAP = 2.5
EQUAL_GAP_TOLERANCE = 0.08
SAME_LINE_TOLERANCE = 0.6
STRIKE_HEIGHTS = 0.28, 0.7  # above the line's bottom; an underline is lower
SMALLEST_DROP_CAPITAL = 1.7

LEVEL_COSINE = 0.9  # of the angle of text that is not slanted, as a watermark is
LINE_END_HYPHENS = "\x02\ufffe\xad"  # the characters that PDFium gives for one
FIRST_SYMBOL, LAST_SYMBOL = "\uf020", "\uf0ff"  # the private characters of symbol fonts
LONGEST_FONT_NAME = 200  # bytes


class PageWords(NamedTuple):
    """The words of a page."""

    visible: list[PageText]  # a struck or hidden word stays as "", so that it leaves no gap
    hidden: list[PageText]
    fonts: dict[str, str]  # the font of each private character


def words_of(text: Any, graphics: PageGraphics, struck: list[Box]) -> PageWords:
    """Sorts a page's words into visible and hidden. `struck` has the lines of its annotations."""
    lines = BoxIndex((line, None) for line in (*graphics.lines, *struck))
    words = PageWords([], [], {})
    for word, first in _split_words(text):
        box = _word_box(text, first, first + len(word) - 1)
        if graphics.hides(pdfium_c.FPDFText_GetTextObject(text, first), box):
            words.hidden.append(PageText(word, box))
            word = ""
        elif through := _lines_through(box, lines):
            word = "".join(
                character
                for index, character in enumerate(word, first)
                if not _is_struck(text, index, through)
            )
        if not word.isascii():
            for index, character in enumerate(word, first):
                if FIRST_SYMBOL <= character <= LAST_SYMBOL:
                    words.fonts[character] = _font_name(text, index)
        words.visible.append(PageText(word, box))
    return words


def _split_words(text: Any) -> Iterator[tuple[str, int]]:
    """Each word, and the index of its first character."""
    word, count = "", text.count_chars()
    for index in range(count):
        character = chr(pdfium_c.FPDFText_GetUnicode(text.raw, index))
        if character in LINE_END_HYPHENS:
            yield word + "-", index - len(word)
            word = ""
        elif not character.isspace():
            word += character
        elif word:
            yield word, index - len(word)
            word = ""
    if word:
        yield word, count - len(word)


def _word_box(text: Any, first: int, last: int) -> Box:
    """The box from one character to another. A drop capital does not add to its height."""
    start = Box(*text.get_charbox(first, loose=True))
    if last == first:
        return start
    end = Box(*text.get_charbox(last, loose=True))
    if start.height > SMALLEST_DROP_CAPITAL * end.height:
        return end._replace(left=start.left)
    return start._replace(right=end.right)


def _lines_through(box: Box, lines: BoxIndex[None]) -> list[Box]:
    low, high = (box.bottom + share * box.height for share in STRIKE_HEIGHTS)
    return [line for line, _ in lines.touching(Box(box.left, low, box.right, high))]


def _is_struck(text: Any, index: int, lines: list[Box]) -> bool:
    x, _ = Box(*text.get_charbox(index, loose=True)).centre
    is_level = math.cos(pdfium_c.FPDFText_GetCharAngle(text, index)) > LEVEL_COSINE
    return is_level and any(line.left <= x <= line.right for line in lines)


def _font_name(text: Any, index: int) -> str:
    """A character's font, without the prefix of a subset as in "ABCDEF+Wingdings"."""
    name = ctypes.create_string_buffer(LONGEST_FONT_NAME)
    pdfium_c.FPDFText_GetFontInfo(text, index, name, len(name), None)
    return name.value.decode(errors="replace").rpartition("+")[2]


def runs_of(words: list[PageText], fields: list[PageText]) -> list[PageText]:
    """Joins the words that stand together on a line, with the form fields' values among them."""
    words = list(words)
    for field in fields:
        _insert_field(field, words)
    gaps = [math.inf, *starmap(_gap, pairwise(word.box for word in words)), math.inf]
    groups: list[list[PageText]] = []
    for index, word in enumerate(words):
        gap = gaps[index]  # before this word
        # Justified text has wide gaps too, but they are equal.
        neighbours = gaps[index - 1], gaps[index + 1]
        is_justified = any(abs(gap - other) < EQUAL_GAP_TOLERANCE for other in neighbours)
        if gap < COLUMN_GAP or (is_justified and gap < WIDEST_JUSTIFIED_GAP):
            groups[-1].append(word)
        else:
            groups.append([word])
    runs = []
    for group in groups:
        if text := " ".join(word.text for word in group if word.text):
            runs.append(PageText(text, group[0].box._replace(right=group[-1].box.right)))
    return runs


def _insert_field(field: PageText, words: list[PageText]) -> None:
    """Puts a field into the line that it stands on, or else after the last word above it."""
    box, boxes = field.box, [word.box for word in words]
    heights = [other.centre[1] for other in boxes]
    beside = [index for index, y in enumerate(heights) if box.bottom <= y <= box.top]
    if not beside:
        above = [index for index, y in enumerate(heights) if y > box.top]
        last = min(above, key=lambda index: (round(boxes[index].bottom), -index), default=-1)
        words.insert(last + 1, field)
        return
    if to_the_left := [index for index in beside if boxes[index].left < box.left]:
        neighbour = max(to_the_left, key=lambda index: (boxes[index].left, index))
        position = neighbour + 1
    else:
        neighbour = position = min(beside, key=lambda index: boxes[index].left)
    line = boxes[neighbour]
    words.insert(position, PageText(field.text, box._replace(bottom=line.bottom, top=line.top)))


def _gap(before: Box, word: Box) -> float:
    """The gap between two words in line heights. It is infinite unless they share a line."""
    height = max(word.height, before.height, 1)
    gap = (word.left - before.right) / height
    is_level = abs(word.bottom - before.bottom) < SAME_LINE_TOLERANCE * height
    follows_drop_capital = before.height > SMALLEST_DROP_CAPITAL * word.height
    goes_backwards = gap <= -1
    return gap if is_level and not follows_drop_capital and not goes_backwards else math.inf
