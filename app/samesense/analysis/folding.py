"""Folds look-alike characters to ASCII, and remembers where each came from."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

from samesense.analysis.rewriting import Rewritten

# spaCy's tokenizer is quadratic in the length of a run without spaces, so longer runs are cut.
LONGEST_RUN = 200
# Some characters fold to many, as ½ does to four. A text full of them would outgrow the limit on
# its length, so beyond this growth they stay as they are.
FREE_GROWTH, GROWTH_SHARE = 1_000, 0.1  # characters, and of the text's length
NEEDS_FOLDING = re.compile(rf"[^ -~]|  |[!-~]{{{LONGEST_RUN}}}")
LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
FLAG_TAGS = range(0xE0020, 0xE0080)  # invisible, yet they tell one regional flag from another
REPLACEMENTS = {"—": " - ", "―": " - ", "−": "-", "⁄": "/", "´": "'", "′": "'", "″": '"', "º": "°"}


def fold(text: str) -> Rewritten:
    """The text with plain characters. Single spaces and line breaks are its only white space."""
    if not NEEDS_FOLDING.search(text):
        return Rewritten.of(text)
    characters: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    run_length, most_growth = 0, FREE_GROWTH + GROWTH_SHARE * len(text)
    for offset, original in enumerate(text):
        last = characters[-1] if characters else " "
        replacement = _fold_character(original)
        growth = len(characters) - offset
        if len(replacement) > 1 and growth > most_growth:
            replacement = original
        if unicodedata.category(original) == "Mn" and last.isascii():
            replacement = ""  # an accent; in other scripts such marks are vowels, and stay
        if not replacement and ends and not last.isspace():
            ends[-1] = offset + 1  # a dropped character goes with the one before it
        if run_length >= LONGEST_RUN:
            replacement = " " + replacement
        for character in replacement:
            run_length = 0 if character.isspace() else run_length + 1
            if character.isspace() and characters and characters[-1].isspace():
                if character == "\n":  # a run of white space keeps its line break
                    characters[-1] = "\n"
                continue
            characters.append(character)
            starts.append(offset)
            ends.append(offset + 1)
    return Rewritten(text, "".join(characters), starts, ends)


def is_blank(text: str) -> bool:
    """Whether the text has nothing but white space and invisible characters."""
    if text[:1].isalnum():  # spares most texts the folding
        return False
    return not fold(text).text.strip()


@lru_cache(4096)
def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    form = unicodedata.decomposition(character)
    if character in LINE_BREAKS:
        return "\n"
    if character.isspace() or category == "Cc":
        return " "
    if character in REPLACEMENTS:
        return REPLACEMENTS[character]
    if (category == "Cf" and ord(character) not in FLAG_TAGS) or character in "\ufe0e\ufe0f":
        return ""
    plain = unicodedata.normalize("NFKC", character)
    if form.startswith("<fraction>"):
        return " " + plain.replace("⁄", "/")  # 1½ is not 11/2
    if form.startswith("<super>") and plain.isdigit():
        return "^" + plain  # 10² is not 102
    if category in ("Pd", "Pi", "Pf") or unicodedata.name(character, "").startswith("LATIN"):
        return anyascii(character) or character
    return plain
