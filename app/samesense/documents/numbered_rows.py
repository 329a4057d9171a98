"""Finds clause numbers in tables, so that renumbering there is no change."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from samesense.documents.document import BULLET, Block
from samesense.documents.labels import DECIMAL, following, split_label, stem

NUMBER_COLUMN = re.compile(
    r"(?:(?:clause|section|article|para|paragraph|rule|item|step|ref|reference|condition"
    r"|point|serial|s|sl|sr|no|nr|number)\b[./ ]*|[#§№])+",
    re.IGNORECASE,
)
SHORTEST_PROSE = 3  # words


def with_row_labels(blocks: list[Block]) -> list[Block]:
    """Makes labels of the numbers that count a table's rows."""
    splits = {at: _split(block.cells[0]) for at, block in enumerate(blocks) if block.cells}
    in_series = _in_series({at: label for at, (label, _) in splits.items() if label})
    result = list(blocks)
    for is_row, group in groupby(range(len(blocks)), splits.__contains__):
        if not is_row:
            continue
        table = list(group)
        header = "" if splits[table[0]][0] else blocks[table[0]].cells[0]
        is_prose = 2 * sum(_has_prose(blocks[at]) for at in table) >= len(table)
        for at in table:
            (label, rest), row = splits[at], blocks[at]
            if at in in_series and _counts_rows(label, rest, header, is_prose):
                result[at] = _without_label(row, label, rest)
            elif label and not (rest or header) and len(row.cells) == 2:
                result[at] = Block(" ".join(row.cells))  # a tab after a clause's number
    return result


def _in_series(labels: dict[int, str]) -> set[int]:
    """Those that follow or lead to another. Lettered rows may stand between numbered ones."""
    return {
        at
        for is_number in (True, False)
        for first, second in pairwise(at for at in labels if labels[at][0].isdigit() == is_number)
        if _count(labels[second]) in following(_count(labels[first]))
        for at in (first, second)
    }


def _count(label: str) -> str:
    return stem(label.split()[-1])


def _has_prose(row: Block) -> bool:
    return any(len(cell.split()) >= SHORTEST_PROSE for cell in row.cells)


def _counts_rows(label: str, rest: str, header: str, is_prose: bool) -> bool:
    """A number alone may also be a quantity, a year of service or a version."""
    if NUMBER_COLUMN.fullmatch(header):
        return True
    if re.fullmatch(DECIMAL, label):
        return is_prose and (not header or (bool(rest) and "." in label))
    return is_prose or bool(rest) or not header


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
