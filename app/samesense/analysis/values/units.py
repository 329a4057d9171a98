"""The tables of units and currencies."""

from collections.abc import Iterator
from fractions import Fraction

from samesense.analysis.values.scanner import Phrases, Scanner, cues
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


def _phrases(*entries: tuple[str, Unit]) -> Phrases[tuple[Unit, ...]]:
    meanings: dict[str, tuple[Unit, ...]] = {}
    for name, unit in entries:
        meanings[name] = (*meanings.get(name, ()), unit)
    return Phrases(meanings.items())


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


def read_unit(s: Scanner, i: int) -> tuple[tuple[Unit, ...], int] | None:
    """Every unit that the words here may name, and the place after them."""
    found = UNITS.read(s, i)
    if not found:
        return None
    stop = found[1]
    if stop == i + 1 and s.written[i] in ATTACHED_ONLY and s.gap(i):
        is_inches = s.words[i] == "in" and s.words[i - 2] in ("ft", "feet", "foot")
        return found if is_inches else None
    if s.written[i] == "A" and s.gap(i) and s.words[stop].isalpha() and s.is_noun(stop):
        return None
    if s.words[i] == "p" and len(s.words[i - 1]) > 2:
        return None  # 1080p
    if s.words[i] == "m" and s.gap(i):
        found = found[0][:1], stop  # only 5m may be minutes
    if stop == i + 1 and len(s.words[i]) == 1 and s.words[i].isalpha():
        if s.written[i] in ("G", "D", "S"):
            return None  # 5G and 3D are names
        if s.gap(stop) == "-" and s.words[stop].isalpha() and s.gap(i) == " ":
            return None  # 2 c-sections
    return found


def per(unit: Unit) -> Unit:
    """The unit of a rate's lower half: the "day" of "per day"."""
    return unit._replace(dimension=f"per {unit.dimension}")


def named_unit(name: str) -> Unit:
    return next(units[0] for words, _, units in UNITS.by_first_word[name] if len(words) == 1)
