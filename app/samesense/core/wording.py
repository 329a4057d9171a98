"""Users' values and places, made fit to stand in a one-line message."""

from collections.abc import Sequence

LONGEST_VALUE = 40
MOST_LISTED = 10


def printable(text: str) -> str:
    """The text without what would break a line, steer a terminal or fail to encode."""
    return "".join(char if char.isprintable() else " " for char in text)


def quoted(value: object) -> str:
    """The value in single quotes, printable and cut short."""
    text = str(value)
    ellipsis = "..." if len(text) > LONGEST_VALUE else ""
    return f"'{printable(text[:LONGEST_VALUE])}{ellipsis}'"


def listed(items: Sequence[str], most: int = MOST_LISTED) -> str:
    """The first items with commas between them, and how many more there are."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def counted(count: int, noun: str) -> str:
    """The number with its noun: "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
