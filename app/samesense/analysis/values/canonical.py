"""Writes a value in the one spelling that users see, such as 2031-03-03 or $56.0."""

import re
from decimal import Context, Decimal
from fractions import Fraction

from samesense.analysis.values.scanner import ParsedValue
from samesense.core.value import COUNT, ORDINAL, PERCENT, Amount, Code, Moment, Reading, ValueKind

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
SHIFTS = {-1: "last", 0: "this", 1: "next"}
DAYS_AHEAD = {-1: "yesterday", 0: "today", 1: "tomorrow"}
NUMBER_PAIR = re.compile(r"\d{1,3}[-/:]\d{1,3}")  # a score, a ratio or a blood pressure
EXACT, ROUNDED = Context(prec=60), Context(prec=6)


def kind_of(reading: Reading) -> ValueKind:
    """The kind of value that a reading is."""
    if isinstance(reading, Code):
        return ValueKind.NUMBER if NUMBER_PAIR.fullmatch(reading.text) else ValueKind.IDENTIFIER
    if isinstance(reading, Moment):
        names = {name for name, _ in reading.parts}
        is_time = "hour" in names or names <= {"day part", "recurs"}
        return ValueKind.TIME if is_time else ValueKind.DATE
    if reading.unit in (COUNT, ORDINAL) or reading.unit.dimension == "multitude":
        return ValueKind.NUMBER
    if reading.unit == PERCENT:
        return ValueKind.PERCENT
    return ValueKind.MONEY if reading.unit.dimension == "money" else ValueKind.QUANTITY


def canonical(found: ParsedValue) -> str:
    """The spelling of the value's most likely reading, with its bound: "at least 5 kg"."""
    text = " to ".join(
        _spell(readings[0]) for readings in (found.readings, found.until) if readings
    )
    return f"{found.bound} {text}".lstrip()


def _spell(reading: Reading) -> str:
    if isinstance(reading, Code):
        return f"{reading.prefix}://{reading.text}" if reading.prefix else reading.text
    if isinstance(reading, Amount):
        return _amount(reading)
    parts = dict(reading.parts)
    if "hour" in parts:
        return _time(parts)
    shift = SHIFTS[int(parts["shift"])] if "shift" in parts else ""
    if "day part" in parts and parts.get("days ahead") == 0:
        return f"this {parts['day part']}"
    every = "every" if "recurs" in parts else ""
    words = (every, shift, _relative(parts), _date(parts), parts.get("day part"))
    return " ".join(str(word) for word in words if word)


def _decimal(number: Fraction) -> str:
    if number.denominator == 1:
        return str(number.numerator)
    terminates = 10**40 % number.denominator == 0  # 1/8 does, and 1/3 does not
    context = EXACT if terminates else ROUNDED
    return f"{context.divide(Decimal(number.numerator), Decimal(number.denominator)):f}"


def _ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _amount(amount: Amount) -> str:
    number, unit = amount.number, amount.unit
    if unit == ORDINAL:
        return _ordinal(int(number))
    if unit == PERCENT or unit.dimension == "money":  # "%13.0" and "$56.0"
        digits = _decimal(number if unit == PERCENT else amount.size)
        sign = f"{unit.symbol} " if unit.symbol.isalpha() else unit.symbol
        return sign + digits + ("" if "." in digits else ".0")
    if unit.dimension.startswith("per "):
        if number.numerator == 1:
            times = "" if number == 1 else f"{number.denominator} times "
            return f"{times}per {unit.symbol}"
        return f"per {_measure(amount)}"
    if unit.dimension == "multitude":
        return "dozens" if number == 12 else f"{number}s"
    return _measure(amount)


def _measure(amount: Amount) -> str:
    symbol = amount.unit.symbol
    is_word = amount.unit.dimension.endswith(("duration", "points", "nights")) and len(symbol) > 2
    plural = "s" if is_word and amount.number != 1 else ""
    return f"{_decimal(amount.number)} {symbol}{plural}".rstrip()


def _time(parts: dict[str, int | str]) -> str:
    hour = int(parts["hour"])
    if "half" in parts:
        hour = hour % 12 + (12 if parts["half"] == "pm" else 0)
    second = f":{parts['second']:02}" if parts["second"] else ""
    return f"T{hour:02}:{parts['minute']:02}{second} {parts.get('zone', '')}".rstrip()


def _relative(parts: dict[str, int | str]) -> str:
    if "days ahead" in parts:
        return DAYS_AHEAD.get(int(parts["days ahead"]), f"today{parts['days ahead']:+}")
    if "relative" not in parts:
        return ""
    shift, period = str(parts["relative"]).split()
    return f"{SHIFTS[int(shift)]} {period}"


def _date(parts: dict[str, int | str]) -> str:
    year = str(parts.get("year", "XXXX"))
    if "month" in parts:
        return f"{year}-{parts['month']:02}" + (f"-{parts['day']:02}" if "day" in parts else "")
    if "day" in parts:
        return f"XXXX-XX-{parts['day']:02}"
    if "quarter" in parts:
        return f"{year}-Q{parts['quarter']}"
    if "half year" in parts:
        return f"{year}-H{parts['half year']}"
    if "weekday" in parts:
        return WEEKDAYS[int(parts["weekday"])]
    if name := parts.get("season") or parts.get("week part"):
        return f"{name} {parts.get('year', '')}".rstrip()
    if "year" in parts:
        return f"{year[1:]} BC" if year.startswith("-") else year
    if "decade" in parts:
        return f"{parts['decade']}s"
    return f"{_ordinal(int(parts['century']))} century" if "century" in parts else ""
