"""A glossary: pairs of terms that do, or do not, mean the same."""

import re
from dataclasses import replace

from samesense.core.wording import quoted
from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.tables import columns
from samesense.tables.gold import as_gold, is_yes
from samesense.tables.header import numbered
from samesense.tables.markup import plain_text
from samesense.tables.options import ReadOptions
from samesense.tables.records import is_blank
from samesense.tables.sheet import Sheet, SheetReader, no_rows, open_sheet

FIRST = re.compile(r"(term|word|phrase|text)?[a1]|term|word|phrase|abbreviation|from")
SECOND = re.compile(r"(term|word|phrase|text)?[b2]|synonym|meaning|means|expansion|to")
SAME = re.compile(r"(is)?(same|equivalent)|label")
MOST_ENTRIES = 10_000

Entry = tuple[str, str, bool]


def read_glossary(source: Source) -> list[Entry]:
    """Rows of a, b and whether they are the same. Without a header, the columns stand so."""
    job = SheetReader("terms", lambda names: 2 * bool(_named(names)), lambda sheet: sheet)
    sheet = open_sheet(source, ReadOptions(), job)
    with source.named_in_errors():
        return _read(sheet)


def _read(sheet: Sheet) -> list[Entry]:
    if not (places := _named(sheet.names)):
        if sheet.has_keys or len(sheet.names) not in (2, 3):
            raise InvalidInputError(
                f"{columns.list_columns(sheet.names)} A glossary has the columns a, b and same."
            )
        places, sheet = [0, 1, 2], replace(sheet, header=numbered(3, 0))
    entries = _entries(sheet, places)
    if not entries:
        raise no_rows("terms")
    return entries


def _named(names: list[str]) -> list[int]:
    a, b, same = (columns.matching(names, pattern) for pattern in (FIRST, SECOND, SAME))
    if len(a) != 1 or len(b) != 1:
        return []
    return a + b + same[:1]


def _entries(sheet: Sheet, places: list[int]) -> list[Entry]:
    if len(places) == 2:  # a "no" in a column that is passed over would become a yes
        verdicts = columns.holding(sheet.sample, len(sheet.names), lambda c: as_gold(c) in (0, 1))
        if unread := [sheet.title(at) for at in verdicts if at not in places]:
            raise InvalidInputError(f"{quoted(unread[0])} holds yes and no. Name it 'same'.")
    seen: dict[frozenset[str], tuple[int, Entry]] = {}
    for line, cells, problem, _ in sheet.rows():
        a, b = (plain_text(cells[at]) for at in places[:2])
        cell = cells[places[2]] if places[2:] else None
        gold = True if is_blank(cell) else as_gold(cell)
        same = gold is not None and is_yes(gold)
        first, entry = seen.setdefault(frozenset((a, b)), (line, (a, b, same)))
        if problem:
            pass
        elif not (a and b) or any(isinstance(cells[at], list | dict) for at in places):
            problem = "the row needs two terms. Give both, or remove it."
        elif not same and gold != 0:
            problem = f"{quoted(cell)} is not yes or no. Name the columns a, b and same."
        elif entry[2] != same:
            problem = f"line {first} says the opposite of these terms. Keep one."
        elif len(seen) > MOST_ENTRIES:
            problem = f"a glossary holds {MOST_ENTRIES:,} entries at most. Shorten it."
        if problem:
            raise InvalidInputError(f"line {line}: {problem}")
    return [entry for _, entry in seen.values()]
