"""Builds regular expressions from parts, so that each part can have its own line and example.

These patterns match phrases, and under `re.VERBOSE` every space in them would need an escape.
"""

import re


def any_of(*alternatives: str) -> str:
    """A group that matches one of the alternatives: "(?:yes|no)"."""
    return f"(?:{'|'.join(alternatives)})"


def phrases(*alternatives: str) -> re.Pattern[str]:
    """A pattern that matches one of the alternatives, in upper or lower case."""
    return re.compile(any_of(*alternatives), re.IGNORECASE)


def opening_phrases(*alternatives: str) -> re.Pattern[str]:
    """Like `phrases`, but a match cannot begin inside a word. "guess" also finds "guessing"."""
    return phrases(rf"\b{any_of(*alternatives)}")


def whole_phrases(*alternatives: str) -> re.Pattern[str]:
    """Like `phrases`, but a match cannot begin or end inside a word."""
    return phrases(rf"\b{any_of(*alternatives)}\b")


def straight_apostrophes(text: str) -> str:
    """The text without curly apostrophes, so that a pattern needs only the straight one."""
    return text.replace("’", "'")
