"""Users' values and places, made fit to stand in a one-line message."""

from collections.abc import Sequence

from samesense.result import Comparison

LONGEST_VALUE = 40
MOST_LISTED = 10


def printable(text: str) -> str:
    """Without what would break a line, steer a terminal or fail to encode."""
    return "".join(char if char.isprintable() else " " for char in text)


def quoted(value: object) -> str:
    text = str(value)
    ellipsis = "..." if len(text) > LONGEST_VALUE else ""
    return f"'{printable(text[:LONGEST_VALUE])}{ellipsis}'"


def listed(items: Sequence[str], most: int = MOST_LISTED) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def describe_differences(result: Comparison) -> str:
    return "; ".join(f"{found.kind}: {found.message}" for found in result.differences)
