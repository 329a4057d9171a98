"""Compares what the readers do not turn into text. A difference is a change that is not sure."""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise, zip_longest
from typing import NamedTuple

from samesense.core.context import checkpoint
from samesense.documents.document import Document, Format, Raw, RawKind
from samesense.errors import InvalidInputError
from samesense.jobs.diff.result import Change, ChangeKind, Excerpt
from samesense.jobs.diff.units import Unit, key_of
from samesense.jobs.diff.versions import MOST_UNITS, Version, Versions

PAGED = {Format.WORD, Format.PDF}
# Saving in another format drops these, or makes them up, while the document reads the same.
BOUND_TO_FORMAT = {
    RawKind.HIDDEN,
    RawKind.INNER_LINK,
    RawKind.NOTE_MARK,
    RawKind.CHOICES,
    RawKind.NAVIGATION,
    RawKind.SCRIPT,
    RawKind.STYLE,
    RawKind.SHAPE,
    RawKind.INDENTATION,
}
PAGE_COUNTER = re.compile(r"[-–—|·•,]? ?\bpage \d+(?: ?(?:of|/) ?\d+)?", re.IGNORECASE)
ANCHOR_LENGTH, LONGEST_SHOWN = 60, 500  # characters
MOST_FULL_SEARCHES = 2_000  # each may scan the whole text
NOT_JUDGED = "This differs, and cannot be judged. Look at it in both documents."


class _Placed(NamedTuple):
    raw: Raw
    unit: Unit | None

    @property
    def block(self) -> int | None:
        return self.unit.block_number if self.unit else None


def raw_changes(versions: Versions) -> Iterator[Change]:
    """What is in one version only, or stands by other text."""
    old, new = versions.old, versions.new
    if max(len(old.document.raw), len(new.document.raw)) > MOST_UNITS:
        raise InvalidInputError(
            f"A document has over {MOST_UNITS:,} links and pictures. Compare it in parts."
        )
    olds, news = _placed(old, new), _placed(new, old)
    partners = _partners(versions, olds, news)
    kept = set(partners.values())
    for kind in RawKind:
        if kind is RawKind.MARGIN and _are_margins_cut_differently(old.document, new.document):
            continue
        gone = [each for i, each in enumerate(olds) if each.raw.kind is kind and i not in partners]
        come = [each for j, each in enumerate(news) if each.raw.kind is kind and j not in kept]
        for a, b in zip_longest(gone, come):
            yield Change(ChangeKind.CHANGED, _excerpt(a), _excerpt(b), sure=False, note=NOT_JUDGED)


def uncompared(old: Document, new: Document) -> Iterator[str]:
    """A warning about the text that only one of the two formats can hold."""
    kinds = {each.kind for each in (*old.raw, *new.raw)}
    for kind in (RawKind.MARGIN, RawKind.HIDDEN, RawKind.NAVIGATION):
        if kind in kinds and not _is_compared(kind, old.format, new.format):
            yield f"Not compared, because the formats differ: {kind.lower()}."


def with_margins_of(document: Document, other: Document) -> Document:
    """A one-page PDF or an export has its header among its text, but the other may name it."""
    margins = _margin_words(other)
    if document.format is Format.WORD or not margins:
        return document
    body = {key_of(block.text) for block in other.blocks}
    blocks, found = list(document.blocks), []
    for end in (0, 0, -1, -1):
        text = PAGE_COUNTER.sub("", blocks[end].text)
        words = key_of(text).split()
        if (
            len(blocks) > 1
            and words
            and key_of(blocks[end].text) not in body
            and set(words) <= margins
        ):
            found.append(Raw(RawKind.MARGIN, text))
            del blocks[end]
    adopted = replace(document, blocks=blocks, raw=(*document.raw, *found))
    # Unless that gives the whole header, the words are shared by chance.
    return adopted if _margin_words(adopted) == margins else document


def _margin_words(document: Document) -> set[str]:
    texts = (each.content for each in document.raw if each.kind is RawKind.MARGIN)
    return set(key_of(" ".join(texts)).split())


def _are_margins_cut_differently(old: Document, new: Document) -> bool:
    """A PDF gives the left, the middle and the right of a header apart, and in any order."""
    counts = {sum(each.kind is RawKind.MARGIN for each in side.raw) for side in (old, new)}
    return len(counts) > 1 and _margin_words(old) == _margin_words(new)


def _is_compared(kind: RawKind, one: Format, other: Format) -> bool:
    if kind is RawKind.MARGIN:
        return {one, other} <= PAGED
    return one is other or kind not in BOUND_TO_FORMAT


def _placed(version: Version, other: Version) -> list[_Placed]:
    """The raw content that can be compared, each with the unit that it stands by."""
    if not version.document.raw:
        return []
    text, other_text = (" ".join(unit.key for unit in side.units) for side in (version, other))
    starts = list(accumulate((len(unit.key) + 1 for unit in version.units), initial=0))
    placed: dict[tuple[object, ...], _Placed] = {}
    cursor = searches = 0
    for index, raw in enumerate(version.document.raw):
        checkpoint()
        if not _is_compared(raw.kind, version.format, other.format):
            continue
        may_search = searches < MOST_FULL_SEARCHES
        if raw.kind is RawKind.HIDDEN and may_search:
            searches += 1
            key = key_of(raw.content)
            if key in other_text and key not in text:  # it is listed as added or removed
                continue
        unit = None
        if may_search and (anchor := key_of(raw.near[-2 * ANCHOR_LENGTH :])[-ANCHOR_LENGTH:]):
            if (found := text.find(anchor, cursor)) < 0:
                searches += 1
                found = text.find(anchor)
            if found >= 0:
                cursor = found
                unit = version.units[bisect_right(starts, found + len(anchor) - 1) - 1]
        # A link may come in parts, and a header once for each section.
        is_repeated = raw.kind in (RawKind.LINK, RawKind.MARGIN)
        each = _Placed(raw, unit)
        placed.setdefault((_identity(raw), each.block) if is_repeated else (index,), each)
    return list(placed.values())


def _identity(raw: Raw) -> tuple[RawKind, str]:
    is_prose = raw.kind in (RawKind.MARGIN, RawKind.HIDDEN, RawKind.COMMENT)
    return raw.kind, key_of(raw.content) if is_prose else raw.content


def _partners(versions: Versions, olds: list[_Placed], news: list[_Placed]) -> dict[int, int]:
    """For each unchanged item of the old version, its index in the new."""
    partners: dict[int, int] = {}
    by_block: dict[tuple[object, int | None], deque[int]] = defaultdict(deque)
    for j, each in enumerate(news):
        by_block[_identity(each.raw), each.block].append(j)
    for i, each in enumerate(olds):
        if each.block is None:
            continue
        for block in sorted(versions.old.partners.get(each.block, ())):
            if waiting := by_block.get((_identity(each.raw), block)):
                partners[i] = waiting.popleft()
                break
    for (i, j), (k, m) in list(pairwise(partners.items())):
        if m < j and news[j].block == news[m].block and news[j].raw.kind is news[m].raw.kind:
            partners.pop(i, None)  # exchanged within a paragraph
            partners.pop(k, None)

    # Where the text beside an item is unknown, added or removed, its content alone decides.
    taken = set(partners.values())
    rest: dict[tuple[object, bool], deque[int]] = defaultdict(deque)
    for j, each in enumerate(news):
        if j not in taken:
            rest[_identity(each.raw), each.block in versions.new.partners].append(j)
    for i, each in enumerate(olds):
        if i not in partners:
            waiting = rest[_identity(each.raw), False]
            if not waiting and each.block not in versions.old.partners:
                waiting = rest[_identity(each.raw), True]
            if waiting:
                partners[i] = waiting.popleft()
    return partners


def _excerpt(placed: _Placed | None) -> Excerpt | None:
    if placed is None:
        return None
    raw, unit = placed
    text = raw.shown or raw.content
    text = text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}…"
    return Excerpt(f"{unit.where} > {raw.kind}" if unit else raw.kind.value, text)
