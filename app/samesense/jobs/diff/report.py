"""Shows the changes between two documents: as an HTML page, and as words that all views share."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from samesense.core.names import NAMES
from samesense.core.result import Difference, Kind
from samesense.core.wording import counted
from samesense.jobs.diff.result import Change, Diff
from samesense.jobs.html import render_page

MarkedText = list[tuple[str, bool]]  # the stretches of a text, and whether each differs
TOKEN = re.compile(r"\w+|\W")
LONGEST_MARKED = 20_000  # characters


class _Sections(NamedTuple):
    sure: list[Change]  # changes of meaning
    unsure: list[Change]
    harmless: list[Change]  # rewordings and moves


def render_diff(diff: Diff, old_name: str, new_name: str) -> str:
    """The report: one HTML page with the old and the new text side by side."""
    return render_page(
        "diff.html.jinja",
        title=f"Changes from {old_name} to {new_name}",
        diff=diff,
        summary=summary(diff),
        sections=_sections(diff),
        title_of=title,
        marked=marked,
        notes=lambda change: notes(change, NAMES["kinds"].__getitem__),
    )


def summary(diff: Diff) -> str:
    """One sentence that counts the changes: "2 changes of meaning; 1 possible change to read."."""
    if not diff.changes:
        return "No change, apart from any formatting and numbering."
    sure, unsure, harmless = map(len, _sections(diff))
    parts = ["The meaning is the same"] if diff.same_meaning else []
    if sure:
        parts.append(f"{counted(sure, 'change')} of meaning")
    if unsure:
        parts.append(f"{counted(unsure, 'possible change')} to read")
    if harmless:
        parts.append(f"{counted(harmless, 'passage')} reworded or moved")
    return f"{'; '.join(parts)}."


def _sections(diff: Diff) -> _Sections:
    altered = [change for change in diff.changes if change.alters_meaning]
    return _Sections(
        sure=[change for change in altered if change.sure],
        unsure=[change for change in altered if not change.sure],
        harmless=[change for change in diff.changes if not change.alters_meaning],
    )


def title(change: Change) -> str:
    """The kind of a change, and whether it is in doubt: "changed (not sure)"."""
    return change.change.value if change.sure else f"{change.change} (not sure)"


def notes(change: Change, kind_name: Callable[[Kind], str] = str) -> Iterator[str]:
    """Why a change is listed, a line for each reason."""
    if change.note:
        yield change.note
    for difference in change.differences:
        yield _describe(difference, kind_name(difference.kind))


def _describe(difference: Difference, kind_name: str) -> str:
    old, new = difference.a, difference.b
    kind = "" if difference.kind is Kind.ADDITION else f"{kind_name}: "
    if old and new:
        return f'{kind}"{old.text}" became "{new.text}"'
    if old:
        return f'{kind}"{old.text}" removed'
    return f'{kind}"{new.text if new else ""}" added'


def marked(change: Change) -> tuple[MarkedText, MarkedText]:
    """The old and the new text with every differing word marked, whatever the judge made of it."""
    old, new = (side.text if side else "" for side in (change.old, change.new))
    if not (old and new) or max(len(old), len(new)) > LONGEST_MARKED:
        return [(old, False)], [(new, False)]
    old_tokens, new_tokens = TOKEN.findall(old), TOKEN.findall(new)
    old_kept: set[int] = set()
    new_kept: set[int] = set()
    for step in Indel.opcodes(old_tokens, new_tokens):
        if step.tag == "equal":
            old_kept.update(range(step.src_start, step.src_end))
            new_kept.update(range(step.dest_start, step.dest_end))
    return _mark(old_tokens, old_kept), _mark(new_tokens, new_kept)


def _mark(tokens: list[str], kept: set[int]) -> MarkedText:
    def is_marked(index: int) -> bool:
        if tokens[index].isspace():  # only between two marked tokens, so that they read as one
            return 0 < index < len(tokens) - 1 and kept.isdisjoint((index - 1, index + 1))
        return index not in kept

    groups = groupby(range(len(tokens)), is_marked)
    return [("".join(tokens[index] for index in group), differs) for differs, group in groups]
