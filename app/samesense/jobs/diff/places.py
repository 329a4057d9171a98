"""What became of each text's place: its order, its heading and its number."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from samesense.jobs.diff.pairing import Match, in_order
from samesense.jobs.diff.units import Unit

NOWHERE = -1
NUMBER = re.compile(r"\d+(?:\.\d+)*")
# "Section 5 of the Act" is in another document.
REFERENCE = re.compile(
    rf"(?:\b(?:section|clause|paragraph|article)s?|§) (?>{NUMBER.pattern}"
    rf"(?: (?:,|and|or|to|-) {NUMBER.pattern})*)(?! (?:\( \w+ \) )*of (?!th[ie]se?\b))",
    re.IGNORECASE,
)


class Rehoming(NamedTuple):
    """The headings, or the lines that lead into a list, above a text in each version."""

    old: str
    new: str


def find_moves(
    old: list[Unit], new: list[Unit], matches: list[Match]
) -> dict[Match, Rehoming | None]:
    """The matches that moved, with their headings if those are not the same one."""
    to_new = {i: match.new.start for match in matches for i in match.old}
    to_old = {j: match.old.start for match in matches for j in match.new}
    above_old, above_new = list(_above(old, new, to_new)), list(_above(new, old, to_old))
    steady = in_order(matches)
    moves: dict[Match, Rehoming | None] = {}
    for match in matches:
        for i, j in zip(above_old[match.old.start], above_new[match.new.start], strict=True):
            if i == j == NOWHERE or (j in to_old and to_new.get(i) == to_new[to_old[j]]):
                continue
            # A heading that was added or removed is the change, and not each text below it.
            both_remain = (i == NOWHERE or i in to_new) and (j == NOWHERE or j in to_old)
            if both_remain or match not in steady:
                moves[match] = Rehoming(_text(old, i), _text(new, j))
    rest = [match for match in matches if match not in moves]
    return moves | dict.fromkeys(set(rest) - in_order(rest))


def _text(units: list[Unit], place: int) -> str:
    return "" if place == NOWHERE else units[place].text


def _above(
    units: list[Unit], others: list[Unit], partners: dict[int, int]
) -> Iterator[tuple[int, int]]:
    """Each unit's heading and lead-in. Kinds of file mark them unequally well, so both count."""
    heading = lead_in = NOWHERE
    for place, unit in enumerate(units):
        other = others[partners[place]] if place in partners else unit
        if unit.block.is_heading and other.block.is_heading:
            heading, lead_in = place, NOWHERE
            yield NOWHERE, NOWHERE
            continue
        is_item = unit.block.is_item and other.block.is_item
        yield heading, lead_in if is_item else NOWHERE
        if not is_item:
            lead_in = place if unit.text.endswith(":") and other.text.endswith(":") else NOWHERE


def new_numbers(old: list[Unit], new: list[Unit], matches: list[Match]) -> dict[str, str]:
    """What each numbered clause is now called."""
    numbers: dict[str, str] = {}
    blocks = [(old[match.old.start].block, new[match.new.start].block) for match in matches]
    for a, b in sorted(blocks, key=lambda pair: not pair[0].is_heading):
        was, now = NUMBER.search(a.label), NUMBER.search(b.label)
        if was and now and not (a.is_item and was[0].isdigit()):
            numbers.setdefault(was[0], now[0])
    return numbers


def renumbered(key: str, numbers: dict[str, str]) -> str:
    """The wording with its cross-references brought up to date."""
    return REFERENCE.sub(
        lambda reference: NUMBER.sub(lambda found: numbers.get(found[0], found[0]), reference[0]),
        key,
    )
