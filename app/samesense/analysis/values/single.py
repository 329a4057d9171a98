"""Chooses among the readers' answers for one value, without range or bound."""

from fractions import Fraction

from samesense.analysis.values import amounts, dates, identifiers, numbers, times
from samesense.analysis.values.scanner import Found, Scanner, cues, longest
from samesense.core.value import COUNT, ORDINAL, Amount, Code, Moment, Reading

BEFORE_YEAR = cues("before year")
WEIGHING = cues("weighing")
RECENT_YEARS = range(1900, 2100)
FEWEST_CODE_DIGITS = 5


def read_single(s: Scanner, i: int) -> Found | None:
    plain, label = read_plain(s, i), identifiers.read_label(s, i)
    if plain and s.written[plain.stop - 1] == "T" and _has(plain.readings[0], "day"):
        return plain  # 2031-03-03T15:00 is no code
    code = identifiers.read_identifier(s, i)
    if label and plain and label.stop == plain.stop:
        years = tuple(each for each in plain.readings if _has(each, "year"))
        return label._replace(readings=label.readings + years)  # Windows 2000
    if code and plain and code.stop == plain.stop and not (label and label.stop > code.stop):
        if (
            s.words[i].startswith("0")
            and code.stop == i + 1
            and not _has(plain.readings[0], "hour")
        ):
            return code  # 007 is not 7
        return plain._replace(readings=plain.readings + code.readings)  # 5g may be 5G
    return longest(label, plain, code)


def read_plain(s: Scanner, i: int) -> Found | None:
    """A date, a time or an amount."""
    word = s.words[i]
    is_number = word.isdigit() or word in numbers.CARDINALS or word in numbers.ORDINALS
    date = dates.read_date(s, i) if is_number or word in dates.OPENERS else None
    time = times.read_time(s, i) if is_number or word in times.OPENERS else None
    amount = amounts.read_amount(s, i) if is_number or word in amounts.OPENERS else None
    found = longest(date, time, amount)
    if not found or found is not amount or not isinstance(first := found.readings[0], Amount):
        return found
    if (year := dates.read_year(s, i)) and year[1] >= found.stop:
        return _year(s, i, *year)
    if first.unit == COUNT:
        return Found(found.stop, _count(s, i, found, first))
    if first.unit == ORDINAL:
        return Found(found.stop, _ordinal(s, i, found.stop, first))
    if s.words[found.stop - 1] in ("pound", "pounds") and len(found.readings) == 2:
        is_mass = s.follows(i, WEIGHING) or s.words[found.stop] == "of"
        return found if is_mass else found._replace(readings=found.readings[::-1])
    return found


def _has(reading: Reading, part: str) -> bool:
    return isinstance(reading, Moment) and part in dict(reading.parts)


def _year(s: Scanner, i: int, year: int, stop: int) -> Found:
    readings = dates.moment({"year": year}), Amount(Fraction(year))
    counts = s.tag(stop) == "NNS" or year not in RECENT_YEARS
    return Found(stop, readings[::-1] if counts and s.words[i - 1] not in BEFORE_YEAR else readings)


def _count(s: Scanner, i: int, found: Found, count: Amount) -> tuple[Reading, ...]:
    """A bare number may also be an hour, or a code whose every digit matters."""
    written, before = "".join(s.words[i : found.stop]), s.words[i - 1]
    if s.tag(found.stop) == "NNS" or s.words[found.stop] == "of":
        return found.readings
    if before in times.BEFORE_TIME and count.number in range(1, 13) and not s.is_noun(found.stop):
        hour = times.time_of_day(int(count.number) * 60, knows_half=False)
        is_likely = before in ("at", "until", "till")
        return (hour, *found.readings) if is_likely else (*found.readings, hour)
    if written.isdigit() and len(written) >= FEWEST_CODE_DIGITS and not written.endswith("00"):
        return Code(written), count
    if "." in written and written.endswith("0") and written.replace(".", "", 1).isdigit():
        return *found.readings, Code(written)
    return found.readings


def _ordinal(s: Scanner, i: int, stop: int, ordinal: Amount) -> tuple[Reading, ...]:
    """The day of the month in "on the 3rd"."""
    is_day = s.words[i - 1] == "the" and s.words[i - 2] in dates.BEFORE_DATE - {"in", "for"}
    if is_day and 1 <= ordinal.number <= 31 and not s.opens_noun_phrase(stop):
        return dates.moment({"day": int(ordinal.number)}), ordinal
    return (ordinal,)
