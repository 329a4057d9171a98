"""Finds the text that moved, and whether it now belongs to another heading, clause or table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from samesense.documents.document import BULLET
from samesense.jobs.diff.pairing import Match, in_order
from samesense.jobs.diff.structure import closing_blocks, leading_rows
from samesense.jobs.diff.units import Unit
from samesense.jobs.diff.versions import Version, Versions

NOWHERE = -1
POINTS_BACK = re.compile(
    r"(?:(?:this|these)\b(?! (?:agreement|policy|contract|document|terms)\b)|(?:that|those|it|"
    r"they|he|she|such|otherwise|however|then|if so|if not|in (?:that|this|such|which))\b)",
    re.IGNORECASE,
)


class Move(Enum):
    REORDERED = auto()
    OTHER_CONTEXT = auto()  # it points back, as with "this", and now follows other text
    OTHER_HEADING = auto()
    OTHER_CLAUSE = auto()


def find_moves(versions: Versions) -> dict[Match, Move]:
    """The matches that moved, each with the weightiest way in which it did."""
    steady, displaced = in_order(versions.matches), _displaced(versions.matches)
    moves = dict.fromkeys(_pointing_back(versions, displaced), Move.OTHER_CONTEXT)
    moves |= dict.fromkeys(_under_other_heading(versions, steady), Move.OTHER_HEADING)
    moves |= dict.fromkeys(_under_other_parent(versions, steady), Move.OTHER_HEADING)
    moves |= dict.fromkeys(_in_other_table(versions), Move.OTHER_HEADING)
    moves |= dict(_in_other_block(versions, displaced))
    rest = [match for match in versions.matches if match not in moves]
    return moves | dict.fromkeys(set(rest) - in_order(rest), Move.REORDERED)


def _displaced(matches: list[Match]) -> set[Match]:
    """Those that follow another match than they did."""
    as_now = sorted(matches, key=lambda match: match.new.start)
    before, now = ({b: a for a, b in pairwise(order)} for order in (matches, as_now))
    return {match for match in matches if before.get(match) != now.get(match)}


def _firsts(versions: Versions, match: Match) -> tuple[Unit, Unit]:
    return versions.old.units[match.old.start], versions.new.units[match.new.start]


def _pointing_back(versions: Versions, displaced: set[Match]) -> Iterator[Match]:
    for match in displaced:
        _, unit = _firsts(versions, match)
        if POINTS_BACK.match(unit.text) and not unit.block.is_heading:
            yield match


def _under_other_heading(versions: Versions, steady: set[Match]) -> Iterator[Match]:
    old, new = versions.old.units, versions.new.units
    to_new = {i: match.new.start for match in versions.matches for i in match.old}
    to_old = {j: match.old.start for match in versions.matches for j in match.new}
    above_old, above_new = list(_headings(old, new, to_new)), list(_headings(new, old, to_old))
    for match in versions.matches:
        i, j = above_old[match.old.start], above_new[match.new.start]
        if i == j == NOWHERE or (j in to_old and to_new.get(i) == to_new[to_old[j]]):
            continue
        # A heading that was added or removed is the change, and not each text below it.
        both_remain = (i == NOWHERE or i in to_new) and (j == NOWHERE or j in to_old)
        if both_remain or match not in steady:
            yield match


def _headings(units: list[Unit], others: list[Unit], partners: dict[int, int]) -> Iterator[int]:
    """Each unit's heading. Formats mark headings unequally well, so both versions must agree."""
    heading = NOWHERE
    for index, unit in enumerate(units):
        other = others[partners[index]] if index in partners else unit
        if unit.block.is_heading and other.block.is_heading:
            heading = index
            yield NOWHERE
        else:
            yield heading


def _under_other_parent(versions: Versions, steady: set[Match]) -> Iterator[Match]:
    old, new = versions.old, versions.new
    closed_old, closed_new = (closing_blocks(side.document.blocks) for side in (old, new))
    for match in versions.matches:
        a, b = _firsts(versions, match)
        was, now = old.parents[a.block_number], new.parents[b.block_number]
        is_closing = a.block_number in closed_old and b.block_number in closed_new
        if is_closing or (was is None and now is None):
            continue
        if was is not None and now is not None and versions.correspond(was, now):
            continue
        was_in_new, now_in_old = _partner(old, was), _partner(new, now)
        if was_in_new is None or now_in_old is None:  # that parent is itself listed
            if match not in steady:
                yield match
            continue
        # Formats mark nesting unequally well, so a different parent alone proves nothing.
        before = _order(NOWHERE if was is None else was, now_in_old, a.block_number)
        after = _order(was_in_new, NOWHERE if now is None else now, b.block_number)
        is_list = bool(a.block.label and b.block.label) and not a.block.is_heading
        is_indented = is_list and old.format is new.format and a.block.depth != b.block.depth
        if before != after or is_indented or match not in steady:
            yield match


def _partner(version: Version, block: int | None) -> int | None:
    return NOWHERE if block is None else next(iter(version.partners.get(block, ())), None)


def _order(old_parent: int, new_parent: int, child: int) -> tuple[bool, bool, bool]:
    return old_parent <= child, new_parent <= child, old_parent <= new_parent


def _in_other_table(versions: Versions) -> Iterator[Match]:
    """Rows that stand under another header, or in another group of rows."""
    old, new = (leading_rows(side.document.blocks) for side in (versions.old, versions.new))
    for match in versions.matches:
        i, j = (unit.block_number for unit in _firsts(versions, match))
        if i not in old or j not in new:
            continue
        for level, (was, now) in enumerate(zip(old[i], new[j], strict=True)):
            was_in_new, now_in_old = _partner(versions.old, was), _partner(versions.new, now)
            if was is None or now is None or was_in_new is None or now_in_old is None:
                continue
            # In a table without a header, the first row may simply have moved down.
            still_leads = level > 0 or new.get(was_in_new, (None,))[0] == was_in_new
            is_reordered = _order(was, now_in_old, i) != _order(was_in_new, now, j)
            if was_in_new != now and still_leads and is_reordered:
                yield match


def _in_other_block(versions: Versions, displaced: set[Match]) -> Iterator[tuple[Match, Move]]:
    """Sentences that left their paragraph. One that was only split or joined keeps its order."""
    groups: dict[tuple[int, int], list[Match]] = defaultdict(list)
    for match in versions.matches:
        a, b = _firsts(versions, match)
        groups[a.block_number, b.block_number].append(match)
    old_openers: dict[int, tuple[int, int]] = {}
    new_openers: dict[int, tuple[int, int]] = {}
    for blocks in groups:
        old_openers.setdefault(blocks[0], blocks)
    for blocks in sorted(groups, key=lambda each: min(m.new.start for m in groups[each])):
        new_openers.setdefault(blocks[1], blocks)
    for (i, j), matches in groups.items():
        if old_openers[i] == new_openers[j]:
            continue
        labels = {unit.block.label for unit in _firsts(versions, matches[0])}
        has_left = len(versions.old.partners[i]) > 1
        has_joined = len(versions.new.partners[j]) > 1
        if matches[0] in displaced or (has_left and has_joined and "" not in labels):
            is_numbered = labels.isdisjoint(("", BULLET))
            move = Move.OTHER_CLAUSE if is_numbered else Move.OTHER_HEADING
            yield from ((match, move) for match in matches)
