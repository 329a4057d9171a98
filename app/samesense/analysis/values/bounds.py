"""Reads limits and estimates: "at least 5", "18 or older", "8 letters or more"."""

from samesense.analysis.values.scanner import ParsedValue, PhraseMatch, Scanner, labelled_phrases
from samesense.analysis.values.units import read_unit
from samesense.core.value import COUNT, ORDINAL, Amount, Bound, Moment, Reading

BOUNDS_AFTER = labelled_phrases("bounds-after")


def with_bound_after(scanner: Scanner, i: int, found: ParsedValue) -> ParsedValue | None:
    """The value that starts at segment `i` with the bound that follows it, if one does."""
    if "+" in scanner.words[i + 1 : found.stop]:  # 5+ years
        return with_bound(found, Bound.AT_LEAST)
    if scanner.words[found.stop] == "odd" and scanner.gap(found.stop) == "-":  # 70-odd
        return with_bound(found._replace(stop=found.stop + 1), Bound.ABOUT)
    if not (after := _trailing_bound(scanner, found.stop)):
        return None
    bounded = with_bound(found._replace(stop=after.stop), after.meaning)
    if not bounded or bounded.until or not (unit := read_unit(scanner, bounded.stop)):
        return bounded
    count = bounded.readings[0]
    if not isinstance(count, Amount) or count.unit != COUNT:
        return bounded
    readings = tuple(Amount(count.number, each) for each in unit.units)  # 5 or more days
    return bounded._replace(stop=unit.stop, readings=readings)


def with_detached_bound(scanner: Scanner, found: ParsedValue) -> tuple[ParsedValue, range]:
    """Applies a bound that follows the counted noun, as in "8 letters or more".

    The noun stays outside the value, so the bound's tokens are returned too.
    """
    start = found.stop + 1
    if found.bound is Bound.EXACT and scanner.is_noun(found.stop) and scanner.words[start] != "+":
        after = _trailing_bound(scanner, start)
        if (
            after
            and not scanner.is_noun(after.stop)
            and (bounded := with_bound(found, after.meaning))
        ):
            first, last = (
                scanner.tokens[scanner.token_index(start)],
                scanner.tokens[scanner.last_token_index(after.stop)],
            )
            return bounded, range(first.i, last.i + 1)
    return found, range(0)


def _trailing_bound(scanner: Scanner, i: int) -> PhraseMatch[Bound] | None:
    after = BOUNDS_AFTER.read(scanner, i)
    if not after or (scanner.words[i] == "+" and scanner.gap(i)):
        return None
    if scanner.words[after.stop] == "than" or scanner.tag(after.stop) in ("CD", "$"):
        return None  # 5 or more than 10
    return PhraseMatch(Bound(after.meaning), after.stop)


def with_bound(found: ParsedValue, bound: Bound) -> ParsedValue | None:
    """The value with the bound, and only the readings that can take it: "over 2000" is no year."""
    readings = tuple(each for each in found.readings if _takes(bound, each))
    until = tuple(each for each in found.until if _takes(bound, each))
    return ParsedValue(found.stop, readings, until, bound) if readings else None


def _takes(bound: Bound, reading: Reading) -> bool:
    if isinstance(reading, Moment):
        return bound is Bound.ABOUT and "hour" in dict(reading.parts)
    return isinstance(reading, Amount) and reading.unit != ORDINAL
