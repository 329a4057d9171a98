"""Finds the column that holds the labels, and the labels that do not fit among the others."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from samesense.core.messages import Message
from samesense.core.result import Verdict
from samesense.errors import InvalidInputError
from samesense.tables import columns
from samesense.tables.gold import Gold, as_mark, is_yes_or_no, show_gold
from samesense.tables.sheet import Sheet

# These patterns match a column's `name_key`.
GOLD_NAME = re.compile(r"(gold|human)(score|label|rating|verdict|standard)?|gs")
# A program's scores and a pupil's year go by these names too.
VAGUE_NAME = re.compile(r"(similarity|relatedness)(score)?|score|rating|grade|sim|marks?")
LABEL_NAME = re.compile(
    r"labels?|verdict|(is)?(duplicate|paraphrase|same|match|correct|equivalent|similar)"
)
LABEL_HINT = re.compile(
    r"label|score|mark|grade|rating|verdict|gold|human|judg|points|correct|pass"
)
COUNTER_NAME = re.compile(
    r"(pair|row|ticket|case|order|item)?(id|index|idx|no|nr|number)?|n|year|unnamed\d*"
)
FEWEST_RISING = 7  # fewer marks than this can be in rising order by accident

# The end of a name such as "Score (1-5)" or "Mark /10".
STATED_SCALE = re.compile(r"(?:(-?\d+) ?(?:-|–|to)|out of|max\.?|(?<!\d)/) ?(\d+)[)\]]?$", re.I)
STATED_SCALE_SLACK = 0.25  # of its range: for a bonus mark, or a 0 on a scale from 1
USUAL_TOPS = (1, 5, 10, 20, 100)
FEWEST_MARKS_FOR_SCALE = 4
# Fewer marks show little of their scale, so a mark must lie several scales outside to be far.
SMALL_SAMPLE = 10
SMALL_SAMPLE_SCALES = 5

# A test for each sort of label that a column may keep to.
SORTS: list[Callable[[Gold], bool]] = [
    lambda gold: isinstance(gold, float),
    lambda gold: gold in (0, 1),
    lambda gold: isinstance(gold, Verdict),
    lambda gold: gold is False or gold is Verdict.EQUIVALENT,
]


class MarkRange(NamedTuple):
    """A scale, with the marks that it can be taken to allow."""

    low: float
    high: float
    allows: Callable[[float], bool]  # whether a mark is on the scale or near it


def gold_candidates(sheet: Sheet, taken: Collection[int], prefer_yes_no: bool) -> list[int]:
    """The indexes of the columns that could hold the labels, apart from those `taken`."""
    names, sample, width = sheet.names, sheet.sample, len(sheet.names)
    free = set(range(width)) - set(taken)
    if prefer_yes_no:
        free = free.intersection(columns.holding(sample, width, is_yes_or_no)) or free
    if named_gold := free.intersection(columns.matching(names, GOLD_NAME)):
        return sorted(named_gold)
    named_vaguely = free.intersection(columns.matching(names, VAGUE_NAME))
    named_label = free.intersection(columns.matching(names, LABEL_NAME))
    with_labels = free.intersection(columns.label_columns(sample, width))
    rivals = {index for index in with_labels if LABEL_HINT.search(columns.name_key(names[index]))}
    if named_vaguely:  # any column of yes and no is as likely
        rivals |= with_labels.intersection(columns.holding(sample, width, _is_not_a_number))
    elif named_label:  # a "model_score" is no rival to a "label"
        rivals = {index for index in rivals if "score" not in columns.name_key(names[index])}
    found = named_vaguely | named_label | rivals
    if not found and len(free) == 1:
        found = {index for index in with_labels if not _is_counter(sheet, index)}
    return sorted(found)


def gold_column(sheet: Sheet, taken: Collection[int], prefer_yes_no: bool = False) -> int:
    """The index of the labels' column. Raises unless it is clear, and warns of an unusual name."""
    names, found = sheet.names, gold_candidates(sheet, taken, prefer_yes_no)
    if len(found) > 1:
        raise InvalidInputError("several_gold_columns", names=[names[index] for index in found])
    if not found and prefer_yes_no:
        raise InvalidInputError("no_gold_column_for_answers", names=names)
    if not found:
        raise InvalidInputError("no_gold_column_for_pairs", names=names)
    name = names[found[0]]
    key = columns.name_key(name)
    if not any(pattern.fullmatch(key) for pattern in (GOLD_NAME, VAGUE_NAME, LABEL_NAME)):
        sheet.warnings.append(Message("gold_column_guessed", column=name))
    return found[0]


def _is_not_a_number(cell: object) -> bool:
    return not isinstance(as_mark(cell), float)


def _is_counter(sheet: Sheet, index: int) -> bool:
    """Whether a column holds ids: whole numbers that only rise, or pass every usual scale."""
    if COUNTER_NAME.fullmatch(columns.name_key(sheet.names[index])):
        return True
    marks = map(as_mark, columns.filled_cells(sheet.sample, index))
    numbers = [mark for mark in marks if isinstance(mark, float)]
    if not numbers or not all(number.is_integer() for number in numbers):
        return False
    only_rise = len(numbers) >= FEWEST_RISING and numbers == sorted(set(numbers))
    median = sorted(numbers)[len(numbers) // 2]
    return only_rise or median > max(USUAL_TOPS)


def stray_labels(labels: Sequence[Gold], column_name: str) -> dict[int, Message]:
    """The problem of each label, by index, that is of another sort than most or off the scale."""
    is_usual = max(SORTS, key=lambda is_of_sort: sum(map(is_of_sort, labels)))
    unusual = [index for index, label in enumerate(labels) if not is_usual(label)]
    if 2 * len(unusual) >= len(labels):
        return {}  # no sort is the usual one, and the whole set will be refused for that
    problems = {
        index: Message("gold_of_other_sort", value=show_gold(labels[index])) for index in unusual
    }
    marks = {
        index: label
        for index, label in enumerate(labels)
        if isinstance(label, float) and is_usual(label)
    }
    scale = stated_scale(column_name) or _inferred_scale(list(marks.values()))
    for index, mark in marks.items():
        if scale and not scale.allows(mark):
            problems[index] = Message(
                "gold_outside_scale", value=mark, low=scale.low, high=scale.high
            )
    return problems


def stated_scale(column_name: str) -> MarkRange | None:
    """The scale at the end of a name such as "Mark (out of 4)", if there is one."""
    stated = STATED_SCALE.search(column_name[: columns.LONGEST_NAME])
    if not stated:
        return None
    low, high = int(stated[1] or 0), int(stated[2])
    if low >= high:
        return None
    slack = STATED_SCALE_SLACK * (high - low)
    return MarkRange(low, high, lambda mark: low - slack <= mark <= high + slack)


def _inferred_scale(marks: list[float]) -> MarkRange | None:
    """The smallest usual scale that holds all but the few largest marks."""
    if len(marks) < FEWEST_MARKS_FOR_SCALE or set(marks) == {-1, 1}:
        return None
    left_out = math.isqrt(len(marks)) // 2
    # Of a 1 and a -1, the negative one is left out first.
    kept = sorted(marks, key=lambda mark: (abs(mark), -mark))[:-left_out]
    largest = abs(kept[-1])
    high = next((top for top in USUAL_TOPS if top >= largest), largest)
    low = -high if min(kept) < 0 else 0
    margin = high * SMALL_SAMPLE_SCALES if len(marks) < SMALL_SAMPLE else high
    return MarkRange(low, high, lambda mark: low - margin < mark < high + margin)
