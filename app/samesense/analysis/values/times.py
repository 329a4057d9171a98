"""Clock times."""

import re
from typing import NamedTuple

from samesense.analysis.values.dates import Parts
from samesense.analysis.values.numbers import CARDINALS, read_below_hundred
from samesense.analysis.values.scanner import Found, Scanner, cues, labelled_phrases
from samesense.analysis.values.units import read_unit
from samesense.core.value import Moment

ZONES = labelled_phrases("time-zones")
CLOCK_WORDS = labelled_phrases("clock")
BEFORE_TIME = cues("before time")
NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
HALVES = {"morning": "am", "afternoon": "pm", "evening": "pm", "tonight": "night"}
OPENERS = frozenset((*NAMED_HOURS, "half", "quarter", "a"))
MINUTES_A_DAY = 24 * 60
DAY_PARTS = ((21, "night"), (17, "evening"), (12, "afternoon"), (4, "morning"), (0, "night"))

CLOCK = re.compile(r"([01]?\d|2[0-4])([:.])([0-5]\d)(?::([0-5]\d))?(?![:.]?\d)", re.ASCII)
COMPACT = re.compile(r"([01]\d|2[0-3])(h?)([0-5]\d)( ?(?:hours|hrs))?\b", re.ASCII)
UTC_OFFSET = re.compile(r"([-+])(\d\d?)(?::?([0-5]\d))?(?!\d)", re.ASCII)


class Clock(NamedTuple):
    hour: int
    minute: int  # negative in "ten to five"
    stop: int
    is_certain: bool  # a time even without "pm" or "o'clock"
    is_24_hour: bool = False
    second: int = 0


def read_time(s: Scanner, i: int) -> Found | None:
    clock = _relative(s, i) or _in_digits(s, i) or _without_colon(s, i) or _in_words(s, i)
    if not clock:
        return None
    half, stop = _half_of_day(s, clock)
    zone, end = _zone(s, stop)
    is_cued = clock.is_certain or stop > clock.stop or s.words[i - 1] in BEFORE_TIME
    if is_cued and half not in ("am", "pm") and not clock.is_24_hour:
        half = _half_from_context(s, i, end, clock) or half
    if end == clock.stop and not clock.is_certain and not half:
        return None
    hour = clock.hour
    if half in ("am", "pm") and hour <= 12:
        hour = hour % 12 + (12 if half == "pm" else 0)
    minutes = hour * 60 + clock.minute
    exact = time_of_day(minutes, True, clock.second, zone)
    if half in ("am", "pm") or clock.is_24_hour or not 1 <= hour <= 12:
        return Found(end, (exact,))
    either = time_of_day(minutes, False, clock.second, zone)
    # 9:30 may be on either clock; "half past nine" does not say which half of the day.
    return Found(end, (either, exact) if s.words[i + 1] == ":" else (either,))


def time_of_day(minutes: int, knows_half: bool, second: int = 0, zone: str = "") -> Moment:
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


def _hour(s: Scanner, i: int) -> Clock | None:
    if s.words[i] in NAMED_HOURS:
        return Clock(NAMED_HOURS[s.words[i]], 0, i + 1, is_certain=True, is_24_hour=True)
    hour = read_below_hundred(s, i)
    return Clock(hour[0], 0, hour[1], is_certain=False) if hour and 1 <= hour[0] <= 12 else None


def _in_digits(s: Scanner, i: int) -> Clock | None:
    if not (found := s.match(CLOCK, i)):
        return None
    hour, separator, minute, second = found[0].groups()
    padded = hour.startswith("0")
    return Clock(int(hour), int(minute), found[1], separator == ":", padded, int(second or 0))


def _without_colon(s: Scanner, i: int) -> Clock | None:
    """At 0900, at 1430 hours or at 18h30."""
    found = s.match(COMPACT, i) if s.words[i - 1] in BEFORE_TIME else None
    if not found:
        return None
    hour, letter, minute, hours = found[0].groups()
    is_time = letter or hour.startswith("0") or (hours and s.words[i - 1] == "at")
    return Clock(int(hour), int(minute), found[1], True, True) if is_time else None


def _in_words(s: Scanner, i: int) -> Clock | None:
    clock = _hour(s, i)
    if not clock or s.words[i] not in CARDINALS:
        return clock
    place = s.skip(clock.stop, "oh")
    minute = read_below_hundred(s, place) if s.words[place] in CARDINALS else None
    if not minute or minute[0] >= 60 or (minute[0] < 10) != (place > clock.stop):
        return clock
    certain = s.words[i - 1] in BEFORE_TIME and not s.is_noun(minute[1])
    return Clock(clock.hour, minute[0], minute[1], certain)


def _relative(s: Scanner, i: int) -> Clock | None:
    """Half past three, a quarter to seven, ten minutes past noon."""
    start = s.skip(i, "a")
    named = {"half": 30, "quarter": 15}.get(s.words[start])
    minutes = (named, start + 1) if named else read_below_hundred(s, i)
    if not minutes or not 0 < minutes[0] <= 30:
        return None
    place = s.skip(minutes[1], "minutes")
    word = s.words[place]
    if named == 30 and s.words[i - 1] in BEFORE_TIME and (clock := _hour(s, place)):
        return None if s.is_noun(clock.stop) else clock._replace(minute=30, is_certain=True)
    if word not in ("past", "after", "to") or not (clock := _hour(s, place + 1)):
        return None
    if read_unit(s, clock.stop) or (word == "after" and not named):
        return None
    is_spoken = s.words[i - 1] == "at" and s.words[i] in CARDINALS and minutes[0] % 5 == 0
    if word == "to" and not named and place == minutes[1] and not is_spoken:
        return None  # without "at", "five to ten" is a range
    minute = -minutes[0] if word == "to" else minutes[0]
    return clock._replace(minute=minute, is_certain=True)


def _half_of_day(s: Scanner, clock: Clock) -> tuple[str, int]:
    half, stop = "", clock.stop
    for _ in range(2):  # seven o'clock in the evening
        if not (found := CLOCK_WORDS.read(s, stop)):
            break
        if found[0] == "digital" and s.words[clock.stop - 2] != ":":
            break
        half, stop = found[0] if half not in ("am", "pm") else half, found[1]
    if half == "night":
        half = _at_night(clock)
    # The last full stop of "p.m." is ours unless it also ends the sentence.
    if s.words[stop - 2 : stop + 1] == [".", "m", "."] and s.place(stop) == s.place(stop - 1):
        stop += 1
    return half, stop


def _half_from_context(s: Scanner, i: int, stop: int, clock: Clock) -> str:
    """At 6 this evening, or tomorrow morning at 9."""
    following = s.words[s.skip(stop, "this", "tomorrow", "yesterday")]
    before = s.words[i - 2] if s.words[i - 1] == "at" and not s.is_noun(stop) else ""
    half = HALVES.get(following) or HALVES.get(before, "")
    return _at_night(clock) if half == "night" else half


def _at_night(clock: Clock) -> str:
    return "pm" if 5 < clock.hour < 12 else "am"


def _zone(s: Scanner, i: int) -> tuple[str, int]:
    """The zone's name and its minutes ahead of UTC, and the place after it."""
    zone, stop = ZONES.read(s, i) or ("", i)
    if s.written[i] == "Z" and not s.gap(i):
        return "UTC 0", i + 1
    if zone == "UTC 0" and s.gap(stop) != " ":
        sign = s.starts[stop] - len(s.gap(stop))
        if offset := UTC_OFFSET.match(s.text, sign):
            minutes = int(offset[1] + "1") * (int(offset[2]) * 60 + int(offset[3] or 0))
            while stop < s.size and s.starts[stop] < offset.end():
                stop += 1
            return f"UTC{offset[0]} {minutes}", stop
    return zone, stop
