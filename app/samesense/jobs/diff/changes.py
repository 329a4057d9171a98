"""Compares two documents, and lists what changed between them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from samesense.analysis.english import is_foreign
from samesense.core.context import checkpoint
from samesense.core.messages import Message, joined
from samesense.core.options import Task
from samesense.core.result import Verdict
from samesense.documents.document import Document
from samesense.engine import Comparer, Outcome, Pair
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.diff.edits import MatchEdits, change_from_edits, find_edits, judge_pairs
from samesense.jobs.diff.moves import Move, find_moves
from samesense.jobs.diff.pairing import UnitMatch, consecutive_runs
from samesense.jobs.diff.raw import format_warnings, raw_changes, with_margins_of
from samesense.jobs.diff.references import CrossReferences
from samesense.jobs.diff.result import Change, ChangeKind, Diff, Excerpt
from samesense.jobs.diff.units import TextUnit, text_of
from samesense.jobs.diff.versions import Versions, pair_up
from samesense.judge.profile import Profile

# The moves that count as a change of meaning.
MOVE_NOTES = {
    Move.OTHER_CONTEXT: Message("follows_other_text"),
    Move.OTHER_HEADING: Message("under_other_heading"),
    Move.OTHER_CLAUSE: Message("in_other_clause"),
}


def find_changes(engine: Comparer, old: Document, new: Document, profile: Profile) -> Diff:
    """What changed in meaning between two documents that have been read."""
    if profile.is_fitted and profile.task is not Task.MEANING:
        raise InvalidInputError("profile_not_for_documents", task=profile.task)
    versions = pair_up(with_margins_of(old, new), with_margins_of(new, old))
    moves, edited = find_moves(versions), _edited_matches(versions)
    pairs = dict.fromkeys(edit.texts for found in edited.values() for edit in found.edits)
    outcomes = judge_pairs(engine, list(pairs), profile)

    by_position = list(_added_and_removed(versions))
    for match, move in _matches_to_list(versions, edited, moves):
        edits = edited.get(match, MatchEdits([], []))
        by_position.append((match.new.start, _change(versions, match, edits, move, outcomes)))
    changes = [change for _, change in sorted(by_position, key=lambda each: each[0])]
    changes += raw_changes(versions)
    changes.sort(key=lambda change: (not change.alters_meaning, not change.sure))

    warnings = [*old.warnings, *new.warnings, *format_warnings(old, new), *_warnings(outcomes)]
    return Diff(tuple(changes), tuple(dict.fromkeys(warnings)), engine.signature(profile=profile))


def _edited_matches(versions: Versions) -> dict[UnitMatch, MatchEdits]:
    """The matches whose words or cross-references differ."""
    references, edited = CrossReferences(versions), {}
    for match in versions.matches:
        checkpoint()
        found = find_edits(versions, match, references)
        if found.edits or found.redirected:
            edited[match] = found
    return edited


def _matches_to_list(
    versions: Versions, edited: dict[UnitMatch, MatchEdits], moves: dict[UnitMatch, Move]
) -> list[tuple[UnitMatch, Move | None]]:
    """The edited and the moved matches. Sentences of a paragraph that moved together are one."""
    old, new = versions.old.units, versions.new.units

    def only_moved(match: UnitMatch) -> bool:
        return match not in edited and len(match.old) == len(match.new)

    def continues_paragraph(last: UnitMatch, match: UnitMatch) -> bool:
        i, j = match.old.start, match.new.start
        return (
            (last.old.stop, last.new.stop) == (i, j)
            and old[i - 1].block_index == old[i].block_index
            and new[j - 1].block_index == new[j].block_index
        )

    listed: list[tuple[UnitMatch, Move | None]] = []
    for match in versions.matches:
        move = moves.get(match)
        if match not in edited and not move:
            continue
        if listed:
            last, last_move = listed[-1]
            moved_alike = move is last_move and only_moved(last) and only_moved(match)
            if moved_alike and continues_paragraph(last, match):
                listed.pop()
                match = UnitMatch(
                    range(last.old.start, match.old.stop), range(last.new.start, match.new.stop)
                )
        listed.append((match, move))
    return listed


def _change(
    versions: Versions,
    match: UnitMatch,
    found: MatchEdits,
    move: Move | None,
    outcomes: dict[Pair, Outcome],
) -> Change:
    """The change for one match, from its edits, its move and its cross-references."""
    old, new = versions.units(match)
    if found.edits:
        change = change_from_edits(_excerpt(old), _excerpt(new), found.edits, outcomes)
    else:
        change = Change(ChangeKind.MOVED, _excerpt(old), _excerpt(new), Verdict.EQUIVALENT)
    if move in MOVE_NOTES:
        # An item or a row takes its sense from what stands above it. A sentence may not.
        is_item = any(unit.block.is_item or unit.block.cells for unit in old + new)
        is_sure = move is Move.OTHER_CLAUSE or (move is Move.OTHER_HEADING and is_item)
        change = _as_changed(change, MOVE_NOTES[move], is_sure)
        change = replace(change, other_heading=move is not Move.OTHER_CONTEXT)
    if found.redirected:
        note = Message("cross_reference_redirected", addresses=found.redirected)
        change = _as_changed(change, note, is_sure=True)
    return change


def _as_changed(change: Change, note: Message, is_sure: bool) -> Change:
    """Makes it a change of meaning, for a reason that its words do not show."""
    return replace(
        change,
        change=ChangeKind.CHANGED,
        verdict=Verdict.RELATED if change.verdict is Verdict.EQUIVALENT else change.verdict,
        sure=is_sure or (change.alters_meaning and change.sure),
        note=joined(change.note, note) if change.note else note,
    )


def _added_and_removed(versions: Versions) -> Iterator[tuple[int, Change]]:
    """The text that is in no match, by paragraph, each with its position in the new version."""
    old, new, matches = versions.old.units, versions.new.units, versions.matches
    removed = set(range(len(old))).difference(*(match.old for match in matches))
    added = set(range(len(new))).difference(*(match.new for match in matches))
    # Removed text is listed after the match that it used to follow.
    new_position = {0: 0} | {match.old.stop: match.new.stop for match in matches}
    for run in consecutive_runs(removed):
        for excerpt in _paragraphs(old, run):
            yield new_position[run.start], Change(ChangeKind.REMOVED, excerpt, None)
    for run in consecutive_runs(added):
        for excerpt in _paragraphs(new, run):
            yield run.start, Change(ChangeKind.ADDED, None, excerpt)


def _paragraphs(units: list[TextUnit], run: range) -> Iterator[Excerpt]:
    for _, group in groupby(units[run.start : run.stop], lambda unit: unit.block_index):
        yield _excerpt(list(group))


def _excerpt(units: list[TextUnit]) -> Excerpt:
    return Excerpt(units[0].where, text_of(units))


def _warnings(outcomes: dict[Pair, Outcome]) -> Iterator[Message]:
    for outcome in outcomes.values():
        if isinstance(outcome, SameSenseError):
            yield Message("change_not_judged", problem=outcome.message)
    if any(is_foreign(text) for pair in outcomes for text in pair):
        yield Message("change_not_english")
