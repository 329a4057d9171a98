"""Finds clause numbers in tables, so that renumbering there is no change."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from samesense.files.documents.labels import DECIMAL, following, split_label, stem
from samesense.jobs.diff.document import BULLET, Block

NUMBER_COLUMN = re.compile(
    r"(?:(?:clause|section|article|para|paragraph|rule|item|step|ref|reference|term|condition"
    r"|point|serial|s|sl|sr|no|nr|number)\b[./ ]*|[#§№])*",
    re.IGNORECASE,
)
SHORTEST_PROSE = 3  # words


def with_row_labels(blocks: list[Block]) -> list[Block]:
    """Makes labels of the numbers that count a table's rows."""
    result: list[Block] = []
    for is_row, group in groupby(blocks, lambda block: bool(block.cells)):
        run = list(group)
        result += _labelled(run) if is_row else run
    return result


def _labelled(rows: list[Block]) -> list[Block]:
    splits = [_split(row.cells[0]) for row in rows]
    numbered = [at for at, (label, _) in enumerate(splits) if label]
    in_series = {
        at
        for first, second in pairwise(numbered)
        if stem(splits[second][0]) in following(splits[first][0])
        for at in (first, second)
    }
    has_header = not splits[0][0]
    if has_header:
        is_numbering = bool(NUMBER_COLUMN.fullmatch(rows[0].cells[0]))
    else:
        prose = sum(any(len(c.split()) >= SHORTEST_PROSE for c in row.cells) for row in rows)
        is_numbering = 2 * prose > len(rows)
    result = list(rows)
    for at in numbered:
        label, rest = splits[at]
        # A bare number may be a quantity, a year of service or a version.
        is_bare = bool(re.fullmatch(DECIMAL, label))
        if (at in in_series and (is_numbering or not is_bare)) or label.startswith("("):
            result[at] = _without_label(rows[at], label, rest)
    return result


def _split(cell: str) -> tuple[str, str]:
    if re.fullmatch(DECIMAL, cell):
        return cell, ""
    label, rest = split_label(cell)
    if not label and split_label(f"{cell} Text")[1] == "Text":  # as in "Clause 4"
        label, rest = split_label(f"{cell} Text")[0], ""
    return ("", cell) if label == BULLET or re.fullmatch(r"\(\d+\)", cell) else (label, rest)


def _without_label(row: Block, label: str, rest: str) -> Block:
    if rest:
        return replace(Block.row([rest, *row.cells[1:]], row.spanned), label=label)
    spanned = frozenset(column - 1 for column in row.spanned if column)
    return replace(Block.row(row.cells[1:], spanned), label=label)
