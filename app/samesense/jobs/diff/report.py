"""The changes between two documents as a side-by-side page, and the words that views share."""

import re
from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import Indel

from samesense.core.result import Difference, Kind
from samesense.core.wording import counted
from samesense.jobs.diff import Change, Diff
from samesense.jobs.html import render_page

Pieces = list[tuple[str, bool]]  # stretches of a text, and whether each is marked
PIECE = re.compile(r"\w+|\W")
LONGEST_MARKED = 20_000


def render_diff(diff: Diff, old_name: str, new_name: str) -> str:
    """The report, as one HTML page."""
    return render_page(
        "diff.html.jinja",
        title=f"Changes from {old_name} to {new_name}",
        diff=diff,
        summary=summary(diff),
        sections=sections(diff),
        title_of=title,
        marked=marked,
        notes=notes,
    )


def summary(diff: Diff) -> str:
    """One sentence. It calls the meaning the same only if no change is in doubt."""
    if not diff.changes:
        return "No change, apart from any formatting and numbering."
    sure, unsure, harmless = map(len, sections(diff))
    parts = ["The meaning is the same"] if diff.same_meaning else []
    if sure:
        parts.append(f"{counted(sure, 'change')} of meaning")
    if unsure:
        parts.append(f"{counted(unsure, 'possible change')} to read")
    if harmless:
        parts.append(f"{counted(harmless, 'passage')} reworded or moved")
    return f"{'; '.join(parts)}."


def sections(diff: Diff) -> tuple[list[Change], list[Change], list[Change]]:
    """The sure changes of meaning, those that are not sure, and the rewordings and moves."""
    altered = [change for change in diff.changes if change.alters_meaning]
    return (
        [change for change in altered if change.sure],
        [change for change in altered if not change.sure],
        [change for change in diff.changes if not change.alters_meaning],
    )


def title(change: Change) -> str:
    """The kind of a change, and whether it is in doubt."""
    return change.change.value if change.sure else f"{change.change} (not sure)"


def notes(change: Change) -> Iterator[str]:
    """Why a change is listed, a line for each reason."""
    if change.note:
        yield change.note
    yield from map(_describe, change.differences)


def _describe(difference: Difference) -> str:
    a, b = difference.a, difference.b
    lead = "" if difference.kind is Kind.ADDITION else f"{difference.kind}: "
    if a and b:
        return f'{lead}"{a.text}" became "{b.text}"'
    return f'{lead}"{a.text}" removed' if a else f'{lead}"{b.text if b else ""}" added'


def marked(change: Change) -> tuple[Pieces, Pieces]:
    """Every word that differs is marked, whatever the judge made of it."""
    texts = [side.text if side else "" for side in (change.old, change.new)]
    if not all(texts) or max(map(len, texts)) > LONGEST_MARKED:
        return [(texts[0], False)], [(texts[1], False)]
    a, b = map(PIECE.findall, texts)
    steps = [step for step in Indel.opcodes(a, b) if step.tag == "equal"]
    return (
        _pieces(a, {at for step in steps for at in range(step.src_start, step.src_end)}),
        _pieces(b, {at for step in steps for at in range(step.dest_start, step.dest_end)}),
    )


def _pieces(words: list[str], kept: set[int]) -> Pieces:
    def is_marked(at: int) -> bool:
        if words[at].isspace():
            return 0 < at < len(words) - 1 and kept.isdisjoint((at - 1, at + 1))
        return at not in kept

    groups = groupby(range(len(words)), is_marked)
    return [("".join(words[at] for at in group), mark) for mark, group in groups]
