"""Reads numbers in digits or words, without their units."""

import re
from fractions import Fraction
from typing import NamedTuple

from samesense.analysis.values.scanner import Scanner, numbered_words

CARDINALS = numbered_words("numbers", "cardinal")
ORDINALS = numbered_words("numbers", "ordinal")
SCALES = numbered_words("numbers", "scale")
SUFFIXES = numbered_words("numbers", "suffix")
DENOMINATORS = numbered_words("numbers", "part")
MULTIPLES = numbered_words("numbers", "times")
VAGUE = numbered_words("numbers", "vague")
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
    """A number, and the index of the segment after it."""

    value: Fraction
    stop: int
    is_share: bool = False  # a fraction in words, such as "three quarters"


class Integer(NamedTuple):
    """A whole number, and the index of the segment after it."""

    value: int
    stop: int


def read_number(scanner: Scanner, i: int) -> Number | None:
    """A number in digits or words, with its sign and its scale: "-3.5" or "two million"."""
    if not _is_sign(scanner, i):
        return _unsigned(scanner, i)
    number = _unsigned(scanner, i + 1)
    if number and scanner.words[i] != "+":
        return number._replace(value=-number.value)
    return number


def _is_sign(scanner: Scanner, i: int) -> bool:
    """Whether a plus or a minus is the next number's sign, and no operator or dash."""
    if scanner.words[i] in ("minus", "negative"):
        return True
    if scanner.words[i] not in ("-", "+") or scanner.gap(i + 1):
        return False
    return bool(scanner.gap(i)) or scanner.words[i - 1] in "(=:$"


def read_ordinal(scanner: Scanner, i: int) -> Integer | None:
    """An ordinal such as "3rd", "twenty-first" or "hundred and fifth"."""
    word, following = scanner.words[i], scanner.words[i + 1]
    if word in ORDINALS:
        return Integer(ORDINALS[word], i + 1)
    if word.isdigit():
        digits = scanner.match(ORDINAL_DIGITS, i)
        return Integer(int(digits.match[1]), digits.stop) if digits else None
    if _is_tens(word) and following in ORDINALS and ORDINALS[following] < 10:
        return Integer(CARDINALS[word] + ORDINALS[following], i + 2)
    hundred = i + 1 if word in CARDINALS else i
    after = hundred + 2
    if (
        scanner.words[hundred:after] != ["hundred", "and"]
        or "hundred" in scanner.words[after : after + 2]
    ):
        return None
    rest = read_ordinal(scanner, after)
    return Integer(CARDINALS.get(word, 1) * 100 + rest.value, rest.stop) if rest else None


def read_below_hundred(scanner: Scanner, i: int) -> Integer | None:
    """A whole number from 0 to 99, in digits or words."""
    word = scanner.words[i]
    if word not in CARDINALS:
        is_short_number = word.isascii() and word.isdigit() and len(word) <= 2
        return Integer(int(word), i + 1) if is_short_number else None
    if _is_tens(word) and 0 < CARDINALS.get(scanner.words[i + 1], 0) < 10:
        return Integer(CARDINALS[word] + CARDINALS[scanner.words[i + 1]], i + 2)
    return Integer(CARDINALS[word], i + 1)


def read_added_fraction(scanner: Scanner, i: int) -> Number | None:
    """The end of "two and a half" or of "an hour and three quarters"."""
    return (
        _share(scanner, i + 1)
        if scanner.words[i] == "and" and scanner.words[i + 1] != "half"
        else None
    )


def _is_tens(word: str) -> bool:
    return CARDINALS.get(word, 0) >= 20


def _unsigned(scanner: Scanner, i: int) -> Number | None:
    if share := _share(scanner, i):
        scale = scanner.skip(scanner.skip(share.stop, "of"), *ARTICLES)  # a quarter of a million
        return (
            _scaled(scanner, Number(share.value, scale))
            if scanner.words[scale] in SCALES
            else share
        )
    number = _digits(scanner, i) or _words(scanner, i)
    if not number:
        return None
    if added := read_added_fraction(scanner, number.stop):
        number = Number(number.value + added.value, added.stop)
    return _scaled(scanner, number)


def _scaled(scanner: Scanner, number: Number) -> Number:
    """The number times the words of scale that follow it, such as "million"."""
    value, stop = number.value, number.stop
    while scanner.words[stop] in SCALES and value < LARGEST_SCALED:
        value, stop = value * SCALES[scanner.words[stop]], stop + 1
    if scanner.words[stop] == "grand" and not scanner.opens_noun_phrase(stop + 1):
        return Number(value * 1000, stop + 1)
    return Number(value, stop)


def _digits(scanner: Scanner, i: int) -> Number | None:
    """A number in digits: 1,200.5, 1.200,5, 2 1/2 or 3x10^8."""
    if not (scanner.words[i].isdigit() or scanner.words[i] == "."):
        return None
    if fraction := scanner.match(FRACTION, i):
        whole, numerator, denominator = (int(part or 0) for part in fraction.match.groups())
        if numerator < denominator:
            return Number(whole + Fraction(numerator, denominator), fraction.stop)
    if not (found := scanner.match(DIGITS, i)):
        return None
    match, stop = found
    text = match[0].replace(".", "").replace(",", ".") if match["continental"] else match[0]
    value = Fraction(text.replace(",", "").replace(" ", ""))
    if (power := scanner.match(POWER, stop)) and (value == 10 or scanner.words[stop] != "^"):
        base = Fraction(1) if scanner.words[stop] == "^" else value
        return Number(base * Fraction(10) ** int(power.match[1]), power.stop)
    return Number(value, stop)


def _share(scanner: Scanner, i: int) -> Number | None:
    """A fraction in words, such as "half" or "three quarters"."""
    word, following = scanner.words[i], scanner.words[i + 1]
    if word == "half" or (word == "quarter" and scanner.words[i + 1] in ("of", *SCALES)):
        return Number(Fraction(1, DENOMINATORS[word]), i + 1, is_share=True)
    numerator = 1 if word in ARTICLES else CARDINALS.get(word, 0)
    denominator = DENOMINATORS.get(following, 0)
    agrees_in_number = (numerator > 1) == following.endswith("s")
    if not (0 < numerator < denominator and agrees_in_number):
        return None
    is_ordinal = word in ARTICLES and following in ORDINALS and scanner.opens_noun_phrase(i + 2)
    if is_ordinal and scanner.words[i - 1] != "and":
        return None  # "a third attempt", but "two and a third cups"
    return Number(Fraction(numerator, denominator), i + 2, is_share=True)


def _words(scanner: Scanner, i: int) -> Number | None:
    """A number in words, such as "a hundred", "a couple of" or "two point five"."""
    word, following = scanner.words[i], scanner.words[i + 1]
    if word in SCALES and word.isalpha() and len(word) > 3:
        return _whole(scanner, 1, i)
    if word in ARTICLES and following in SCALES:
        return _whole(scanner, 1, i + 1)
    if word == "a" and following == "single" and scanner.opens_noun_phrase(i + 2):
        return Number(Fraction(1), i + 2)
    if word == "a" and following == "couple":
        counts = (
            scanner.words[i + 2] == "of"
            or scanner.tag(i + 2) == "NNS"
            or scanner.words[i + 2] in SCALES
        )
        return Number(Fraction(2), scanner.skip(i + 2, "of")) if counts else None
    if not (start := read_below_hundred(scanner, i)):
        return None
    value, stop, _ = _whole(scanner, *start)
    if scanner.words[stop] == "point":
        decimals = ""
        for word in scanner.words[stop + 1 : stop + 1 + MOST_SPOKEN_DECIMALS]:
            if word not in CARDINALS or CARDINALS[word] > 9:
                break
            decimals += str(CARDINALS[word])
        if decimals:
            return Number(value + Fraction(f"0.{decimals}"), stop + 1 + len(decimals))
    return Number(value, stop)


def _whole(scanner: Scanner, group: int, stop: int) -> Number:
    """Reads on from the first word of "two thousand three hundred and five"."""
    total, last_scale = 0, LARGEST_SCALED
    while True:
        if scanner.words[stop] == "hundred" and group < 100:
            group, stop = group * 100, stop + 1
            if rest := _continuation(scanner, stop, 100):
                group, stop = group + rest.value, rest.stop
        scale = SCALES.get(scanner.words[stop], 0)
        if not 1000 <= scale < last_scale:
            return Number(Fraction(total + group), stop)
        total, last_scale, stop = total + group * scale, scale, stop + 1
        if not (rest := _continuation(scanner, stop, scale)):
            return Number(Fraction(total), stop)
        group, stop = rest


def _continuation(scanner: Scanner, i: int, scale: int) -> Integer | None:
    """The smaller number after a word of scale: the "five" of "a hundred and five"."""
    i = scanner.skip(i, "and")
    rest = read_below_hundred(scanner, i) if scanner.words[i] in CARDINALS else None
    if rest and SCALES.get(scanner.words[rest.stop]) == scale:
        return None  # "one hundred and two hundred" is two numbers
    return rest
