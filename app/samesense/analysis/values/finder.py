"""Walks through a sentence and keeps the longest value that starts at each place."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from operator import attrgetter

from samesense.analysis.values import amounts, dates, identifiers, numbers, times
from samesense.analysis.values.canonical import canonical, kind_of
from samesense.analysis.values.ranges import join_range
from samesense.analysis.values.scanner import Found, Scanner, cues, labelled_phrases, longest
from samesense.analysis.values.units import UNITS, read_unit
from samesense.text import Token
from samesense.value import COUNT, Amount, Bound, Code, Moment, Value

BOUNDS_BEFORE = labelled_phrases("bounds-before")
BOUNDS_AFTER = labelled_phrases("bounds-after")
RANGE_WORDS = cues("range")
CHANGES = cues("change")
CHANGE_REACH = 8  # tokens between "rose" and its "from"
PLAIN_PUNCTUATION = frozenset((".", ",", "?", "!", ";", ":", "'s", "n't", '"', "'", "(", ")"))
# Words that open a value only before a number or a unit, which is itself a sign of one.
WEAK_OPENERS = {"a", "an", "per", "every", "each", ".", "'", *dates.SHIFTS}
SIGNS = (
    (amounts.OPENERS | dates.OPENERS | times.OPENERS) - WEAK_OPENERS
    | {word for word in UNITS.by_first_word if len(word) > 2}
    | {"couple", *dates.PERIODS, *identifiers.ROMAN}
)
OPENERS = frozenset().union(
    amounts.OPENERS, dates.OPENERS, times.OPENERS, BOUNDS_BEFORE.by_first_word, ("between", "from")
)


def find_values(tokens: Sequence[Token]) -> tuple[Value, ...]:
    """The text's values in order. None overlaps another or crosses a sentence's end."""
    values: list[Value] = []
    for _, group in groupby(tokens, attrgetter("sentence")):
        sentence = list(group)
        if _may_hold_value(sentence):
            values += _sentence_values(Scanner(sentence))
    return tuple(values)


def _may_hold_value(sentence: list[Token]) -> bool:
    before = ""
    for token in sentence:
        word = token.lower
        if word in SIGNS or not (word.isalpha() or word in PLAIN_PUNCTUATION):
            return True
        if (len(word) == 1 and before in identifiers.LETTER_LABELS) or token.text[1:] != word[1:]:
            return True
        before = word
    return False


def _sentence_values(s: Scanner) -> Iterator[Value]:
    i = 0
    while i < s.size:
        found = _bounded(s, i) if _may_open_value(s, i) else None
        if not found:
            i += 1
            continue
        first, last = s.place(i), s.place(found.stop - 1)
        stop = found.stop
        while stop < s.size and s.place(stop) == last:
            stop += 1
        found = _with_rest_of_token(s, i, found, stop)
        kind = kind_of(found.readings[0])
        span = s.tokens[first].i, s.tokens[last].i + 1
        yield Value(kind, *span, canonical(found), found.readings, found.until, found.bound)
        i = stop


def _with_rest_of_token(s: Scanner, i: int, found: Found, stop: int) -> Found:
    """Values cannot share a token, so one such as 120/80 is kept whole, as a code."""
    if not any(word.isalnum() for word in s.words[found.stop : stop]):
        return found
    if not any(word.isdigit() for word in s.words[found.stop : stop]) and s.gap(found.stop) == "-":
        return found
    return Found(stop, (Code(s.text[s.starts[i] : s.starts[stop]].strip().lower()),))


def _may_open_value(s: Scanner, i: int) -> bool:
    word = s.words[i]
    if word in OPENERS or not word.isalpha() or s.written[i][1:] != word[1:]:
        return True
    return s.gap(i + 1) != " " or s.words[i - 1] in identifiers.LETTER_LABELS


def _bounded(s: Scanner, i: int) -> Found | None:
    if before := BOUNDS_BEFORE.read(s, i):
        bound, found = Bound(before[0]), _ranged(s, before[1])
        if found and _takes(bound, found):
            return found._replace(bound=bound)
    found = _ranged(s, i)
    if not found or not _takes(Bound.AT_LEAST, found):
        return found
    if "+" in s.words[i + 1 : found.stop]:  # 5+ years
        return found._replace(bound=Bound.AT_LEAST)
    after = BOUNDS_AFTER.read(s, found.stop)
    if not after or (s.words[found.stop] == "+" and s.gap(found.stop)):
        return found
    if s.words[after[1]] == "than" or s.tag(after[1]) == "CD":
        return found  # 5 or more than 10
    found = found._replace(stop=after[1], bound=Bound(after[0]))
    count, unit = found.readings[0], read_unit(s, found.stop)
    if unit and isinstance(count, Amount) and count.unit == COUNT and not found.until:
        readings = tuple(Amount(count.number, each) for each in unit[0])  # 5 or more days
        return found._replace(stop=unit[1], readings=readings)
    return found


def _takes(bound: Bound, found: Found) -> bool:
    reading = found.readings[0]
    if isinstance(reading, Moment):
        return bound is Bound.ABOUT and "hour" in dict(reading.parts)
    return isinstance(reading, Amount) and reading.unit.dimension != "ordinal"


def _ranged(s: Scanner, i: int) -> Found | None:
    opener = s.words[i] if s.words[i] in ("between", "from") else ""
    low = _single(s, i + 1 if opener else i)
    if not low:
        return None
    link = s.words[low.stop]
    if s.gap(low.stop) == "-" and link not in RANGE_WORDS:
        high = _single(s, low.stop)
    elif link == "and" if opener == "between" else link in RANGE_WORDS:
        high = None if _is_change(s, i) else _single(s, low.stop + 1)
    else:
        high = None
    joined = join_range(s, low, high) if high else None
    if not joined and not opener and isinstance(low.readings[0], Code):
        return _attached_range(s, i, low)
    return joined or (None if opener else low)


def _attached_range(s: Scanner, i: int, code: Found) -> Found:
    """9am-5pm and 5-10kg look like codes."""
    low = _plain(s, i)
    high = _plain(s, low.stop) if low and s.gap(low.stop) == "-" else None
    is_phone = all(word.isdigit() for word in s.words[i : code.stop])
    joined = join_range(s, low, high) if low and high and not is_phone else None
    return joined if joined and joined.stop >= code.stop else code


def _is_change(s: Scanner, i: int) -> bool:
    """In "rose from 5 to 10" each number has its own role, so they are no range."""
    if "from" not in (s.words[i], s.words[i - 1]) and s.words[i - 1] not in CHANGES:
        return False
    place = s.place(i)
    return any(token.lemma in CHANGES for token in s.tokens[max(place - CHANGE_REACH, 0) : place])


def _single(s: Scanner, i: int) -> Found | None:
    plain, label = _plain(s, i), identifiers.read_label(s, i)
    code = identifiers.read_identifier(s, i)
    if label and plain and label.stop == plain.stop and not s.words[plain.stop - 1].isalpha():
        first = plain.readings[0]
        if isinstance(first, Moment):
            return label._replace(readings=label.readings + plain.readings[:1])
    found = longest(label, plain, code)
    if found and found is plain and code and code.stop == plain.stop:
        return plain._replace(readings=plain.readings + code.readings)  # 5g may be 5G
    return found


def _plain(s: Scanner, i: int) -> Found | None:
    word = s.words[i]
    is_number = word.isdigit() or word in numbers.CARDINALS or word in numbers.ORDINALS
    date = dates.read_date(s, i) if is_number or word in dates.OPENERS else None
    time = times.read_time(s, i) if is_number or word in times.OPENERS else None
    amount = amounts.read_amount(s, i) if is_number or word in amounts.OPENERS else None
    found = longest(date, time, amount)
    return _in_context(s, i, found) if found and found is amount else found


def _in_context(s: Scanner, i: int, found: Found) -> Found | None:
    """A bare number may also be a year, or after "at" an hour."""
    count = found.readings[0]
    year = dates.read_year(s, i)
    if year and (year[1] > found.stop or (year[1] == found.stop and isinstance(count, Amount))):
        readings = dates.moment({"year": year[0]}), Amount(Fraction(year[0]))
        counts = s.tag(year[1]) == "NNS" and s.words[i - 1] not in ("the", "in")
        return Found(year[1], readings[::-1] if counts else readings)
    if not isinstance(count, Amount) or count.unit != COUNT or s.is_noun(found.stop):
        return found
    if s.words[i - 1] in times.BEFORE_TIME and count.number in range(1, 13):
        hour = times.time_of_day(int(count.number) * 60, knows_half=False)
        return found._replace(readings=(*found.readings, hour))
    return found
