"""Reads dates, from a century down to a day, and relative ones such as "next week"."""

import re
from calendar import monthrange, weekday

from samesense.analysis.values.numbers import CARDINALS, Integer, read_below_hundred, read_ordinal
from samesense.analysis.values.scanner import (
    ParsedValue,
    Scanner,
    cues,
    labelled_phrases,
    longest,
    numbered_words,
)
from samesense.analysis.values.units import read_unit
from samesense.core.value import Moment

Parts = dict[str, int | str]  # such as {"month": 3, "day": 14}

MONTHS = numbered_words("calendar", "month")
WEEKDAYS = numbered_words("calendar", "weekday")
DECADES = numbered_words("calendar", "decade")
SHIFTS = numbered_words("calendar", "shift")
NAMED = labelled_phrases("named-times")
ALSO_WORDS = cues("also a word")
DATED_NOUNS = cues("dated noun")
BEFORE_DATE = cues("before date")
PERIODS = ("week", "month", "quarter", "year", "decade", "century")
OPENERS = frozenset().union(
    MONTHS,
    WEEKDAYS,
    DECADES,
    SHIFTS,
    NAMED.by_first_word,
    ("q", "h", "fy", "ad", "every", "each", "'"),
)
PLURALS = {f"{word}s" for word in (*WEEKDAYS, *NAMED.by_first_word)} | {"nightly"}
SPOKEN_CENTURIES = ("eighteen", "nineteen", "twenty")
JOINING_WORDS = ("to", "and", "or", "-")
PLAUSIBLE_YEARS = range(1000, 2200)
LEAP_YEAR = 2000  # stands in for a missing year, so that 29 February exists
CENTURY_PIVOT = 69  # as in POSIX: 68 is 2068, and 69 is 1969

YEAR_FIRST = re.compile(r"([12]\d{3})([-/.])(\d\d?)\2(\d\d?)(?!\.?\d)(?:T(?=\d))?", re.ASCII)
YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3}|(?<!\.)\d\d)(?![./-]?\d)", re.ASCII)
NO_YEAR = re.compile(r"(\d\d?)/(\d\d?)(?![\d/])", re.ASCII)
NO_DAY = re.compile(r"(0[1-9]|1[0-2])/([12]\d{3})\b|([12]\d{3})-(0[1-9]|1[0-2])\b", re.ASCII)
DECADE = re.compile(r"'?([12]\d\d0|[2-9]0)'?s\b", re.ASCII)
ERA = re.compile(
    r"([1-9]\d{0,3}) ?((?i:bce?|b\.c\.)|AD|A\.D\.|CE)(?!\w)|AD ([1-9]\d{0,3})\b", re.ASCII
)
PART_OF_YEAR = re.compile(r"q[1-4]\b|h[12]\b", re.IGNORECASE)
FISCAL_YEAR = re.compile(r"fy ?(\d{4}|\d\d)\b", re.ASCII | re.IGNORECASE)


def read_date(scanner: Scanner, i: int) -> ParsedValue | None:
    """The longest date that starts at segment `i`."""
    if scanner.words[i] in ("every", "each"):
        found = _weekday(scanner, i + 1) or _named_time(scanner, i + 1)
        return ParsedValue(found.stop, _recurring(found)) if found else None
    found = longest(
        _in_digits(scanner, i),
        _calendar_day(scanner, i),
        _weekday(scanner, i),
        _long_period(scanner, i),
        _named_time(scanner, i),
    )
    if (
        found and scanner.words[i] in PLURALS
    ):  # "Mondays" may stand for "every Monday" or for "Monday"
        return ParsedValue(found.stop, found.readings + _recurring(found))
    return found


def _recurring(found: ParsedValue) -> tuple[Moment, ...]:
    moments = (each for each in found.readings if isinstance(each, Moment))
    return tuple(Moment(each.parts | {("recurs", 1)}) for each in moments)


def moment(parts: Parts) -> Moment:
    """A date with the parts that it implies, so that a day also has its quarter and its decade."""
    parts = dict(parts)
    year, month, day = parts.get("year"), parts.get("month"), parts.get("day")
    if isinstance(year, int) and isinstance(month, int) and isinstance(day, int):
        parts.setdefault("weekday", weekday(year, month, day))
    if isinstance(year, int):
        parts["decade"] = year // 10 * 10
    if isinstance(decade := parts.get("decade"), int):
        parts["century"] = decade // 100 + 1
    if isinstance(month, int):
        parts["quarter"] = (month + 2) // 3
    if isinstance(quarter := parts.get("quarter"), int):
        parts["half year"] = (quarter + 1) // 2
    if "weekday" in parts:
        parts["week part"] = "weekend" if parts["weekday"] in (5, 6) else "weekday"
    if "days ahead" in parts:
        parts["relative"] = f"{parts['days ahead']:+} day"
    return Moment(frozenset(parts.items()))


def dated(stop: int, *readings: Parts) -> ParsedValue | None:
    """A value with those of the readings that are real dates, or None if none is."""
    real = tuple(dict.fromkeys(moment(parts) for parts in readings if _exists(parts)))
    return ParsedValue(stop, real) if real else None


def _exists(parts: Parts) -> bool:
    month, day = int(parts.get("month", 1)), int(parts.get("day", 1))
    year = max(int(parts.get("year", LEAP_YEAR)), 1)
    return 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]


def read_year(scanner: Scanner, i: int) -> Integer | None:
    """A year such as "1995" or "nineteen ninety-five"."""
    word = scanner.words[i]
    if len(word) == 4 and word.isascii() and word.isdigit() and int(word) in PLAUSIBLE_YEARS:
        is_decimal = (
            scanner.words[i + 1] in (".", ",")
            and not scanner.gap(i + 2)
            and scanner.words[i + 2].isdigit()
        )
        return None if is_decimal else Integer(int(word), i + 1)
    if word in SPOKEN_CENTURIES and CARDINALS.get(scanner.words[i + 1], 0) >= 10:
        rest = read_below_hundred(scanner, i + 1)
        return Integer(CARDINALS[word] * 100 + rest.value, rest.stop) if rest else None
    return None


def _full_year(digits: str) -> int:
    year = int(digits)
    if len(digits) > 2:
        return year
    return year + (1900 if year >= CENTURY_PIVOT else 2000)


def _in_digits(scanner: Scanner, i: int) -> ParsedValue | None:
    """A date such as 2031-03-04, 4/3/31, 03/2031 or 04/03."""
    if not scanner.words[i].isdigit():
        return None
    if found := scanner.match(YEAR_FIRST, i):
        year, _, month, day = found.match.groups()
        return dated(found.stop, {"year": int(year), "month": int(month), "day": int(day)})
    if found := scanner.match(YEAR_LAST, i):
        one, _, other, year = found.match.groups()
        return _either_order(int(one), int(other), {"year": _full_year(year)}, found.stop)
    if found := scanner.match(NO_DAY, i):
        month, year = found.match[1] or found.match[4], found.match[2] or found.match[3]
        if int(year) % 100 + 1 != int(month):  # 2010-11 is a range of years
            return dated(found.stop, {"year": int(year), "month": int(month)})
    if (found := scanner.match(NO_YEAR, i)) and not read_unit(scanner, found.stop):
        one, other = found.match.groups()
        padded = "0" in (one[0], other[0])
        if padded or (
            scanner.words[i - 1] in ("on", "until", "due") and scanner.words[found.stop] != "of"
        ):
            return _either_order(int(one), int(other), {}, found.stop)
    return None


def _either_order(one: int, other: int, year: Parts, stop: int) -> ParsedValue | None:
    """Both readings of a day and a month whose order is unknown, the day first."""
    return dated(stop, {"day": one, "month": other, **year}, {"day": other, "month": one, **year})


def _with_year(scanner: Scanner, stop: int, parts: Parts) -> ParsedValue | None:
    """The date with these parts, and with the year that follows at `stop` if one does."""
    index = scanner.skip(stop, ",", "of")
    year = read_year(scanner, index)
    if year and not read_unit(scanner, year.stop):
        return dated(year.stop, {**parts, "year": year.value})
    if (
        scanner.words[stop] == "'"
        and scanner.gap(stop)
        and re.fullmatch("[0-9]{2}", scanner.words[stop + 1])
    ):
        return dated(stop + 2, {**parts, "year": _full_year(scanner.words[stop + 1])})  # 5 Sep '24
    if scanner.gap(stop) == scanner.gap(stop - 1) == "-" and re.fullmatch(
        "[0-9]{2}", scanner.words[stop]
    ):
        return dated(stop + 1, {**parts, "year": _full_year(scanner.words[stop])})  # 3-Mar-31
    return dated(stop, parts)


def _after_name(scanner: Scanner, i: int) -> int:
    """The index after a month's or weekday's name, and after the full stop of a short one."""
    short = len(scanner.words[i]) <= 4 and scanner.words[i + 1] == "." and i + 2 < scanner.size
    return i + 2 if short else i + 1


def _calendar_day(scanner: Scanner, i: int) -> ParsedValue | None:
    """A date with its month in words: "3 March", "March 3rd, 2031" or "March"."""
    if scanner.words[i] in MONTHS:
        return _month_first(scanner, i)
    ordinal = read_ordinal(scanner, i)
    if not (day := ordinal or read_below_hundred(scanner, i)):
        return None
    index = scanner.skip(day.stop, "of") if ordinal else day.stop
    if scanner.words[index] not in MONTHS:
        return None
    if scanner.written[index] == "may" and scanner.tag(index + 1) in ("VB", "RB"):
        return None  # the modal verb: "5 may apply"
    parts: Parts = {"day": day.value, "month": MONTHS[scanner.words[index]]}
    return _with_year(scanner, _after_name(scanner, index), parts)


def _month_first(scanner: Scanner, i: int) -> ParsedValue | None:
    parts: Parts = {"month": MONTHS[scanner.words[i]]}
    stop = _after_name(scanner, i)
    index = scanner.skip(stop, "the")
    day = read_ordinal(scanner, index) or read_below_hundred(scanner, stop)
    is_day = day and not read_unit(scanner, day.stop) and scanner.words[day.stop] != ":"
    if day and is_day and (found := _with_year(scanner, day.stop, {**parts, "day": day.value})):
        return found
    found = _with_year(scanner, stop, parts)
    if found and found.stop > stop:
        return found
    return dated(i + 1, parts) if _is_calendar_word(scanner, i) else None


def _is_calendar_word(scanner: Scanner, i: int) -> bool:
    """Whether a word such as "may", "march" or "sat" is a month or a weekday here."""
    word, before = scanner.words[i], scanner.words[i - 1]
    if word not in ALSO_WORDS:
        return True
    if scanner.tag(i) == "MD" and scanner.tag(i + 1) in ("VB", "RB", "PRP"):
        return False
    if _is_joined_to_calendar_word(scanner, i):
        return True
    if before in BEFORE_DATE or before in SHIFTS:
        return not (scanner.tag(i + 1) == "NNP" and scanner.written[i + 1].istitle())
    is_name = scanner.written[i + 1].istitle() or (i > 1 and scanner.written[i - 1].istitle())
    is_capital = (
        scanner.written[i].istitle()
        and scanner.tag(i) == "NNP"
        and not (i == 1 and scanner.is_noun(0))
    )
    # With a capital, "Sun" is nearly always the star.
    return is_capital and word != "sun" and not is_name


def _is_joined_to_calendar_word(scanner: Scanner, i: int) -> bool:
    """Whether the word is in a range or a list such as "March to May" or "Sat-Sun"."""
    word = scanner.words[i]
    if scanner.words[i - 1] in JOINING_WORDS or scanner.gap(i) == "-":
        other = scanner.words[i - 1 if scanner.gap(i) == "-" else i - 2]
        if other in MONTHS or other in WEEKDAYS:
            return True
    after = scanner.skip(i + 1, *JOINING_WORDS)
    following = scanner.words[after] if after > i + 1 or scanner.gap(after) == "-" else ""
    return (word in MONTHS and following in MONTHS) or (word in WEEKDAYS and following in WEEKDAYS)


def _weekday(scanner: Scanner, i: int) -> ParsedValue | None:
    """A weekday, with any date that follows it."""
    if scanner.words[i] not in WEEKDAYS:
        return None
    parts: Parts = {"weekday": WEEKDAYS[scanner.words[i]]}
    index = scanner.skip(scanner.skip(_after_name(scanner, i), ","), "the")
    if date := _calendar_day(scanner, index) or _in_digits(scanner, index):
        days = [dict(each.parts) for each in date.readings if isinstance(each, Moment)]
        if all("day" in day for day in days):
            return dated(date.stop, *({**day, **parts} for day in days))
    return dated(i + 1, parts) if _is_calendar_word(scanner, i) else None


def _long_period(scanner: Scanner, i: int) -> ParsedValue | None:
    """A decade, a century, a quarter, a half year, a fiscal year or a year with its era."""
    if found := scanner.match(DECADE, i):
        decade = int(found.match[1])
        if decade > 100 or scanner.words[i - 1] in ("the", "early", "mid", "late"):
            return dated(found.stop, {"decade": decade if decade > 100 else 1900 + decade})
    if scanner.words[i] in SPOKEN_CENTURIES and scanner.words[i + 1] in DECADES:
        return dated(
            i + 2,
            {"decade": CARDINALS[scanner.words[i]] * 100 + DECADES[scanner.words[i + 1]] % 100},
        )
    if scanner.words[i] in DECADES and scanner.tag(i - 1) != "PRP$":
        return dated(i + 1, {"decade": DECADES[scanner.words[i]]})
    if found := scanner.match(ERA, i):
        year, era, year_last = found.match.groups("")
        sign = -1 if era.lower().startswith("b") else 1
        return dated(found.stop, {"year": sign * int(year or year_last)})
    if found := scanner.match(PART_OF_YEAR, i):
        name = "quarter" if scanner.words[i] == "q" else "half year"
        return _with_year(scanner, found.stop, {name: int(scanner.words[i + 1])})
    if found := scanner.match(FISCAL_YEAR, i):
        return dated(found.stop, {"year": _full_year(found.match[1])})
    if not (ordinal := read_ordinal(scanner, i)):
        return None
    number, stop = ordinal
    if scanner.words[stop] == "century":
        return dated(stop + 1, {"century": number})
    if scanner.words[stop] == "quarter" and number <= 4:
        return _with_year(scanner, stop + 1, {"quarter": number})
    if (
        scanner.words[stop] == "half"
        and number <= 2
        and read_year(scanner, scanner.skip(stop + 1, "of"))
    ):
        return _with_year(scanner, stop + 1, {"half year": number})
    return None


def _named_time(scanner: Scanner, i: int) -> ParsedValue | None:
    """A time with a name of its own, such as "tomorrow", "evening" or "summer"."""
    if scanner.words[i] in SHIFTS and not NAMED.read(scanner, i):
        return _relative_date(scanner, i)
    named = NAMED.read(scanner, i)
    if not named or not (named.stop > i + 1 or _is_named_time(scanner, i)):
        return None
    readings = [_parse_parts(reading) for reading in named.meaning.split(" or ")]
    if readings[0].keys() & {"season", "month"}:
        return _with_year(scanner, named.stop, readings[0])
    return dated(named.stop, *readings)


def _is_named_time(scanner: Scanner, i: int) -> bool:
    """Whether a word such as "morning" or "spring" names a time here."""
    if scanner.words[i - 1] in ("good", "more", "extra", "additional"):
        return False  # a greeting, or a length of stay
    if scanner.words[i + 1] in DATED_NOUNS:
        return True  # a season that modifies a recurring event, as in "spring break"
    if scanner.words[i] in ALSO_WORDS and scanner.words[i - 1] == "the":
        return scanner.words[i - 2] in BEFORE_DATE and scanner.words[i + 1] != "of"
    before = scanner.words[i - 1]
    return scanner.words[i] not in ALSO_WORDS or before in BEFORE_DATE or before in SHIFTS


def _parse_parts(text: str) -> Parts:
    """The parts in a label of `named-times.txt`, which has the form "name=value & name=value"."""
    pairs = (part.strip().split("=") for part in text.split("&"))
    return {name: int(value) if value[-1].isdigit() else value for name, value in pairs}


def _relative_date(scanner: Scanner, i: int) -> ParsedValue | None:
    """A date such as "next week", "last Friday" or "this summer"."""
    shift, word = SHIFTS[scanner.words[i]], scanner.words[i + 1]
    if (scanner.words[i + 2] == "of" and scanner.words[i - 1] == "the") or scanner.tag(
        i - 1
    ) == "PRP$":
        return None  # the last week of May, her last year
    if word in PERIODS:
        return dated(i + 2, {"relative": f"{shift:+} {word}"})
    if word in SHIFTS:
        return None
    found = longest(
        _weekday(scanner, i + 1), _named_time(scanner, i + 1), _calendar_day(scanner, i + 1)
    )
    if not found or not isinstance(first := found.readings[0], Moment):
        return None
    parts = dict(first.parts)
    if "day part" in parts or "days ahead" in parts:
        return None
    shifted = {**parts, "shift": shift}
    if shift == 0:  # "this Friday" may also stand for plain "Friday"
        return dated(found.stop, shifted, parts)
    return dated(found.stop, shifted)
