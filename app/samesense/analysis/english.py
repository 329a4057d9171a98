"""Notices text that is evidently not English."""

import re
import unicodedata

from samesense import wordlists

WORD = re.compile(r"[^\W\d_]+")
LETTERS_SAMPLED = 2_000


def is_evidently_foreign(text: str) -> bool:
    """True for mostly another script, or for more foreign function words than English ones."""
    found = WORD.findall(text)
    if not text.isascii():
        letters = "".join(found)[:LETTERS_SAMPLED]
        latin = sum("LATIN" in unicodedata.name(letter, "") for letter in letters)
        if latin * 2 < len(letters):
            return True
    lowered = [word.lower() for word in found]
    foreign_words, english_words = wordlists.words("foreign"), wordlists.words("english")
    # Names such as Los Angeles and La Paz are no evidence.
    foreign = sum(word in foreign_words for word in lowered[:1] + found[1:])
    if not foreign:
        return False
    foreign += sum(not word.isascii() and word.islower() for word in found)
    return foreign >= 2 and foreign > 2 * sum(word in english_words for word in lowered)
