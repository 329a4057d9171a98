"""Mends blocks that a format cut otherwise than a reader would: line breaks and drop capitals."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from samesense.documents.document import BULLET, LINE_END_HYPHEN, Block
from samesense.documents.labels import following, split_label, stem
from samesense.documents.leaders import LEADER
from samesense.documents.symbols import mark_of

DROP_CAPITAL = re.compile(r"[\"“‘']?[A-Z]")


def recut(blocks: list[Block]) -> list[Block]:
    """A numbered line becomes a block of its own, and a drop capital joins its word."""
    result: list[Block] = []
    for block in blocks:
        if block.cells:
            cells = [_without_list_labels(cell) for cell in block.cells]
            result.append(Block.row(cells, block.spanned))
        elif result and DROP_CAPITAL.fullmatch(result[-1].text) and block.text[:1].islower():
            result[-1] = replace(block, text=result[-1].text + LINE_END_HYPHEN + block.text)
        elif "\n" in block.text:
            first, *rest = _clauses(block.text)
            result += [replace(block, text=first), *map(Block, rest)]
        else:
            result.append(block)
    return result


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _listed(lines: list[str]) -> set[int]:
    """The indexes of the lines whose labels form a series."""
    labels = [(at, label) for at, line in enumerate(lines) if (label := split_label(line)[0])]
    return {
        at
        for (first, a), (second, b) in pairwise(labels)
        if a == b == BULLET or stem(b) in following(a)
        for at in (first, second)
    }


def _clauses(text: str) -> Iterator[str]:
    lines = _lines(text)
    listed, start = _listed(lines), 0
    for at, (above, line) in enumerate(pairwise(lines), 1):
        # A sentence may happen to break just before a number or a dash.
        is_clause = split_label(line)[0] and above.endswith((".", ":", ";", "?"))
        if at in listed or is_clause or mark_of(line[0]) or LEADER.search(above):
            yield " ".join(lines[start:at])
            start = at
    yield " ".join(lines[start:])


def _without_list_labels(cell: str) -> str:
    if "\n" not in cell:
        return cell
    lines = _lines(cell)
    for at in _listed(lines):
        label, rest = split_label(lines[at])
        # "1 Adult" may be a quantity, and "- 5" a negative number.
        if not label.isdigit() and not rest[:1].isdigit():
            lines[at] = rest
    return " ".join(lines)
