"""Reads plain text, hard-wrapped or not."""

import re
from collections.abc import Iterator

from samesense.documents.document import Document
from samesense.documents.labels import LABEL
from samesense.documents.lines import PAGE_NUMBER, TextLine, blocks_from_lines

HORIZONTAL_RULE = re.compile(r"[-=_*~+|:\s─-╿]{3,}")
CELL_BORDER = re.compile(r"\t| {3,}")
# People also type these two kinds of Markdown in a text file.
HEADING_MARK = re.compile(r"^#{1,6} +")
BOLD = re.compile(r"\*\*(\w[^*]*)\*\*")
NARROWEST_WRAP, WIDEST_WRAP = 30, 132  # columns
FULL_LINE_SHARE = 0.85  # of the width; some programs wrap early, to even the lines out


def read_plain(text: str) -> Document:
    """The paragraphs and the table rows of a text."""
    return Document(blocks_from_lines(_text_lines(text.splitlines())))


def _text_lines(lines: list[str]) -> Iterator[TextLine]:
    width = _wrap_width(lines)
    length_above = 0  # 0 after a blank line, a rule or a heading
    for line in lines:
        text = BOLD.sub(r"\1", HEADING_MARK.sub("", line.strip()))
        if text.lower().startswith("page ") and PAGE_NUMBER.fullmatch(text):
            continue
        if not text or HORIZONTAL_RULE.fullmatch(text):
            length_above = 0
            continue
        with_first_word = length_above + len(" ") + len(text.split()[0])
        is_wrapped = width <= WIDEST_WRAP and with_first_word > FULL_LINE_SHARE * width
        yield TextLine(_cells(text), is_apart=length_above == 0, is_wrapped=is_wrapped)
        length_above = 0 if HEADING_MARK.match(line) else len(line.rstrip())


def _wrap_width(lines: list[str]) -> int:
    """The length that nine lines in ten stay within. The others may be tables or long links."""
    lengths = sorted(len(line.rstrip()) for line in lines if line.strip()) or [0]
    return max(NARROWEST_WRAP, lengths[len(lengths) * 9 // 10])


def _cells(text: str) -> list[str]:
    """The line, cut at bars, or else at tabs and wide gaps. The gap after a label is no border."""
    if text.startswith("|") or " | " in text:
        cells = text.removeprefix("|").removesuffix("|").split("|")
        return cells if len(cells) > 1 else [text]
    label = LABEL.match(text)
    start = label.end() if label else 0
    first, *rest = CELL_BORDER.split(text[start:])
    return [text[:start] + first, *rest]
