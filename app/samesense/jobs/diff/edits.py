"""What differs between two matching texts, and what the judge makes of it."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from samesense.core.context import checkpoint
from samesense.core.options import Task
from samesense.core.result import Difference, Kind, Rewording, Verdict
from samesense.core.text import Span
from samesense.documents.document import CELL_GAP, EMPTY_BOX, TICKED_BOX, Format
from samesense.engine import Comparer, Outcome, Pair
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.diff.pairing import Match
from samesense.jobs.diff.references import References
from samesense.jobs.diff.result import Change, ChangeKind, Excerpt
from samesense.jobs.diff.units import Unit, key_of, text_of
from samesense.jobs.diff.versions import Versions
from samesense.judge.policy import is_rewording
from samesense.judge.profile import Profile

BATCH_SIZE = 8  # other callers get the engine between batches
MERGES_CELLS = {Format.WORD, Format.HTML}
SYMBOL_CATEGORIES = {"Sm", "So", "Co"}


class Edit(NamedTuple):
    """A stretch of each text to judge: the whole of it, or one cell of a row."""

    texts: Pair
    old_start: int = 0
    new_start: int = 0


class Edits(NamedTuple):
    edits: list[Edit]  # none if only formatting or numbering differs
    strays: list[str]  # the cross-references that now point at other text


class _Finding(NamedTuple):
    kind: ChangeKind
    sure: bool
    verdict: Verdict | None
    differences: tuple[Difference, ...] = ()
    rewordings: tuple[Rewording, ...] = ()


def find_edits(versions: Versions, match: Match, references: References) -> Edits:
    """What is left to judge in a match."""
    a, b = versions.units(match)
    if len(a) == len(b) == 1 and 0 < len(a[0].block.cells) == len(b[0].block.cells):
        return _cell_edits(versions, a[0], b[0], references)
    before, after = (" ".join(unit.key for unit in units) for units in (a, b))
    before, strays = references.follow(before, after, a[0], b[0])
    before, after = before.replace(" . ", " "), after.replace(" . ", " ")
    if a[0].block.is_heading or b[0].block.is_heading:
        is_styled = before.isupper() or after.isupper() or before.istitle() or after.istitle()
        before, after = (before.lower(), after.lower()) if is_styled else (before, after)
    return Edits([] if before == after else [Edit((text_of(a), text_of(b)))], strays)


def _cell_edits(versions: Versions, a: Unit, b: Unit, references: References) -> Edits:
    """Cell by cell, since a value means something else in another column."""
    was, now = a.block.cells, b.block.cells
    # A format that cannot merge cells leaves the covered ones blank.
    is_blank_covered = not {versions.old.format, versions.new.format} <= MERGES_CELLS
    covered = a.block.spanned ^ b.block.spanned if is_blank_covered else frozenset()
    found = Edits([], [])
    for column, (x, y, i, j) in enumerate(zip(was, now, _starts(was), _starts(now), strict=False)):
        if column in covered and not (x and y):
            continue
        after = key_of(y)
        before, strays = references.follow(after if x == y else key_of(x), after, a, b)
        found.strays.extend(strays)
        if before != after:
            found.edits.append(Edit((x, y), i, j))
    return found


def _starts(cells: tuple[str, ...]) -> Iterator[int]:
    return accumulate((len(cell) + len(CELL_GAP) for cell in cells), initial=0)


def judge_pairs(engine: Comparer, pairs: list[Pair], profile: Profile) -> dict[Pair, Outcome]:
    """Each pair's comparison, or the error that kept it from being judged."""
    limit = engine.settings.max_document_edits
    if len(pairs) > limit:
        raise InvalidInputError(
            f"The documents differ in {len(pairs):,} places, and the limit is {limit:,}. "
            "Compare them in parts, or raise SAMESENSE_MAX_DOCUMENT_EDITS."
        )
    outcomes: list[Outcome] = []
    for start in range(0, len(pairs), BATCH_SIZE):
        checkpoint()
        batch = pairs[start : start + BATCH_SIZE]
        outcomes += engine.compare_each(batch, task=Task.MEANING, profile=profile, links=False)
    return dict(zip(pairs, outcomes, strict=True))


def judged(old: Excerpt, new: Excerpt, edits: list[Edit], outcomes: dict[Pair, Outcome]) -> Change:
    """A rewording if every edit is one. A change is sure if any of its edits surely is one."""
    findings = [_finding(edit.texts, outcomes[edit.texts]) for edit in edits]
    differences, rewordings = [], []
    for (_, i, j), found in zip(edits, findings, strict=True):
        differences += [Difference(d.kind, _at(d.a, i), _at(d.b, j)) for d in found.differences]
        rewordings += [Rewording(_at(r.a, i), _at(r.b, j)) for r in found.rewordings]
    others = {found.verdict for found in findings} - {Verdict.EQUIVALENT}
    changed = [found for found in findings if found.kind is ChangeKind.CHANGED]
    return Change(
        ChangeKind.CHANGED if changed else ChangeKind.REWORDED,
        old,
        new,
        Verdict.CONFLICT if len(others) > 1 else next(iter(others), Verdict.EQUIVALENT),
        tuple(differences),
        tuple(rewordings),
        sure=not changed or any(found.sure for found in changed),
    )


def _finding(texts: Pair, outcome: Outcome) -> _Finding:
    if isinstance(outcome, SameSenseError):
        return _Finding(ChangeKind.CHANGED, False, None)
    if not all(texts):  # a cell was filled or emptied
        verdict = Verdict.A_SAYS_MORE if texts[0] else Verdict.B_SAYS_MORE
        a, b = (Span(0, len(text), text) if text else None for text in texts)
        return _Finding(ChangeKind.CHANGED, True, verdict, (Difference(Kind.ADDITION, a, b),))
    # The judge reads words, so it cannot vouch for a tick or a sign.
    was, now = map(_symbols, texts)
    if len(was) == len(now) and {EMPTY_BOX, TICKED_BOX} in map(set, zip(was, now, strict=True)):
        return _Finding(ChangeKind.CHANGED, True, Verdict.CONFLICT)
    is_reworded = is_rewording(outcome) and was == now
    return _Finding(
        ChangeKind.REWORDED if is_reworded else ChangeKind.CHANGED,
        is_reworded or bool(outcome.sure and not outcome.same),
        outcome.verdict,
        outcome.differences,
        outcome.rewordings,
    )


def _symbols(text: str) -> list[str]:
    return [char for char in key_of(text) if unicodedata.category(char) in SYMBOL_CATEGORIES]


def _at(span: Span | None, offset: int) -> Span | None:
    return span and replace(span, start=span.start + offset, end=span.end + offset)
