"""Finds clause numbers in the first column of a table, so that renumbering there is no change."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from samesense.documents.document import BULLET, Block
from samesense.documents.labels import DECIMAL, as_label, comes_next, split_label

# The header of a column that only counts the rows: "No.", "Clause ref", "S/No", "#"
NUMBER_COLUMN = re.compile(
    r"""
    (?:
        (?: clause | section | article | para | paragraph | rule | item | step | ref | reference
          | condition | point | serial | s | sl | sr | no | nr | number ) \b [./ ]*
        | [#§№]
    )+
    """,
    re.VERBOSE | re.IGNORECASE,
)
NEGATIVE_AMOUNT = re.compile(r"\(\d+\)")  # as accountants write it
SHORTEST_PROSE = 3  # words


def with_row_labels(blocks: list[Block]) -> list[Block]:
    """Moves the numbers that count a table's rows from the first cell to the row's label."""
    first_cells = {
        index: _split_cell(block.cells[0]) for index, block in enumerate(blocks) if block.cells
    }
    in_series = _in_series({index: label for index, (label, _) in first_cells.items() if label})
    result = list(blocks)
    for are_rows, group in groupby(range(len(blocks)), lambda index: index in first_cells):
        if not are_rows:
            continue
        table = list(group)
        first_label, _ = first_cells[table[0]]
        header = "" if first_label else blocks[table[0]].cells[0]
        is_prose = sum(_has_prose(blocks[index]) for index in table) >= len(table) / 2
        for index in table:
            row = blocks[index]
            label, rest = first_cells[index]
            if index in in_series and _counts_rows(label, rest, header, is_prose):
                result[index] = _with_label(row, label, rest)
            elif label and not rest and not header and len(row.cells) == 2:
                result[index] = Block(" ".join(row.cells))  # only a tab after a clause's number
    return result


def _in_series(labels: dict[int, str]) -> set[int]:
    """The rows whose label follows or leads to another. Numbers and letters are two series."""
    numbered = [index for index, label in labels.items() if label[0].isdigit()]
    lettered = [index for index, label in labels.items() if not label[0].isdigit()]
    counts = {index: label.split()[-1] for index, label in labels.items()}  # "4" of "Clause 4"
    rows: set[int] = set()
    for first, second in (*pairwise(numbered), *pairwise(lettered)):
        if comes_next(counts[second], counts[first]):
            rows.update((first, second))
    return rows


def _has_prose(row: Block) -> bool:
    return any(len(cell.split()) >= SHORTEST_PROSE for cell in row.cells)


def _counts_rows(label: str, rest: str, header: str, is_prose: bool) -> bool:
    """Whether the label only numbers its row. A bare number may be a quantity or a version."""
    if NUMBER_COLUMN.fullmatch(header):
        return True
    if re.fullmatch(DECIMAL, label):
        opens_a_clause = bool(rest) and "." in label  # "4.1 Fees"
        return is_prose and (not header or opens_a_clause)
    return is_prose or bool(rest) or not header


def _split_cell(cell: str) -> tuple[str, str]:
    """The number that opens a cell, or "", and the rest of it."""
    if re.fullmatch(DECIMAL, cell):
        return cell, ""
    label, rest = split_label(cell)
    if not label and (label := as_label(cell)):
        rest = ""
    if label == BULLET or NEGATIVE_AMOUNT.fullmatch(cell):
        return "", cell
    return label, rest


def _with_label(row: Block, label: str, rest: str) -> Block:
    """The row with `rest` as its first cell, or without that cell if nothing is left of it."""
    if rest:
        return replace(Block.row([rest, *row.cells[1:]], row.spanned), label=label)
    spanned = frozenset(column - 1 for column in row.spanned if column > 0)
    return replace(Block.row(row.cells[1:], spanned), label=label)
