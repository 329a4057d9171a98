"""Joins two values into a range. One end may take its unit from the other, as in "5-10 kg"."""

from fractions import Fraction
from itertools import groupby, product

from samesense.analysis.values.dates import Parts, dated
from samesense.analysis.values.numbers import SCALES, SUFFIXES
from samesense.analysis.values.scanner import ParsedValue, Scanner
from samesense.analysis.values.times import time_of_day
from samesense.core.value import COUNT, ORDINAL, Amount, Moment, Reading

Readings = tuple[Reading, ...]
HALF_A_DAY = 12 * 60  # minutes


def join_range(scanner: Scanner, i: int, low: ParsedValue, high: ParsedValue) -> ParsedValue | None:
    """Every way to read two values as a range: 1500-2000 may be years or counts."""
    starts: list[Reading] = []
    ends: list[Reading] = []
    for one, other in product(_by_type(low), _by_type(high)):
        if (joined := _ends(scanner, i, one, other)) and all(joined):
            starts += joined[0]
            ends += joined[1]
    if not starts:
        return None
    return ParsedValue(high.stop, tuple(dict.fromkeys(starts)), tuple(dict.fromkeys(ends)))


def _by_type(found: ParsedValue) -> list[ParsedValue]:
    return [ParsedValue(found.stop, tuple(own)) for _, own in groupby(found.readings, type)]


def _ends(
    scanner: Scanner, i: int, low: ParsedValue, high: ParsedValue
) -> tuple[Readings, Readings] | None:
    """The readings of both ends, or None if the values make no range."""
    match low.readings[0], high.readings[0]:
        case Amount() as start, Amount() as end:
            if start.unit != COUNT and end.unit == COUNT and scanner.words[i][0].isdigit():
                return (
                    None  # a change and its result, or an amount and a year: "22 years until 2008"
                )
            return _amounts(scanner, start, end, low, high) or _working_hours(
                scanner, i, start, end
            )
        case Amount() as start, Moment() as end:
            return _completed(start, end, is_start=True), high.readings
        case Moment() as start, Amount() as end:
            return low.readings, _completed(end, start, is_start=False)
        case Moment() as start, Moment() as end:
            return _moments(start, end, low, high)
    return None


def _amounts(
    scanner: Scanner, start: Amount, end: Amount, low: ParsedValue, high: ParsedValue
) -> tuple[Readings, Readings] | None:
    """Both ends in one dimension, if the second is the larger."""
    number = start.number
    for word in scanner.words[low.stop : high.stop]:
        scale = SCALES.get(word) or SUFFIXES.get(word)
        if scale and number * scale < end.number:
            number *= scale  # 5 to 10 million
    starts = _in_units_of(number, high if start.unit == COUNT else low)
    ends = _in_units_of(end.number, low) if end.unit == COUNT else high.readings
    first, last = starts[0], ends[0]
    if not (isinstance(first, Amount) and isinstance(last, Amount)):
        return None
    if first.unit.dimension == last.unit.dimension and first.size < last.size:
        return starts, ends
    return None


def _working_hours(
    scanner: Scanner, i: int, start: Amount, end: Amount
) -> tuple[Readings, Readings] | None:
    """Two bare numbers that run downwards, as in "from 9 to 5", read as hours."""
    if not (start.unit == end.unit == COUNT and _is_whole(start, 12) and _is_whole(end, 6)):
        return None
    opens, closes = int(start.number), int(end.number)
    is_usual = 8 <= opens <= 10 and closes >= 4
    if not (is_usual or (opens > 6 and scanner.words[i - 1] in ("from", "between"))):
        return None
    morning = time_of_day(opens * 60, knows_half=True)
    afternoon = time_of_day(closes * 60 + HALF_A_DAY, knows_half=True)
    return (morning,), (afternoon,)


def _in_units_of(number: Fraction, other: ParsedValue) -> Readings:
    return tuple(Amount(number, each.unit) for each in other.readings if isinstance(each, Amount))


def _is_whole(amount: Amount, highest: int) -> bool:
    """Whether the amount is a whole number without a unit, from 1 to `highest`."""
    is_bare = amount.unit in (COUNT, ORDINAL) and amount.number.denominator == 1
    return is_bare and 1 <= amount.number <= highest


def _completed(bare: Amount, other: Moment, is_start: bool) -> Readings:
    """The bare number of "9-5 pm", "3-5 March" or "2019-21", as a time like the other end."""
    parts, number = dict(other.parts), int(bare.number)
    if "hour" in parts and _is_whole(bare, 12) and bare.unit == COUNT:
        return (_nearest_time(number * 60, other, is_start),)
    if "day" in parts and _is_whole(bare, 31) and (number < int(parts["day"])) == is_start:
        kept: Parts = {name: parts[name] for name in ("year", "month") if name in parts}
        found = dated(0, {**kept, "day": number})
    elif "year" in parts and "month" not in parts and _is_whole(bare, 99) and not is_start:
        year = int(parts["year"]) // 100 * 100 + number
        found = dated(0, {"year": year}) if year > int(parts["year"]) else None
    else:
        return ()
    return found.readings if found else ()


def _minutes(time: Moment) -> int:
    """The minutes since twelve o'clock."""
    parts = dict(time.parts)
    return int(parts["hour"]) * 60 % HALF_A_DAY + int(parts["minute"])


def _nearest_time(minutes: int, other: Moment, is_start: bool) -> Moment:
    """The time, am or pm, that lies within twelve hours of the range's other end."""
    half = dict(other.parts).get("half")
    anchor = _minutes(other) + (HALF_A_DAY if half == "pm" else 0)
    ahead = (minutes - anchor) % HALF_A_DAY
    if is_start:
        ahead -= HALF_A_DAY
    elif ahead == 0:
        ahead = HALF_A_DAY
    return time_of_day(anchor + ahead, knows_half=bool(half))


def _moments(
    start: Moment, end: Moment, low: ParsedValue, high: ParsedValue
) -> tuple[Readings, Readings] | None:
    """Both ends of a range of dates or times. The start may take its year or its am or pm."""
    first, last = dict(start.parts), dict(end.parts)
    if "hour" in first and "hour" in last:
        if "half" in last and "half" not in first:
            return (_nearest_time(_minutes(start), end, is_start=True),), high.readings
        return low.readings, high.readings
    if "hour" in first or "hour" in last or not first.keys() & last.keys():
        return None
    if first.get("year") and last.get("year") and int(first["year"]) > int(last["year"]):
        return None
    if "year" in last and "year" not in first and "month" in first and "month" in last:
        year = int(last["year"])
        if int(first["month"]) > int(last["month"]):  # "November to March 2031"
            year -= 1
        found = dated(0, {**first, "year": year})
        return (found.readings, high.readings) if found else None
    return low.readings, high.readings
