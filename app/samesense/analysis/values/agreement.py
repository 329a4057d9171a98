"""Compares two normalised values."""

from collections.abc import Iterable
from enum import Enum, auto
from fractions import Fraction
from itertools import product

from samesense.core.value import COUNT, ORDINAL, Amount, Bound, Code, Moment, Reading, Value

CONVERSION_TOLERANCE = Fraction(3, 100)
ABOUT_TOLERANCE = Fraction(5, 100)
FINEST_STEP = Fraction(1, 10**6)
LOWER_BOUNDS = {Bound.AT_LEAST, Bound.OVER}
UPPER_BOUNDS = {Bound.AT_MOST, Bound.UNDER}
# In each pair, the first bound implies the second.
NARROWER_BOUNDS = {
    (Bound.EXACT, Bound.ABOUT),
    (Bound.EXACT, Bound.AT_LEAST),
    (Bound.EXACT, Bound.AT_MOST),
    (Bound.OVER, Bound.AT_LEAST),
    (Bound.UNDER, Bound.AT_MOST),
}
WEEK_PARTS = {"Monday to Friday": "weekday", "Saturday to Sunday": "weekend"}
# Dimensions that answer the same question, though they do not convert.
COMPARABLE_DIMENSIONS = (
    {"mass", "volume"},
    {"duration", "working duration"},
    {"duration", "nights"},
    {"per duration", "per nights"},
    {"count", "points"},
    {"temperature", "degrees"},
)
# From fine to coarse. A date's or time's granularity is the first set that has one of its parts.
GRANULARITIES = (
    {"day", "weekday", "week part", "days ahead"},
    {"hour", "day part"},
    {"month", "quarter", "half year", "season"},
    {"year", "decade", "century"},
)


class Agreement(Enum):
    """How two values relate."""

    SAME = auto()
    A_MORE_PRECISE = auto()  # 3 March 2031 / 3 March; 5 / about 5
    B_MORE_PRECISE = auto()
    DIFFERENT = auto()  # the same sort of thing, with another value or unit
    OPPOSITE_BOUND = auto()  # at least 5 / at most 5
    UNRELATED = auto()  # different sorts of thing, such as a mass and a date

    @property
    def mirrored(self) -> "Agreement":
        """The agreement with the two values exchanged."""
        if self is Agreement.A_MORE_PRECISE:
            return Agreement.B_MORE_PRECISE
        if self is Agreement.B_MORE_PRECISE:
            return Agreement.A_MORE_PRECISE
        return self


MORE_PRECISE = {Agreement.A_MORE_PRECISE, Agreement.B_MORE_PRECISE}
AGREEING = {Agreement.SAME, *MORE_PRECISE}


def compare_values(a: Value, b: Value) -> Agreement:
    """How value a relates to value b. Exchanging them mirrors the answer."""
    agreement = _compare_readings(a.readings, b.readings)
    if a.until and b.until:
        agreement = _combine(agreement, _compare_readings(a.until, b.until))
    elif a.until or b.until:
        if _names_the_days(a, b) or _names_the_days(b, a):
            return Agreement.SAME
        return agreement if agreement is Agreement.UNRELATED else Agreement.DIFFERENT
    if agreement is Agreement.DIFFERENT and _rounds_to(a, b):
        return Agreement.A_MORE_PRECISE
    if agreement is Agreement.DIFFERENT and _rounds_to(b, a):
        return Agreement.B_MORE_PRECISE
    if agreement in (Agreement.DIFFERENT, Agreement.UNRELATED):
        return agreement
    return _combine(agreement, _compare_bounds(a.bound, b.bound))


def _names_the_days(days: Value, name: Value) -> bool:
    """Whether a range of days has this name: Monday to Friday is "weekdays"."""
    return WEEK_PARTS.get(days.canonical) == name.canonical


def _combine(one: Agreement, other: Agreement) -> Agreement:
    """The agreement of a whole, from those of two of its parts."""
    if one is other or other is Agreement.SAME:
        return one
    if one is Agreement.SAME and other is not Agreement.UNRELATED:
        return other
    return other if other is Agreement.OPPOSITE_BOUND else Agreement.DIFFERENT


def _compare_bounds(a: Bound, b: Bound) -> Agreement:
    if a is b:
        return Agreement.SAME
    if (a, b) in NARROWER_BOUNDS:
        return Agreement.A_MORE_PRECISE
    if (b, a) in NARROWER_BOUNDS:
        return Agreement.B_MORE_PRECISE
    opposite = {a, b} & LOWER_BOUNDS and {a, b} & UPPER_BOUNDS
    return Agreement.OPPOSITE_BOUND if opposite else Agreement.DIFFERENT


def _compare_readings(a: tuple[Reading, ...], b: tuple[Reading, ...]) -> Agreement:
    """The closest agreement that any readings allow."""
    # Values with the same ambiguity are read the same way. Otherwise 03/04 would equal 04/03.
    alike = [_family(each) for each in a] == [_family(each) for each in b]
    pairs: Iterable[tuple[Reading, Reading]] = zip(a, b, strict=True) if alike else product(a, b)
    found = {_compare(*pair) for pair in pairs}
    if Agreement.SAME in found or found >= MORE_PRECISE:
        return Agreement.SAME
    if found & MORE_PRECISE:
        return (found & MORE_PRECISE).pop()
    return Agreement.DIFFERENT if Agreement.DIFFERENT in found else Agreement.UNRELATED


def _family(reading: Reading) -> object:
    return reading.unit.dimension if isinstance(reading, Amount) else type(reading)


def _compare(a: Reading, b: Reading) -> Agreement:
    match a, b:
        case Amount(), Amount():
            return _compare_amounts(a, b)
        case Moment(), Moment():
            return _compare_moments(a, b)
        case Code(), Code():
            return _compare_codes(a, b)
        case Amount(), Moment():
            return _compare_amount_with_moment(a, b)
        case Amount(), Code():
            return _compare_amount_with_code(a, b)
        case _, Amount():
            return _compare(b, a).mirrored
    return Agreement.UNRELATED


def _compare_amounts(a: Amount, b: Amount) -> Agreement:
    dimensions = {a.unit.dimension, b.unit.dimension}
    if len(dimensions) == 1 and _equal(a, b):
        return Agreement.SAME
    has_rate = any(dimension.startswith("per ") for dimension in dimensions)
    if a.number == b.number and ORDINAL not in (a.unit, b.unit) and not has_rate:
        if _omits_unit(a, b):
            return Agreement.B_MORE_PRECISE
        return Agreement.A_MORE_PRECISE if _omits_unit(b, a) else Agreement.DIFFERENT
    if len(dimensions) == 1 or (
        dimensions in COMPARABLE_DIMENSIONS and COUNT not in (a.unit, b.unit)
    ):
        return Agreement.DIFFERENT
    return Agreement.UNRELATED


def _omits_unit(vague: Amount, other: Amount) -> bool:
    """Whether the first lacks the other's unit: 20 beside 20 kg, or 20 degrees beside 20 °C."""
    dimensions = vague.unit.dimension, other.unit.dimension
    return vague.unit == COUNT or dimensions == ("degrees", "temperature")


def _equal(a: Amount, b: Amount) -> bool:
    """Equal exactly within one system of units, and up to rounding across two."""
    if a.unit.system == b.unit.system:
        return a.size == b.size
    if a.unit.dimension == "money":
        return False
    return _near(a, b, min(_step(a), _step(b)), CONVERSION_TOLERANCE)


def _near(a: Amount, b: Amount, step: Fraction, tolerance: Fraction) -> bool:
    """Whether two amounts differ by less than half a step, and by at most a relative tolerance."""
    gap = abs(a.size - b.size)
    return 2 * gap < step and gap <= tolerance * max(abs(a.size), abs(b.size))


def _step(amount: Amount) -> Fraction:
    """The precision of an amount, by its last non-zero digit: 10 g for 450 g, 0.1 kg for 2.2 kg."""
    step = Fraction(1)
    while amount.number and amount.number % (step * 10) == 0:
        step *= 10
    while amount.number % step and step > FINEST_STEP:
        step /= 10
    return step * amount.unit.factor


def _rounds_to(exact: Value, rough: Value) -> bool:
    """Whether an exact amount rounds to an approximate one, as 198 does to "about 200"."""
    if exact.bound is not Bound.EXACT or rough.bound is not Bound.ABOUT or exact.until:
        return False
    a, b = exact.readings[0], rough.readings[0]
    if not (isinstance(a, Amount) and isinstance(b, Amount)):
        return False
    if a.unit.dimension == "money" and a.unit.system != b.unit.system:
        return False
    return a.unit.dimension == b.unit.dimension and _near(a, b, _step(b), ABOUT_TOLERANCE)


def _compare_moments(a: Moment, b: Moment) -> Agreement:
    own, other = dict(a.parts), dict(b.parts)
    if "utc" in own and "utc" in other:
        return Agreement.SAME if own["utc"] == other["utc"] else Agreement.DIFFERENT
    if a.parts == b.parts:
        return Agreement.SAME
    if a.parts > b.parts:
        return Agreement.A_MORE_PRECISE
    if a.parts < b.parts:
        return Agreement.B_MORE_PRECISE
    clash = any(own[name] != other[name] for name in own.keys() & other.keys())
    return (
        Agreement.DIFFERENT
        if clash or _granularity(own) == _granularity(other)
        else Agreement.UNRELATED
    )


def _granularity(parts: dict[str, int | str]) -> set[str] | None:
    return next((names for names in GRANULARITIES if names & parts.keys()), None)


def _compare_amount_with_moment(a: Amount, b: Moment) -> Agreement:
    parts = dict(b.parts)
    if a.unit == ORDINAL and "day" in parts:
        return Agreement.B_MORE_PRECISE if a.number == parts["day"] else Agreement.DIFFERENT
    if a.unit == COUNT and parts.get("minute") == 0 and a.number == parts["hour"]:
        return Agreement.B_MORE_PRECISE
    return Agreement.UNRELATED


def _compare_amount_with_code(a: Amount, b: Code) -> Agreement:
    if a.unit not in (COUNT, ORDINAL) or not b.text.replace(".", "", 1).isdigit():
        return Agreement.UNRELATED
    digits = str(a.number) if a.number.denominator == 1 else str(float(a.number))
    return Agreement.SAME if digits == b.text else Agreement.DIFFERENT


def _compare_codes(a: Code, b: Code) -> Agreement:
    if a.text == b.text and (a.prefix == b.prefix or not (a.prefix and b.prefix)):
        return Agreement.SAME
    return Agreement.DIFFERENT if a.sort == b.sort else Agreement.UNRELATED
