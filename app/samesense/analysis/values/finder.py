"""Walks through a sentence and keeps the longest value that starts at each place."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from samesense.analysis.values import amounts, dates, identifiers, times
from samesense.analysis.values.bounds import with_bound, with_bound_after, with_detached_bound
from samesense.analysis.values.canonical import canonical, kind_of
from samesense.analysis.values.ranges import join_range
from samesense.analysis.values.scanner import Found, Scanner, cues, labelled_phrases
from samesense.analysis.values.single import read_plain, read_single
from samesense.analysis.values.units import UNITS, per
from samesense.core.context import checkpoint
from samesense.core.text import Token
from samesense.core.value import COUNT, Amount, Bound, Code, Value

BOUNDS_BEFORE = labelled_phrases("bounds-before")
RANGE_WORDS = cues("range")
CHANGES = cues("change")
WIDEST_CHANGE = 3  # "rose 5 to 10 percent" is a range; "rose 5 to 1,046" is not
PLAIN_PUNCTUATION = frozenset((".", ",", "?", "!", ";", ":", "'s", "n't", '"', "'", "(", ")"))
IDLE_PIECES = {*".,;:!?'\"`()[]{}<>=*-", "s", "no"}
# Words that open a value only before a number or a unit, which is itself a sign of one.
WEAK_OPENERS = {"a", "an", "per", "every", "each", ".", "'", *dates.SHIFTS}
SIGNS = (
    (amounts.OPENERS | dates.OPENERS | times.OPENERS) - WEAK_OPENERS
    | {word for word in UNITS.by_first_word if len(word) > 2}
    | {"couple", "single", *dates.PERIODS, *identifiers.ROMAN}
)
OPENERS = frozenset().union(
    amounts.OPENERS, dates.OPENERS, times.OPENERS, BOUNDS_BEFORE.by_first_word, ("between", "from")
)


def find_values(tokens: Sequence[Token]) -> tuple[Value, ...]:
    """The text's values in order. None overlaps another or crosses a sentence's end."""
    values: list[Value] = []
    for _, group in groupby(tokens, attrgetter("sentence")):
        checkpoint()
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
        if (len(word) <= 3 and before in identifiers.LETTER_LABELS) or token.text[1:] != word[1:]:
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
        first, last = s.place(i), s.last_place(found.stop)
        if first < last and s.written[found.stop - 1] == "T" and _is_time(s, found.stop):
            last -= 1  # the token 03T15:00 goes to the time
        else:
            found = _whole_tokens(s, i, found)
            last = s.last_place(found.stop)
        found, detached = with_detached_bound(s, found)
        yield Value(
            kind_of(found.readings[0]),
            s.tokens[first].i,
            s.tokens[last].i + 1,
            canonical(found),
            found.readings,
            found.until,
            found.bound,
            detached,
        )
        i = found.stop


def _is_time(s: Scanner, i: int) -> bool:
    return not s.gap(i) and times.read_time(s, i) is not None


def _whole_tokens(s: Scanner, i: int, found: Found) -> Found:
    """A token that says more than its value, such as 120/80 or pre-2019, is kept as a code."""
    start, stop = i, found.stop
    while start and s.last_place(start) == s.place(start):
        start -= 1
    while stop < s.size and s.place(stop) <= s.last_place(stop):
        stop += 1
    rest = (*s.words[start:i], *s.words[found.stop : stop])
    is_time_of_date = s.written[i - 1] == "T" and _is_time(s, i)
    if is_time_of_date or all(word in IDLE_PIECES for word in rest):
        return found._replace(stop=stop)
    return Found(stop, (Code(s.text[s.starts[start] : s.starts[stop]].strip().lower()),))


def _may_open_value(s: Scanner, i: int) -> bool:
    word = s.words[i]
    if (
        word in OPENERS
        or word in identifiers.ROMAN
        or not word.isalpha()
        or s.written[i][1:] != word[1:]
    ):
        return True
    return s.gap(i + 1) != " " or s.words[i - 1] in identifiers.LETTER_LABELS


def _bounded(s: Scanner, i: int) -> Found | None:
    if before := BOUNDS_BEFORE.read(s, i):
        found = _ranged(s, before[1])
        if found and (bounded := with_bound(found, Bound(before[0]))):
            return bounded
    found = _ranged(s, i)
    return (with_bound_after(s, i, found) or found) if found else None


def _ranged(s: Scanner, i: int) -> Found | None:
    if s.words[i] == "every" and (interval := _interval(s, i + 1)):
        return interval
    opener = s.words[i] if s.words[i] in ("between", "from") else ""
    start = i + 1 if opener else i
    low = read_single(s, start)
    if not low:
        return None
    link, high = s.words[low.stop], None
    if s.gap(low.stop) == "-" and link not in RANGE_WORDS:
        high = read_single(s, low.stop)
    elif link == "and" if opener == "between" else link in RANGE_WORDS:
        high = read_single(s, low.stop + 1)
        if high and link == "to" and _is_change(s, start, low, high):
            high = None
    joined = join_range(s, start, low, high) if high else None
    if not joined and isinstance(low.readings[0], Code):
        joined = _attached_range(s, start, low)
    return joined or (None if opener else low)


def _interval(s: Scanner, i: int) -> Found | None:
    """What follows "every" in "every 4-6 hours"."""
    found = _ranged(s, i) if s.words[i] != "every" else None
    if not found or not found.until:
        return None
    start, end = found.readings[0], found.until[0]
    if not (isinstance(start, Amount) and isinstance(end, Amount)) or start.unit == COUNT:
        return None
    shortest, longest = (Amount(each.number, per(each.unit)) for each in (start, end))
    return Found(found.stop, (shortest,), (longest,))


def _attached_range(s: Scanner, i: int, code: Found) -> Found | None:
    """9am-5pm and 5-10kg look like codes."""
    low = read_plain(s, i)
    high = read_plain(s, low.stop) if low and s.gap(low.stop) == "-" else None
    is_phone = all(word.isdigit() for word in s.words[i : code.stop]) and len(s.words[i]) > 2
    joined = join_range(s, i, low, high) if low and high and not is_phone else None
    return joined if joined and joined.stop >= code.stop else None


def _is_change(s: Scanner, i: int, low: Found, high: Found) -> bool:
    """In "rose from 5 to 10" each number has its own role, so they are no range."""
    if not s.follows(i, CHANGES):
        return False
    start, end = low.readings[0], high.readings[0]
    if s.words[i - 1] == "from" or not (isinstance(start, Amount) and isinstance(end, Amount)):
        return True
    return end.number > WIDEST_CHANGE * start.number
