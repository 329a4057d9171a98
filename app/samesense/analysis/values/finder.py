"""Walks through each sentence, and keeps the longest value that starts at each position."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from samesense.analysis.values import amounts, dates, identifiers, times
from samesense.analysis.values.bounds import with_bound, with_bound_after, with_detached_bound
from samesense.analysis.values.canonical import canonical, kind_of
from samesense.analysis.values.ranges import join_range
from samesense.analysis.values.scanner import ParsedValue, Scanner, cues, labelled_phrases
from samesense.analysis.values.single import read_plain, read_single
from samesense.analysis.values.units import UNITS, per
from samesense.core.context import checkpoint
from samesense.core.text import Token
from samesense.core.value import COUNT, Amount, Bound, Code, Value

BOUNDS_BEFORE = labelled_phrases("bounds-before")
RANGE_WORDS = cues("range")
CHANGES = cues("change")
# The ratio of its ends: "rose 5 to 10 percent" is a range, and "rose 5 to 1,046" is not.
WIDEST_RANGE_AFTER_CHANGE = 3
PLAIN_PUNCTUATION = frozenset((".", ",", "?", "!", ";", ":", "'s", "n't", '"', "'", "(", ")"))
# What a token may have beside its value without becoming a code.
HARMLESS_SEGMENTS = {*".,;:!?'\"`()[]{}<>=*-", "s", "no"}
# These open a value only before a number or a unit, so `VALUE_WORDS` can do without them.
WEAK_OPENERS = {"a", "an", "per", "every", "each", ".", "'", *dates.SHIFTS}
# A sentence of plain words has a value only if it has one of these.
VALUE_WORDS = (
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
    """A quick test that spares most sentences the scanner."""
    before = ""
    for token in sentence:
        word = token.lower
        if word in VALUE_WORDS or not (word.isalpha() or word in PLAIN_PUNCTUATION):
            return True
        may_be_label = len(word) <= 3 and before in identifiers.LETTER_LABELS
        if may_be_label or _has_inner_capital(token.text):
            return True
        before = word
    return False


def _has_inner_capital(word: str) -> bool:
    return word[1:] != word.lower()[1:]


def _sentence_values(scanner: Scanner) -> Iterator[Value]:
    i = 0
    while i < scanner.size:
        found = _bounded(scanner, i) if _may_open_value(scanner, i) else None
        if not found:
            i += 1
            continue
        first, last = scanner.token_index(i), scanner.last_token_index(found.stop)
        if (
            first < last
            and scanner.written[found.stop - 1] == "T"
            and _is_time(scanner, found.stop)
        ):
            last -= 1  # the token 03T15:00 goes to the time
        else:
            found = _whole_tokens(scanner, i, found)
            last = scanner.last_token_index(found.stop)
        found, detached = with_detached_bound(scanner, found)
        yield Value(
            kind_of(found.readings[0]),
            scanner.tokens[first].i,
            scanner.tokens[last].i + 1,
            canonical(found),
            found.readings,
            found.until,
            found.bound,
            detached,
        )
        i = found.stop


def _is_time(scanner: Scanner, i: int) -> bool:
    return not scanner.gap(i) and times.read_time(scanner, i) is not None


def _whole_tokens(scanner: Scanner, i: int, found: ParsedValue) -> ParsedValue:
    """Extends a value to whole tokens. If they say more, as 120/80 does, it becomes a code."""
    start, stop = i, found.stop
    while start and scanner.last_token_index(start) == scanner.token_index(start):
        start -= 1
    while stop < scanner.size and scanner.token_index(stop) <= scanner.last_token_index(stop):
        stop += 1
    rest = (*scanner.words[start:i], *scanner.words[found.stop : stop])
    is_time_of_date = scanner.written[i - 1] == "T" and _is_time(scanner, i)
    if is_time_of_date or all(word in HARMLESS_SEGMENTS for word in rest):
        return found._replace(stop=stop)
    return ParsedValue(
        stop, (Code(scanner.text[scanner.starts[start] : scanner.starts[stop]].strip().lower()),)
    )


def _may_open_value(scanner: Scanner, i: int) -> bool:
    """A quick test that spares most words the readers."""
    word = scanner.words[i]
    if word in OPENERS or word in identifiers.ROMAN:
        return True
    if not word.isalpha() or _has_inner_capital(scanner.written[i]):
        return True
    return scanner.gap(i + 1) != " " or scanner.words[i - 1] in identifiers.LETTER_LABELS


def _bounded(scanner: Scanner, i: int) -> ParsedValue | None:
    """A value or a range, with any bound before or after it."""
    if before := BOUNDS_BEFORE.read(scanner, i):
        found = _ranged(scanner, before.stop)
        if found and (bounded := with_bound(found, Bound(before.meaning))):
            return bounded
    found = _ranged(scanner, i)
    if not found:
        return None
    return with_bound_after(scanner, i, found) or found


def _ranged(scanner: Scanner, i: int) -> ParsedValue | None:
    """A range such as "between 5 and 10 kg", or else a single value."""
    if scanner.words[i] == "every" and (interval := _interval(scanner, i + 1)):
        return interval
    opener = scanner.words[i] if scanner.words[i] in ("between", "from") else ""
    start = i + 1 if opener else i
    low = read_single(scanner, start)
    if not low:
        return None
    link, high = scanner.words[low.stop], None
    is_linked = link == "and" if opener == "between" else link in RANGE_WORDS
    if scanner.gap(low.stop) == "-" and link not in RANGE_WORDS:
        high = read_single(scanner, low.stop)
    elif is_linked:
        high = read_single(scanner, low.stop + 1)
        if high and link == "to" and _is_change(scanner, start, low, high):
            high = None
    joined = join_range(scanner, start, low, high) if high else None
    if not joined and isinstance(low.readings[0], Code):
        joined = _attached_range(scanner, start, low)
    if joined or opener:
        return joined
    return low


def _interval(scanner: Scanner, i: int) -> ParsedValue | None:
    """What follows "every" in "every 4-6 hours"."""
    found = _ranged(scanner, i) if scanner.words[i] != "every" else None
    if not found or not found.until:
        return None
    start, end = found.readings[0], found.until[0]
    if not (isinstance(start, Amount) and isinstance(end, Amount)) or start.unit == COUNT:
        return None
    shortest, longest = (Amount(each.number, per(each.unit)) for each in (start, end))
    return ParsedValue(found.stop, (shortest,), (longest,))


def _attached_range(scanner: Scanner, i: int, code: ParsedValue) -> ParsedValue | None:
    """A range without spaces that was taken for a code, such as "9am-5pm" or "5-10kg"."""
    low = read_plain(scanner, i)
    high = read_plain(scanner, low.stop) if low and scanner.gap(low.stop) == "-" else None
    is_phone = (
        all(word.isdigit() for word in scanner.words[i : code.stop]) and len(scanner.words[i]) > 2
    )
    joined = join_range(scanner, i, low, high) if low and high and not is_phone else None
    return joined if joined and joined.stop >= code.stop else None


def _is_change(scanner: Scanner, i: int, low: ParsedValue, high: ParsedValue) -> bool:
    """Whether two values are a before and an after, as in "rose from 5 to 10", and no range."""
    if not scanner.follows(i, CHANGES):
        return False
    start, end = low.readings[0], high.readings[0]
    if scanner.words[i - 1] == "from" or not (
        isinstance(start, Amount) and isinstance(end, Amount)
    ):
        return True
    return end.number > WIDEST_RANGE_AFTER_CHANGE * start.number
