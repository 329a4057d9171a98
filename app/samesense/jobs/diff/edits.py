"""Finds what differs between two matching texts, and asks the judge whether it changes meaning."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from more_itertools import chunked

from samesense.core.context import checkpoint
from samesense.core.options import Task
from samesense.core.result import Difference, Kind, Rewording, Verdict
from samesense.core.text import Span
from samesense.documents.document import CELL_GAP, EMPTY_BOX, TICKED_BOX, DocumentFormat
from samesense.engine import Comparer, Outcome, Pair
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.diff.pairing import UnitMatch
from samesense.jobs.diff.references import CrossReferences
from samesense.jobs.diff.result import Change, ChangeKind, Excerpt
from samesense.jobs.diff.units import TextUnit, key_of, text_of
from samesense.jobs.diff.versions import Versions
from samesense.judge.policy import is_rewording
from samesense.judge.profile import Profile

BATCH_SIZE = 8  # other callers get the engine between batches
FORMATS_WITH_MERGED_CELLS = {DocumentFormat.WORD, DocumentFormat.HTML}
SYMBOL_CATEGORIES = {"Sm", "So", "Co"}  # Unicode's mathematical, other and private symbols


class Edit(NamedTuple):
    """An old and a new text to judge: a whole match, or one cell of a row."""

    texts: Pair
    old_start: int = 0  # a cell's offset in its row
    new_start: int = 0


class MatchEdits(NamedTuple):
    """All that differs within one match."""

    edits: list[Edit]  # none if only formatting or numbering differs
    redirected: list[str]  # the cross-references that now point at other text


class _JudgedEdit(NamedTuple):
    kind: ChangeKind
    sure: bool
    verdict: Verdict | None
    differences: tuple[Difference, ...] = ()
    rewordings: tuple[Rewording, ...] = ()


def find_edits(versions: Versions, match: UnitMatch, references: CrossReferences) -> MatchEdits:
    """What differs between the two sides of a match, apart from formatting and numbering."""
    old, new = versions.units(match)
    old_block, new_block = old[0].block, new[0].block
    is_one_row = len(old) == 1 and len(new) == 1 and old_block.cells
    if is_one_row and len(old_block.cells) == len(new_block.cells):
        return _cell_edits(versions, old[0], new[0], references)
    before, after = (" ".join(unit.key for unit in units) for units in (old, new))
    before, redirected = references.follow(before, after, old[0], new[0])
    # A key has no final full stop, so the inner ones would show only where the text was cut.
    before, after = before.replace(" . ", " "), after.replace(" . ", " ")
    is_heading = old_block.is_heading or new_block.is_heading
    if is_heading and any(key.isupper() or key.istitle() for key in (before, after)):
        before, after = before.lower(), after.lower()  # a heading's capitals are a style
    edits = [] if before == after else [Edit((text_of(old), text_of(new)))]
    return MatchEdits(edits, redirected)


def _cell_edits(
    versions: Versions, old: TextUnit, new: TextUnit, references: CrossReferences
) -> MatchEdits:
    """Compares two rows cell by cell, since a value means something else in another column."""
    old_cells, new_cells = old.block.cells, new.block.cells
    # A format that cannot merge cells leaves the covered ones blank.
    may_be_blank: frozenset[int] = frozenset()
    if not {versions.old.format, versions.new.format} <= FORMATS_WITH_MERGED_CELLS:
        may_be_blank = old.block.spanned ^ new.block.spanned
    found = MatchEdits([], [])
    columns = zip(old_cells, new_cells, _starts(old_cells), _starts(new_cells), strict=False)
    for column, (old_cell, new_cell, old_start, new_start) in enumerate(columns):
        if column in may_be_blank and not (old_cell and new_cell):
            continue
        after = key_of(new_cell)
        before = after if old_cell == new_cell else key_of(old_cell)
        before, redirected = references.follow(before, after, old, new)
        found.redirected.extend(redirected)
        if before != after:
            found.edits.append(Edit((old_cell, new_cell), old_start, new_start))
    return found


def _starts(cells: tuple[str, ...]) -> Iterator[int]:
    return accumulate((len(cell) + len(CELL_GAP) for cell in cells), initial=0)


def judge_pairs(engine: Comparer, pairs: list[Pair], profile: Profile) -> dict[Pair, Outcome]:
    """Each pair's comparison, or the error that kept it from being judged."""
    limit = engine.settings.max_document_edits
    if len(pairs) > limit:
        raise InvalidInputError("documents_differ_too_much", count=len(pairs), limit=limit)
    outcomes: list[Outcome] = []
    for batch in chunked(pairs, BATCH_SIZE):
        checkpoint()
        outcomes += engine.compare_each(batch, task=Task.MEANING, profile=profile, links=False)
    return dict(zip(pairs, outcomes, strict=True))


def change_from_edits(
    old: Excerpt, new: Excerpt, edits: list[Edit], outcomes: dict[Pair, Outcome]
) -> Change:
    """A rewording if every edit is one. Otherwise a change, which is sure if any edit's is."""
    judged = [_interpret(edit.texts, outcomes[edit.texts]) for edit in edits]
    differences, rewordings = [], []
    for (_, old_start, new_start), found in zip(edits, judged, strict=True):
        differences += [
            Difference(each.kind, _shifted(each.a, old_start), _shifted(each.b, new_start))
            for each in found.differences
        ]
        rewordings += [
            Rewording(_shifted(each.a, old_start), _shifted(each.b, new_start))
            for each in found.rewordings
        ]
    verdicts = {found.verdict for found in judged} - {Verdict.EQUIVALENT}
    changed = [found for found in judged if found.kind is ChangeKind.CHANGED]
    return Change(
        ChangeKind.CHANGED if changed else ChangeKind.REWORDED,
        old,
        new,
        Verdict.CONFLICT if len(verdicts) > 1 else next(iter(verdicts), Verdict.EQUIVALENT),
        tuple(differences),
        tuple(rewordings),
        sure=not changed or any(found.sure for found in changed),
    )


def _interpret(texts: Pair, outcome: Outcome) -> _JudgedEdit:
    """Whether one edit is a rewording or a change, given the comparison of its texts."""
    if isinstance(outcome, SameSenseError):
        return _JudgedEdit(ChangeKind.CHANGED, sure=False, verdict=None)
    if not all(texts):  # a cell was filled or emptied
        verdict = Verdict.A_SAYS_MORE if texts[0] else Verdict.B_SAYS_MORE
        spans = (Span(0, len(text), text) if text else None for text in texts)
        addition = Difference(Kind.ADDITION, *spans)
        return _JudgedEdit(ChangeKind.CHANGED, sure=True, verdict=verdict, differences=(addition,))
    # The judge reads words, so it cannot vouch for a tick or a sign.
    old_symbols, new_symbols = map(_symbols, texts)
    if _is_box_toggled(old_symbols, new_symbols):
        return _JudgedEdit(ChangeKind.CHANGED, sure=True, verdict=Verdict.CONFLICT)
    is_reworded = is_rewording(outcome) and old_symbols == new_symbols
    return _JudgedEdit(
        ChangeKind.REWORDED if is_reworded else ChangeKind.CHANGED,
        is_reworded or bool(outcome.sure and not outcome.same),
        outcome.verdict,
        outcome.differences,
        outcome.rewordings,
    )


def _symbols(text: str) -> list[str]:
    return [char for char in key_of(text) if unicodedata.category(char) in SYMBOL_CATEGORIES]


def _is_box_toggled(old_symbols: list[str], new_symbols: list[str]) -> bool:
    return len(old_symbols) == len(new_symbols) and any(
        set(both) == {EMPTY_BOX, TICKED_BOX} for both in zip(old_symbols, new_symbols, strict=True)
    )


def _shifted(span: Span | None, offset: int) -> Span | None:
    return replace(span, start=span.start + offset, end=span.end + offset) if span else None
