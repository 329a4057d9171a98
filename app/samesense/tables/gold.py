"""Labelled pairs, and their labels: a number, a yes or no, or a verdict's name.

A label is also called the "gold" value: the right answer, which a method is graded against.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import reduce

from samesense.core.messages import Message
from samesense.core.result import Verdict
from samesense.core.wording import printable
from samesense.errors import InvalidInputError
from samesense.tables.records import FormattedCell

Gold = float | bool | Verdict
Scale = tuple[float, float]  # the lowest and the highest mark

OUR_SCALE = (0.0, 5.0)
TOP_OF_SHORTER_SCALES = 3
ONE_DATASET = "all"  # the dataset of pairs that name none
LARGEST_GOLD = 1e15  # squares of more would lose every digit that matters
LONGEST_NUMBER = 64  # characters
FIRST_FULL_WIDTH = "\uff00"
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII)
FRACTION = re.compile(
    r"'?(\d{1,4}(?:[.,]\d{1,4})?) ?(?:/|out of|of) ?([1-9]\d{0,2})", re.IGNORECASE
)
YES = ("yes", "y", "true", "t", "same", "duplicate", "paraphrase", "match", "correct", "pass")
NO = ("no", "n", "false", "f", "different", "incorrect", "wrong", "fail", "mismatch")
LABEL_WORDS: dict[str, Gold] = {
    **dict.fromkeys(YES, True),
    **dict.fromkeys(NO, False),
    **{f"{no}_{yes}": False for no in ("no", "non", "not") for yes in (*YES, "equivalent")},
    **{verdict.value: verdict for verdict in Verdict},
}


class GoldKind(StrEnum):
    """What a set's labels are: numbers on a scale, yes and no, or verdicts."""

    GRADED = "graded"
    BINARY = "binary"
    VERDICT = "verdict"


@dataclass(frozen=True, slots=True)
class LabelledPair:
    """Two texts with their label."""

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
    """Labelled pairs whose labels are all of one kind."""

    pairs: tuple[LabelledPair, ...]
    kind: GoldKind
    skipped: int = 0  # the rows that were left out
    warnings: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)  # of a file, by their role
    stated_scales: frozenset[Scale] = frozenset()  # by a column's name, or by marks such as 3/4

    @classmethod
    def of(
        cls,
        pairs: Sequence[LabelledPair],
        skipped: int = 0,
        warnings: Iterable[str] = (),
        columns: dict[str, str] | None = None,
    ) -> "GoldSet":
        """The set of these pairs. Raises if there are none, or their labels are of mixed kinds."""
        if not pairs:
            raise InvalidInputError("no_gold_values")
        return cls(tuple(pairs), _kind_of(pairs), skipped, tuple(warnings), columns or {})

    @property
    def texts(self) -> list[tuple[str, str]]:
        """The two texts of each pair."""
        return [(pair.a, pair.b) for pair in self.pairs]

    @property
    def scale(self) -> Scale | None:
        """The scale of graded labels: the stated one, or else 0-5 if the marks look like that."""
        if self.kind is not GoldKind.GRADED or len(self.stated_scales) > 1:
            return None
        if self.stated_scales:
            return next(iter(self.stated_scales))
        marks = [float(pair.gold) for pair in self.pairs]
        is_ours = min(marks) >= 0 and TOP_OF_SHORTER_SCALES < max(marks) <= OUR_SCALE[1]
        return OUR_SCALE if is_ours else None

    def check_lengths(self, max_text_chars: int) -> None:
        """Raises for the first pair that has a text over the limit."""
        for pair in self.pairs:
            if problem := length_problem(pair, max_text_chars):
                raise InvalidInputError(problem.at(pair.place))


def length_problem(pair: LabelledPair, max_text_chars: int) -> Message | None:
    """The problem, if one of the pair's texts is over the limit."""
    length = max(map(len, (pair.a, pair.b, pair.question or "", *pair.references)))
    if length <= max_text_chars:
        return None
    return Message("labelled_text_too_long", length=length, limit=max_text_chars)


def from_rows(rows: Iterable[tuple[str, str, object, str | None]]) -> GoldSet:
    """The labelled pairs of a request, given as rows of a, b, label and dataset."""
    pairs = []
    for index, (a, b, label, dataset) in enumerate(rows):
        place = f"pairs[{index}]"
        try:
            gold = parse_gold(label)
        except InvalidInputError as error:
            raise error.at(place) from None
        pairs.append(LabelledPair(a, b, gold, place, printable(dataset or ONE_DATASET)))
    return GoldSet.of(pairs)


def parse_gold(cell: object) -> Gold:
    """The label in a cell. Raises if it holds none."""
    gold = as_gold(cell)
    if gold is None:
        raise InvalidInputError("gold_not_understood", value=cell, choices=list(Verdict))
    return gold


def as_gold(cell: object) -> Gold | None:
    """The label in a cell, such as 3.5 for "3,5" or False for "Not same", or else None."""
    if isinstance(cell, FormattedCell):  # a mark counts with the digits that the sheet hides
        cell = cell.value
    if isinstance(cell, bool):
        return cell
    if isinstance(cell, int | float):
        return float(cell) if abs(cell) <= LARGEST_GOLD else None
    if not isinstance(cell, str):
        return None
    word = re.sub(r"[\s-]+", "_", cell.strip().lower())
    return LABEL_WORDS[word] if word in LABEL_WORDS else as_number(cell)


def as_fraction(cell: object) -> tuple[float, float] | None:
    """A mark and its total, from "4/5" or "4 out of 5", or else None."""
    # Not isinstance: a workbook shows some dates and numbers as 4/5 too.
    found = FRACTION.fullmatch(cell.strip()) if type(cell) is str else None
    return (float(found[1].replace(",", ".")), float(found[2])) if found else None


def as_mark(cell: object) -> Gold | None:
    """The label in a cell as `as_gold` reads it, but "4/5" counts too, as 4."""
    fraction = as_fraction(cell)
    return fraction[0] if fraction else as_gold(cell)


def as_number(text: str) -> float | None:
    """The number in a text such as "3.5", "3,5" or "70%", or else None.

    A comma is always a decimal one, since no scale of similarity runs into the thousands.
    """
    text = text.strip()
    if text and text[0] >= FIRST_FULL_WIDTH:  # not for any text: NFKC would read "3²" as 32
        text = unicodedata.normalize("NFKC", text).strip()
    # Spreadsheets mark a number that is to stay text with an apostrophe.
    text = text.lower().replace("\N{MINUS SIGN}", "-").removeprefix("'")
    digits = text.removesuffix("%").rstrip()
    if len(digits) > LONGEST_NUMBER or not NUMBER.fullmatch(digits):
        return None
    number = float(digits.replace(",", "."))
    if text.endswith("%"):
        number /= 100
    return number if math.isfinite(number) and abs(number) <= LARGEST_GOLD else None


def is_yes(gold: Gold) -> bool:
    """Whether the label says that the two texts mean the same."""
    return gold is Verdict.EQUIVALENT or gold == 1


def is_yes_or_no(cell: object) -> bool:
    """Whether the cell holds a yes, a no, a 1 or a 0."""
    return as_gold(cell) in (0, 1)


def show_gold(gold: Gold | str) -> str:
    """The label as users see it: yes, no, a verdict's name or a number."""
    if isinstance(gold, bool):
        return "yes" if gold else "no"
    return str(gold) if isinstance(gold, str) else f"{gold:g}"


def _kind_of(pairs: Sequence[LabelledPair]) -> GoldKind:
    labels = {pair.gold for pair in pairs}  # True and 1.0 are one member
    if labels <= {0, 1} or labels in ({-1, 1}, {False, Verdict.EQUIVALENT}):
        return GoldKind.BINARY
    first_of_type = {type(pair.gold): pair for pair in reversed(pairs)}
    if len(first_of_type) == 1:
        return GoldKind.VERDICT if Verdict in first_of_type else GoldKind.GRADED
    # As the example of a number, a 0 or a 1 would not show what is wrong.
    grades = (pair for pair in pairs if isinstance(pair.gold, float) and pair.gold not in (0, 1))
    if grade := next(grades, None):
        first_of_type[float] = grade
    examples = [
        Message("label_at_place", place=pair.place, value=show_gold(pair.gold))
        for pair in first_of_type.values()
    ]
    contrast = reduce(lambda one, other: Message("one_but_other", one=one, other=other), examples)
    raise InvalidInputError("gold_of_mixed_sorts", examples=contrast)
