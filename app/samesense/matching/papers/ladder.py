"""The chunk paper's matching score: 3 same term or synonym, 2 hypernym, 1 common ancestor."""

from collections.abc import Hashable, Iterable, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from samesense.matching.papers.terms import is_punctuation, is_term
from samesense.resources.wordnet import CACHED_ENTRIES, WORDNET_POS, WordNet
from samesense.text import Analysis, Chunk, ChunkType, Token
from samesense.value import Value


class Level(IntEnum):
    NONE = 0
    ANCESTOR = 1
    HYPERNYM = 2
    SAME = 3


class Term(NamedTuple):
    forms: tuple[str, ...]  # its lexical variants
    senses: tuple[int, ...] = ()


class Terms(NamedTuple):
    """What a chunk says, wherever it stands."""

    head: Term
    terms: tuple[Term, ...]  # the head is one of them
    numbers: frozenset[str]


class Piece(NamedTuple):
    chunk: Chunk
    terms: Terms


class Match(NamedTuple):
    level: Level
    targets: int  # one bit for each target that reaches the level


class Ladder:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._term = lru_cache(CACHED_ENTRIES)(self._look_up)
        self.ancestors = lru_cache(CACHED_ENTRIES)(self._ancestors)

    def pieces(self, analysis: Analysis) -> list[Piece]:
        """The text's chunks with their terms. Those of nothing but punctuation are left out."""
        values = {i: value for value in analysis.values for i in range(value.first, value.stop)}
        return [
            Piece(chunk, terms)
            for chunk in _with_loose_terms(analysis)
            if (terms := self._terms(chunk, analysis.tokens, values))
        ]

    def level(self, a: Terms, b: Terms) -> Level:
        return Index(self, [b]).best(a).level

    def is_narrower(self, a: Terms, b: Terms) -> bool:
        return not set(b.head.senses).isdisjoint(self.ancestors(a.head.senses))

    def _terms(
        self, chunk: Chunk, tokens: Sequence[Token], values: dict[int, Value]
    ) -> Terms | None:
        own = tokens[chunk.first : chunk.stop]
        kept = [token for token in own if is_term(token)]
        if not kept:  # "is" and "he" keep their head, or no text with them would match itself
            kept = [token for token in (*own, tokens[chunk.head]) if not is_punctuation(token)][-1:]
        terms: dict[int, Term] = {}
        numbers = set()
        for token in kept:
            value = values.get(token.i)
            if _is_number(token):
                number = value.canonical if value else token.lower
                numbers.add(number)
                terms[token.i] = Term((number,))
            else:
                terms[token.i] = self._term(token.lower, token.lemma, WORDNET_POS.get(token.pos))
        if not terms:
            return None
        head = terms.get(chunk.head) or terms[kept[-1].i]
        return Terms(head, tuple(terms.values()), frozenset(numbers))

    def _look_up(self, spelling: str, lemma: str, pos: str | None) -> Term:
        forms = [spelling, lemma]
        senses = self._wordnet.senses(lemma, pos) if pos else []
        if pos and not senses:
            for base in self._wordnet.base_forms(spelling, pos):
                forms.append(base)
                senses += self._wordnet.senses(base, pos)
        return Term(tuple(dict.fromkeys(forms)), tuple(senses))

    def _ancestors(self, senses: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(frozenset().union(*map(self._wordnet.ancestors, senses)))


class Index:
    """Finds among many target chunks, at once, those on the highest level that any reaches."""

    def __init__(self, ladder: Ladder, targets: Sequence[Terms]) -> None:
        self._ladder = ladder
        self._targets = targets
        self._forms = bits_by_key(
            [f for term in each.terms for f in term.forms] for each in targets
        )
        self._heads = bits_by_key(each.head.senses for each in targets)

    @cached_property
    def _above_heads(self) -> dict[Hashable, int]:
        return bits_by_key(self._ladder.ancestors(each.head.senses) for each in self._targets)

    def best(self, chunk: Terms) -> Match:
        """The three passes of section 4."""
        senses = chunk.head.senses
        forms = (form for term in chunk.terms for form in term.forms)
        if found := holders(self._forms, forms) | holders(self._heads, senses):
            return Match(Level.SAME, found)
        if senses and self._heads:
            above = self._ladder.ancestors(senses)
            if found := holders(self._heads, above) | holders(self._above_heads, senses):
                return Match(Level.HYPERNYM, found)
            if found := holders(self._above_heads, above):
                return Match(Level.ANCESTOR, found)
        return Match(Level.NONE, 0)


def bits_by_key(key_lists: Iterable[Iterable[Hashable]]) -> dict[Hashable, int]:
    """For each key, one bit for each of the lists that hold it."""
    bits: dict[Hashable, int] = {}
    for place, keys in enumerate(key_lists):
        bit = 1 << place
        for key in keys:
            bits[key] = bits.get(key, 0) | bit
    return bits


def holders(bits: dict[Hashable, int], keys: Iterable[Hashable]) -> int:
    found = 0
    for key in bits.keys() & keys:
        found |= bits[key]
    return found


def _is_number(token: Token) -> bool:
    return token.text.isdigit() or (token.tag == "CD" and any(map(str.isalnum, token.text)))


def _with_loose_terms(analysis: Analysis) -> list[Chunk]:
    """A term outside every chunk, such as an emoji or "yes", becomes an argument of its own."""
    chunks = list(analysis.chunks)
    inside = {place for chunk in chunks for place in range(chunk.first, chunk.stop)}
    chunks += [
        Chunk(ChunkType.NP, token.i, token.i + 1, token.i)
        for token in analysis.tokens
        if token.i not in inside and is_term(token)
    ]
    return sorted(chunks, key=lambda chunk: chunk.first)
