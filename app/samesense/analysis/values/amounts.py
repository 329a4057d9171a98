"""Reads counts, ordinals, shares, money, measures and rates."""

import re
from fractions import Fraction

from samesense.analysis.values import numbers
from samesense.analysis.values.numbers import ARTICLES, Number, read_number
from samesense.analysis.values.scanner import ParsedValue, Scanner, cues, labelled_phrases, longest
from samesense.analysis.values.units import (
    CURRENCY_PREFIXES,
    DURATION_WORDS,
    named_unit,
    per,
    read_unit,
)
from samesense.core.value import COUNT, ORDINAL, PERCENT, Amount, Unit

FREQUENCIES = labelled_phrases("frequencies")
RATE_OPENERS = ("per", "every", "each", "/")
BEFORE_PRONOUN_ONE = cues("before pronoun one")
NOT_A_MEASURE = cues("not a measure")
AGE = cues("age")
IDIOMS = {tuple(idiom.split()) for idiom in cues("ordinal idiom")}
VAGUE = Unit("s", "multitude")
ONE = Fraction(1)
INCHES_PER_FOOT = 12
TALLEST_IN_FEET = 8
FEET_AND_INCHES = re.compile(r"""([1-8])' ?(\d|1[01])(?:"|''|(?![\w']))""", re.ASCII)
INCH, FOOT, YEAR = map(named_unit, ("inch", "foot", "year"))
OPENERS = frozenset().union(
    *(numbers.CARDINALS, numbers.ORDINALS, numbers.SCALES, numbers.MULTIPLES, numbers.VAGUE),
    *(FREQUENCIES.by_first_word, CURRENCY_PREFIXES.by_first_word, ARTICLES, RATE_OPENERS),
    ("half", "quarter", "minus", "negative", "-", "+", "."),
)


def read_amount(scanner: Scanner, i: int) -> ParsedValue | None:
    """The longest amount that starts at segment `i`."""
    word = scanner.words[i]
    if word in ARTICLES and (single := _one_unit(scanner, i)):
        return single
    if word in numbers.VAGUE:
        return _vague(scanner, i)
    if word in numbers.MULTIPLES:
        return _multiple(scanner, i)
    counted, ordinal = _counted(scanner, i), _ordinal(scanner, i)
    if ordinal and scanner.words[ordinal.stop - 1] == "second" and scanner.words[i - 1] != "a":
        # "The twenty-second" is an ordinal, so that wins the tie. "A twenty-second pause" is not.
        counted, ordinal = ordinal, counted
    return longest(
        counted, ordinal, _prefixed_money(scanner, i), _rate(scanner, i), _height(scanner, i)
    )


def _amounts(number: Fraction, units: tuple[Unit, ...], stop: int) -> ParsedValue:
    return ParsedValue(stop, tuple(Amount(number, unit) for unit in units))


def _counted(scanner: Scanner, i: int) -> ParsedValue | None:
    """A number, with its unit if it has one."""
    number = read_number(scanner, i)
    if not number:
        return None
    value, stop, is_share = number
    if is_share:
        return _share(scanner, i, number)
    if scanner.words[stop] in ("times", "time", "x") and (
        repeated := _repeated(scanner, value, stop + 1)
    ):
        return repeated
    measured = _measured(scanner, value, scanner.skip(stop, "+"))
    if found := _abbreviated(scanner, number, measured) or measured or _ratio(scanner, value, stop):
        return found
    if scanner.words[i] == "one" and stop == i + 1 and _is_pronoun(scanner, i):
        return None
    if scanner.words[stop : stop + 2] == ["below", "zero"]:
        return _amounts(-value, (COUNT,), stop + 2)
    if scanner.words[stop] in ("more", "extra", "additional") and (
        unit := read_unit(scanner, stop + 1)
    ):
        return _amounts(value, unit.units, stop)  # "more" is content, and stays outside
    is_age = not AGE.isdisjoint((*scanner.words[max(i - 2, 0) : i], scanner.words[stop + 1]))
    if _is_multiplier_word(scanner, stop, value):
        stop += 1
    return _amounts(value, (COUNT, YEAR) if is_age else (COUNT,), stop)


def _is_multiplier_word(scanner: Scanner, i: int, number: Fraction) -> bool:
    """Whether the word belongs to the number before it, as in "3 times", "one time" or "3x"."""
    word = scanner.words[i]
    if word == "time":
        return number == 1 and not scanner.is_noun(i + 1)
    return word in ("times", "fold") or (word == "x" and not scanner.gap(i))


def _abbreviated(
    scanner: Scanner, number: Number, measured: ParsedValue | None
) -> ParsedValue | None:
    """A number with a suffix: "5k", or "5m", which may be millions, metres or minutes."""
    suffix, stop = scanner.words[number.stop], number.stop + 1
    if (
        suffix not in numbers.SUFFIXES
        or scanner.gap(number.stop)
        or (measured and measured.stop > stop)
    ):
        return None
    scaled = number.value * numbers.SUFFIXES[suffix]
    if scanner.gap(stop) == " " and (with_unit := _measured(scanner, scaled, stop)):
        return with_unit
    readings = (*(measured.readings if measured else ()), Amount(scaled))
    is_count = scanner.tag(stop) == "NNS"  # "5m users"
    return ParsedValue(stop, readings[::-1] if is_count else readings)


def _is_pronoun(scanner: Scanner, i: int) -> bool:
    """Whether the word "one" is a pronoun here, and no number."""
    if scanner.words[i - 1] in BEFORE_PRONOUN_ONE or scanner.words[i + 1] in ("another", "'"):
        return True
    if scanner.opens_noun_phrase(i + 1) or scanner.words[i - 1] in ("least", "most"):
        return False
    # After a modifier, "one" stands for a noun: "a new one", "the stolen one".
    is_described = scanner.tag(i - 1) in ("NN", "VBG", "VBN") and scanner.tag(i - 2) in (
        "DT",
        "PRP$",
    )
    if is_described or scanner.tag(i - 1).startswith("JJ"):
        return True
    return scanner.tag(i) == "PRP" or scanner.tag(i + 1) in ("MD", "PRP", "WDT", "WP")


def _measured(scanner: Scanner, number: Fraction, i: int) -> ParsedValue | None:
    """A number's unit, with any smaller parts: 1 hour 30 minutes, an hour and a half."""
    if not (found := read_unit(scanner, i)):
        return None
    units, stop = found
    if (added := numbers.read_added_fraction(scanner, stop)) and not read_unit(scanner, added.stop):
        return _amounts(number + added.value, units, added.stop)
    while smaller := _smaller_part(scanner, number, units, stop):
        number, units, stop = smaller
    if bare := _bare_part(scanner, number, units, stop):
        return bare
    if scanner.words[stop : stop + 2] == ["below", "zero"]:
        return _amounts(-number, units, stop + 2)
    if units[0].dimension == "duration":
        is_of_age = scanner.words[stop : stop + 2] == ["of", "age"]
        stop = stop + 2 if is_of_age else scanner.skip(stop, "old", "olds")
    return _amounts(number, units, stop)


def _bare_part(
    scanner: Scanner, number: Fraction, units: tuple[Unit, ...], i: int
) -> ParsedValue | None:
    """The unnamed inches of "6 foot 2", or the pence of "twelve pounds fifty"."""
    part = (
        numbers.read_below_hundred(scanner, i)
        if scanner.gap(i) == " " and number.denominator == 1
        else None
    )
    if (
        not part
        or scanner.opens_noun_phrase(part.stop)
        or scanner.tag(part.stop) == "CD"
        or read_unit(scanner, part.stop)
    ):
        return None
    if units == (FOOT,) and number <= TALLEST_IN_FEET and part.value < INCHES_PER_FOOT:
        return _amounts(number * INCHES_PER_FOOT + part.value, (INCH,), part.stop)
    money = _main_currencies(units)
    if money and part.value >= 10 and scanner.words[i - 1].isalpha() and scanner.gap(part.stop + 1):
        return _amounts(number + Fraction(part.value, 100), money, part.stop)
    return None


def _main_currencies(units: tuple[Unit, ...]) -> tuple[Unit, ...]:
    """The units that are currencies such as dollars, and not their parts such as cents."""
    return tuple(unit for unit in units if unit.dimension == "money" and unit.factor == 1)


def _smaller_part(
    scanner: Scanner, number: Fraction, units: tuple[Unit, ...], i: int
) -> tuple[Fraction, tuple[Unit, ...], int] | None:
    """Adds the "30 minutes" of "1 hour 30 minutes". Returns the sum, its unit and its stop."""
    part = (
        read_number(scanner, scanner.skip(i, "and"))
        if scanner.gap(i) != "-" and number > 0
        else None
    )
    named = read_unit(scanner, part.stop) if part else None
    if not part or not named:
        return None
    for large in units:
        for small in named.units:
            fits = 0 < part.value * small.factor < large.factor and small.factor < large.factor
            if fits and (small.dimension, small.system) == (large.dimension, large.system):
                return number * large.factor / small.factor + part.value, (small,), named.stop
    return None


def _share(scanner: Scanner, i: int, share: Number) -> ParsedValue | None:
    """A fraction of a unit, as in "half an hour", or else a percentage."""
    if scanner.words[i] in ("half", "quarter") and (
        scanner.tag(i - 1) == "JJ" or scanner.words[i - 1] == "the"
    ):
        return None  # a part of something, and no amount: "the second half"
    measured = _measured(
        scanner, share.value, scanner.skip(scanner.skip(share.stop, "of"), *ARTICLES)
    )
    if not measured and scanner.gap(share.stop) == "-":
        return None  # the start of a compound: "half-time"
    return measured or _amounts(share.value * 100, (PERCENT,), share.stop)


def _ratio(scanner: Scanner, part: Fraction, i: int) -> ParsedValue | None:
    """A percentage from "one in four" or "9 out of every 10". `i` is after the first number."""
    if scanner.words[i] != "in" and scanner.words[i : i + 2] != ["out", "of"]:
        return None
    whole = read_number(scanner, scanner.skip(i + (1 if scanner.words[i] == "in" else 2), "every"))
    if not whole or not 0 < part <= whole.value or read_unit(scanner, whole.stop):
        return None
    may_be_year = 1000 < whole.value < 2200  # "rose to 5 in 2019"
    if scanner.words[i] == "in" and (part >= 10 or may_be_year):
        return None
    return _amounts(100 * part / whole.value, (PERCENT,), whole.stop)


def _prefixed_money(scanner: Scanner, i: int) -> ParsedValue | None:
    """Money whose currency comes first, as in "$5" or "EUR 3m"."""
    negative = scanner.words[i] == "-" and scanner.gap(i) and not scanner.gap(i + 1)
    prefix = CURRENCY_PREFIXES.read(scanner, i + 1 if negative else i)
    number = read_number(scanner, prefix.stop) if prefix else None
    if not prefix or not number:
        return None
    units, value, stop = prefix.meaning, number.value, number.stop
    if scanner.words[stop] in numbers.SUFFIXES and (
        not scanner.gap(stop) or scanner.words[stop] == "m"
    ):
        value, stop = value * numbers.SUFFIXES[scanner.words[stop]], stop + 1
    if named := read_unit(scanner, stop):  # $5 CAD
        currencies = _main_currencies(named.units)
        if currencies and not scanner.words[named.stop].isdigit():
            units, stop = currencies, named.stop
    return _amounts(-value if negative else value, units, stop)


def _ordinal(scanner: Scanner, i: int) -> ParsedValue | None:
    """An ordinal, unless it is an adverb ("First, ...") or part of an idiom ("first aid")."""
    ordinal = numbers.read_ordinal(scanner, i)
    if not ordinal:
        return None
    opens_clause = i == 0 and (scanner.words[1] == "," or scanner.tag(0) == "RB")
    if scanner.words[i] in numbers.ORDINALS and (
        opens_clause or scanner.words[i - 1] in ("at", "per")
    ):
        return (
            _amounts(Fraction(ordinal.value), (ORDINAL,), i + 1) if scanner.is_noun(i + 1) else None
        )
    if (scanner.words[i], scanner.words[i + 1]) in IDIOMS and scanner.words[i + 2] != "the":
        return None
    return _amounts(Fraction(ordinal.value), (ORDINAL,), ordinal.stop)


def _one_unit(scanner: Scanner, i: int) -> ParsedValue | None:
    """A unit after an article: a duration in "for a day", and a rate in "two pills a day"."""
    word = scanner.words[i + 1]
    is_symbol = len(word) < 4 and word not in ("day", "ton")
    if is_symbol or word in NOT_A_MEASURE:
        return None
    if word in ("second", "minute") and scanner.opens_noun_phrase(i + 2):
        return None
    found = None if word in numbers.DENOMINATORS else _measured(scanner, ONE, i + 1)
    after_number = any(word.isdigit() for word in scanner.words[max(i - 2, 0) : i])
    may_be_rate = scanner.is_noun(i - 1) or (
        after_number and scanner.tag(i - 1) not in ("IN", "CC", ",")
    )
    if not found or not may_be_rate:
        return found
    rate = _period(scanner, i + 1)
    if (
        not rate
        or rate.stop != found.stop
        or scanner.words[found.stop] in ("ago", "later", "earlier")
    ):
        return found
    return ParsedValue(found.stop, rate.readings + found.readings)


def _rate(scanner: Scanner, i: int) -> ParsedValue | None:
    """A rate such as "daily", "per kg" or "every 2 hours"."""
    if frequency := FREQUENCIES.read(scanner, i):
        periods = (period.split() for period in frequency.meaning.split(" or "))
        readings = (Amount(Fraction(number), per(named_unit(name))) for number, name in periods)
        return ParsedValue(frequency.stop, tuple(readings))
    if scanner.words[i] not in RATE_OPENERS or scanner.words[i + 1] == "cent":
        return None
    if scanner.words[i] == "/" and not any(
        word.isdigit() for word in scanner.words[max(i - 5, 0) : i]
    ):
        # Without a number before it, a slash mostly joins alternatives, as in "day/week".
        is_prefix = scanner.gap(i) and not scanner.gap(i + 1)
        return _period(scanner, i + 1) if is_prefix else None
    found = _period(scanner, i + 1)
    if (
        found
        and scanner.words[i] in ("every", "each")
        and scanner.words[found.stop - 1] not in DURATION_WORDS
    ):
        return found if found.stop > i + 2 else None  # "every 5 km", but not "every km"
    return found


def _period(scanner: Scanner, i: int) -> ParsedValue | None:
    """What follows "per" or "every": day, other week, 100 g."""
    if scanner.words[i] in ("other", "second", "single") and scanner.words[i + 1] in DURATION_WORDS:
        number = Number(Fraction(1 if scanner.words[i] == "single" else 2), i + 1)
    else:
        number = read_number(scanner, i) or Number(ONE, i)
    unit_index = scanner.skip(number.stop, *ARTICLES) if number.is_share else number.stop
    found = _measured(scanner, number.value, unit_index)
    if not found:
        return None
    amounts = (each for each in found.readings if isinstance(each, Amount))
    return ParsedValue(found.stop, tuple(Amount(each.number, per(each.unit)) for each in amounts))


def _repeated(scanner: Scanner, times: Fraction, i: int) -> ParsedValue | None:
    """A rate with a count before it, as its period: "twice a day" is every half day."""
    rate = _period(scanner, i + 1) if scanner.words[i] in ARTICLES else _rate(scanner, i)
    if not rate or times <= 0:
        return None
    periods = (each for each in rate.readings if isinstance(each, Amount))
    return ParsedValue(rate.stop, tuple(Amount(each.number / times, each.unit) for each in periods))


def _multiple(scanner: Scanner, i: int) -> ParsedValue | None:
    """A count such as "twice", with any rate that follows."""
    times = Fraction(numbers.MULTIPLES[scanner.words[i]])
    if repeated := _repeated(scanner, times, i + 1):
        return repeated
    if scanner.words[i] == "once":  # also a conjunction, and "formerly"
        ends_phrase = not scanner.words[i + 1].isalpha() or scanner.tag(i + 1) in ("IN", "CC", "TO")
        limited = scanner.words[i - 1] in ("only", "just", "than", "least", "exactly", "most")
        if scanner.words[i - 1] == "at" or not (
            ends_phrase or (limited and scanner.tag(i) == "RB")
        ):
            return None
    return _amounts(times, (COUNT,), i + 1)


def _vague(scanner: Scanner, i: int) -> ParsedValue | None:
    """An order of magnitude, such as "hundreds" or "tens of thousands"."""
    size, stop = numbers.VAGUE[scanner.words[i]], i + 1
    if scanner.words[stop] == "of" and scanner.words[stop + 1] in numbers.VAGUE:
        size, stop = size * numbers.VAGUE[scanner.words[stop + 1]], stop + 2
    return _amounts(Fraction(size), (VAGUE,), stop) if size > 10 else None


def _height(scanner: Scanner, i: int) -> ParsedValue | None:
    """A height such as 5'11, in inches."""
    found = scanner.match(FEET_AND_INCHES, i)
    if not found:
        return None
    feet, inches = map(int, found.match.groups())
    return _amounts(Fraction(feet * INCHES_PER_FOOT + inches), (INCH,), found.stop)
