"""Limits and estimates: at least 5, 18 or older, 8 letters or more."""

from samesense.analysis.values.scanner import Found, Scanner, labelled_phrases
from samesense.analysis.values.units import read_unit
from samesense.core.value import COUNT, ORDINAL, Amount, Bound, Moment, Reading

BOUNDS_AFTER = labelled_phrases("bounds-after")


def with_bound_after(s: Scanner, i: int, found: Found) -> Found | None:
    if "+" in s.words[i + 1 : found.stop]:  # 5+ years
        return with_bound(found, Bound.AT_LEAST)
    if s.words[found.stop] == "odd" and s.gap(found.stop) == "-":
        return with_bound(found._replace(stop=found.stop + 1), Bound.ABOUT)
    if not (after := _trailing_bound(s, found.stop)):
        return None
    bounded = with_bound(found._replace(stop=after[1]), after[0])
    if not bounded or bounded.until or not (unit := read_unit(s, bounded.stop)):
        return bounded
    count = bounded.readings[0]
    if not isinstance(count, Amount) or count.unit != COUNT:
        return bounded
    readings = tuple(Amount(count.number, each) for each in unit[0])  # 5 or more days
    return bounded._replace(stop=unit[1], readings=readings)


def with_detached_bound(s: Scanner, found: Found) -> tuple[Found, range]:
    """In "8 letters or more" the noun stays outside the value, yet the bound counts."""
    if found.bound is Bound.EXACT and s.is_noun(found.stop):
        start = found.stop + 1
        after = _trailing_bound(s, start) if s.words[start] != "+" else None
        if after and not s.is_noun(after[1]) and (bounded := with_bound(found, after[0])):
            return bounded, range(
                s.tokens[s.place(start)].i, s.tokens[s.last_place(after[1])].i + 1
            )
    return found, range(0)


def _trailing_bound(s: Scanner, i: int) -> tuple[Bound, int] | None:
    after = BOUNDS_AFTER.read(s, i)
    if not after or (s.words[i] == "+" and s.gap(i)):
        return None
    if s.words[after[1]] == "than" or s.tag(after[1]) in ("CD", "$"):
        return None  # 5 or more than 10
    return Bound(after[0]), after[1]


def with_bound(found: Found, bound: Bound) -> Found | None:
    """Keeps the readings that can have the bound: "over 2000" is no year."""
    readings = tuple(each for each in found.readings if _takes(bound, each))
    until = tuple(each for each in found.until if _takes(bound, each))
    return Found(found.stop, readings, until, bound) if readings else None


def _takes(bound: Bound, reading: Reading) -> bool:
    if isinstance(reading, Moment):
        return bound is Bound.ABOUT and "hour" in dict(reading.parts)
    return isinstance(reading, Amount) and reading.unit != ORDINAL
