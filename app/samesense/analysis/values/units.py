"""Reads units and currencies, from the tables in `data/values`."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from samesense.analysis.values.scanner import PhraseTable, Scanner, cues
from samesense.core.value import PERCENT, Unit
from samesense.core.wordlists import rows

OFFSETS = {"°F": Fraction(-32), "K": Fraction("-273.15")}
ATTACHED_ONLY = cues("attached unit")


def _spellings(names: tuple[str, ...]) -> Iterator[str]:
    """Spells out the plurals marked (s) and the two endings of metre and litre."""
    for name in names:
        british = name.replace("(s)", ""), name.replace("(s)", "s")
        american = (each.replace("metre", "meter").replace("litre", "liter") for each in british)
        yield from dict.fromkeys((*british, *american))


def _measures() -> Iterator[tuple[str, Unit]]:
    for dimension, system, factor, symbol, *names in rows("values/units"):
        unit = Unit(symbol, dimension, system, Fraction(factor), OFFSETS.get(symbol, Fraction(0)))
        for name in _spellings(tuple(names)):
            yield name, PERCENT if symbol == "%" else unit


def _currencies() -> Iterator[tuple[str, Unit]]:
    for code, factor, symbol, *names in rows("values/currencies"):
        for name in _spellings(tuple(names)):
            yield name, Unit(symbol, "money", code, Fraction(factor))


def _phrases(*entries: tuple[str, Unit]) -> PhraseTable[tuple[Unit, ...]]:
    meanings: dict[str, tuple[Unit, ...]] = {}
    for name, unit in entries:
        meanings[name] = (*meanings.get(name, ()), unit)
    return PhraseTable(meanings.items())


MEASURES = tuple(_measures())
UNITS = _phrases(*MEASURES, *_currencies())
# Signs and codes may also stand before their number.
CURRENCY_PREFIXES = _phrases(
    *(
        (name, unit)
        for name, unit in _currencies()
        if unit.factor == 1 and (not name[-1].isalpha() or name.upper() in (unit.system, "RS"))
    )
)
DURATION_WORDS = frozenset(
    name for name, unit in MEASURES if unit.dimension.endswith("duration") and len(name) > 2
)


class UnitSpelling(NamedTuple):
    """Every unit that some words may name, and the index of the segment after them."""

    units: tuple[Unit, ...]
    stop: int


def read_unit(scanner: Scanner, i: int) -> UnitSpelling | None:
    """The unit or currency after a number. "Pounds" gives two: the mass and the money."""
    found = UNITS.read(scanner, i)
    if not found:
        return None
    units, stop = found
    if stop == i + 1 and scanner.written[i] in ATTACHED_ONLY and scanner.gap(i):
        is_inches = scanner.words[i] == "in" and scanner.words[i - 2] in ("ft", "feet", "foot")
        return UnitSpelling(units, stop) if is_inches else None
    if _is_look_alike(scanner, i, stop):
        return None
    if scanner.words[i] == "m" and scanner.gap(i):
        units = units[:1]  # "5 m" is metres, and only "5m" may also be minutes
    return UnitSpelling(units, stop)


def _is_look_alike(scanner: Scanner, i: int, stop: int) -> bool:
    """Whether a letter that could be a unit's symbol is an article, or part of a name or word."""
    if (
        scanner.written[i] == "A"
        and scanner.gap(i)
        and scanner.words[stop].isalpha()
        and scanner.is_noun(stop)
    ):
        return True  # a heading or an address: "1400 A Street"
    if scanner.words[i] == "p" and len(scanner.words[i - 1]) > 2:
        return True  # a resolution, since pence stay below 100: "1080p"
    if stop != i + 1 or len(scanner.words[i]) != 1 or not scanner.words[i].isalpha():
        return False
    if scanner.written[i] in ("G", "D", "S"):
        return True  # grams, days and seconds are written small: "5G", "3D"
    opens_compound = scanner.gap(stop) == "-" and scanner.words[stop].isalpha()  # "two y-axes"
    return opens_compound and scanner.gap(i) == " "


def per(unit: Unit) -> Unit:
    """The unit as the denominator of a rate: "day" becomes "per day"."""
    return unit._replace(dimension=f"per {unit.dimension}")


def named_unit(name: str) -> Unit:
    """The first unit that has this one-word name, such as "inch"."""
    return next(units[0] for words, _, units in UNITS.by_first_word[name] if len(words) == 1)
