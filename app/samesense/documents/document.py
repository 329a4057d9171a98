"""A document without its formatting, whichever kind of file it came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from samesense.core.messages import Message

BULLET = "•"
EMPTY_BOX, TICKED_BOX = "☐", "☒"
CELL_GAP = " | "  # between the cells in a row's text
LINE_END_HYPHEN = "\xad"  # a hyphen that may belong to its word, or only break it over two lines


class DocumentFormat(Enum):
    """The kinds of file that can be read."""

    TEXT = auto()
    MARKDOWN = auto()
    HTML = auto()
    WORD = auto()
    PDF = auto()


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, a paragraph, a list's item or a table's row."""

    text: str
    label: str = ""  # its number or bullet
    is_heading: bool = False
    is_item: bool = False
    cells: tuple[str, ...] = ()
    spanned: frozenset[int] = frozenset()  # the columns that repeat a merged cell's text
    depth: int = 0  # a heading's level or a list's nesting, where the format marks it

    @classmethod
    def row(cls, cells: Sequence[str], spanned: frozenset[int] = frozenset()) -> "Block":
        """The block for a table's row. A row of one cell is a paragraph."""
        if len(cells) == 1:
            return cls(cells[0])
        return cls(CELL_GAP.join(cells), cells=tuple(cells), spanned=spanned)


class RawKind(StrEnum):
    """The kinds of raw content. The values are shown to users."""

    PICTURE = "Picture"
    DRAWING = "Drawing"
    EQUATION = "Equation"
    EMBEDDED = "Embedded content"
    LINK = "Link"
    COMMENT = "Comment"
    MARGIN = "Header or footer"
    HIDDEN = "Hidden text"
    INNER_LINK = "Link within the document"
    NOTE_MARK = "Footnote mark"
    CHOICES = "Choices of a form field"
    NAVIGATION = "Navigation"
    SCRIPT = "Script"
    STYLE = "Style that may hide text"
    SHAPE = "Shape"
    INDENTATION = "Indentation of code"


@dataclass(frozen=True, slots=True)
class RawContent:
    """Content that is not read as text, so it can only be found identical or not."""

    kind: RawKind
    content: str  # what is compared: the content itself, or a digest of it
    shown: str = ""  # what a person is shown, if not the content
    near: str = ""  # the text that it stands in or after


@dataclass(frozen=True, slots=True)
class Document:
    """The text of a file as blocks in the order of reading, and all else that it holds."""

    blocks: list[Block]
    raw: tuple[RawContent, ...] = ()
    format: DocumentFormat = DocumentFormat.TEXT
    warnings: tuple[Message, ...] = ()
