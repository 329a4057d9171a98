"""Cuts blocks where a reader would, and not where the format did: line breaks and drop capitals."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from samesense.documents.document import BULLET, LINE_END_HYPHEN, Block
from samesense.documents.labels import comes_next, split_label
from samesense.documents.leaders import LEADER
from samesense.documents.symbols import check_mark

DROP_CAPITAL = re.compile(r"[\"“‘']?[A-Z]")  # the large first letter of a paragraph


def recut(blocks: list[Block]) -> list[Block]:
    """Makes a numbered line a block of its own, and joins a drop capital to its word."""
    result: list[Block] = []
    for block in blocks:
        if block.cells:
            cells = [_without_list_labels(cell) for cell in block.cells]
            result.append(Block.row(cells, block.spanned))
        elif result and DROP_CAPITAL.fullmatch(result[-1].text) and block.text[:1].islower():
            result[-1] = replace(block, text=result[-1].text + LINE_END_HYPHEN + block.text)
        elif "\n" in block.text:
            first, *rest = _split_at_clauses(block.text)
            result += [replace(block, text=first), *map(Block, rest)]
        else:
            result.append(block)
    return result


def _filled_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _list_items(lines: list[str]) -> set[int]:
    """The indexes of the lines whose labels form a series."""
    labels = [split_label(line)[0] for line in lines]
    items: set[int] = set()
    for first, second in pairwise(index for index, label in enumerate(labels) if label):
        are_bullets = labels[first] == BULLET and labels[second] == BULLET
        if are_bullets or comes_next(labels[second], labels[first]):
            items.update((first, second))
    return items


def _split_at_clauses(text: str) -> Iterator[str]:
    """Joins the lines, except where one opens a clause, an item or an entry of a list."""
    lines = _filled_lines(text)
    items, start = _list_items(lines), 0
    for index, (above, line) in enumerate(pairwise(lines), 1):
        # A label alone is not enough: a sentence may happen to break before a number or a dash.
        is_clause = split_label(line)[0] and above.endswith((".", ":", ";", "?"))
        if index in items or is_clause or check_mark(line[0]) or LEADER.search(above):
            yield " ".join(lines[start:index])
            start = index
    yield " ".join(lines[start:])


def _without_list_labels(cell: str) -> str:
    """A cell's text on one line, without the numbers and bullets of a list within it."""
    if "\n" not in cell:
        return cell
    lines = _filled_lines(cell)
    for index in _list_items(lines):
        label, rest = split_label(lines[index])
        # "1 Adult" may be a quantity, and "- 5" a negative number.
        if not label.isdigit() and not rest[:1].isdigit():
            lines[index] = rest
    return " ".join(lines)
