"""Finds the numbering, the list items and the headings that were typed, and not marked as such."""

import re
from dataclasses import replace

from samesense.documents.breaks import recut
from samesense.documents.document import BULLET, Block
from samesense.documents.labels import comes_next, label_stem, split_label
from samesense.documents.leaders import without_leaders
from samesense.documents.numbered_rows import SHORTEST_PROSE, with_row_labels
from samesense.documents.symbols import MARK_VARIANTS, check_box

LONGEST_HEADING = 10  # words
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬆ": "st"})
USUAL_SPELLINGS = LIGATURES | MARK_VARIANTS
TYPED_BOX = re.compile(r"(?<!\S)\[([ xX✓])\](?!\S)")  # [x]
# A label that may also be an amount or an initial: "2.5 GB is free", "A. Smith signs".
DOUBTFUL_LABEL = re.compile(r"[\d.]*\d|[A-Z]\.")


def outline(blocks: list[Block]) -> list[Block]:
    """The blocks that have text, with their labels split off, and headings and items marked."""
    blocks = without_leaders([_normalise(block) for block in recut(blocks)])
    blocks = _with_text(with_row_labels(_with_text(blocks)))
    labelled = [_with_typed_label(block) for block in blocks]
    false_labels = _false_labels(labelled)
    # A document that marks some headings is taken to mark them all.
    has_headings = any(block.is_heading for block in blocks)
    result: list[Block] = []
    for index in range(len(blocks)):
        block = blocks[index] if index in false_labels else labelled[index]
        previous = result[-1] if result else Block("")
        if not block.is_heading and _is_item(block, previous):
            block = replace(block, is_item=True)
        elif not has_headings and _looks_like_heading(block):
            block = replace(block, is_heading=True)
        result.append(block)
    return result


def _with_text(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if block.text.strip("| ")]


def _normalise(block: Block) -> Block:
    if block.cells:
        return Block.row([_normalise_text(cell) for cell in block.cells], block.spanned)
    return replace(block, text=_normalise_text(block.text))


def _normalise_text(text: str) -> str:
    """The text with single spaces, no ligatures, and one spelling for each box, tick and cross."""
    text = " ".join(text.translate(USUAL_SPELLINGS).split())
    return TYPED_BOX.sub(lambda found: check_box(is_ticked=found[1] != " "), text)


def _with_typed_label(block: Block) -> Block:
    label, text = split_label(block.text)
    if block.label or block.cells or not (label and text):
        return block
    return Block(text, label, block.is_heading, depth=block.depth)


def _false_labels(blocks: list[Block]) -> set[int]:
    """The indexes of the doubtful labels that neither follow nor lead to another."""
    false = {index for index, block in enumerate(blocks) if DOUBTFUL_LABEL.fullmatch(block.label)}
    numbered = [index for index, block in enumerate(blocks) if block.label[:1].isdigit()]
    lettered = [index for index, block in enumerate(blocks) if block.label[:1].isupper()]
    for series in (numbered, lettered):
        for step in (1, 2):  # one amount or one list item may stand between two clauses
            for first, second in zip(series, series[step:], strict=False):
                if _are_consecutive(blocks[first], blocks[second]):
                    false -= {first, second}
    return false


def _are_consecutive(first: Block, second: Block) -> bool:
    is_next = comes_next(second.label, first.label)
    return is_next and _may_be_clause(first, second) and _may_be_clause(second, first)


def _may_be_clause(block: Block, neighbour: Block) -> bool:
    """A bare "4" must open a heading or a sentence, and cannot share a series with "5." or "5)"."""
    if not block.label.isdigit():
        return True
    is_sentence = block.text.endswith(".") and len(block.text.split()) >= SHORTEST_PROSE
    is_heading = block.is_heading or _looks_like_heading(block)
    return neighbour.label[-1].isdigit() and (is_heading or is_sentence)


def _is_item(block: Block, previous: Block) -> bool:
    """Whether a labelled block is an item of a list, and not a clause."""
    if not block.label:
        return False
    stem = label_stem(block.label)
    if block.label == BULLET or stem.islower() or previous.text.endswith(":"):
        return True
    return stem.isdigit() and previous.is_item and comes_next(block.label, previous.label)


def _looks_like_heading(block: Block) -> bool:
    text = block.text
    is_short = len(text.split()) <= LONGEST_HEADING and not block.cells
    return is_short and text[0].isupper() and (text[-1].isalnum() or text[-1] in "?)")
