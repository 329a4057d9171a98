"""The numbers and bullets of clauses and lists: reading typed ones, and writing automatic ones."""

import re

from samesense.documents.document import BULLET

# Word's bullets come from symbol fonts, in the private use area.
BULLETS = r"[•◦▪▫■●○‣⁃·➢\ue000-\uf8ff]\s*|[-*+–—]\s+|o\s+(?=[A-Z])"
COUNT = r"(?:\d{1,3}|[a-zA-Z]|[ivx]{2,6}|[IVX]{2,6})"
DECIMAL = r"\d{1,3}(?:\.\d{1,3})*"
LABEL = re.compile(
    rf"(?:{BULLETS})|(?P<number>\(?{COUNT}\)|(?:{DECIMAL}|{COUNT})\.)(?:\s+|$)"
    rf"|(?P<named>(?i:section|article|clause|chapter|part|§) ?(?:{DECIMAL}|[IVX]+))"
    rf"(?:[.:]| [-–—])?\s+(?=[A-Z])"
    rf"|(?P<bare>{DECIMAL})\s+(?=[\"“‘']?(?:[A-Z][a-z]|A |[A-Z]{{4}})|[A-Z]+ [A-Za-z])"
)
ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"))
LARGEST_SPELT = 399


def split_label(text: str) -> tuple[str, str]:
    if not (found := LABEL.match(text)):
        return "", text
    return found["number"] or found["named"] or found["bare"] or BULLET, text[found.end() :]


def stem(label: str) -> str:
    return label.strip("().")


def following(label: str) -> set[str]:
    """The stems that may come next."""
    own = stem(label)
    if re.fullmatch(DECIMAL, own):
        parts = own.split(".")
        siblings = {".".join([*parts[:at], str(int(part) + 1)]) for at, part in enumerate(parts)}
        return siblings | {f"{start}.1" for start in (own, *siblings)}
    nexts = {chr(ord(own) + 1)} if len(own) == 1 else set()
    roman = NEXT_ROMAN.get(own.lower(), "")
    return nexts | {roman.upper() if own.isupper() else roman} - {""}


def spelt(count: int, style: str) -> str:
    """The styles are HTML's: 1, a, A, i and I."""
    if style.lower() not in ("a", "i") or not 0 < count <= LARGEST_SPELT:
        return str(count)
    text = ""
    if style.lower() == "a":
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    else:
        for value, letters in (*ROMAN, (1, "i")):
            times, count = divmod(count, value)
            text += letters * times
    return text.upper() if style.isupper() else text


NEXT_ROMAN = {spelt(count, "i"): spelt(count + 1, "i") for count in range(1, 40)}
