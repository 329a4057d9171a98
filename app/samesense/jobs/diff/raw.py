"""Compares raw content: the pictures, links, headers and the like that are not read as text.

It can only be found identical or not, so a difference is a change that is not sure.
"""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise, zip_longest
from typing import NamedTuple

from samesense.core.context import checkpoint
from samesense.core.messages import Message
from samesense.documents.document import Document, DocumentFormat, RawContent, RawKind
from samesense.errors import InvalidInputError
from samesense.jobs.diff.result import Change, ChangeKind, Excerpt
from samesense.jobs.diff.units import TextUnit, key_of
from samesense.jobs.diff.versions import MOST_UNITS, Version, Versions

FORMATS_WITH_PAGES = {DocumentFormat.WORD, DocumentFormat.PDF}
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
# These hold words, so users are told when they go uncompared.
NOT_COMPARED_WARNINGS = {
    RawKind.MARGIN: Message("margins_not_compared"),
    RawKind.HIDDEN: Message("hidden_text_not_compared"),
    RawKind.NAVIGATION: Message("navigation_not_compared"),
}
PAGE_COUNTER = re.compile(r"[-–—|·•,]? ?\bpage \d+(?: ?(?:of|/) ?\d+)?", re.IGNORECASE)  # Page 1/3
FIRST_TWO_AND_LAST_TWO = (0, 0, -1, -1)  # as indexes, while blocks are taken off the ends
ANCHOR_LENGTH = 60  # characters of the nearby text by which raw content finds its unit
LONGEST_SHOWN = 500  # characters
MOST_FULL_SEARCHES = 2_000  # each may scan the whole text


class _Anchored(NamedTuple):
    """Raw content, and the unit that it stands by if that is known."""

    raw: RawContent
    unit: TextUnit | None

    @property
    def block(self) -> int | None:
        """The index of that unit's block."""
        return self.unit.block_index if self.unit else None

    @property
    def identity(self) -> tuple[RawKind, str]:
        """What must be equal for two to be the same content. Typography does not count in prose."""
        is_prose = self.raw.kind in (RawKind.MARGIN, RawKind.HIDDEN, RawKind.COMMENT)
        return self.raw.kind, key_of(self.raw.content) if is_prose else self.raw.content


def raw_changes(versions: Versions) -> Iterator[Change]:
    """A change for all raw content that is in one version only, or stands by other text."""
    old, new = versions.old, versions.new
    if max(len(old.document.raw), len(new.document.raw)) > MOST_UNITS:
        raise InvalidInputError("document_too_many_links", limit=MOST_UNITS)
    olds, news = _anchor(old, new), _anchor(new, old)
    unchanged = _match_by_block(versions, olds, news)
    unchanged |= _match_by_content(versions, olds, news, unchanged)
    kept = set(unchanged.values())
    removed = [each for index, each in enumerate(olds) if index not in unchanged]
    added = [each for index, each in enumerate(news) if index not in kept]
    note = Message("raw_content_differs")
    for kind in RawKind:
        if kind is RawKind.MARGIN and _are_margins_cut_differently(old.document, new.document):
            continue
        befores = (_excerpt(each) for each in removed if each.raw.kind is kind)
        afters = (_excerpt(each) for each in added if each.raw.kind is kind)
        for before, after in zip_longest(befores, afters):
            yield Change(ChangeKind.CHANGED, before, after, sure=False, note=note)


def format_warnings(old: Document, new: Document) -> Iterator[Message]:
    """A warning for each kind of text that only one of the two formats can hold."""
    kinds = {raw.kind for raw in (*old.raw, *new.raw)}
    for kind, warning in NOT_COMPARED_WARNINGS.items():
        if kind in kinds and not _is_compared(kind, old.format, new.format):
            yield warning


def with_margins_of(document: Document, other: Document) -> Document:
    """Takes the `other` version's running header and footer out of this document's text.

    A PDF of one page, or an export as text, does not show which lines they are.
    """
    margin_words = _margin_words(other)
    if document.format is DocumentFormat.WORD or not margin_words:
        return document
    other_body = {key_of(block.text) for block in other.blocks}
    blocks, margins = list(document.blocks), []
    for end in FIRST_TWO_AND_LAST_TWO:
        text = PAGE_COUNTER.sub("", blocks[end].text)
        words = set(key_of(text).split())
        is_margin = words and words <= margin_words and key_of(blocks[end].text) not in other_body
        if is_margin and len(blocks) > 1:
            margins.append(RawContent(RawKind.MARGIN, text))
            del blocks[end]
    with_margins = replace(document, blocks=blocks, raw=(*document.raw, *margins))
    # Unless that gives the whole header and footer, the shared words are a coincidence.
    return with_margins if _margin_words(with_margins) == margin_words else document


def _margins(document: Document) -> list[str]:
    return [raw.content for raw in document.raw if raw.kind is RawKind.MARGIN]


def _margin_words(document: Document) -> set[str]:
    return set(key_of(" ".join(_margins(document))).split())


def _are_margins_cut_differently(old: Document, new: Document) -> bool:
    """A PDF gives the left, the middle and the right of a header apart, and in any order."""
    return len(_margins(old)) != len(_margins(new)) and _margin_words(old) == _margin_words(new)


def _is_compared(kind: RawKind, one: DocumentFormat, other: DocumentFormat) -> bool:
    if kind is RawKind.MARGIN:
        return {one, other} <= FORMATS_WITH_PAGES
    return one is other or kind not in BOUND_TO_FORMAT


def _anchor(version: Version, other: Version) -> list[_Anchored]:
    """A version's raw content that the other can be compared with, each with its unit."""
    if not version.document.raw:
        return []
    text, other_text = (" ".join(unit.key for unit in side.units) for side in (version, other))
    unit_starts = list(accumulate((len(unit.key) + 1 for unit in version.units), initial=0))
    anchored: list[_Anchored] = []
    seen = set()
    cursor = full_searches = 0
    for raw in version.document.raw:
        checkpoint()
        if not _is_compared(raw.kind, version.format, other.format):
            continue
        may_search = full_searches < MOST_FULL_SEARCHES
        if raw.kind is RawKind.HIDDEN and may_search:
            full_searches += 1
            key = key_of(raw.content)
            if key in other_text and key not in text:
                continue  # the other version shows it, so it is listed as added or removed text
        unit = None
        if may_search and (anchor := key_of(raw.near[-2 * ANCHOR_LENGTH :])[-ANCHOR_LENGTH:]):
            # Raw content mostly comes in the order of the text.
            if (offset := text.find(anchor, cursor)) < 0:
                full_searches += 1
                offset = text.find(anchor)
            if offset >= 0:
                cursor = offset
                unit = version.units[bisect_right(unit_starts, offset + len(anchor) - 1) - 1]
        found = _Anchored(raw, unit)
        # A link may come in parts, and a header once for each section.
        if raw.kind in (RawKind.LINK, RawKind.MARGIN):
            if (found.identity, found.block) in seen:
                continue
            seen.add((found.identity, found.block))
        anchored.append(found)
    return anchored


def _match_by_block(
    versions: Versions, olds: list[_Anchored], news: list[_Anchored]
) -> dict[int, int]:
    """For the index of each old item that still stands by the same text, its index in `news`."""
    matched: dict[int, int] = {}
    waiting: dict[tuple[object, int | None], deque[int]] = defaultdict(deque)
    for index, new in enumerate(news):
        waiting[new.identity, new.block].append(index)
    for index, old in enumerate(olds):
        if old.block is None:
            continue
        for block in sorted(versions.old.partners.get(old.block, ())):
            if copies := waiting.get((old.identity, block)):
                matched[index] = copies.popleft()
                break
    # Two items that changed places within a paragraph stand by other words.
    for (old_first, new_first), (old_second, new_second) in list(pairwise(matched.items())):
        one, other = news[new_first], news[new_second]
        if new_second < new_first and one.block == other.block and one.raw.kind is other.raw.kind:
            matched.pop(old_first, None)
            matched.pop(old_second, None)
    return matched


def _match_by_content(
    versions: Versions, olds: list[_Anchored], news: list[_Anchored], taken: dict[int, int]
) -> dict[int, int]:
    """Matches the remaining items, where the text beside one of the two is unknown or gone."""
    taken_news = set(taken.values())
    by_kept_text: dict[object, deque[int]] = defaultdict(deque)
    by_new_or_no_text: dict[object, deque[int]] = defaultdict(deque)
    for index, new in enumerate(news):
        if index not in taken_news:
            waiting = by_kept_text if new.block in versions.new.partners else by_new_or_no_text
            waiting[new.identity].append(index)
    matched = {}
    for index, old in enumerate(olds):
        if index in taken:
            continue
        copies = by_new_or_no_text[old.identity]
        if not copies and old.block not in versions.old.partners:
            copies = by_kept_text[old.identity]
        if copies:
            matched[index] = copies.popleft()
    return matched


def _excerpt(anchored: _Anchored) -> Excerpt:
    raw, unit = anchored
    text = raw.shown or raw.content
    if len(text) > LONGEST_SHOWN:
        text = f"{text[:LONGEST_SHOWN]}…"
    return Excerpt(f"{unit.where} > {raw.kind}" if unit else raw.kind.value, text)
