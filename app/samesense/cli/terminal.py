"""Writing to the terminal, on which users' text must never act."""

import re
import sys

from samesense.core import wording

# Control characters start escape sequences; the others reorder or break the line around them.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
BREAKS = re.compile("[\t\n\r]+")


def printable(text: str) -> str:
    """The text on one line, with anything a terminal would obey written as an escape code."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], BREAKS.sub(" ", text))


def printable_lines(text: str) -> str:
    """As `printable`, but for a table, which keeps its tabs and line breaks."""
    return UNSAFE.sub(lambda found: found[0] if found[0] in "\t\n" else ascii(found[0])[1:-1], text)


def report_error(message: str) -> None:
    """Prints one line on standard error, opened by the program's name."""
    print(f"samesense: {printable(message)}", file=sys.stderr)


def tell(message: str) -> None:
    """Prints a line for the person, on standard error, so that it never mixes with the rows."""
    print(wording.printable(message), file=sys.stderr)
