"""Which row is the header, and which columns hold the texts and the gold."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from samesense.errors import InvalidInputError
from samesense.files.gold import as_gold
from samesense.files.options import ReadOptions, option
from samesense.files.records import Record, cell_text, filled_width, is_blank
from samesense.wording import listed, quoted

# Names are compared by their letters and digits alone, in lower case.
STEMS = "|sentence|sent|s|text|question|q|phrase|string|answer|prompt|query|title|statement|doc"
NUMBERED = [
    (form.format(stem, first), form.format(stem, second))
    for stem in STEMS.split("|")
    for form in ("{0}{1}", "{1}{0}")
    for first, second in (
        ("1", "2"),
        ("a", "b"),
        ("one", "two"),
        ("first", "second"),
        ("left", "right"),
    )
    if stem or first != "1"
] + [("premise", "hypothesis"), ("source", "target"), ("original", "paraphrase")]
REFERENCE = re.compile(r"(reference|ref|expected|groundtruth|ideal)(answer|output|text|response)?")
CANDIDATE = re.compile(
    r"(student|model|llm|actual|generated|predicted|candidate)?(answer|output|response)"
    r"|candidate|prediction|actual|hypothesis|completion"
)
SURE_GOLD = re.compile(r"(gold|human)(score|label|rating|verdict|standard)?|gs")
GOLD = re.compile(
    r"(similarity|relatedness)(score)?|score|labels?|verdict|rating|grade|sim"
    r"|(is)?(duplicate|paraphrase|same|match|correct|equivalent|similar)"
)
SCALE = re.compile(r"\(\w+ ?(-|–|/|to) ?\w+\)$")  # "Score (0-5)", "Same (yes/no)"
CODE = re.compile(r"\S*\d\S*|[\d\s:.,/+-]+")  # ids, dates and amounts are not texts to compare


@dataclass(frozen=True, slots=True)
class Layout:
    names: list[str]
    start: int  # how many records stand before the first pair
    a: int
    b: int
    gold: int | None = None  # only where the format fixes it
    guessed: bool = False  # from what the columns hold, not from their names


def key(name: object) -> str:
    return re.sub(r"[\W_]+", "", SCALE.sub("", cell_text(name)[:200])).casefold()


def names_gold(name: str) -> bool:
    return any(pattern.fullmatch(key(name)) for pattern in (SURE_GOLD, GOLD))


def named_layout(sample: Sequence[Record], options: ReadOptions) -> Layout | None:
    """The first row that names both texts. What stands above it is a title."""
    if not options.header:
        return None
    width = _widest(sample)
    for place, record in enumerate(sample):
        names = _names(record, width)
        if place and any(isinstance(as_gold(name), float) for name in names) and is_wide(sample[0]):
            continue  # a pair whose texts happen to be "a" and "b"
        if options.a_column and options.b_column:
            a, b = _by_name(names, options.a_column), _by_name(names, options.b_column)
            found = [(first, second) for first in a for second in b]
        else:
            found = _usual_pairs(names)
        if len(found) == 1 and bool(options.a_column) == bool(options.b_column):
            return Layout(names, place + 1, *found[0])
        if found:
            return _choose_texts(names, place + 1, [], options)
    return None


def guessed_layout(sample: Sequence[Record], options: ReadOptions) -> Layout:
    """For unusual names, or none: sure only if exactly two columns hold text."""
    start = next((place for place, record in enumerate(sample) if is_wide(record)), 0)
    first, rest = sample[start], sample[start + 1 :]
    width = _widest(sample[start:])
    labels = _label_columns(rest, width)
    first_labels = _label_columns([first], width)
    if not options.header or (labels and labels == first_labels):
        width = max(filled_width(first.cells), _usual_width(sample))
        names = [f"column{number}" for number in range(1, width + 1)]
        return _choose_texts(names, start, _text_columns(sample[start:], width), options)
    names = _names(first, width)
    # Without a column of numbers or labels, nothing shows that the first row is not a pair.
    evident = labels or (all(len(name.split()) == 1 for name in names) and _are_sentences(rest))
    texts = _text_columns(rest, len(names)) if evident else []
    return _choose_texts(names, start + 1, texts, options)


def layout_of(names: list[str], sample: Sequence[Record], options: ReadOptions) -> Layout:
    """For records that carry their own names."""
    found = _usual_pairs(names)
    if len(found) == 1 and not (options.a_column or options.b_column):
        return Layout(names, 0, *found[0])
    return _choose_texts(names, 0, [] if found else _text_columns(sample, len(names)), options)


def _usual_width(sample: Sequence[Record]) -> int:
    widths = Counter(filled_width(record.cells) for record in sample)
    return max(widths, key=lambda width: (width > 1, widths[width], width), default=0)


def is_wide(record: Record) -> bool:
    """A title fills only one cell."""
    return sum(not is_blank(cell) for cell in record.cells) > 1


def gold_column(layout: Layout, sample: Sequence[Record], options: ReadOptions) -> int:
    if options.gold_column:
        return find_column(layout.names, options.gold_column)
    if layout.gold is not None:
        return layout.gold
    others = [at for at in range(len(layout.names)) if at not in (layout.a, layout.b)]
    for pattern in (SURE_GOLD, GOLD):
        if found := [at for at in others if pattern.fullmatch(key(layout.names[at]))]:
            break
    else:
        labels = _label_columns(sample[layout.start :], len(layout.names))
        counters = re.compile(r"(pair|row)?(id|index|idx|no|nr|number)|row|n|unnamed\d*|")
        only_other = others if len(others) == 1 else []
        found = [
            at
            for at in only_other
            if at in labels and not counters.fullmatch(key(layout.names[at]))
        ]
    if len(found) != 1:
        problem = "Several columns could hold the gold" if found else "No gold column was found"
        raise InvalidInputError(
            f"{problem}. {_columns(layout.names)} Set {option('gold_column')} to one of them."
        )
    return found[0]


def optional_column(layout: Layout, name: str) -> int | None:
    return next((at for at in _by_name(layout.names, name) if at not in (layout.a, layout.b)), None)


def find_column(names: list[str], wanted: str) -> int:
    found = _by_name(names, wanted)
    if not found and re.fullmatch("[1-9][0-9]{0,3}", wanted) and int(wanted) <= len(names):
        return int(wanted) - 1
    if len(found) != 1:
        problem = "There is more than one column" if found else "There is no column"
        raise InvalidInputError(
            f"{problem} {quoted(wanted)}. {_columns(names)} Give a name, or a number from 1."
        )
    return found[0]


def _choose_texts(names: list[str], start: int, texts: list[int], options: ReadOptions) -> Layout:
    a, b = (
        find_column(names, name) if name else None for name in (options.a_column, options.b_column)
    )
    if a is not None and b is not None:
        return Layout(names, start, a, b)
    if len(texts) == 2 and a is None and b is None:
        return Layout(names, start, texts[0], texts[1], guessed=options.header)
    raise InvalidInputError(
        f"It is not clear which two columns hold the texts. {_columns(names)} "
        f"Set both {option('a_column')} and {option('b_column')}, "
        "or header=false (--no-header) if the first row is a pair."
    )


def _usual_pairs(names: list[str]) -> list[tuple[int, int]]:
    places: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        places.setdefault(key(name), []).append(at)
    references = [name for name in places if REFERENCE.fullmatch(name)]
    candidates = [name for name in places if CANDIDATE.fullmatch(name)]
    roles = [(reference, candidate) for reference in references for candidate in candidates]
    return [
        (a, b)
        for first, second in dict.fromkeys(NUMBERED + roles)
        for a in places.get(first, ())[:2]
        for b in places.get(second, ())[:2]
    ]


def _widest(sample: Sequence[Record]) -> int:
    return max((filled_width(record.cells) for record in sample), default=0)


def _names(header: Record, width: int) -> list[str]:
    """A last column without a name counts if it holds anything."""
    return [cell_text(cell).strip() for cell in header.cells[:width]]


def _by_name(names: list[str], wanted: str) -> list[int]:
    exact = [at for at, name in enumerate(names) if name == wanted]
    return exact or [at for at, name in enumerate(names) if key(name) == key(wanted) != ""]


def _columns(names: list[str]) -> str:
    return f"The columns are {listed([quoted(name) for name in names], 30)}."


def _column(rows: Sequence[Record], at: int) -> list[object]:
    return [row.cells[at] for row in rows if at < len(row.cells) and not is_blank(row.cells[at])]


def _label_columns(rows: Sequence[Record], width: int) -> list[int]:
    return [
        at
        for at in range(width)
        if (cells := _column(rows, at))
        and sum(as_gold(cell) is not None for cell in cells) > 0.7 * len(cells)
    ]


def _text_columns(rows: Sequence[Record], width: int) -> list[int]:
    def is_text(cell: object) -> bool:
        return isinstance(cell, str) and as_gold(cell) is None and not CODE.fullmatch(cell[:60])

    return [
        at
        for at in range(width)
        if (cells := _column(rows, at)) and sum(map(is_text, cells)) > 0.3 * len(cells)
    ]


def _are_sentences(rows: Sequence[Record]) -> bool:
    return bool(rows) and all(
        any(len(cell_text(cell).split()) > 2 for cell in row.cells) for row in rows
    )
