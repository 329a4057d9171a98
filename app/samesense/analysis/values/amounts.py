"""Counts, ordinals, shares, money, measures and rates."""

import re
from fractions import Fraction

from samesense.analysis.values import numbers
from samesense.analysis.values.numbers import ARTICLES, Number, read_number
from samesense.analysis.values.scanner import Found, Scanner, cues, labelled_phrases, longest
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
FEET_AND_INCHES = re.compile(r"""([1-8])' ?(\d|1[01])(?:"|''|(?![\w']))""", re.ASCII)
INCH, FOOT, YEAR = map(named_unit, ("inch", "foot", "year"))
OPENERS = frozenset().union(
    *(numbers.CARDINALS, numbers.ORDINALS, numbers.SCALES, numbers.MULTIPLES, numbers.VAGUE),
    *(FREQUENCIES.by_first_word, CURRENCY_PREFIXES.by_first_word, ARTICLES, RATE_OPENERS),
    ("half", "quarter", "minus", "negative", "-", "+", "."),
)


def read_amount(s: Scanner, i: int) -> Found | None:
    word = s.words[i]
    if word in ARTICLES and (single := _one_unit(s, i)):
        return single
    if word in numbers.VAGUE:
        return _vague(s, i)
    if word in numbers.MULTIPLES:
        return _multiple(s, i)
    counted, ordinal = _counted(s, i), _ordinal(s, i)
    if ordinal and s.words[ordinal.stop - 1] == "second" and s.words[i - 1] != "a":
        counted, ordinal = ordinal, counted  # the twenty-second, but a twenty-second pause
    return longest(counted, ordinal, _prefixed_money(s, i), _rate(s, i), _height(s, i))


def _amounts(number: Fraction, units: tuple[Unit, ...], stop: int) -> Found:
    return Found(stop, tuple(Amount(number, unit) for unit in units))


def _counted(s: Scanner, i: int) -> Found | None:
    number = read_number(s, i)
    if not number:
        return None
    value, stop, is_share = number
    if is_share:
        return _share(s, i, number)
    if s.words[stop] in ("times", "time", "x") and (repeated := _repeated(s, value, stop + 1)):
        return repeated
    measured = _measured(s, value, s.skip(stop, "+"))
    if found := _abbreviated(s, number, measured) or measured or _ratio(s, value, stop):
        return found
    if s.words[i] == "one" and stop == i + 1 and _is_pronoun(s, i):
        return None
    if s.words[stop : stop + 2] == ["below", "zero"]:
        return _amounts(-value, (COUNT,), stop + 2)
    if s.words[stop] in ("more", "extra", "additional") and (unit := read_unit(s, stop + 1)):
        return _amounts(value, unit[0], stop)  # "more" is content, and stays outside
    is_age = not AGE.isdisjoint((*s.words[max(i - 2, 0) : i], s.words[stop + 1]))
    if s.words[stop] in ("times", "time", "fold") or (s.words[stop] == "x" and not s.gap(stop)):
        stop += not (s.words[stop] == "time" and (value != 1 or s.is_noun(stop + 1)))
    return _amounts(value, (COUNT, YEAR) if is_age else (COUNT,), stop)


def _abbreviated(s: Scanner, number: Number, measured: Found | None) -> Found | None:
    """5k, or 5m, which may be millions, metres or minutes."""
    suffix, stop = s.words[number.stop], number.stop + 1
    if suffix not in numbers.SUFFIXES or s.gap(number.stop) or (measured and measured.stop > stop):
        return None
    scaled = number.value * numbers.SUFFIXES[suffix]
    if s.gap(stop) == " " and (with_unit := _measured(s, scaled, stop)):
        return with_unit
    readings = (*(measured.readings if measured else ()), Amount(scaled))
    return Found(stop, readings[::-1] if s.tag(stop) == "NNS" else readings)


def _is_pronoun(s: Scanner, i: int) -> bool:
    if s.words[i - 1] in BEFORE_PRONOUN_ONE or s.words[i + 1] in ("another", "'"):
        return True
    if s.opens_noun_phrase(i + 1) or s.words[i - 1] in ("least", "most"):
        return False
    # After a modifier, "one" stands for a noun: "a new one", "the stolen one".
    is_described = s.tag(i - 1) in ("NN", "VBG", "VBN") and s.tag(i - 2) in ("DT", "PRP$")
    if is_described or s.tag(i - 1).startswith("JJ"):
        return True
    return s.tag(i) == "PRP" or s.tag(i + 1) in ("MD", "PRP", "WDT", "WP")


def _measured(s: Scanner, number: Fraction, i: int) -> Found | None:
    """A number's unit, with any smaller parts: 1 hour 30 minutes, an hour and a half."""
    if not (found := read_unit(s, i)):
        return None
    units, stop = found
    if (added := numbers.read_added_fraction(s, stop)) and not read_unit(s, added.stop):
        return _amounts(number + added.value, units, added.stop)
    while smaller := _smaller_part(s, number, units, stop):
        number, units, stop = smaller
    if bare := _bare_part(s, number, units, stop):
        return bare
    if s.words[stop : stop + 2] == ["below", "zero"]:
        return _amounts(-number, units, stop + 2)
    if units[0].dimension == "duration":
        stop += 2 if s.words[stop : stop + 2] == ["of", "age"] else s.words[stop] in ("old", "olds")
    return _amounts(number, units, stop)


def _bare_part(s: Scanner, number: Fraction, units: tuple[Unit, ...], i: int) -> Found | None:
    """The unnamed inches of "6 foot 2", or the pence of "twelve pounds fifty"."""
    part = numbers.read_below_hundred(s, i) if s.gap(i) == " " and number.denominator == 1 else None
    if not part or s.opens_noun_phrase(part[1]) or s.tag(part[1]) == "CD" or read_unit(s, part[1]):
        return None
    if units == (FOOT,) and number < 9 and part[0] < 12:
        return _amounts(number * 12 + part[0], (INCH,), part[1])
    money = tuple(unit for unit in units if unit.dimension == "money" and unit.factor == 1)
    if money and part[0] >= 10 and s.words[i - 1].isalpha() and s.gap(part[1] + 1):
        return _amounts(number + Fraction(part[0], 100), money, part[1])
    return None


def _smaller_part(
    s: Scanner, number: Fraction, units: tuple[Unit, ...], i: int
) -> tuple[Fraction, tuple[Unit, ...], int] | None:
    part = read_number(s, s.skip(i, "and")) if s.gap(i) != "-" and number > 0 else None
    named = read_unit(s, part.stop) if part else None
    if not part or not named:
        return None
    for large in units:
        for small in named[0]:
            fits = 0 < part.value * small.factor < large.factor and small.factor < large.factor
            if fits and (small.dimension, small.system) == (large.dimension, large.system):
                return number * large.factor / small.factor + part.value, (small,), named[1]
    return None


def _share(s: Scanner, i: int, share: Number) -> Found | None:
    if s.words[i] in ("half", "quarter") and (s.tag(i - 1) == "JJ" or s.words[i - 1] == "the"):
        return None  # the second half
    measured = _measured(s, share.value, s.skip(s.skip(share.stop, "of"), *ARTICLES))
    if not measured and s.gap(share.stop) == "-":
        return None  # half-time
    return measured or _amounts(share.value * 100, (PERCENT,), share.stop)


def _ratio(s: Scanner, above: Fraction, i: int) -> Found | None:
    """One in four, 9 out of every 10."""
    if s.words[i] != "in" and s.words[i : i + 2] != ["out", "of"]:
        return None
    below = read_number(s, s.skip(i + (1 if s.words[i] == "in" else 2), "every"))
    if not below or not 0 < above <= below.value or read_unit(s, below.stop):
        return None
    if s.words[i] == "in" and (above >= 10 or 1000 < below.value < 2200):
        return None  # rose to 5 in 2019
    return _amounts(100 * above / below.value, (PERCENT,), below.stop)


def _prefixed_money(s: Scanner, i: int) -> Found | None:
    negative = s.words[i] == "-" and s.gap(i) and not s.gap(i + 1)
    prefix = CURRENCY_PREFIXES.read(s, i + 1 if negative else i)
    number = read_number(s, prefix[1]) if prefix else None
    if not prefix or not number:
        return None
    units, value, stop = prefix[0], number.value, number.stop
    if s.words[stop] in numbers.SUFFIXES and (not s.gap(stop) or s.words[stop] == "m"):
        value, stop = value * numbers.SUFFIXES[s.words[stop]], stop + 1
    if named := read_unit(s, stop):  # $5 CAD
        currencies = tuple(u for u in named[0] if u.dimension == "money" and u.factor == 1)
        if currencies and not s.words[named[1]].isdigit():
            units, stop = currencies, named[1]
    return _amounts(-value if negative else value, units, stop)


def _ordinal(s: Scanner, i: int) -> Found | None:
    ordinal = numbers.read_ordinal(s, i)
    if not ordinal:
        return None
    opens_clause = i == 0 and (s.words[1] == "," or s.tag(0) == "RB")
    if s.words[i] in numbers.ORDINALS and (opens_clause or s.words[i - 1] in ("at", "per")):
        return _amounts(Fraction(ordinal[0]), (ORDINAL,), i + 1) if s.is_noun(i + 1) else None
    if (s.words[i], s.words[i + 1]) in IDIOMS and s.words[i + 2] != "the":
        return None
    return _amounts(Fraction(ordinal[0]), (ORDINAL,), ordinal[1])


def _one_unit(s: Scanner, i: int) -> Found | None:
    """ "A day" is a length of time in "for a day", and a rate in "two pills a day"."""
    word = s.words[i + 1]
    if (len(word) < 4 and word not in ("day", "ton")) or word in NOT_A_MEASURE:
        return None
    if word in ("second", "minute") and s.opens_noun_phrase(i + 2):
        return None
    found = None if word in numbers.DENOMINATORS else _measured(s, ONE, i + 1)
    after_number = any(word.isdigit() for word in s.words[max(i - 2, 0) : i])
    if not found or not (
        s.is_noun(i - 1) or (after_number and s.tag(i - 1) not in ("IN", "CC", ","))
    ):
        return found
    rate = _period(s, i + 1)
    if not rate or rate.stop != found.stop or s.words[found.stop] in ("ago", "later", "earlier"):
        return found
    return Found(found.stop, rate.readings + found.readings)


def _rate(s: Scanner, i: int) -> Found | None:
    if frequency := FREQUENCIES.read(s, i):
        periods = (period.split() for period in frequency[0].split(" or "))
        readings = (Amount(Fraction(number), per(named_unit(name))) for number, name in periods)
        return Found(frequency[1], tuple(readings))
    if s.words[i] not in RATE_OPENERS or s.words[i + 1] == "cent":
        return None
    if s.words[i] == "/" and not any(word.isdigit() for word in s.words[max(i - 5, 0) : i]):
        return None if s.gap(i + 1) or not s.gap(i) else _period(s, i + 1)  # day/week
    found = _period(s, i + 1)
    if found and s.words[i] in ("every", "each") and s.words[found.stop - 1] not in DURATION_WORDS:
        return found if found.stop > i + 2 else None
    return found


def _period(s: Scanner, i: int) -> Found | None:
    """What follows "per" or "every": day, other week, 100 g."""
    if s.words[i] in ("other", "second", "single") and s.words[i + 1] in DURATION_WORDS:
        number = Number(Fraction(1 if s.words[i] == "single" else 2), i + 1)
    else:
        number = read_number(s, i) or Number(ONE, i)
    found = _measured(
        s, number.value, s.skip(number.stop, *ARTICLES) if number.is_share else number.stop
    )
    if not found:
        return None
    amounts = (each for each in found.readings if isinstance(each, Amount))
    return Found(found.stop, tuple(Amount(each.number, per(each.unit)) for each in amounts))


def _repeated(s: Scanner, times: Fraction, i: int) -> Found | None:
    """ "Twice a day" is every half day."""
    rate = _period(s, i + 1) if s.words[i] in ARTICLES else _rate(s, i)
    if not rate or times <= 0:
        return None
    periods = (each for each in rate.readings if isinstance(each, Amount))
    return Found(rate.stop, tuple(Amount(each.number / times, each.unit) for each in periods))


def _multiple(s: Scanner, i: int) -> Found | None:
    times = Fraction(numbers.MULTIPLES[s.words[i]])
    if repeated := _repeated(s, times, i + 1):
        return repeated
    if s.words[i] == "once":  # also a conjunction, and "formerly"
        ends_phrase = not s.words[i + 1].isalpha() or s.tag(i + 1) in ("IN", "CC", "TO")
        limited = s.words[i - 1] in ("only", "just", "than", "least", "exactly", "most")
        if s.words[i - 1] == "at" or not (ends_phrase or (limited and s.tag(i) == "RB")):
            return None
    return _amounts(times, (COUNT,), i + 1)


def _vague(s: Scanner, i: int) -> Found | None:
    size, stop = numbers.VAGUE[s.words[i]], i + 1
    if s.words[stop] == "of" and s.words[stop + 1] in numbers.VAGUE:
        size, stop = size * numbers.VAGUE[s.words[stop + 1]], stop + 2
    return _amounts(Fraction(size), (VAGUE,), stop) if size > 10 else None


def _height(s: Scanner, i: int) -> Found | None:
    found = s.match(FEET_AND_INCHES, i)
    if not found:
        return None
    return _amounts(Fraction(int(found[0][1]) * 12 + int(found[0][2])), (INCH,), found[1])
