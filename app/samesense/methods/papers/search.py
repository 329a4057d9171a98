"""Section 4 of the chunk paper: each chunk's best partner, and the cap that the pair triggers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from samesense.core.context import checkpoint
from samesense.methods.papers.levels import (
    ChunkContent,
    ChunkMatcher,
    Level,
    TargetIndex,
    TermChunk,
    WordNetTerm,
    bits_by_key,
    holders,
)

# The highest score of a pair in which two matched chunks differ by a qualifier, or by a number.
NO_CAP, QUALIFIER_CAP, NUMBER_CAP = 5, 4, 3


class Partner(NamedTuple):
    """The best match of a chunk. Its `chunk` is None if nothing matches at any level."""

    chunk: TermChunk | None
    level: Level
    cap: int = NO_CAP


class PartnerSearch:
    """Finds partners among the target chunks.

    A set of targets is an integer with a bit for each, which keeps long texts fast.
    """

    def __init__(self, matcher: ChunkMatcher, targets: Sequence[TermChunk]) -> None:
        self._chunks: dict[ChunkContent, list[TermChunk]] = {}
        for chunk in targets:
            self._chunks.setdefault(chunk.content, []).append(chunk)
        self._targets = list(self._chunks)
        self._roles = {target.role for target in self._targets}
        self._index = TargetIndex(matcher, self._targets)
        self._times_used: Counter[ChunkContent] = Counter()
        self._keys = bits_by_key(_keys(target.terms) for target in self._targets)
        self._numbers = bits_by_key([target.numbers] for target in self._targets)

    def partner(self, chunk: TermChunk) -> Partner | None:
        """The first target with the mildest cap, among those on the best level.

        It is None if no target shares the chunk's role or a term, which counts as no comparison.
        """
        checkpoint()
        content = chunk.content
        if content in self._chunks:
            return Partner(self._next_chunk(content), Level.SAME)
        level, found = self._index.best(content)
        if level is not Level.SAME and content.role not in self._roles:
            return None
        if level is Level.NONE:
            return Partner(None, level)
        target, cap = next(self._among(found)), NO_CAP
        if level is not Level.ANCESTOR:
            target, cap = self._mildest(content, level, found)
        return Partner(self._next_chunk(target), level, cap)

    def _mildest(self, content: ChunkContent, level: Level, found: int) -> tuple[ChunkContent, int]:
        """Of the targets in `found`, the first with the highest cap, and that cap."""
        agreeing = found
        if content.numbers:
            agreeing &= holders(self._numbers, [content.numbers, frozenset()])
        if not agreeing:
            return next(self._among(found)), NUMBER_CAP
        complete = agreeing
        for term in _qualifiers(content, level):
            complete &= holders(self._keys, _keys([term]))
        own = _keys(content.terms)
        for target in self._among(complete):
            if not any(
                own.isdisjoint(term.forms) and own.isdisjoint(term.senses)
                for term in _qualifiers(target, level)
            ):
                return target, NO_CAP
        return next(self._among(complete or agreeing)), QUALIFIER_CAP

    def _among(self, bits: int) -> Iterator[ChunkContent]:
        """The targets whose bits are set, in their order."""
        while bits:
            lowest = bits & -bits
            yield self._targets[lowest.bit_length() - 1]
            bits ^= lowest

    def _next_chunk(self, target: ChunkContent) -> TermChunk:
        """The next occurrence of a target, so that repeats link to repeats."""
        chunks, used = self._chunks[target], self._times_used[target]
        self._times_used[target] += 1
        return chunks[used % len(chunks)]


def _qualifiers(content: ChunkContent, level: Level) -> Sequence[WordNetTerm]:
    """The terms that need an equal or a synonym in the other chunk.

    On level 3 the head does too: "big dog" and "big house" share a term, but must not score 5.
    """
    if level is Level.SAME:
        return content.terms
    return [term for term in content.terms if term != content.head]


def _keys(terms: Sequence[WordNetTerm]) -> set[str | int]:
    keys: set[str | int] = set()
    for term in terms:
        keys.update(term.forms, term.senses)
    return keys
