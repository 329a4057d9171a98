"""Cuts a document into the units that are matched: headings, sentences and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from samesense.analysis.folding import fold
from samesense.analysis.sentences import split_sentences
from samesense.documents.document import BULLET, CELL_GAP, LINE_END_HYPHEN, Block, Document

# The tokens of a key. The spaces between them, and the bars between cells, are only layout.
TOKEN = re.compile(
    r"""
    (?: (?<![\w-]) - )?  (?: (?<![\w.]) \. )?  \d+ (?: [.,] \d+ )*   # a number: -5, .5, 1,200.50
    | [^\W\d]+                                                       # a word
    | -+                                                             # a dash of any length
    | [^\s|]                                                         # any other sign
    """,
    re.VERBOSE,
)
HYPHENATED_WORD = re.compile(rf"\w+(?:[-{LINE_END_HYPHEN}]\w+)*")
LONGEST_SHOWN_HEADING = 100  # characters


@dataclass(frozen=True, slots=True)
class TextUnit:
    """A heading, a sentence or a table row."""

    text: str
    key: str  # the text as `key_of` gives it
    where: str  # its place as users see it: "5. Returns > 5.1"
    heading: str  # the key of the heading above, in lower case
    block: Block
    block_index: int


def key_of(text: str) -> str:
    """The text without its typography, for comparing: "Pay (in full)." is "Pay ( in full )"."""
    tokens = ["-" if token.endswith("-") else token for token in TOKEN.findall(fold(text).text)]
    return " ".join(tokens).removesuffix(" .")


def units_of(document: Document, other: Document) -> list[TextUnit]:
    """The document's units. The `other` version shows how to spell words broken over two lines."""
    has_broken_words = any(LINE_END_HYPHEN in block.text for block in document.blocks)
    vocabularies = [_vocabulary(other), _vocabulary(document)] if has_broken_words else []
    units: list[TextUnit] = []
    shown_heading = heading_key = clause = ""
    for index, block in enumerate(document.blocks):
        text = _join_broken_words(block.text, vocabularies)
        label = "" if block.label == BULLET else block.label
        if block.is_heading:
            shown_heading = f"{label} {text}".strip()[:LONGEST_SHOWN_HEADING]
            heading_key = key_of(text).casefold()
            clause = label = ""
        elif _is_numbered_clause(block):
            clause, label = label, ""
        where = " > ".join(filter(None, [shown_heading, clause, label])) or f"Paragraph {index + 1}"
        if block.cells:
            cells = tuple(_join_broken_words(cell, vocabularies) for cell in block.cells)
            block = replace(block, cells=cells)
        parts = [text] if block.cells or block.is_heading else _sentences(text)
        for part in parts:
            if key := key_of(_without_repeated_cells(block) if block.spanned else part):
                units.append(TextUnit(part, key, where, heading_key, block, index))
    return units


def text_of(units: list[TextUnit]) -> str:
    """The units as one text."""
    return " ".join(unit.text for unit in units)


def _is_numbered_clause(block: Block) -> bool:
    """Whether it has a number such as 5.1, and is not just item 1, 2 or 3 of a list."""
    is_counted_item = block.is_item and block.label.rstrip(".)").isdigit()
    return block.label[:1].isdigit() and not is_counted_item


def _without_repeated_cells(row: Block) -> str:
    """A merged cell's text counts once, as in the formats that cannot merge cells."""
    return CELL_GAP.join(cell for column, cell in enumerate(row.cells) if column not in row.spanned)


def _sentences(text: str) -> Iterator[str]:
    folded = fold(text)
    for start, end in split_sentences(folded.text):
        yield text[folded.starts[start] : folded.ends[end - 1]]


def _vocabulary(document: Document) -> set[str]:
    texts = (block.text.lower() for block in document.blocks)
    return {word for text in texts for word in HYPHENATED_WORD.findall(text)}


def _join_broken_words(text: str, vocabularies: list[set[str]]) -> str:
    """Spells each word that a line's end broke as the documents spell it elsewhere."""

    def join(found: re.Match[str]) -> str:
        word = found[0]
        if LINE_END_HYPHEN not in word:
            return word
        closed, hyphenated = word.replace(LINE_END_HYPHEN, ""), word.replace(LINE_END_HYPHEN, "-")
        for vocabulary in vocabularies:
            for spelling in (closed, hyphenated):
                if spelling.lower() in vocabulary:
                    return spelling
        # A drop capital is joined in the same way, and may be a word of its own.
        first, _, rest = word.partition(LINE_END_HYPHEN)
        if first in ("A", "I") and any(rest in vocabulary for vocabulary in vocabularies):
            return f"{first} {rest}"
        return closed

    return HYPHENATED_WORD.sub(join, text) if LINE_END_HYPHEN in text else text
