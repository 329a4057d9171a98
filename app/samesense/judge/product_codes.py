"""Finds model and part numbers in titles. Sellers write one in many ways: TX-FA83, TXFA83."""

import re
from itertools import groupby

SEPARATORS = re.compile(r"[\W_]+")
FITS = re.compile(r"\b(?:for|fits|replaces)\b", re.I)  # what follows names another product
SHORTEST_CODE = 5  # letters and digits; shorter ones are mostly sizes and versions
MEASUREMENT = re.compile(r"\d+(?:x\d+)*[a-z]{1,5}")  # 256gb, 12pack and 1080p are no codes


def code_agreement(a: str, b: str) -> int:
    """1 if the texts share a code, -1 if each has only codes of its own, and otherwise 0."""
    a, b = (FITS.split(title, maxsplit=1)[0] for title in (a, b))
    own, other = _codes(a), _codes(b)
    if any(_has(b, code) for code in own) or any(_has(a, code) for code in other):
        return 1
    return -1 if own and other else 0


def have_one_shape(a: str, b: str) -> bool:
    """Whether letters and digits alternate alike, as in two models of one range."""
    own, other = ([kind for kind, _ in groupby(_joined(each), str.isdigit)] for each in (a, b))
    return own == other


def _codes(text: str) -> set[str]:
    words = (_joined(word) for word in text.split())
    return {
        word
        for word in words
        if len(word) >= SHORTEST_CODE and re.search(r"\d", word) and not MEASUREMENT.fullmatch(word)
    }


def _has(text: str, code: str) -> bool:
    """Whether the text has the code, with any separators, and with no further digit next to it."""
    return bool(re.search(rf"(?<!\d){'[ ./_-]?'.join(code)}(?!\d)", text.lower()))


def _joined(text: str) -> str:
    return SEPARATORS.sub("", text.lower())
