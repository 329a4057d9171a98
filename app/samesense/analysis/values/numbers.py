"""Numbers in digits or words, without their units."""

import re
from fractions import Fraction
from typing import NamedTuple

from samesense.analysis.values.scanner import Scanner
from samesense.core.wordlists import rows


def _table(sort: str) -> dict[str, int]:
    own = (row for row in rows("values/numbers") if row[0] == sort)
    return {word: int(row[1]) for row in own for word in row[2:]}


CARDINALS = _table("cardinal")
ORDINALS = _table("ordinal")
SCALES = _table("scale")
SUFFIXES = _table("suffix")
DENOMINATORS = _table("part")
MULTIPLES = _table("times")
VAGUE = _table("vague")
ARTICLES = ("a", "an")
LARGEST_SCALED = 10**18  # ends a chain such as "million million million"
MOST_SPOKEN_DECIMALS = 6

# Longer runs of digits are codes, not amounts.
DIGITS = re.compile(
    r"""(?: (?P<grouped> [1-9]\d{0,2} (?: (?:,\d\d){1,4},\d{3} | (?:,\d{3}){1,7} ) (?:\.\d{1,20})? )
          | (?P<continental> [1-9]\d{0,2} (?:\.\d{3}){1,7} ,\d\d?
                           | [1-9]\d{0,2} (?:\.\d{3}){2}(?!\.\d)
                           | (?<!,) \d{1,9},\d\d?(?!,\d) )
          | (?P<spaced> [1-9]\d{0,2} (?: (?:\ \d{3}){2,4} | \ 000 ) )
          | (?P<plain> (?: \d{1,24} (?:\.\d{1,20})? | (?<![\w.])\.\d{1,20} ) (?:e[-+]?\d\d?\b)? )
        )(?!\d)""",
    re.VERBOSE | re.ASCII,
)
FRACTION = re.compile(r"(?:(\d{1,6})[ -])?(\d{1,3})/([1-9]\d{0,2})(?![\d/])", re.ASCII)
POWER = re.compile(r"(?:[x×*] ?10)?\^(-?\d\d?)(?!\d)", re.ASCII)
ORDINAL_DIGITS = re.compile(r"(\d{1,9})(?:st|nd|rd|th)\b", re.ASCII | re.IGNORECASE)


class Number(NamedTuple):
    value: Fraction
    stop: int
    is_share: bool = False  # a fraction in words, such as "three quarters"


def read_number(s: Scanner, i: int) -> Number | None:
    signed = s.words[i] in ("minus", "negative") or (
        s.words[i] in ("-", "+") and not s.gap(i + 1) and (s.gap(i) or s.words[i - 1] in "(=:$")
    )
    number = _unsigned(s, i + 1 if signed else i)
    if number and signed and s.words[i] != "+":
        return number._replace(value=-number.value)
    return number


def read_ordinal(s: Scanner, i: int) -> tuple[int, int] | None:
    word = s.words[i]
    if word in ORDINALS:
        return ORDINALS[word], i + 1
    if word.isdigit():
        digits = s.match(ORDINAL_DIGITS, i)
        return (int(digits[0][1]), digits[1]) if digits else None
    if _is_tens(word) and ORDINALS.get(s.words[i + 1], 10) < 10:
        return CARDINALS[word] + ORDINALS[s.words[i + 1]], i + 2
    place = i + 1 if word in CARDINALS else i
    if (
        s.words[place : place + 2] == ["hundred", "and"]
        and "hundred" not in s.words[place + 2 : place + 4]
    ):
        rest = read_ordinal(s, place + 2)
        return (CARDINALS.get(word, 1) * 100 + rest[0], rest[1]) if rest else None
    return None


def read_below_hundred(s: Scanner, i: int) -> tuple[int, int] | None:
    word = s.words[i]
    if word not in CARDINALS:
        return (int(word), i + 1) if word.isascii() and word.isdigit() and len(word) < 3 else None
    if _is_tens(word) and 0 < CARDINALS.get(s.words[i + 1], 0) < 10:
        return CARDINALS[word] + CARDINALS[s.words[i + 1]], i + 2
    return CARDINALS[word], i + 1


def read_added_fraction(s: Scanner, i: int) -> Number | None:
    """The end of "two and a half" or of "an hour and three quarters"."""
    return _share(s, i + 1) if s.words[i] == "and" and s.words[i + 1] != "half" else None


def _is_tens(word: str) -> bool:
    return CARDINALS.get(word, 0) >= 20


def _unsigned(s: Scanner, i: int) -> Number | None:
    if share := _share(s, i):
        scale = s.skip(s.skip(share.stop, "of"), *ARTICLES)  # a quarter of a million
        return _scaled(s, Number(share.value, scale)) if s.words[scale] in SCALES else share
    number = _digits(s, i) or _words(s, i)
    if not number:
        return None
    if added := read_added_fraction(s, number.stop):
        number = Number(number.value + added.value, added.stop)
    return _scaled(s, number)


def _scaled(s: Scanner, number: Number) -> Number:
    value, stop = number.value, number.stop
    while s.words[stop] in SCALES and value < LARGEST_SCALED:
        value, stop = value * SCALES[s.words[stop]], stop + 1
    if s.words[stop] == "grand" and not s.opens_noun_phrase(stop + 1):
        return Number(value * 1000, stop + 1)
    return Number(value, stop)


def _digits(s: Scanner, i: int) -> Number | None:
    if not (s.words[i].isdigit() or s.words[i] == "."):
        return None
    if fraction := s.match(FRACTION, i):
        whole, above, below = (int(part or 0) for part in fraction[0].groups())
        if above < below:
            return Number(whole + Fraction(above, below), fraction[1])
    if not (found := s.match(DIGITS, i)):
        return None
    match, stop = found
    text = match[0].replace(".", "").replace(",", ".") if match["continental"] else match[0]
    value = Fraction(int(text) if text.isdigit() else text.replace(",", "").replace(" ", ""))
    if (power := s.match(POWER, stop)) and (value == 10 or s.words[stop] != "^"):
        base = Fraction(1) if s.words[stop] == "^" else value
        return Number(base * Fraction(10) ** int(power[0][1]), power[1])
    return Number(value, stop)


def _share(s: Scanner, i: int) -> Number | None:
    word, following = s.words[i], s.words[i + 1]
    if word == "half" or (word == "quarter" and s.words[i + 1] in ("of", *SCALES)):
        return Number(Fraction(1, DENOMINATORS[word]), i + 1, is_share=True)
    above = 1 if word in ARTICLES else CARDINALS.get(word, 0)
    below = DENOMINATORS.get(following, 0)
    if not 0 < above < below or (above > 1) != following.endswith("s"):
        return None
    if word in ARTICLES and following in ORDINALS and s.opens_noun_phrase(i + 2):
        return None if s.words[i - 1] != "and" else Number(Fraction(1, below), i + 2, True)
    return Number(Fraction(above, below), i + 2, is_share=True)


def _words(s: Scanner, i: int) -> Number | None:
    word, following = s.words[i], s.words[i + 1]
    if word in SCALES and word.isalpha() and len(word) > 3:
        return _whole(s, 1, i)
    if word in ARTICLES and following in SCALES:
        return _whole(s, 1, i + 1)
    if word == "a" and following == "single" and s.opens_noun_phrase(i + 2):
        return Number(Fraction(1), i + 2)
    if word == "a" and following == "couple":
        counts = s.words[i + 2] == "of" or s.tag(i + 2) == "NNS" or s.words[i + 2] in SCALES
        return Number(Fraction(2), s.skip(i + 2, "of")) if counts else None
    if not (start := read_below_hundred(s, i)):
        return None
    value, stop, _ = _whole(s, *start)
    if s.words[stop] == "point":
        decimals = ""
        for word in s.words[stop + 1 : stop + 1 + MOST_SPOKEN_DECIMALS]:
            if CARDINALS.get(word, 10) > 9:
                break
            decimals += str(CARDINALS[word])
        if decimals:
            return Number(value + Fraction(f"0.{decimals}"), stop + 1 + len(decimals))
    return Number(value, stop)


def _whole(s: Scanner, group: int, stop: int) -> Number:
    """Reads on from the first word of "two thousand three hundred and five"."""
    total, last_scale = 0, LARGEST_SCALED
    while True:
        if s.words[stop] == "hundred" and group < 100:
            group, stop = group * 100, stop + 1
            if rest := _continuation(s, stop, 100):
                group, stop = group + rest[0], rest[1]
        scale = SCALES.get(s.words[stop], 0)
        if not 1000 <= scale < last_scale:
            return Number(Fraction(total + group), stop)
        total, last_scale, stop = total + group * scale, scale, stop + 1
        if not (rest := _continuation(s, stop, scale)):
            return Number(Fraction(total), stop)
        group, stop = rest


def _continuation(s: Scanner, i: int, scale: int) -> tuple[int, int] | None:
    i = s.skip(i, "and")
    rest = read_below_hundred(s, i) if s.words[i] in CARDINALS else None
    # "One hundred and two hundred" is two numbers.
    return None if not rest or SCALES.get(s.words[rest[1]]) == scale else rest
