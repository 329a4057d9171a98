"""The words that a person sees on a page, and the runs that they form."""

import ctypes
import math
from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import Any

from pypdfium2 import raw as c

from .boxes import Bands, Box, Word
from .graphics import Graphics

COLUMN_GAP, WIDEST_SPACE, EVEN = 0.8, 2.5, 0.08  # in line heights
HYPHENS = "\x02\ufffe\xad"  # how PDFium gives one at a line's end
STRIKE_HEIGHTS = 0.28, 0.7  # of a line's height; an underline is lower
PRIVATE_USE = "\uf020", "\uf0ff"  # where symbol fonts keep their glyphs
DROP_CAPITAL = 1.7  # times as high as the rest of its word


def words_of(
    text: Any, graphics: Graphics, struck: list[Box]
) -> tuple[list[Word], list[Word], dict[str, str]]:
    """The visible words, the hidden ones, and the font of each private character.

    A word that is struck out or hidden stays among the visible as "", so that it leaves no gap.
    """
    lines = Bands((line, None) for line in (*graphics.lines, *struck))
    words, hidden, fonts = [], [], {}
    for spelling, first in _spellings(text):
        last = first + len(spelling) - 1
        box = Box(*text.get_charbox(first, loose=True))
        if last > first:
            end = Box(*text.get_charbox(last, loose=True))
            is_dropped = box.height > DROP_CAPITAL * end.height
            box = end._replace(left=box.left) if is_dropped else box._replace(right=end.right)
        if graphics.hides(c.FPDFText_GetTextObject(text, first), box):
            hidden.append(Word(spelling, box))
            spelling = ""
        elif through := _lines_through(box, lines):
            spelling = "".join(
                character
                for index, character in enumerate(spelling, first)
                if not _is_struck(text, index, through)
            )
        for index, character in enumerate("" if spelling.isascii() else spelling, first):
            if PRIVATE_USE[0] <= character <= PRIVATE_USE[1]:
                fonts[character] = _font(text, index)
        words.append(Word(spelling, box))
    return words, hidden, fonts


def _spellings(text: Any) -> Iterator[tuple[str, int]]:
    word, count = "", text.count_chars()
    for index in range(count + 1):
        character = chr(c.FPDFText_GetUnicode(text.raw, index)) if index < count else " "
        if character in HYPHENS:
            yield word + "-", index - len(word)
            word = ""
        elif not character.isspace():
            word += character
        elif word:
            yield word, index - len(word)
            word = ""


def _lines_through(box: Box, lines: Bands[None]) -> list[Box]:
    low, high = (box.bottom + share * box.height for share in STRIKE_HEIGHTS)
    return [line for line, _ in lines.touching(Box(box.left, low, box.right, high))]


def _is_struck(text: Any, index: int, lines: list[Box]) -> bool:
    x = Box(*text.get_charbox(index, loose=True)).centre[0]
    is_level = math.cos(c.FPDFText_GetCharAngle(text, index)) > 0.9  # unlike a watermark
    return is_level and any(line.left <= x <= line.right for line in lines)


def _font(text: Any, index: int) -> str:
    name = ctypes.create_string_buffer(200)
    c.FPDFText_GetFontInfo(text, index, name, len(name), None)
    return name.value.decode(errors="replace").rpartition("+")[2]


def runs_of(words: list[Word], fields: list[Word]) -> list[Word]:
    """Joins the words that stand together on a line, with the fields' values among them."""
    words = list(words)
    for field in fields:
        _insert(field, words)
    gaps = [math.inf, *starmap(_gap, pairwise(word.box for word in words)), math.inf]
    groups: list[list[Word]] = []
    for at, word in enumerate(words):
        # Justified text has wide gaps too, but they are equal.
        is_even = any(abs(gaps[at] - gaps[other]) < EVEN for other in (at - 1, at + 1))
        if gaps[at] < COLUMN_GAP or (is_even and gaps[at] < WIDEST_SPACE):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [
        Word(text, group[0].box._replace(right=group[-1].box.right))
        for group in groups
        if (text := " ".join(word.text for word in group if word.text))
    ]


def _insert(field: Word, words: list[Word]) -> None:
    """A field goes into the line that it stands on, or else after the nearest word above it."""
    box = field.box
    beside = [at for at, word in enumerate(words) if box.bottom <= word.box.centre[1] <= box.top]
    if left := [at for at in beside if words[at].box.left < box.left]:
        nearest = max(left, key=lambda at: (words[at].box.left, at))
        index = nearest + 1
    elif beside:
        index = nearest = min(beside, key=lambda at: words[at].box.left)
    else:
        above = [at for at, word in enumerate(words) if word.box.centre[1] > box.top]
        nearest = min(above, key=lambda at: (round(words[at].box.bottom), -at), default=-1)
        words.insert(nearest + 1, field)
        return
    line = words[nearest].box
    words.insert(index, Word(field.text, box._replace(bottom=line.bottom, top=line.top)))


def _gap(before: Box, word: Box) -> float:
    height = max(word.height, before.height, 1)
    gap = (word.left - before.right) / height
    is_dropped = before.height > DROP_CAPITAL * word.height
    is_level = abs(word.bottom - before.bottom) < 0.6 * height and not is_dropped
    return gap if is_level and gap > -1 else math.inf
