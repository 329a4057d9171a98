"""A number, amount, date, time or code in a text, normalised so that spellings compare equal."""

from dataclasses import dataclass
from enum import StrEnum


class ValueKind(StrEnum):
    NUMBER = "number"  # a bare count, or an ordinal
    QUANTITY = "quantity"  # a number with a unit, durations included
    MONEY = "money"
    PERCENT = "percent"
    DATE = "date"
    TIME = "time"
    IDENTIFIER = "identifier"


@dataclass(frozen=True, slots=True)
class Value:
    kind: ValueKind
    first: int  # the tokens first..stop-1, with any bound ("at least") and unit
    stop: int
    canonical: str  # what users see, such as 2031-03-03 or $56.0
