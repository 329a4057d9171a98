"""Section 4 of the chunk paper: each chunk's best partner, and the cap that the pair triggers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from samesense.core.context import checkpoint
from samesense.methods.papers.ladder import (
    Index,
    Ladder,
    Level,
    Piece,
    Term,
    Terms,
    bits_by_key,
    holders,
)

NO_CAP, QUALIFIER_CAP, NUMBER_CAP = 5, 4, 3


class Partner(NamedTuple):
    piece: Piece | None
    level: Level
    cap: int = NO_CAP


class Search:
    """Sets of targets are integers with a bit for each, which keeps long texts fast."""

    def __init__(self, ladder: Ladder, targets: Sequence[Piece]) -> None:
        self._pieces: dict[Terms, list[Piece]] = {}
        for piece in targets:
            self._pieces.setdefault(piece.terms, []).append(piece)
        self._targets = list(self._pieces)
        self._roles = {target.role for target in self._targets}
        self._index = Index(ladder, self._targets)
        self._turns: Counter[Terms] = Counter()
        self._keys = bits_by_key(_keys(target.terms) for target in self._targets)
        self._numbers = bits_by_key([target.numbers] for target in self._targets)

    def partner(self, piece: Piece) -> Partner | None:
        """Among the targets on the best level, the first with the mildest cap.

        None if no target has the chunk's role or a term of it: that is no comparison.
        """
        checkpoint()
        chunk = piece.terms
        if chunk in self._pieces:
            return Partner(self._next_piece(chunk), Level.SAME)
        level, found = self._index.best(chunk)
        if level is not Level.SAME and chunk.role not in self._roles:
            return None
        if level is Level.NONE:
            return Partner(None, level)
        target, cap = next(self._among(found)), NO_CAP
        if level is not Level.ANCESTOR:
            target, cap = self._mildest(chunk, level, found)
        return Partner(self._next_piece(target), level, cap)

    def _mildest(self, chunk: Terms, level: Level, found: int) -> tuple[Terms, int]:
        agreeing = found
        if chunk.numbers:
            agreeing &= holders(self._numbers, [chunk.numbers, frozenset()])
        if not agreeing:
            return next(self._among(found)), NUMBER_CAP
        complete = agreeing
        for term in _qualifiers(chunk, level):
            complete &= holders(self._keys, _keys([term]))
        own = _keys(chunk.terms)
        for target in self._among(complete):
            if not any(
                own.isdisjoint(term.forms) and own.isdisjoint(term.senses)
                for term in _qualifiers(target, level)
            ):
                return target, NO_CAP
        return next(self._among(complete or agreeing)), QUALIFIER_CAP

    def _among(self, bits: int) -> Iterator[Terms]:
        while bits:
            lowest = bits & -bits
            yield self._targets[lowest.bit_length() - 1]
            bits ^= lowest

    def _next_piece(self, target: Terms) -> Piece:
        """Chunks that say the same take turns, so that repeats link to repeats."""
        pieces, turn = self._pieces[target], self._turns[target]
        self._turns[target] += 1
        return pieces[turn % len(pieces)]


def _qualifiers(chunk: Terms, level: Level) -> Sequence[Term]:
    """The terms that need an equal or a synonym in the other chunk.

    On level 3 the head does too: "big dog" and "big house" share a term, but must not score 5.
    """
    return chunk.terms if level is Level.SAME else [t for t in chunk.terms if t != chunk.head]


def _keys(terms: Sequence[Term]) -> set[str | int]:
    keys: set[str | int] = set()
    for term in terms:
        keys.update(term.forms, term.senses)
    return keys
