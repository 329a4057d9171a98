"""Labels are the numbers and bullets of clauses and lists. This reads, counts and writes them."""

import re
from string import ascii_lowercase

from samesense.documents.document import BULLET

COUNT = r"(?:\d{1,3}|[a-zA-Z]|[ivx]{2,6}|[IVX]{2,6})"  # 12, b, iv
DECIMAL = r"\d{1,3}(?:\.\d{1,3})*"  # 4, 4.2.1
# What shows that a bare number opens a clause: "4 Fees", "4 A guest", "4 FEES", "4 VAT is".
CLAUSE_OPENING = r"""["“‘']?(?:[A-Z][a-z]|A[ ]|[A-Z]{4})|[A-Z]+[ ][A-Za-z]"""
LABEL = re.compile(
    rf"""
    [•◦▪▫■●○‣⁃·➢\ue000-\uf8ff] \s*      # a bullet; Word's are in the private use area
    | [-*+–—] \s+                       # a dash as a bullet
    | o \s+ (?=[A-Z])                   # Word's second-level bullet, when copied as text
    | (?P<number> \(? {COUNT} \) | (?: {DECIMAL} | {COUNT} ) \. ) (?: \s+ | $ )   # (a), 1), 4.2.
    | (?P<named>                        # Section 4: Fees
        (?i: section | article | clause | chapter | part | § ) [ ]? (?: {DECIMAL} | [IVX]+ )
      ) (?: [.:] | [ ][-–—] )? \s+ (?=[A-Z])
    | (?P<bare> {DECIMAL} ) \s+ (?= {CLAUSE_OPENING} )
    """,
    re.VERBOSE,
)
ROMAN_DIGITS = {100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
LARGEST_LETTERED_COUNT = 399


def split_label(text: str) -> tuple[str, str]:
    """The label that was typed before a text, or "", and the rest. Every bullet gives `BULLET`."""
    if not (found := LABEL.match(text)):
        return "", text
    return found["number"] or found["named"] or found["bare"] or BULLET, text[found.end() :]


def as_label(text: str) -> str:
    """The label that the whole text is, such as "Clause 4", or else ""."""
    label, rest = split_label(f"{text} Text")  # some labels count only before a capital
    return label if rest == "Text" else ""


def label_stem(label: str) -> str:
    """The label without its punctuation: "b" for "(b)", and "4.2" for "4.2."."""
    return label.strip("().")


def comes_next(label: str, previous: str) -> bool:
    """Whether a label may follow another: 4.3, 4.2.1, 5 and 5.1 may all follow 4.2."""
    return label_stem(label) in _next_stems(label_stem(previous))


def _next_stems(stem: str) -> set[str]:
    if re.fullmatch(DECIMAL, stem):
        parts = stem.split(".")
        siblings = {
            ".".join([*parts[:depth], str(int(part) + 1)]) for depth, part in enumerate(parts)
        }
        return siblings | {f"{parent}.1" for parent in (stem, *siblings)}
    stems = set()
    if len(stem) == 1:
        stems.add(chr(ord(stem) + 1))
    if roman := NEXT_ROMAN.get(stem.lower()):
        stems.add(roman.upper() if stem.isupper() else roman)
    return stems


def format_count(count: int, style: str) -> str:
    """A count in one of HTML's list styles 1, a, A, i and I. In the style "i", 4 is "iv"."""
    if style.lower() not in ("a", "i") or not 0 < count <= LARGEST_LETTERED_COUNT:
        return str(count)
    if style.lower() == "a":  # Word counts x, y, z, aa, bb
        rounds, index = divmod(count - 1, len(ascii_lowercase))
        text = ascii_lowercase[index] * (rounds + 1)
    else:
        text = ""
        for value, letters in ROMAN_DIGITS.items():
            times, count = divmod(count, value)
            text += letters * times
    return text.upper() if style.isupper() else text


NEXT_ROMAN = {format_count(count, "i"): format_count(count + 1, "i") for count in range(1, 40)}
