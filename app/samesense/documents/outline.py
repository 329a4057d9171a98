"""Finds the numbering and the headings that were typed, and not marked as such."""

import re
from dataclasses import replace

from samesense.documents.breaks import recut
from samesense.documents.document import BULLET, Block
from samesense.documents.labels import following, split_label, stem
from samesense.documents.leaders import without_leaders
from samesense.documents.numbered_rows import SHORTEST_PROSE, with_row_labels
from samesense.documents.symbols import MARK_VARIANTS, box

LONGEST_HEADING = 10  # words
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬆ": "st"})
SPELLINGS = LIGATURES | MARK_VARIANTS
TYPED_BOX = re.compile(r"(?<!\S)\[([ xX✓])\](?!\S)")
# These may also be an amount or an initial: "2.5 GB is free", "A. Smith signs".
DOUBTFUL = re.compile(r"[\d.]*\d|[A-Z]\.")


def outlined(blocks: list[Block]) -> list[Block]:
    """The blocks with their labels split off, and with headings and items marked."""
    blocks = without_leaders([_tidy(block) for block in recut(blocks)])
    blocks = with_row_labels([block for block in blocks if block.text.strip("| ")])
    blocks = [block for block in blocks if block.text.strip("| ")]
    typed = [_labelled(block) for block in blocks]
    has_headings = any(block.is_heading for block in blocks)
    outline: list[Block] = []
    doubted = _out_of_series(typed)
    for place, labelled in enumerate(typed):
        block = blocks[place] if place in doubted else labelled
        if not block.is_heading and _is_item(block, outline[-1] if outline else Block("")):
            block = replace(block, is_item=True)
        elif not has_headings and _looks_like_heading(block):
            block = replace(block, is_heading=True)
        outline.append(block)
    return outline


def _out_of_series(blocks: list[Block]) -> set[int]:
    """The places of doubtful labels that neither follow nor lead to another."""
    doubted = {at for at, block in enumerate(blocks) if DOUBTFUL.fullmatch(block.label)}
    for is_kind in (str.isdigit, str.isupper):
        series = [at for at, block in enumerate(blocks) if is_kind(block.label[:1])]
        for step in (1, 2):  # an amount, or a list, may stand between two clauses
            for first, second in zip(series, series[step:], strict=False):
                a, b = blocks[first], blocks[second]
                is_pair = stem(b.label) in following(a.label)
                if is_pair and _fits(a, b) and _fits(b, a):
                    doubted -= {first, second}
    return doubted


def _fits(block: Block, neighbour: Block) -> bool:
    """A bare whole number must open a heading or a sentence, and its series has no "4." or "4)"."""
    if not block.label.isdigit():
        return True
    is_sentence = block.text.endswith(".") and len(block.text.split()) >= SHORTEST_PROSE
    is_heading = block.is_heading or _looks_like_heading(block)
    return neighbour.label[-1].isdigit() and (is_heading or is_sentence)


def _tidy(block: Block) -> Block:
    if block.cells:
        return Block.row([_plain(cell) for cell in block.cells], block.spanned)
    return replace(block, text=_plain(block.text))


def _plain(text: str) -> str:
    text = " ".join(text.translate(SPELLINGS).split())
    return TYPED_BOX.sub(lambda found: box(found[1] != " "), text)


def _labelled(block: Block) -> Block:
    label, text = split_label(block.text)
    if block.label or block.cells or not (label and text):
        return block
    return Block(text, label, block.is_heading, depth=block.depth)


def _is_item(block: Block, previous: Block) -> bool:
    if not block.label:
        return False
    is_minor = block.label == BULLET or stem(block.label).islower()
    goes_on = previous.is_item and stem(block.label) in following(previous.label)
    return is_minor or previous.text.endswith(":") or (goes_on and stem(block.label).isdigit())


def _looks_like_heading(block: Block) -> bool:
    text = block.text
    is_short = len(text.split()) <= LONGEST_HEADING and not block.cells
    return is_short and text[0].isupper() and (text[-1].isalnum() or text[-1] in "?)")
