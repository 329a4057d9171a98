"""Plain text, hard-wrapped or not."""

import re
from collections.abc import Iterator

from samesense.documents.document import Block
from samesense.documents.labels import LABEL
from samesense.documents.lines import PAGE_NUMBER, Line, paragraphs

RULE = re.compile(r"[-=_*~+|:\s─-╿]{3,}")
CELL_BORDER = re.compile(r"\t| {3,}")
HASHES = re.compile(r"^#{1,6} +")
STRONG = re.compile(r"\*\*(\w[^*]*)\*\*")
NARROWEST, WIDEST = 30, 132  # the columns at which text is wrapped
RAGGED = 0.85  # some programs break early, to even the lines out


def read_plain(text: str) -> list[Block]:
    return paragraphs(_lines(text.splitlines()))


def _lines(lines: list[str]) -> Iterator[Line]:
    lengths = sorted(len(line.rstrip()) for line in lines if line.strip()) or [0]
    width = max(NARROWEST, lengths[len(lengths) * 9 // 10])
    above = 0
    for line in lines:
        text = STRONG.sub(r"\1", HASHES.sub("", line.strip()))
        if text[:5].lower() == "page " and PAGE_NUMBER.fullmatch(text):
            continue
        if not text or RULE.fullmatch(text):
            above = 0
            continue
        is_wrapped = width <= WIDEST and above + 1 + len(text.split()[0]) > RAGGED * width
        yield Line(_cells(text), not above, is_wrapped)
        above = 0 if HASHES.match(line) else len(line.rstrip())


def _cells(text: str) -> list[str]:
    if text.startswith("|") or " | " in text:
        cells = text.removeprefix("|").removesuffix("|").split("|")
        return cells if len(cells) > 1 else [text]
    label = LABEL.match(text)
    start = label.end() if label else 0
    first, *rest = CELL_BORDER.split(text[start:])
    return [text[:start] + first, *rest]
