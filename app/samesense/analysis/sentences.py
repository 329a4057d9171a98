"""Splits folded text into sentences, which are then parsed and encoded one by one."""

import re
from collections.abc import Iterator

from samesense.core import wordlists

# Longer sentences are cut, so that the cost of a text stays proportional to its length.
LONGEST_SENTENCE = 600  # characters
MOST_SENTENCES = 1_000  # in a text with more, short neighbours are joined
BUNDLE_CHARS = 80  # the length up to which they are joined
BOUNDARY = re.compile(r"""(?<![.!?])[.!?]+["')\]]* (?=\S)|\n""")
INITIALS = re.compile(r"(?:[A-Za-z]\.)*[A-Za-z]")
LIST_ITEM = re.compile(r"[-*•]|\d{1,3}[.)] ")
NEXT_WORD = re.compile(r"[A-Za-z]+(?![.\w])")


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without surrounding white space."""
    bounds: list[tuple[int, int]] = []
    start = 0
    for boundary in BOUNDARY.finditer(text):
        if _ends_sentence(text, start, boundary):
            bounds += _cut(text, start, boundary.end())
            start = boundary.end()
    bounds += _cut(text, start, len(text))
    return bounds if len(bounds) <= MOST_SENTENCES else _bundled(bounds)


def _bundled(bounds: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Joins very short sentences to their neighbours, since each sentence has a fixed cost."""
    bundles = bounds[:1]
    for start, end in bounds[1:]:
        if end - bundles[-1][0] <= BUNDLE_CHARS:
            start = bundles.pop()[0]
        bundles.append((start, end))
    return bundles


def _ends_sentence(text: str, start: int, boundary: re.Match[str]) -> bool:
    """Whether a punctuation mark or a line break ends the sentence that began at `start`."""
    before = text[max(start, boundary.start() - 20) : boundary.start()]
    following = text[boundary.end() : boundary.end() + 1]
    if boundary[0] == "\n":
        # A line that goes on in lower case was only wrapped.
        is_item = bool(LIST_ITEM.match(text, boundary.end()))
        return is_item or before.endswith((".", "!", "?")) or not following.islower()
    if following.islower() and boundary[0] not in (". ", "? ", "! "):
        return False  # a quotation or an ellipsis inside a sentence
    if boundary[0] != ". ":
        return True
    word = re.split(r"[\s(\"'-]", before)[-1]
    if word == before and word.isdigit():
        return False  # a list's number
    if word.lower() == "no":
        return not following.isdigit()
    if word.lower() in wordlists.words("abbreviations") or INITIALS.fullmatch(word):
        opener = NEXT_WORD.match(text, boundary.end())
        return bool(opener and opener[0] in wordlists.words("sentence-openers"))
    return True


def _cut(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The sentence without surrounding white space, in several parts if it is too long."""
    while start < end:
        stop = end
        if end - start > LONGEST_SENTENCE:
            limit = start + LONGEST_SENTENCE
            middle = start + LONGEST_SENTENCE // 2
            gaps = (text.rfind(gap, middle, limit) for gap in ("; ", ", ", " "))
            stop = next((offset + 1 for offset in gaps if offset >= 0), limit)
        part = text[start:stop]
        if part.strip():
            yield stop - len(part.lstrip()), start + len(part.rstrip())
        start = stop
