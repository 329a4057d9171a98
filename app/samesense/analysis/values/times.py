"""Reads times of day."""

import re
from typing import NamedTuple

from samesense.analysis.values.dates import Parts
from samesense.analysis.values.numbers import CARDINALS, Integer, read_below_hundred
from samesense.analysis.values.scanner import ParsedValue, Scanner, cues, labelled_phrases
from samesense.analysis.values.units import read_unit
from samesense.core.value import Moment

ZONES = labelled_phrases("time-zones")
CLOCK_WORDS = labelled_phrases("clock")
BEFORE_TIME = cues("before time")
NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
HALVES = {"morning": "am", "afternoon": "pm", "evening": "pm", "tonight": "night"}
OPENERS = frozenset((*NAMED_HOURS, "half", "quarter", "a"))
MINUTES_A_DAY = 24 * 60
# Each part of the day, after the hour at which it starts.
DAY_PARTS = ((21, "night"), (17, "evening"), (12, "afternoon"), (4, "morning"), (0, "night"))

CLOCK = re.compile(r"([01]?\d|2[0-4])([:.])([0-5]\d)(?::([0-5]\d))?(?![:.]?\d)", re.ASCII)
COMPACT = re.compile(r"([01]\d|2[0-3])(h?)([0-5]\d)( ?(?:hours|hrs))?\b", re.ASCII)
UTC_OFFSET = re.compile(r"([-+])(\d\d?)(?::?([0-5]\d))?(?!\d)", re.ASCII)


class Clock(NamedTuple):
    """A time as it was written, before am or pm and the time zone apply."""

    hour: int
    minute: int  # negative in "ten to five"
    stop: int
    is_certain: bool  # a time even without "pm" or "o'clock"
    is_24_hour: bool = False
    second: int = 0


def read_time(scanner: Scanner, i: int) -> ParsedValue | None:
    """The time of day that starts at segment `i`, with its am or pm and its time zone."""
    clock = (
        _relative(scanner, i)
        or _in_digits(scanner, i)
        or _without_colon(scanner, i)
        or _in_words(scanner, i)
    )
    if not clock:
        return None
    half, stop = _half_of_day(scanner, clock)
    zone, end = _zone(scanner, stop)
    is_cued = clock.is_certain or stop > clock.stop or scanner.words[i - 1] in BEFORE_TIME
    if is_cued and half not in ("am", "pm") and not clock.is_24_hour:
        half = _half_from_context(scanner, i, end, clock) or half
    if end == clock.stop and not clock.is_certain and not half:
        return None
    hour = clock.hour
    if half in ("am", "pm") and hour <= 12:
        hour = hour % 12 + (12 if half == "pm" else 0)
    minutes = hour * 60 + clock.minute
    exact = time_of_day(minutes, knows_half=True, second=clock.second, zone=zone)
    if half in ("am", "pm") or clock.is_24_hour or not 1 <= hour <= 12:
        return ParsedValue(end, (exact,))
    either = time_of_day(minutes, knows_half=False, second=clock.second, zone=zone)
    # 9:30 may be on either clock; "half past nine" does not say which half of the day.
    return ParsedValue(end, (either, exact) if scanner.words[i + 1] == ":" else (either,))


def time_of_day(minutes: int, knows_half: bool, second: int = 0, zone: str = "") -> Moment:
    """A time from its minutes since midnight. `knows_half` says whether am or pm is known.

    A zone is a name and its minutes ahead of UTC, such as "CET 60".
    """
    hour, minute = divmod(minutes % MINUTES_A_DAY, 60)
    parts: Parts = {"hour": hour % 12 or 12, "minute": minute, "second": second}
    if knows_half:
        parts["half"] = "pm" if hour >= 12 else "am"
        parts["day part"] = next(name for start, name in DAY_PARTS if hour >= start)
    if zone:
        name, offset = zone.split()
        parts["zone"] = name
        if knows_half:
            parts["utc"] = (minutes - int(offset)) % MINUTES_A_DAY * 60 + second
    return Moment(frozenset(parts.items()))


def _hour(scanner: Scanner, i: int) -> Clock | None:
    if scanner.words[i] in NAMED_HOURS:
        return Clock(NAMED_HOURS[scanner.words[i]], 0, i + 1, is_certain=True, is_24_hour=True)
    hour = read_below_hundred(scanner, i)
    return (
        Clock(hour.value, 0, hour.stop, is_certain=False)
        if hour and 1 <= hour.value <= 12
        else None
    )


def _in_digits(scanner: Scanner, i: int) -> Clock | None:
    if not (found := scanner.match(CLOCK, i)):
        return None
    hour, separator, minute, second = found.match.groups()
    padded = hour.startswith("0")
    return Clock(int(hour), int(minute), found.stop, separator == ":", padded, int(second or 0))


def _without_colon(scanner: Scanner, i: int) -> Clock | None:
    """A time such as "at 0900", "at 1430 hours" or "at 18h30"."""
    found = scanner.match(COMPACT, i) if scanner.words[i - 1] in BEFORE_TIME else None
    if not found:
        return None
    hour, letter, minute, hours = found.match.groups()
    is_time = letter or hour.startswith("0") or (hours and scanner.words[i - 1] == "at")
    if not is_time:
        return None
    return Clock(int(hour), int(minute), found.stop, is_certain=True, is_24_hour=True)


def _in_words(scanner: Scanner, i: int) -> Clock | None:
    """A bare hour, or a time such as "six thirty"."""
    clock = _hour(scanner, i)
    if not clock or scanner.words[i] not in CARDINALS:
        return clock
    index = scanner.skip(clock.stop, "oh")
    minute = read_below_hundred(scanner, index) if scanner.words[index] in CARDINALS else None
    if not minute or minute.value >= 60:
        return clock
    has_oh, needs_oh = index > clock.stop, minute.value < 10  # "six oh five"
    if has_oh != needs_oh:
        return clock
    certain = scanner.words[i - 1] in BEFORE_TIME and not scanner.is_noun(minute.stop)
    return Clock(clock.hour, minute.value, minute.stop, certain)


def _relative(scanner: Scanner, i: int) -> Clock | None:
    """A time such as "half past three", "a quarter to seven" or "ten minutes past noon"."""
    start = scanner.skip(i, "a")
    named = {"half": 30, "quarter": 15}.get(scanner.words[start])
    minutes = Integer(named, start + 1) if named else read_below_hundred(scanner, i)
    if not minutes or not 0 < minutes.value <= 30:
        return None
    index = scanner.skip(minutes.stop, "minutes")
    word = scanner.words[index]
    if named == 30 and scanner.words[i - 1] in BEFORE_TIME and (clock := _hour(scanner, index)):
        # British speech leaves out "past": "at half seven" is 7:30.
        return None if scanner.is_noun(clock.stop) else clock._replace(minute=30, is_certain=True)
    if word not in ("past", "after", "to") or not (clock := _hour(scanner, index + 1)):
        return None
    if read_unit(scanner, clock.stop) or (word == "after" and not named):
        return None
    is_spoken = (
        scanner.words[i - 1] == "at" and scanner.words[i] in CARDINALS and minutes.value % 5 == 0
    )
    if word == "to" and not named and index == minutes.stop and not is_spoken:
        return None  # without "at", "five to ten" is a range
    minute = -minutes.value if word == "to" else minutes.value
    return clock._replace(minute=minute, is_certain=True)


def _half_of_day(scanner: Scanner, clock: Clock) -> tuple[str, int]:
    """What the words after a time say of it, such as "pm", and the index after them."""
    half, stop = "", clock.stop
    for _ in range(2):  # seven o'clock in the evening
        if not (found := CLOCK_WORDS.read(scanner, stop)):
            break
        if found.meaning == "digital" and scanner.words[clock.stop - 2] != ":":
            break
        if half not in ("am", "pm"):
            half = found.meaning
        stop = found.stop
    if half == "night":
        half = _at_night(clock)
    # The last full stop of "p.m." belongs to the time, unless it also ends the sentence.
    if scanner.words[stop - 2 : stop + 1] == [".", "m", "."] and scanner.token_index(
        stop
    ) == scanner.token_index(stop - 1):
        stop += 1
    return half, stop


def _half_from_context(scanner: Scanner, i: int, stop: int, clock: Clock) -> str:
    """The am or pm that follows from "at 6 this evening" or "tomorrow morning at 9", or ""."""
    following = scanner.words[scanner.skip(stop, "this", "tomorrow", "yesterday")]
    before = (
        scanner.words[i - 2] if scanner.words[i - 1] == "at" and not scanner.is_noun(stop) else ""
    )
    half = HALVES.get(following) or HALVES.get(before, "")
    return _at_night(clock) if half == "night" else half


def _at_night(clock: Clock) -> str:
    return "pm" if 5 < clock.hour < 12 else "am"


def _zone(scanner: Scanner, i: int) -> tuple[str, int]:
    """A time zone such as "CET 60", or "" without one, and the index after it."""
    zone, stop = ZONES.read(scanner, i) or ("", i)
    if scanner.written[i] == "Z" and not scanner.gap(i):
        return "UTC 0", i + 1
    if zone == "UTC 0" and scanner.gap(stop) != " ":
        sign = scanner.starts[stop] - len(scanner.gap(stop))
        if offset := UTC_OFFSET.match(scanner.text, sign):
            minutes = int(offset[2]) * 60 + int(offset[3] or 0)
            if offset[1] == "-":
                minutes = -minutes
            while stop < scanner.size and scanner.starts[stop] < offset.end():
                stop += 1
            return f"UTC{offset[0]} {minutes}", stop
    return zone, stop
