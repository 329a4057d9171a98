"""A number, amount, date, time or code in a text, normalised so that spellings compare equal."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple


class ValueKind(StrEnum):
    """What sort of thing a value is."""

    NUMBER = "number"  # a bare count, or an ordinal
    QUANTITY = "quantity"  # a number with a unit, durations and rates included
    MONEY = "money"
    PERCENT = "percent"
    DATE = "date"
    TIME = "time"
    IDENTIFIER = "identifier"


class Bound(StrEnum):
    """How a text limits a value, as in "at least 5"."""

    EXACT = ""
    ABOUT = "about"
    AT_LEAST = "at least"
    OVER = "over"
    AT_MOST = "at most"
    UNDER = "under"


class Unit(NamedTuple):
    """A unit of measure or a currency."""

    symbol: str
    dimension: str  # such as mass, duration, money or "per duration"
    system: str = ""  # conversions within one system are exact; for money, the currency
    factor: Fraction = Fraction(1)  # to the dimension's base unit
    offset: Fraction = Fraction(0)  # added before the factor, for temperatures


COUNT = Unit("", "count")
ORDINAL = Unit("", "ordinal")
PERCENT = Unit("%", "count", factor=Fraction(1, 100))


@dataclass(frozen=True, slots=True)
class Amount:
    """A number with its unit."""

    number: Fraction
    unit: Unit = COUNT

    @property
    def size(self) -> Fraction:
        """The number in the dimension's base unit."""
        return (self.number + self.unit.offset) * self.unit.factor


@dataclass(frozen=True, slots=True)
class Moment:
    """A date or a time, as the parts that it states or implies, such as ("year", 1995)."""

    parts: frozenset[tuple[str, int | str]]


@dataclass(frozen=True, slots=True)
class Code:
    """An identifier, which is compared as text."""

    text: str  # without letter case and harmless separators
    sort: str = "code"  # or email, location, flag
    prefix: str = ""  # a part that may be left out, such as a URL's scheme


# One way to understand a value.
Reading = Amount | Moment | Code


@dataclass(frozen=True, slots=True)
class Value:
    """A value in a text: its tokens, its normalised spelling and its possible readings."""

    kind: ValueKind
    first: int  # the tokens first..stop-1, with any bound ("at least") and unit
    stop: int
    canonical: str  # what users see, such as 2031-03-03 or $56.0
    readings: tuple[Reading, ...] = ()  # most likely first; "5 pounds" and 03/04/2031 have two
    until: tuple[Reading, ...] = ()  # the readings of a range's far end
    bound: Bound = Bound.EXACT
    detached: range = range(0)  # the tokens of a bound that stands apart: 8 letters "or more"
