"""Which column holds the labels, and which of its values do not belong among the others."""

import math
import re
from collections.abc import Callable, Collection, Sequence

from samesense.core.result import Verdict
from samesense.core.wording import listed, quoted
from samesense.errors import InvalidInputError
from samesense.tables import columns
from samesense.tables.gold import Gold, as_gold, as_mark, show_gold
from samesense.tables.options import option
from samesense.tables.sheet import Sheet

SURE_NAME = re.compile(r"(gold|human)(score|label|rating|verdict|standard)?|gs")
# A program's scores and a pupil's year go by these names too.
VAGUE_NAME = re.compile(r"(similarity|relatedness)(score)?|score|rating|grade|sim|marks?")
LABEL_NAME = re.compile(
    r"labels?|verdict|(is)?(duplicate|paraphrase|same|match|correct|equivalent|similar)"
)
LABEL_WORD = re.compile(
    r"label|score|mark|grade|rating|verdict|gold|human|judg|points|correct|pass"
)
COUNTER = re.compile(
    r"(pair|row|ticket|case|order|item)?(id|index|idx|no|nr|number)?|n|year|unnamed\d*"
)
STATED_SCALE = re.compile(r"(?:(-?\d+) ?(?:-|–|to)|out of|max\.?|(?<!\d)/) ?(\d+)[)\]]?$", re.I)
USUAL_TOPS = (1, 5, 10, 20, 100)
SORTS: list[Callable[[Gold], bool]] = [
    lambda gold: isinstance(gold, float),
    lambda gold: gold in (0, 1),
    lambda gold: isinstance(gold, Verdict),
    lambda gold: gold is False or gold is Verdict.EQUIVALENT,
]


def gold_candidates(sheet: Sheet, taken: Collection[int], prefer_yes_no: bool) -> list[int]:
    names, width = sheet.names, len(sheet.names)
    free = [at for at in range(width) if at not in taken]
    if prefer_yes_no:
        binary = columns.holding(sheet.sample, width, lambda cell: as_gold(cell) in (0, 1))
        free = [at for at in free if at in binary] or free
    sure, vague, plain = (
        [at for at in columns.matching(names, pattern) if at in free]
        for pattern in (SURE_NAME, VAGUE_NAME, LABEL_NAME)
    )
    labels = [at for at in columns.label_columns(sheet.sample, width) if at in free]
    words = columns.holding(sheet.sample, width, lambda cell: not isinstance(as_mark(cell), float))
    hinted = [at for at in labels if LABEL_WORD.search(columns.key(names[at]))]
    if vague:  # any column of yes and no is as likely
        hinted += [at for at in labels if at in words]
    elif plain:  # a "model_score" is no rival to a "label"
        hinted = [at for at in hinted if "score" not in columns.key(names[at])]
    found = sure or sorted({*vague, *plain, *hinted})
    if not found and len(free) == 1:
        found = [at for at in labels if not _is_counter(sheet, at)]
    return found


def gold_column(sheet: Sheet, taken: Collection[int], prefer_yes_no: bool = False) -> int:
    """Asks where several columns could be meant, and warns where the name is no usual one."""
    names, found = sheet.names, gold_candidates(sheet, taken, prefer_yes_no)
    if len(found) > 1:
        raise InvalidInputError(
            "Several columns could hold the gold: "
            f"{listed([quoted(names[at]) for at in found])}. Set {option('gold_column')} to one."
        )
    if not found:
        raise InvalidInputError(
            f"No gold column was found, so the file has no labels. {columns.list_columns(names)} "
            f"If one holds labels, set {option('gold_column')} to it. To score a file without "
            f"labels, use `samesense {'check' if prefer_yes_no else 'score'}`."
        )
    key = columns.key(names[found[0]])
    if not any(name.fullmatch(key) for name in (SURE_NAME, VAGUE_NAME, LABEL_NAME)):
        sheet.warnings.append(f"Took {quoted(names[found[0]])} for the gold.")
    return found[0]


def _is_counter(sheet: Sheet, at: int) -> bool:
    """Ticket numbers and the like: whole numbers that only rise, or pass every usual scale."""
    marks = map(as_mark, columns.filled_cells(sheet.sample, at))
    numbers = [mark for mark in marks if isinstance(mark, float)]
    if COUNTER.fullmatch(columns.key(sheet.names[at])):
        return True
    if not numbers or not all(number.is_integer() for number in numbers):
        return False
    rising = len(numbers) > 6 and numbers == sorted(set(numbers))
    return rising or sorted(numbers)[len(numbers) // 2] > USUAL_TOPS[-1]


def strays(golds: Sequence[Gold], column: str) -> dict[int, str]:
    """The places of the values that do not fit the others, each with the reason."""
    if not golds:
        return {}
    fits = max(SORTS, key=lambda sort: sum(map(sort, golds)))
    found = {
        at: f"the gold value {show_gold(gold)} is of another sort than most. "
        "Use only numbers, only yes and no, or only verdict names."
        for at, gold in enumerate(golds)
        if not fits(gold)
    }
    if 2 * len(found) >= len(golds):
        return {}  # no sort is the usual one, which the whole set is refused for
    marks = {at: gold for at, gold in enumerate(golds) if isinstance(gold, float) and fits(gold)}
    low, high, is_far = _scale(list(marks.values()), column)
    return found | {
        at: f"the gold value {mark:g} is far outside the scale of {low:g} to {high:g}. "
        "Correct it, or state the scale in the column's name, as in 'Mark (0-100)'."
        for at, mark in marks.items()
        if is_far(mark)
    }


def _scale(marks: list[float], column: str) -> tuple[float, float, Callable[[float], bool]]:
    if (stated := STATED_SCALE.search(column[:200])) and int(stated[1] or 0) < int(stated[2]):
        low, high = int(stated[1] or 0), int(stated[2])
        slack = (high - low) / 4  # for a bonus mark, or a 0 on a scale from 1
        return low, high, lambda mark: not low - slack <= mark <= high + slack
    if len(marks) < 4 or set(marks) == {-1, 1}:
        return 0, 0, lambda _: False
    # The scale is that of all but a few marks. A small sample shows little of it.
    most = sorted(marks, key=lambda mark: (abs(mark), -mark))[: -(math.isqrt(len(marks)) // 2)]
    top = next((top for top in USUAL_TOPS if top >= abs(most[-1])), abs(most[-1]))
    bottom = -top if min(most) < 0 else 0
    reach = top * (1 if len(marks) >= 10 else 5)
    return bottom, top, lambda mark: not bottom - reach < mark < top + reach
