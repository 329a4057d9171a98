"""Finds a sheet's columns by their names, or by what they hold."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from samesense.errors import InvalidInputError
from samesense.tables.gold import as_mark
from samesense.tables.records import Record, cell_text, is_blank

# "Score (0-5)", "Same (yes/no)", "Mark (out of 5)", "Mark /10"
SCALE = re.compile(
    r"[(\[]\w+ ?(-|–|/|to) ?\w+[)\]]$|[(\[]?(\bout of|\bmax\.?|/) ?\d+[)\]]?$|\(%\)$", re.IGNORECASE
)
CODE = re.compile(r"\S*\d\S*|[\d\s:.,/+-]+")  # ids, dates and amounts are not texts to compare
COLUMN_NUMBER = re.compile("[1-9][0-9]{0,3}")
# Patterns see only this much of a cell, so that a huge one cannot make them slow.
LONGEST_NAME = 200
LONGEST_CODE = 60
FEWEST_WORDS = 3  # of a sentence; a name or a category has fewer
# A column holds something if more than this share of its filled cells do.
USUAL_SHARE = 0.7
TEXT_SHARE = 0.3  # lower, since many answers are bare numbers
SENTENCE_SHARE = 0.4

# These patterns match a column's `name_key`.
REFERENCE = re.compile(
    r"(reference|ref|expected|groundtruth|ideal)(answer|output|text|response)?"
    r"|(correct|right|gold|golden|true|sample|teachers?|accepted)answer|answerkey|markscheme"
)
CANDIDATE = re.compile(
    r"(students?|pupils?|learners?|model|llm|actual|generated|predicted|candidate)?"
    r"(answer|output|response)|candidate|prediction|actual|hypothesis|completion"
)
PERSON = re.compile(
    r"(student|pupil|learner|candidate|child|user|first|last|full|sur)?s?(name|id|number)s?"
    r"|(student|pupil|learner)s?|e?mail(address)?|who|class"
)


def name_key(name: str) -> str:
    """A name as it is compared: its letters and digits in lower case, without a scale.

    "Gold_Score (0-5)" gives "goldscore".
    """
    without_scale = SCALE.sub("", name[:LONGEST_NAME].strip())
    return re.sub(r"[\W_]+", "", without_scale).casefold()


def matching(names: Sequence[str], pattern: re.Pattern[str]) -> list[int]:
    """The indexes of the columns whose `name_key` matches the pattern."""
    return [index for index, name in enumerate(names) if pattern.fullmatch(name_key(name))]


def by_name(names: Sequence[str], wanted: str) -> list[int]:
    """The indexes of the columns with exactly this name or, failing that, with its `name_key`."""
    exact = [index for index, name in enumerate(names) if name == wanted]
    key = name_key(wanted)
    if exact or not key:
        return exact
    return [index for index, name in enumerate(names) if name_key(name) == key]


def find_column(names: Sequence[str], wanted: str) -> int:
    """The index of the column that an option gives by its name, or by its number from 1."""
    found = by_name(names, wanted)
    if len(found) > 1:
        raise InvalidInputError("column_name_repeated", name=wanted, names=names)
    if found:
        return found[0]
    if COLUMN_NUMBER.fullmatch(wanted) and int(wanted) <= len(names):
        return int(wanted) - 1
    raise InvalidInputError("no_such_column", name=wanted, names=names)


def handles(names: Sequence[str]) -> list[str]:
    """What an option takes to choose each column: its name if that is unique, else its number."""
    uses = Counter(names)
    return [
        name if name and uses[name] == 1 else str(number) for number, name in enumerate(names, 1)
    ]


def filled_cells(rows: Sequence[Record], index: int) -> list[object]:
    """The cells of one column that are not blank."""
    cells = (row.cells[index] for row in rows if index < len(row.cells))
    return [cell for cell in cells if not is_blank(cell)]


def holding(
    rows: Sequence[Record], width: int, test: Callable[[object], bool], share: float = USUAL_SHARE
) -> list[int]:
    """The indexes of the columns in which more than `share` of the filled cells pass the test."""
    columns = (filled_cells(rows, index) for index in range(width))
    return [
        index for index, cells in enumerate(columns) if sum(map(test, cells)) > share * len(cells)
    ]


def label_columns(rows: Sequence[Record], width: int) -> list[int]:
    """The indexes of the columns that hold numbers, marks, yes and no, or verdicts."""
    return holding(rows, width, lambda cell: as_mark(cell) is not None)


def text_columns(rows: Sequence[Record], width: int) -> list[int]:
    """The indexes of the columns that hold text."""
    return holding(rows, width, is_text, TEXT_SHARE)


def sentence_columns(rows: Sequence[Record], width: int) -> list[int]:
    """The indexes of the columns that hold texts of several words."""
    return holding(rows, width, is_sentence, SENTENCE_SHARE)


def is_code(text: str) -> bool:
    """Whether the text is an id, a date or an amount."""
    return CODE.fullmatch(text.strip()[:LONGEST_CODE]) is not None


def is_text(cell: object) -> bool:
    """Whether the cell holds words, and not a number, a date, a label or a code."""
    # Not isinstance: a workbook's formatted number is a subclass of str.
    return type(cell) is str and as_mark(cell) is None and not is_code(cell)


def is_sentence(cell: object) -> bool:
    """Whether the cell holds a text of several words."""
    return is_text(cell) and len(cell_text(cell).split()) >= FEWEST_WORDS
