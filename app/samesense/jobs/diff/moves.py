"""Finds the text that moved, and whether it now belongs to another heading, clause or table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from samesense.documents.document import BULLET
from samesense.jobs.diff.pairing import UnitMatch, in_same_order
from samesense.jobs.diff.structure import closing_blocks, leading_rows
from samesense.jobs.diff.units import TextUnit
from samesense.jobs.diff.versions import Version, Versions

TOP_LEVEL = -1  # the index of the heading or the parent of text that has none

# An opening that refers to the sentence before: "This is free", but not "This agreement".
REFERS_BACK = re.compile(
    r"""
    (?: this | these ) \b (?! [ ] (?: agreement | policy | contract | document | terms ) \b )
    | (?: that | those | it | they | he | she | such | otherwise | however | then ) \b
    | (?: if[ ]so | if[ ]not | in[ ] (?: that | this | such | which ) ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Move(Enum):
    """How a text has moved, from harmless to serious."""

    REORDERED = auto()
    OTHER_CONTEXT = auto()  # it refers back, as with "this", and now follows other text
    OTHER_HEADING = auto()  # or another list, table or paragraph
    OTHER_CLAUSE = auto()


def find_moves(versions: Versions) -> dict[UnitMatch, Move]:
    """The matches that moved, each with the most serious way in which it did."""
    in_order, displaced = in_same_order(versions.matches), _displaced(versions.matches)
    moves = dict.fromkeys(_referring_back(versions, displaced), Move.OTHER_CONTEXT)
    moves |= dict.fromkeys(_under_other_heading(versions, in_order), Move.OTHER_HEADING)
    moves |= dict.fromkeys(_under_other_parent(versions, in_order), Move.OTHER_HEADING)
    moves |= dict.fromkeys(_under_other_row(versions), Move.OTHER_HEADING)
    moves |= dict(_in_other_block(versions, displaced))
    rest = [match for match in versions.matches if match not in moves]
    return moves | dict.fromkeys(set(rest) - in_same_order(rest), Move.REORDERED)


def _displaced(matches: list[UnitMatch]) -> set[UnitMatch]:
    """The matches that follow another match than they did."""
    in_new_order = sorted(matches, key=lambda match: match.new.start)
    old_previous, new_previous = (
        {match: previous for previous, match in pairwise(order)}
        for order in (matches, in_new_order)
    )
    return {match for match in matches if old_previous.get(match) != new_previous.get(match)}


def _referring_back(versions: Versions, displaced: set[UnitMatch]) -> Iterator[UnitMatch]:
    for match in displaced:
        _, unit = versions.first_units(match)
        if REFERS_BACK.match(unit.text) and not unit.block.is_heading:
            yield match


def _under_other_heading(versions: Versions, in_order: set[UnitMatch]) -> Iterator[UnitMatch]:
    """The matches whose old and new headings do not correspond. Indexes here are of units."""
    old, new = versions.old.units, versions.new.units
    to_new = {i: match.new.start for match in versions.matches for i in match.old}
    to_old = {j: match.old.start for match in versions.matches for j in match.new}
    old_headings, new_headings = (
        list(_headings(old, new, to_new)),
        list(_headings(new, old, to_old)),
    )
    for match in versions.matches:
        old_heading, new_heading = old_headings[match.old.start], new_headings[match.new.start]
        if old_heading == TOP_LEVEL and new_heading == TOP_LEVEL:
            continue
        if new_heading in to_old and to_new.get(old_heading) == to_new[to_old[new_heading]]:
            continue  # both headings are in one match
        # If a heading was added or removed, that is the change, and not each text below it.
        was_removed = old_heading != TOP_LEVEL and old_heading not in to_new
        was_added = new_heading != TOP_LEVEL and new_heading not in to_old
        if not (was_removed or was_added) or match not in in_order:
            yield match


def _headings(
    units: list[TextUnit], other_units: list[TextUnit], to_other: dict[int, int]
) -> Iterator[int]:
    """Each unit's heading. Formats mark headings unequally well, so both versions must agree."""
    heading = TOP_LEVEL
    for index, unit in enumerate(units):
        partner = other_units[to_other[index]] if index in to_other else unit
        if unit.block.is_heading and partner.block.is_heading:
            heading = index
            yield TOP_LEVEL
        else:
            yield heading


def _under_other_parent(versions: Versions, in_order: set[UnitMatch]) -> Iterator[UnitMatch]:
    """The matches that stand under another clause, lead-in or item."""
    old, new = versions.old, versions.new
    old_closing, new_closing = (closing_blocks(side.document.blocks) for side in (old, new))
    for match in versions.matches:
        before, after = versions.first_units(match)
        if before.block_index in old_closing and after.block_index in new_closing:
            continue
        old_parent, new_parent = _parent(old, before), _parent(new, after)
        if old_parent == TOP_LEVEL and new_parent == TOP_LEVEL:
            continue
        if versions.correspond(old_parent, new_parent):
            continue
        if match not in in_order:
            yield match
            continue
        old_parent_now, new_parent_then = _partner(old, old_parent), _partner(new, new_parent)
        if old_parent_now is None or new_parent_then is None:
            continue  # a parent was added or removed, and that is the change
        # Formats mark nesting unequally well, so another parent alone proves nothing. The three
        # blocks must also have changed their order, or the item its indentation.
        old_order = _order(old_parent, new_parent_then, before.block_index)
        new_order = _order(old_parent_now, new_parent, after.block_index)
        is_item = before.block.label and after.block.label and not before.block.is_heading
        is_reindented = old.format is new.format and before.block.depth != after.block.depth
        if old_order != new_order or (is_item and is_reindented):
            yield match


def _parent(version: Version, unit: TextUnit) -> int:
    parent = version.parents[unit.block_index]
    return TOP_LEVEL if parent is None else parent


def _partner(version: Version, block: int) -> int | None:
    """A block of the other version that has this block's text, or None if it is gone."""
    return TOP_LEVEL if block == TOP_LEVEL else next(iter(version.partners.get(block, ())), None)


def _order(old_parent: int, new_parent: int, child: int) -> tuple[bool, bool, bool]:
    """The order in which three blocks stand in one version."""
    return old_parent <= child, new_parent <= child, old_parent <= new_parent


def _under_other_row(versions: Versions) -> Iterator[UnitMatch]:
    """The table rows that stand under another header, or in another group of rows."""
    old, new = (leading_rows(side.document.blocks) for side in (versions.old, versions.new))
    for match in versions.matches:
        old_row, new_row = (unit.block_index for unit in versions.first_units(match))
        if old_row not in old or new_row not in new:
            continue
        before, after = old[old_row], new[new_row]
        # In a table without a header, the first row may simply have moved down.
        header_now = _partner(versions.old, before.header)
        is_still_header = header_now in new and new[header_now].header == header_now
        leaders = [(before.group, after.group)]
        if is_still_header:
            leaders.append((before.header, after.header))
        if any(_has_other_leader(versions, old_row, new_row, *both) for both in leaders):
            yield match


def _has_other_leader(
    versions: Versions, old_row: int, new_row: int, old_leader: int | None, new_leader: int | None
) -> bool:
    """Whether a row moved from under one leading row to under another, and both still exist."""
    if old_leader is None or new_leader is None:
        return False
    old_leader_now = _partner(versions.old, old_leader)
    new_leader_then = _partner(versions.new, new_leader)
    if old_leader_now is None or new_leader_then is None or old_leader_now == new_leader:
        return False
    old_order = _order(old_leader, new_leader_then, old_row)
    return old_order != _order(old_leader_now, new_leader, new_row)


def _in_other_block(
    versions: Versions, displaced: set[UnitMatch]
) -> Iterator[tuple[UnitMatch, Move]]:
    """The sentences that left their paragraph, unless that was only split or joined."""
    # A group has the matches that one old block and one new block share.
    groups: dict[tuple[int, int], list[UnitMatch]] = defaultdict(list)
    for match in versions.matches:
        before, after = versions.first_units(match)
        groups[before.block_index, after.block_index].append(match)

    def new_start(group: tuple[int, int]) -> int:
        return min(match.new.start for match in groups[group])

    opens_old_block: dict[int, tuple[int, int]] = {}
    for old_block, new_block in groups:
        opens_old_block.setdefault(old_block, (old_block, new_block))
    opens_new_block: dict[int, tuple[int, int]] = {}
    for old_block, new_block in sorted(groups, key=new_start):
        opens_new_block.setdefault(new_block, (old_block, new_block))

    for (old_block, new_block), matches in groups.items():
        if opens_old_block[old_block] == opens_new_block[new_block]:
            continue  # both blocks open with the same text, so they are the same paragraph
        labels = {unit.block.label for unit in versions.first_units(matches[0])}
        # A sentence can pass from the end of one clause to the start of the next without moving.
        has_left = len(versions.old.partners[old_block]) > 1
        has_joined = len(versions.new.partners[new_block]) > 1
        if matches[0] in displaced or (has_left and has_joined and "" not in labels):
            is_numbered = labels.isdisjoint(("", BULLET))
            move = Move.OTHER_CLAUSE if is_numbered else Move.OTHER_HEADING
            yield from ((match, move) for match in matches)
