"""A document without its formatting, whichever kind of file it came from."""

from dataclasses import dataclass

BULLET = "•"
CELL_GAP = " | "
LINE_END_HYPHEN = "\xad"  # may belong to the word, or only break it


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, a paragraph, a list's item or a table's row."""

    text: str
    label: str = ""  # its number or bullet
    is_heading: bool = False
    is_item: bool = False
    cells: tuple[str, ...] = ()

    @classmethod
    def row(cls, cells: list[str]) -> "Block":
        tidy = tuple(" ".join(cell.split()) for cell in cells)
        return cls(CELL_GAP.join(tidy), cells=tidy if len(tidy) > 1 else ())


@dataclass(frozen=True, slots=True)
class Document:
    blocks: list[Block]
    margins: frozenset[str] = frozenset()  # the running headers and footers
    warnings: tuple[str, ...] = ()
