"""Pairs two documents, and asks the judge about the texts that differ."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

from samesense.engine import Comparer, Outcome, Pair
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.diff.document import CELL_GAP, Document
from samesense.jobs.diff.pairing import Match, match_units, runs, wording
from samesense.jobs.diff.places import Rehoming, find_moves, new_numbers, renumbered
from samesense.jobs.diff.result import Change, ChangeKind, Diff, Excerpt
from samesense.jobs.diff.units import Unit, key_of, text_of, units_of
from samesense.judge.profile import Profile
from samesense.options import Task
from samesense.result import Difference, Kind, Rewording, Verdict
from samesense.text import Span
from samesense.wording import listed, quoted

PAIRS_A_TURN = 8  # other callers get the engine between turns
MOST_UNITS = 200_000
REVERSALS = {Kind.NEGATION, Kind.OPPOSITE, Kind.MODALITY}


class Edit(NamedTuple):
    """A stretch of each text to judge: the whole of it, or one cell of a row."""

    texts: Pair
    old_start: int = 0
    new_start: int = 0


def find_changes(
    engine: Comparer,
    old_document: Document,
    new_document: Document,
    profile: Profile,
    go_on: Callable[[], None] = lambda: None,
) -> Diff:
    """`go_on` is called often, and may raise to stop the work."""
    if profile.is_fitted and profile.task is not Task.MEANING:
        raise InvalidInputError(
            f"The profile was fitted for the task {profile.task}. Documents need one for meaning."
        )
    old, new = units_of(old_document, new_document), units_of(new_document, old_document)
    if max(len(old), len(new)) > MOST_UNITS:
        raise InvalidInputError(
            f"A document has over {MOST_UNITS:,} sentences and rows. Compare it in parts."
        )
    matches = match_units(old, new, go_on)
    moves, numbers = find_moves(old, new, matches), new_numbers(old, new, matches)
    edits = {match: _edits(old, new, match, numbers) for match in matches}
    pairs = [edit.texts for each in edits.values() for edit in each]
    pairs += [(move.old, move.new) for move in moves.values() if move]
    outcomes = _judge(engine, list(dict.fromkeys(pairs)), profile, go_on)

    placed = list(_unmatched(old, new, matches))
    for match in _joined([m for m in matches if edits[m] or m in moves], edits, old, new):
        a, b = old[match.old.start : match.old.stop], new[match.new.start : match.new.stop]
        change = Change(ChangeKind.MOVED, _excerpt(a), _excerpt(b), Verdict.EQUIVALENT)
        if own := edits.get(match):
            change = _judged(change, own, outcomes)
        first = match if match in edits else Match(match.old[:1], match.new[:1])
        if move := moves.get(first):
            change = replace(change, other_heading=True)
            if not change.alters_meaning and _depends_on(move, a + b, outcomes):
                change = replace(change, change=ChangeKind.CHANGED, verdict=Verdict.RELATED)
        placed.append((match.new.start, change))
    placed.sort(key=lambda each: (not each[1].alters_meaning, not each[1].needs_reading, each[0]))

    warnings = [*old_document.warnings, *new_document.warnings]
    warnings += _margin_warnings(old_document, new_document)
    warnings += [
        f"A changed text could not be judged, and counts as a change of meaning. {outcome}"
        for outcome in outcomes.values()
        if isinstance(outcome, SameSenseError)
    ]
    if any(
        "English" in warning
        for outcome in outcomes.values()
        for warning in getattr(outcome, "warnings", ())
    ):
        warnings.append("Some changed text does not look like English. Read every change.")
    changes = tuple(change for _, change in placed)
    return Diff(changes, tuple(dict.fromkeys(warnings)), engine.signature(profile=profile))


def _edits(old: list[Unit], new: list[Unit], match: Match, numbers: dict[str, str]) -> list[Edit]:
    """Empty if only formatting or numbering differs."""
    a, b = old[match.old.start : match.old.stop], new[match.new.start : match.new.stop]
    was, now = a[0].block.cells, b[0].block.cells
    if len(a) == len(b) == 1 and was and len(was) == len(now):
        # Cell by cell, since a value means something else in another column.
        return [
            Edit((x, y), i, j)
            for x, y, i, j in zip(was, now, _starts(was), _starts(now), strict=False)
            if x != y and key_of(y) not in (key_of(x), renumbered(key_of(x), numbers))
        ]
    before, after = (
        key.replace(" . ", " ") for key in (wording(old, match.old), wording(new, match.new))
    )
    if a[0].block.is_heading or b[0].block.is_heading:
        is_styled = before.isupper() or after.isupper() or before.istitle() or after.istitle()
        before, after = (before.lower(), after.lower()) if is_styled else (before, after)
    if before == after or renumbered(before, numbers) == after:
        return []
    return [Edit((text_of(a), text_of(b)))]


def _starts(cells: tuple[str, ...]) -> Iterator[int]:
    return accumulate((len(cell) + len(CELL_GAP) for cell in cells), initial=0)


def _judge(
    engine: Comparer, pairs: list[Pair], profile: Profile, go_on: Callable[[], None]
) -> dict[Pair, Outcome]:
    limit = engine.settings.max_document_edits
    if len(pairs) > limit:
        raise InvalidInputError(
            f"The documents differ in {len(pairs):,} places, and the limit is {limit:,}. "
            "Compare them in parts, or raise SAMESENSE_MAX_DOCUMENT_EDITS."
        )
    outcomes: list[Outcome] = []
    for start in range(0, len(pairs), PAIRS_A_TURN):
        go_on()
        turn = pairs[start : start + PAIRS_A_TURN]
        outcomes += engine.compare_each(turn, task=Task.MEANING, profile=profile, links=False)
    return dict(zip(pairs, outcomes, strict=True))


def _judged(change: Change, edits: list[Edit], outcomes: dict[Pair, Outcome]) -> Change:
    verdicts: list[Verdict | None] = []
    differences, rewordings = [], []
    for texts, i, j in edits:
        found = outcomes[texts]
        if isinstance(found, SameSenseError):
            verdicts.append(None)
        elif all(texts):
            verdicts.append(found.verdict)
            differences += [Difference(d.kind, _at(d.a, i), _at(d.b, j)) for d in found.differences]
            rewordings += [Rewording(_at(r.a, i), _at(r.b, j)) for r in found.rewordings]
        else:  # a cell was filled or emptied
            verdicts.append(Verdict.A_SAYS_MORE if texts[0] else Verdict.B_SAYS_MORE)
            a, b = (Span(0, len(text), text) if text else None for text in texts)
            differences.append(Difference(Kind.ADDITION, _at(a, i), _at(b, j)))
    others = set(verdicts) - {Verdict.EQUIVALENT}
    verdict = Verdict.CONFLICT if len(others) > 1 else next(iter(others), Verdict.EQUIVALENT)
    kind = ChangeKind.CHANGED if others else ChangeKind.REWORDED
    return Change(kind, change.old, change.new, verdict, tuple(differences), tuple(rewordings))


def _at(span: Span | None, offset: int) -> Span | None:
    return span and replace(span, start=span.start + offset, end=span.end + offset)


def _depends_on(move: Rehoming, units: list[Unit], outcomes: dict[Pair, Outcome]) -> bool:
    """An item or a row takes its sense from its heading. A sentence does if the two are opposed."""
    found = outcomes[move.old, move.new]
    if isinstance(found, SameSenseError) or REVERSALS & {each.kind for each in found.differences}:
        return True
    is_sentence = units[-1].text.rstrip("\"')”’").endswith((".", "?", "!"))
    return not is_sentence or any(unit.block.is_item or unit.block.cells for unit in units)


def _joined(
    matches: list[Match], edits: dict[Match, list[Edit]], old: list[Unit], new: list[Unit]
) -> list[Match]:
    """A paragraph that moved is one change, however many sentences it has."""

    def is_plain(match: Match) -> bool:
        return not edits.get(match) and len(match.old) == len(match.new)

    joined: list[Match] = []
    for match in matches:
        last, i, j = joined[-1] if joined else match, match.old.start, match.new.start
        if (
            (last.old.stop, last.new.stop) == (i, j)
            and is_plain(last)
            and is_plain(match)
            and old[i - 1].block_number == old[i].block_number
            and new[j - 1].block_number == new[j].block_number
        ):
            joined[-1] = Match(
                range(last.old.start, match.old.stop), range(last.new.start, match.new.stop)
            )
        else:
            joined.append(match)
    return joined


def _unmatched(
    old: list[Unit], new: list[Unit], matches: list[Match]
) -> Iterator[tuple[int, Change]]:
    """Each with its place in the new version."""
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


def _margin_warnings(old: Document, new: Document) -> list[str]:
    was, now = (key_of(" ".join(sorted(each.margins))) for each in (old, new))
    if not (was and now) or sorted(was.split()) == sorted(now.split()):
        return []
    a, b = (listed([quoted(text) for text in sorted(each.margins)]) for each in (old, new))
    return [f"The page headers or footers differ, which is not counted: {a} became {b}."]
