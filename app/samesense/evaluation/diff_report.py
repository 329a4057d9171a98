"""The changes between two documents as a side-by-side page, and the words that views share."""

import re
from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import Indel

from samesense.evaluation.pages import render_page
from samesense.jobs.diff import Change, Diff
from samesense.result import Difference, Kind
from samesense.wording import counted

Pieces = list[tuple[str, bool]]  # stretches of a text, and whether each is marked
PIECE = re.compile(r"\w+|\W")
LONGEST_MARKED = 20_000


def render_diff(diff: Diff, old_name: str, new_name: str) -> str:
    return render_page(
        "diff.html.jinja",
        title=f"Changes from {old_name} to {new_name}",
        diff=diff,
        summary=summary(diff),
        marked=marked,
        notes=notes,
    )


def summary(diff: Diff) -> str:
    if not diff.changes:
        return "No change, apart from any formatting and numbering."
    count = sum(change.alters_meaning for change in diff.changes)
    lead = f"{counted(count, 'change')} of meaning" if count else "The meaning is the same"
    rest = len(diff.changes) - count
    return f"{lead}; {counted(rest, 'passage')} reworded or moved." if rest else f"{lead}."


def notes(change: Change) -> Iterator[str]:
    if change.other_heading:
        yield "now under another heading, or in another list"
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
