"""Cuts a document into what is paired: headings, sentences and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from samesense.analysis.folding import fold
from samesense.analysis.sentences import split_sentences
from samesense.documents.document import BULLET, CELL_GAP, LINE_END_HYPHEN, Block, Document

# Spaces around punctuation are layout, but for a number's sign and its decimal point.
TOKEN = re.compile(r"(?:(?<![\w-])-)?(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*|[^\W\d]+|-+|[^\s|]")
WORD = re.compile(rf"\w+(?:[-{LINE_END_HYPHEN}]\w+)*")
LONGEST_PLACE = 100


@dataclass(frozen=True, slots=True)
class Unit:
    text: str
    key: str  # the wording without its typography
    where: str
    heading: str  # the key of the heading above, in lower case
    block: Block
    block_number: int


def key_of(text: str) -> str:
    tokens = ["-" if token[-1] == "-" else token for token in TOKEN.findall(fold(text).text)]
    return " ".join(tokens).removesuffix(" .")


def units_of(document: Document, other: Document) -> list[Unit]:
    """The other version tells how a word that is broken over two lines is spelt."""
    is_broken = any(LINE_END_HYPHEN in block.text for block in document.blocks)
    spellings = [_words(other), _words(document)] if is_broken else []
    units: list[Unit] = []
    title = heading = clause = ""
    for number, block in enumerate(document.blocks):
        text = _mended(block.text, spellings)
        label = "" if block.label == BULLET else block.label
        if block.is_heading:
            title, heading = f"{label} {text}".strip()[:LONGEST_PLACE], key_of(text).casefold()
            clause = label = ""
        elif label[:1].isdigit() and not (block.is_item and label.rstrip(".)").isdigit()):
            clause, label = label, ""
        where = " > ".join(filter(None, [title, clause, label])) or f"Paragraph {number + 1}"
        if block.cells:
            block = replace(block, cells=tuple(_mended(cell, spellings) for cell in block.cells))
        parts = [text] if block.cells or block.is_heading else _sentences(text)
        for part in parts:
            if key := key_of(_written_once(block) if block.spanned else part):
                units.append(Unit(part, key, where, heading, block, number))
    return units


def text_of(units: list[Unit]) -> str:
    return " ".join(unit.text for unit in units)


def _written_once(row: Block) -> str:
    """A merged cell's text counts once, as in the formats that cannot merge cells."""
    return CELL_GAP.join(cell for at, cell in enumerate(row.cells) if at not in row.spanned)


def _sentences(text: str) -> Iterator[str]:
    folded = fold(text)
    for start, end in split_sentences(folded.text):
        yield text[folded.starts[start] : folded.ends[end - 1]]


def _words(document: Document) -> set[str]:
    return {word for block in document.blocks for word in WORD.findall(block.text.lower())}


def _mended(text: str, spellings: list[set[str]]) -> str:
    def mend(found: re.Match[str]) -> str:
        if LINE_END_HYPHEN not in found[0]:
            return found[0]
        forms = [found[0].replace(LINE_END_HYPHEN, joint) for joint in ("", "-")]
        known = (form for words in spellings for form in forms if form.lower() in words)
        first, _, rest = found[0].partition(LINE_END_HYPHEN)
        # A drop capital may be a word of its own.
        is_word = first in ("A", "I") and any(rest in words for words in spellings)
        return next(known, f"{first} {rest}" if is_word else forms[0])

    return WORD.sub(mend, text) if LINE_END_HYPHEN in text else text
