"""A program that reads a PDF from standard input, and prints its runs of text as JSON.

A small PDF can unpack to gigabytes, and PDFium is neither safe in threads nor can it be
interrupted. So it runs in a process of its own, with limits. It imports nothing of ours, to
start quickly.
"""

import json
import math
import signal
import sys
from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import Any

MOST_PAGES = 3_000
MOST_MEMORY = 1 << 30
SECONDS_A_PAGE = 5
COLUMN_GAP, WIDEST_SPACE, EVEN = 0.8, 2.5, 0.08  # in line heights
HYPHENS = "\x02\ufffe\xad"  # how PDFium gives one at a line's end


def main() -> None:
    import pypdfium2 as pdfium

    limit, data = int(sys.argv[1]), sys.stdin.buffer.read()
    _limit_next_step()
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        locks = pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY
        print(json.dumps({"refused": "locked" if error.err_code in locks else "damaged"}))
        return
    if len(document) > MOST_PAGES:
        print(json.dumps({"refused": "pages"}))
        return
    pages, length = [], 0
    for page in document:
        _limit_next_step()
        text = page.get_textpage()
        if (length := length + text.count_chars()) > limit:
            break
        runs = _runs(text)
        is_scan = not runs and any(page.get_objects())
        pages.append({"height": page.get_height(), "runs": runs, "is_scan": is_scan})
        page.close()
    print(json.dumps({"pages": pages, "length": length}))


def _limit_next_step() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.setitimer(signal.ITIMER_PROF, SECONDS_A_PAGE)


def _runs(text: Any) -> list[list[Any]]:
    """Words that stand together on a line: their text, left, bottom, right and top."""
    words: list[list[Any]] = []
    for spelling, first, last in _words(text):
        left, bottom, _, top = text.get_charbox(first, loose=True)
        words.append([spelling, left, bottom, text.get_charbox(last, loose=True)[2], top])
    gaps = [math.inf, *starmap(_gap, pairwise(words)), math.inf]
    runs: list[list[Any]] = []
    for at, word in enumerate(words):
        # Justified text has wide gaps too, but they are equal.
        is_even = any(abs(gaps[at] - gaps[other]) < EVEN for other in (at - 1, at + 1))
        if gaps[at] < COLUMN_GAP or (is_even and gaps[at] < WIDEST_SPACE):
            runs[-1][0] += f" {word[0]}"
            runs[-1][3] = word[3]
        else:
            runs.append(word)
    return runs


def _gap(before: list[Any], word: list[Any]) -> float:
    _, left, bottom, _, top = word
    height = max(top - bottom, before[4] - before[2], 1)
    gap: float = (left - before[3]) / height
    return gap if abs(bottom - before[2]) < 0.6 * height and gap > -1 else math.inf


def _words(text: Any) -> Iterator[tuple[str, int, int]]:
    from pypdfium2.raw import FPDFText_GetUnicode

    word, count = "", text.count_chars()
    for place in range(count + 1):
        character = chr(FPDFText_GetUnicode(text.raw, place)) if place < count else " "
        if character in HYPHENS:
            yield word + "-", place - len(word), place
            word = ""
        elif not character.isspace():
            word += character
        elif word:
            yield word, place - len(word), place - 1
            word = ""


if __name__ == "__main__":
    main()
