"""Reads one value, without a range or a bound, by choosing among the other readers' results."""

from fractions import Fraction

from samesense.analysis.values import amounts, dates, identifiers, numbers, times
from samesense.analysis.values.scanner import ParsedValue, Scanner, cues, longest
from samesense.core.value import COUNT, ORDINAL, Amount, Code, Moment, Reading

BEFORE_YEAR = cues("before year")
WEIGHING = cues("weighing")
RECENT_YEARS = range(1900, 2100)
FEWEST_CODE_DIGITS = 5


def read_single(scanner: Scanner, i: int) -> ParsedValue | None:
    """The longest value at segment `i`. Where two readers tie, it may keep both readings."""
    plain, label = read_plain(scanner, i), identifiers.read_label(scanner, i)
    if plain and scanner.written[plain.stop - 1] == "T" and _has(plain.readings[0], "day"):
        return plain  # 2031-03-03T15:00 is no code
    code = identifiers.read_identifier(scanner, i)
    if label and plain and label.stop == plain.stop:
        years = tuple(each for each in plain.readings if _has(each, "year"))
        return label._replace(readings=label.readings + years)  # a label may also be a year
    if code and plain and code.stop == plain.stop and not (label and label.stop > code.stop):
        is_zero_padded = scanner.words[i].startswith("0") and code.stop == i + 1
        if is_zero_padded and not _has(plain.readings[0], "hour"):
            return code  # 007 is not 7
        return plain._replace(readings=plain.readings + code.readings)  # 5g may be 5G
    return longest(label, plain, code)


def read_plain(scanner: Scanner, i: int) -> ParsedValue | None:
    """The longest date, time or amount at segment `i`. Codes are left out."""
    word = scanner.words[i]
    is_number = word.isdigit() or word in numbers.CARDINALS or word in numbers.ORDINALS
    date = dates.read_date(scanner, i) if is_number or word in dates.OPENERS else None
    time = times.read_time(scanner, i) if is_number or word in times.OPENERS else None
    amount = amounts.read_amount(scanner, i) if is_number or word in amounts.OPENERS else None
    found = longest(date, time, amount)
    if not found or found is not amount or not isinstance(first := found.readings[0], Amount):
        return found
    if (year := dates.read_year(scanner, i)) and year.stop >= found.stop:
        return _year(scanner, i, *year)
    if first.unit == COUNT:
        return ParsedValue(found.stop, _count(scanner, i, found, first))
    if first.unit == ORDINAL:
        return ParsedValue(found.stop, _ordinal(scanner, i, found.stop, first))
    if scanner.words[found.stop - 1] in ("pound", "pounds") and len(found.readings) == 2:
        is_mass = scanner.follows(i, WEIGHING) or scanner.words[found.stop] == "of"
        return found if is_mass else found._replace(readings=found.readings[::-1])
    return found


def _has(reading: Reading, part: str) -> bool:
    return isinstance(reading, Moment) and part in dict(reading.parts)


def _year(scanner: Scanner, i: int, year: int, stop: int) -> ParsedValue:
    """A number such as 2019 as a year and as a count, the more likely reading first."""
    readings = dates.moment({"year": year}), Amount(Fraction(year))
    may_be_count = scanner.tag(stop) == "NNS" or year not in RECENT_YEARS
    is_count = may_be_count and scanner.words[i - 1] not in BEFORE_YEAR
    return ParsedValue(stop, readings[::-1] if is_count else readings)


def _count(scanner: Scanner, i: int, found: ParsedValue, count: Amount) -> tuple[Reading, ...]:
    """The readings of a bare number, which may also be an hour or a code."""
    written, before = "".join(scanner.words[i : found.stop]), scanner.words[i - 1]
    if scanner.tag(found.stop) == "NNS" or scanner.words[found.stop] == "of":
        return found.readings
    if (
        before in times.BEFORE_TIME
        and count.number in range(1, 13)
        and not scanner.is_noun(found.stop)
    ):
        hour = times.time_of_day(int(count.number) * 60, knows_half=False)
        is_likely = before in ("at", "until", "till")
        return (hour, *found.readings) if is_likely else (*found.readings, hour)
    if written.isdigit() and len(written) >= FEWEST_CODE_DIGITS and not written.endswith("00"):
        return Code(written), count
    if "." in written and written.endswith("0") and written.replace(".", "", 1).isdigit():
        return *found.readings, Code(written)
    return found.readings


def _ordinal(scanner: Scanner, i: int, stop: int, ordinal: Amount) -> tuple[Reading, ...]:
    """The readings of an ordinal, which in "on the 3rd" is first of all a day of the month."""
    is_day = scanner.words[i - 1] == "the" and scanner.words[i - 2] in dates.BEFORE_DATE - {
        "in",
        "for",
    }
    if is_day and 1 <= ordinal.number <= 31 and not scanner.opens_noun_phrase(stop):
        return dates.moment({"day": int(ordinal.number)}), ordinal
    return (ordinal,)
