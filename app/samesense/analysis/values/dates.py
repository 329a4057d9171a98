"""Dates, from a century down to a day, and days named from the speaker's own."""

import re
from calendar import monthrange, weekday

from samesense.analysis.values.numbers import CARDINALS, read_below_hundred, read_ordinal
from samesense.analysis.values.scanner import Found, Scanner, cues, labelled_phrases, longest
from samesense.analysis.values.units import read_unit
from samesense.core.value import Moment
from samesense.core.wordlists import rows

Parts = dict[str, int | str]


def _table(sort: str) -> dict[str, int]:
    own = (row for row in rows("values/calendar") if row[0] == sort)
    return {word: int(row[1]) for row in own for word in row[2:]}


MONTHS = _table("month")
WEEKDAYS = _table("weekday")
DECADES = _table("decade")
SHIFTS = _table("shift")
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
LEAP_YEAR = 2000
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


def read_date(s: Scanner, i: int) -> Found | None:
    if s.words[i] in ("every", "each"):
        found = _weekday(s, i + 1) or _named(s, i + 1)
        return Found(found.stop, _recurring(found)) if found else None
    found = longest(
        _in_digits(s, i), _calendar_day(s, i), _weekday(s, i), _long_period(s, i), _named(s, i)
    )
    if found and s.words[i] in PLURALS:  # "Mondays" may stand for "every Monday" or for "Monday"
        return Found(found.stop, found.readings + _recurring(found))
    return found


def _recurring(found: Found) -> tuple[Moment, ...]:
    moments = (each for each in found.readings if isinstance(each, Moment))
    return tuple(Moment(each.parts | {("recurs", 1)}) for each in moments)


def moment(parts: Parts) -> Moment:
    """Adds what the parts imply, so that a finer date holds all parts of a coarser one."""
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


def dated(stop: int, *readings: Parts) -> Found | None:
    """The readings that are real dates."""
    real = tuple(dict.fromkeys(moment(parts) for parts in readings if _exists(parts)))
    return Found(stop, real) if real else None


def _exists(parts: Parts) -> bool:
    month, day = int(parts.get("month", 1)), int(parts.get("day", 1))
    year = max(int(parts.get("year", LEAP_YEAR)), 1)
    return 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]


def read_year(s: Scanner, i: int) -> tuple[int, int] | None:
    word = s.words[i]
    if len(word) == 4 and word.isascii() and word.isdigit() and 1000 <= int(word) < 2200:
        decimal = s.words[i + 1] in (".", ",") and not s.gap(i + 2) and s.words[i + 2].isdigit()
        return None if decimal else (int(word), i + 1)
    if word in ("eighteen", "nineteen", "twenty") and CARDINALS.get(s.words[i + 1], 0) >= 10:
        rest = read_below_hundred(s, i + 1)
        return (CARDINALS[word] * 100 + rest[0], rest[1]) if rest else None
    return None


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (1900 if year >= CENTURY_PIVOT else 2000)


def _in_digits(s: Scanner, i: int) -> Found | None:
    if not s.words[i].isdigit():
        return None
    if found := s.match(YEAR_FIRST, i):
        year, _, month, day = found[0].groups()
        return dated(found[1], {"year": int(year), "month": int(month), "day": int(day)})
    if found := s.match(YEAR_LAST, i):
        one, _, other, year = found[0].groups()
        return _either_order(int(one), int(other), {"year": _full_year(year)}, found[1])
    if found := s.match(NO_DAY, i):
        month, year = found[0][1] or found[0][4], found[0][2] or found[0][3]
        if int(year) % 100 + 1 != int(month):  # 2010-11 is a range of years
            return dated(found[1], {"year": int(year), "month": int(month)})
    if (found := s.match(NO_YEAR, i)) and not read_unit(s, found[1]):
        one, other = found[0].groups()
        padded = "0" in (one[0], other[0])
        if padded or (s.words[i - 1] in ("on", "until", "due") and s.words[found[1]] != "of"):
            return _either_order(int(one), int(other), {}, found[1])
    return None


def _either_order(one: int, other: int, year: Parts, stop: int) -> Found | None:
    return dated(stop, {"day": one, "month": other, **year}, {"day": other, "month": one, **year})


def _with_year(s: Scanner, stop: int, parts: Parts) -> Found | None:
    place = s.skip(stop, ",", "of")
    year = read_year(s, place)
    if year and not read_unit(s, year[1]):
        return dated(year[1], {**parts, "year": year[0]})
    if s.words[stop] == "'" and s.gap(stop) and re.fullmatch("[0-9]{2}", s.words[stop + 1]):
        return dated(stop + 2, {**parts, "year": _full_year(s.words[stop + 1])})  # 5 Sep '24
    if s.gap(stop) == s.gap(stop - 1) == "-" and re.fullmatch("[0-9]{2}", s.words[stop]):
        return dated(stop + 1, {**parts, "year": _full_year(s.words[stop])})  # 3-Mar-31
    return dated(stop, parts)


def _after_name(s: Scanner, i: int) -> int:
    """The place after a month's or day's name, and after the full stop of a short one."""
    short = len(s.words[i]) <= 4 and s.words[i + 1] == "." and i + 2 < s.size
    return i + 2 if short else i + 1


def _calendar_day(s: Scanner, i: int) -> Found | None:
    if s.words[i] in MONTHS:
        return _month_first(s, i)
    ordinal = read_ordinal(s, i)
    if not (day := ordinal or read_below_hundred(s, i)):
        return None
    place = s.skip(day[1], "of") if ordinal else day[1]
    if s.words[place] not in MONTHS:
        return None
    if s.written[place] == "may" and s.tag(place + 1) in ("VB", "RB"):
        return None  # 5 may apply
    parts: Parts = {"day": day[0], "month": MONTHS[s.words[place]]}
    return _with_year(s, _after_name(s, place), parts)


def _month_first(s: Scanner, i: int) -> Found | None:
    parts: Parts = {"month": MONTHS[s.words[i]]}
    stop = _after_name(s, i)
    place = s.skip(stop, "the")
    day = read_ordinal(s, place) or read_below_hundred(s, stop)
    is_day = day and not read_unit(s, day[1]) and s.words[day[1]] != ":"
    if day and is_day and (found := _with_year(s, day[1], {**parts, "day": day[0]})):
        return found
    found = _with_year(s, stop, parts)
    if found and found.stop > stop:
        return found
    return dated(i + 1, parts) if _is_calendar_word(s, i) else None


def _is_calendar_word(s: Scanner, i: int) -> bool:
    """Tells May, March, Sat and fall from the ordinary words and names."""
    word, before = s.words[i], s.words[i - 1]
    if word not in ALSO_WORDS:
        return True
    if s.tag(i) == "MD" and s.tag(i + 1) in ("VB", "RB", "PRP"):
        return False
    if before in ("to", "and", "or", "-") or s.gap(i) == "-":
        other = s.words[i - 1 if s.gap(i) == "-" else i - 2]
        if other in MONTHS or other in WEEKDAYS:
            return True
    link = s.skip(i + 1, "to", "-", "and", "or")
    following = s.words[link] if link > i + 1 or s.gap(link) == "-" else ""
    if (word in MONTHS and following in MONTHS) or (word in WEEKDAYS and following in WEEKDAYS):
        return True
    if before in BEFORE_DATE or before in SHIFTS:
        return not (s.tag(i + 1) == "NNP" and s.written[i + 1].istitle())
    is_name = s.written[i + 1].istitle() or (i > 1 and s.written[i - 1].istitle())
    is_capital = s.written[i].istitle() and s.tag(i) == "NNP" and not (i == 1 and s.is_noun(0))
    return is_capital and word != "sun" and not is_name


def _weekday(s: Scanner, i: int) -> Found | None:
    if s.words[i] not in WEEKDAYS:
        return None
    parts: Parts = {"weekday": WEEKDAYS[s.words[i]]}
    place = s.skip(s.skip(_after_name(s, i), ","), "the")
    if date := _calendar_day(s, place) or _in_digits(s, place):
        days = [dict(each.parts) for each in date.readings if isinstance(each, Moment)]
        if all("day" in day for day in days):
            return dated(date.stop, *({**day, **parts} for day in days))
    return dated(i + 1, parts) if _is_calendar_word(s, i) else None


def _long_period(s: Scanner, i: int) -> Found | None:
    if found := s.match(DECADE, i):
        decade = int(found[0][1])
        if decade > 100 or s.words[i - 1] in ("the", "early", "mid", "late"):
            return dated(found[1], {"decade": decade if decade > 100 else 1900 + decade})
    if s.words[i] in ("eighteen", "nineteen", "twenty") and s.words[i + 1] in DECADES:
        return dated(i + 2, {"decade": CARDINALS[s.words[i]] * 100 + DECADES[s.words[i + 1]] % 100})
    if s.words[i] in DECADES and s.tag(i - 1) != "PRP$":
        return dated(i + 1, {"decade": DECADES[s.words[i]]})
    if found := s.match(ERA, i):
        year, era, year_last = found[0].groups("")
        sign = -1 if era.lower().startswith("b") else 1
        return dated(found[1], {"year": sign * int(year or year_last)})
    if found := s.match(PART_OF_YEAR, i):
        name = "quarter" if s.words[i] == "q" else "half year"
        return _with_year(s, found[1], {name: int(s.words[i + 1])})
    if found := s.match(FISCAL_YEAR, i):
        return dated(found[1], {"year": _full_year(found[0][1])})
    if not (ordinal := read_ordinal(s, i)):
        return None
    number, stop = ordinal
    if s.words[stop] == "century":
        return dated(stop + 1, {"century": number})
    if s.words[stop] == "quarter" and number <= 4:
        return _with_year(s, stop + 1, {"quarter": number})
    if s.words[stop] == "half" and number <= 2 and read_year(s, s.skip(stop + 1, "of")):
        return _with_year(s, stop + 1, {"half year": number})
    return None


def _named(s: Scanner, i: int) -> Found | None:
    if s.words[i] in SHIFTS and not NAMED.read(s, i):
        return _shifted(s, i)
    named = NAMED.read(s, i)
    if not named or not (named[1] > i + 1 or _is_named_time(s, i)):
        return None
    readings = [_parse_parts(reading) for reading in named[0].split(" or ")]
    if readings[0].keys() & {"season", "month"}:
        return _with_year(s, named[1], readings[0])
    return dated(named[1], *readings)


def _is_named_time(s: Scanner, i: int) -> bool:
    if s.words[i - 1] in ("good", "more", "extra", "additional"):
        return False  # a greeting, or a length of stay
    if s.words[i + 1] in DATED_NOUNS:
        return True  # a season that modifies a recurring event, as in "spring break"
    if s.words[i] in ALSO_WORDS and s.words[i - 1] == "the":
        return s.words[i - 2] in BEFORE_DATE and s.words[i + 1] != "of"
    before = s.words[i - 1]
    return s.words[i] not in ALSO_WORDS or before in BEFORE_DATE or before in SHIFTS


def _parse_parts(text: str) -> Parts:
    pairs = (part.strip().split("=") for part in text.split("&"))
    return {name: int(value) if value[-1].isdigit() else value for name, value in pairs}


def _shifted(s: Scanner, i: int) -> Found | None:
    """Next week, last Friday, this summer."""
    shift, word = SHIFTS[s.words[i]], s.words[i + 1]
    if (s.words[i + 2] == "of" and s.words[i - 1] == "the") or s.tag(i - 1) == "PRP$":
        return None  # the last week of May, her last year
    if word in PERIODS:
        return dated(i + 2, {"relative": f"{shift:+} {word}"})
    if word in SHIFTS:
        return None
    found = longest(_weekday(s, i + 1), _named(s, i + 1), _calendar_day(s, i + 1))
    if not found or not isinstance(first := found.readings[0], Moment):
        return None
    parts = dict(first.parts)
    if "day part" in parts or "days ahead" in parts:
        return None
    return dated(found.stop, {**parts, "shift": shift}, *([parts] if shift == 0 else []))
