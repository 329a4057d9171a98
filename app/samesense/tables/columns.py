"""Finding a column by its name, or by what it holds."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from samesense.core.wording import listed, quoted
from samesense.errors import InvalidInputError
from samesense.tables.gold import as_mark
from samesense.tables.records import Record, cell_text, is_blank

# "Score (0-5)", "Same (yes/no)", "Mark (out of 5)", "Mark /10"
SCALE = re.compile(
    r"[(\[]\w+ ?(-|–|/|to) ?\w+[)\]]$|[(\[]?(\bout of|\bmax\.?|/) ?\d+[)\]]?$|\(%\)$", re.IGNORECASE
)
CODE = re.compile(r"\S*\d\S*|[\d\s:.,/+-]+")  # ids, dates and amounts are not texts to compare
FEWEST_WORDS = 3  # of a sentence; a name or a category has fewer

# The patterns match a name's `key`.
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


def key(name: object) -> str:
    """Names are compared by their letters and digits alone, in lower case."""
    return re.sub(r"[\W_]+", "", SCALE.sub("", cell_text(name)[:200].strip())).casefold()


def matching(names: Sequence[str], pattern: re.Pattern[str]) -> list[int]:
    return [at for at, name in enumerate(names) if pattern.fullmatch(key(name))]


def by_name(names: Sequence[str], wanted: str) -> list[int]:
    exact = [at for at, name in enumerate(names) if name == wanted]
    return exact or [at for at, name in enumerate(names) if key(name) == key(wanted) != ""]


def find_column(names: Sequence[str], wanted: str) -> int:
    found = by_name(names, wanted)
    if not found and re.fullmatch("[1-9][0-9]{0,3}", wanted) and int(wanted) <= len(names):
        return int(wanted) - 1
    if len(found) != 1:
        problem = "There is more than one column" if found else "There is no column"
        raise InvalidInputError(
            f"{problem} {quoted(wanted)}. {list_columns(names)} Give a name, or a number from 1."
        )
    return found[0]


def handles(names: Sequence[str]) -> list[str]:
    """What `find_column` takes for each column: its name or, if that is not its own, its number."""
    uses = Counter(names)
    return [name if name and uses[name] == 1 else str(at) for at, name in enumerate(names, 1)]


def list_columns(names: Sequence[str]) -> str:
    return f"The columns are {listed([quoted(name) for name in names], 30)}."


def filled_cells(rows: Sequence[Record], at: int) -> list[object]:
    return [row.cells[at] for row in rows if at < len(row.cells) and not is_blank(row.cells[at])]


def holding(
    rows: Sequence[Record], width: int, test: Callable[[object], object], share: float = 0.7
) -> list[int]:
    """The columns in which more than `share` of the filled cells pass the test."""
    columns = ((at, filled_cells(rows, at)) for at in range(width))
    return [at for at, cells in columns if sum(bool(test(c)) for c in cells) > share * len(cells)]


def label_columns(rows: Sequence[Record], width: int) -> list[int]:
    return holding(rows, width, lambda cell: as_mark(cell) is not None)


def text_columns(rows: Sequence[Record], width: int) -> list[int]:
    return holding(rows, width, is_text, 0.3)


def sentence_columns(rows: Sequence[Record], width: int) -> list[int]:
    return holding(rows, width, is_sentence, 0.4)


def is_text(cell: object) -> bool:
    """Not a number, a date, a label or a code."""
    return type(cell) is str and as_mark(cell) is None and not CODE.fullmatch(cell.strip()[:60])


def is_sentence(cell: object) -> bool:
    return is_text(cell) and len(cell_text(cell).split()) >= FEWEST_WORDS
