"""Pairs two documents, and lists what changed between them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from samesense.analysis.english import is_foreign
from samesense.core.context import checkpoint
from samesense.core.options import Task
from samesense.core.result import Verdict
from samesense.core.wording import listed
from samesense.documents.document import Document
from samesense.engine import Comparer, Outcome, Pair
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.diff.edits import Edits, find_edits, judge_pairs, judged
from samesense.jobs.diff.pairing import Match, runs
from samesense.jobs.diff.places import Move, find_moves
from samesense.jobs.diff.raw import raw_changes, uncompared, with_margins_of
from samesense.jobs.diff.references import References
from samesense.jobs.diff.result import Change, ChangeKind, Diff, Excerpt
from samesense.jobs.diff.units import Unit, text_of
from samesense.jobs.diff.versions import Versions, pair_up
from samesense.judge.profile import Profile

MOVE_NOTES = {
    Move.OTHER_CONTEXT: "It refers to the text before it, and that is now other text.",
    Move.OTHER_HEADING: "It is now under another heading, or in another list, table or paragraph.",
    Move.OTHER_CLAUSE: "It now stands in another clause.",
}


def find_changes(
    engine: Comparer,
    old: Document,
    new: Document,
    profile: Profile,
) -> Diff:
    """What changed in meaning between two documents that have been read."""
    if profile.is_fitted and profile.task is not Task.MEANING:
        raise InvalidInputError(
            f"The profile was fitted for the task {profile.task}. Documents need one for meaning."
        )
    versions = pair_up(with_margins_of(old, new), with_margins_of(new, old))
    moves, references = find_moves(versions), References(versions)
    edited: dict[Match, Edits] = {}
    for match in versions.matches:
        checkpoint()
        found = find_edits(versions, match, references)
        if found.edits or found.strays:
            edited[match] = found
    pairs = dict.fromkeys(edit.texts for each in edited.values() for edit in each.edits)
    outcomes = judge_pairs(engine, list(pairs), profile)

    placed = list(_unmatched(versions))
    for match, move in _joined(versions, edited, moves):
        edits = edited.get(match, Edits([], []))
        placed.append((match.new.start, _change(versions, match, edits, move, outcomes)))
    changes = [change for _, change in sorted(placed, key=lambda each: each[0])]
    changes += raw_changes(versions)
    changes.sort(key=lambda change: (not change.alters_meaning, not change.sure))

    warnings = [*old.warnings, *new.warnings, *uncompared(old, new), *_warnings(outcomes)]
    return Diff(tuple(changes), tuple(dict.fromkeys(warnings)), engine.signature(profile=profile))


def _change(
    versions: Versions, match: Match, found: Edits, move: Move | None, outcomes: dict[Pair, Outcome]
) -> Change:
    a, b = versions.units(match)
    change = Change(ChangeKind.MOVED, _excerpt(a), _excerpt(b), Verdict.EQUIVALENT)
    if found.edits:
        change = judged(_excerpt(a), _excerpt(b), found.edits, outcomes)
    if move in MOVE_NOTES:
        # An item or a row takes its sense from what stands above it. A sentence may not.
        is_item = any(unit.block.is_item or unit.block.cells for unit in a + b)
        is_sure = move is Move.OTHER_CLAUSE or (move is Move.OTHER_HEADING and is_item)
        change = _as_changed(change, MOVE_NOTES[move], is_sure)
        change = replace(change, other_heading=move is not Move.OTHER_CONTEXT)
    if found.strays:
        note = f"The reference to {listed(found.strays)} now points at other text."
        change = _as_changed(change, note, is_sure=True)
    return change


def _as_changed(change: Change, note: str, is_sure: bool) -> Change:
    """For a reason that the words themselves do not show."""
    return replace(
        change,
        change=ChangeKind.CHANGED,
        verdict=Verdict.RELATED if change.verdict is Verdict.EQUIVALENT else change.verdict,
        sure=is_sure or (change.alters_meaning and change.sure),
        note=f"{change.note} {note}" if change.note else note,
    )


def _warnings(outcomes: dict[Pair, Outcome]) -> Iterator[str]:
    for outcome in outcomes.values():
        if isinstance(outcome, SameSenseError):
            yield f"A changed text could not be judged, and counts as a change. {outcome}"
    if any(is_foreign(text) for pair in outcomes for text in pair):
        yield "Some changed text does not look like English. Read every change."


def _joined(
    versions: Versions, edited: dict[Match, Edits], moves: dict[Match, Move]
) -> list[tuple[Match, Move | None]]:
    """The matches to list. A paragraph that moved is one, however many sentences it has."""
    old, new = versions.old.units, versions.new.units

    def is_plain(match: Match) -> bool:
        return match not in edited and len(match.old) == len(match.new)

    joined: list[tuple[Match, Move | None]] = []
    for match in versions.matches:
        if match not in edited and match not in moves:
            continue
        last, move = joined[-1] if joined else (match, None)
        i, j = match.old.start, match.new.start
        if (
            (last.old.stop, last.new.stop) == (i, j)
            and is_plain(last)
            and is_plain(match)
            and move is moves[match]
            and old[i - 1].block_number == old[i].block_number
            and new[j - 1].block_number == new[j].block_number
        ):
            olds, news = (
                range(last.old.start, match.old.stop),
                range(last.new.start, match.new.stop),
            )
            joined[-1] = Match(olds, news), move
        else:
            joined.append((match, moves.get(match)))
    return joined


def _unmatched(versions: Versions) -> Iterator[tuple[int, Change]]:
    """Each with its position in the new version."""
    old, new, matches = versions.old.units, versions.new.units, versions.matches
    following = {0: 0} | {match.old.stop: match.new.stop for match in matches}
    for run in runs(set(range(len(old))).difference(*(match.old for match in matches))):
        for excerpt in _paragraphs(old, run):
            yield following[run.start], Change(ChangeKind.REMOVED, excerpt, None)
    for run in runs(set(range(len(new))).difference(*(match.new for match in matches))):
        for excerpt in _paragraphs(new, run):
            yield run.start, Change(ChangeKind.ADDED, None, excerpt)


def _paragraphs(units: list[Unit], run: range) -> Iterator[Excerpt]:
    for _, group in groupby(units[run.start : run.stop], lambda unit: unit.block_number):
        yield _excerpt(list(group))


def _excerpt(units: list[Unit]) -> Excerpt:
    return Excerpt(units[0].where, text_of(units))
