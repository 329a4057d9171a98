"""Pairs with the answers that people gave for them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from samesense.core.result import Verdict
from samesense.core.wording import printable, quoted
from samesense.errors import InvalidInputError
from samesense.tables.records import Shown

Gold = float | bool | Verdict

ONE_DATASET = "all"
LARGEST_GOLD = 1e15  # squares of more would lose every digit that matters
FULL_WIDTH = "\uff00"  # only these digits are folded, since NFKC would read "3²" as 32
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII)
FRACTION = re.compile(
    r"'?(\d{1,4}(?:[.,]\d{1,4})?) ?(?:/|out of|of) ?([1-9]\d{0,2})", re.IGNORECASE
)
YES = ("yes", "y", "true", "t", "same", "duplicate", "paraphrase", "match", "correct", "pass")
NO = ("no", "n", "false", "f", "different", "incorrect", "wrong", "fail", "mismatch")
WORDS: dict[str, Gold] = {
    **dict.fromkeys(YES, True),
    **dict.fromkeys(NO, False),
    **{f"{no}_{yes}": False for no in ("no", "non", "not") for yes in (*YES, "equivalent")},
    **{verdict.value: verdict for verdict in Verdict},
}


class GoldKind(StrEnum):
    GRADED = "graded"
    BINARY = "binary"
    VERDICT = "verdict"


@dataclass(frozen=True, slots=True)
class LabelledPair:
    a: str
    b: str
    gold: Gold
    place: str  # for messages: "line 7" or "pairs[6]"
    dataset: str = ONE_DATASET
    kind: str | None = None  # of the difference that should come first
    # Only for a labelled answer, where a is the answer and b the first reference.
    question: str | None = None
    references: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class GoldSet:
    pairs: tuple[LabelledPair, ...]
    kind: GoldKind
    skipped: int = 0
    warnings: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)  # of a file, by their role

    @classmethod
    def of(
        cls,
        pairs: Sequence[LabelledPair],
        skipped: int = 0,
        warnings: Iterable[str] = (),
        columns: dict[str, str] | None = None,
    ) -> "GoldSet":
        if not pairs:
            raise InvalidInputError("There is no pair with a gold value. Give at least one.")
        return cls(tuple(pairs), _kind_of(pairs), skipped, tuple(warnings), columns or {})

    @property
    def texts(self) -> list[tuple[str, str]]:
        return [(pair.a, pair.b) for pair in self.pairs]

    def check_lengths(self, max_text_chars: int) -> None:
        for pair in self.pairs:
            if problem := length_problem(pair, max_text_chars):
                raise InvalidInputError(f"{pair.place}: {problem}")


def length_problem(pair: LabelledPair, max_text_chars: int) -> str | None:
    length = max(map(len, (pair.a, pair.b, pair.question or "", *pair.references)))
    if length <= max_text_chars:
        return None
    return (
        f"a text has {length:,} characters, and the limit is {max_text_chars:,}. "
        "Split it, or raise SAMESENSE_MAX_TEXT_CHARS."
    )


def from_rows(rows: Iterable[tuple[str, str, object, str | None]]) -> GoldSet:
    """From a request's rows of a, b, gold and dataset."""
    pairs = []
    for index, (a, b, gold, dataset) in enumerate(rows):
        place = f"pairs[{index}]"
        try:
            value = parse_gold(gold)
        except InvalidInputError as error:
            raise InvalidInputError(f"{place}: {error}") from None
        pairs.append(LabelledPair(a, b, value, place, printable(dataset or ONE_DATASET)))
    return GoldSet.of(pairs)


def parse_gold(value: object) -> Gold:
    if (gold := as_gold(value)) is None:
        raise InvalidInputError(
            f"the gold value {quoted(value)} is not understood. "
            f"Give a number, yes or no, or one of: {', '.join(Verdict)}."
        )
    return gold


def as_gold(value: object) -> Gold | None:
    if isinstance(value, Shown):  # a mark counts with the digits that the sheet hides
        value = value.value
    if isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return float(value) if abs(value) <= LARGEST_GOLD else None
    if not isinstance(value, str):
        return None
    word = re.sub(r"[\s-]+", "_", value.strip().lower())
    return WORDS[word] if word in WORDS else as_number(value)


def as_fraction(value: object) -> tuple[float, float] | None:
    """A mark and its total, from "4/5" or "4 out of 5"."""
    found = FRACTION.fullmatch(value.strip()) if type(value) is str else None
    return (float(found[1].replace(",", ".")), float(found[2])) if found else None


def as_mark(value: object) -> Gold | None:
    """Whatever a sheet's column of labels may hold."""
    return fraction[0] if (fraction := as_fraction(value)) else as_gold(value)


def as_number(text: str) -> float | None:
    """A comma is always a decimal one: no scale of similarity runs into the thousands."""
    text = unicodedata.normalize("NFKC", text) if text.strip()[:1] >= FULL_WIDTH else text
    text = text.strip().lower().replace("\N{MINUS SIGN}", "-").removeprefix("'")
    digits = text.removesuffix("%").rstrip()
    if len(digits) > 64 or not NUMBER.fullmatch(digits):
        return None
    number = float(digits.replace(",", ".")) / (100 if digits != text else 1)
    return number if math.isfinite(number) and abs(number) <= LARGEST_GOLD else None


def is_yes(gold: Gold) -> bool:
    return gold is Verdict.EQUIVALENT or gold == 1


def _kind_of(pairs: Sequence[LabelledPair]) -> GoldKind:
    values = {pair.gold for pair in pairs}  # True and 1.0 are one member
    if values <= {0, 1} or values in ({-1, 1}, {False, Verdict.EQUIVALENT}):
        return GoldKind.BINARY
    first_of_type = {type(pair.gold): pair for pair in reversed(pairs)}
    if len(first_of_type) > 1:
        if float in first_of_type:  # 0 and 1 would not show what is wrong
            grades = (pair for pair in pairs if pair.gold not in (0, 1))
            first_of_type[float] = next(
                (pair for pair in grades if isinstance(pair.gold, float)), first_of_type[float]
            )
        found = " but ".join(
            f"{pair.place} has {show_gold(pair.gold)}" for pair in first_of_type.values()
        )
        raise InvalidInputError(
            f"The gold values are of different sorts: {found}. "
            "Use only numbers, only yes and no, or only verdict names."
        )
    return GoldKind.VERDICT if Verdict in first_of_type else GoldKind.GRADED


def show_gold(gold: Gold | str) -> str:
    if isinstance(gold, bool):
        return "yes" if gold else "no"
    return str(gold) if isinstance(gold, str) else f"{gold:g}"
