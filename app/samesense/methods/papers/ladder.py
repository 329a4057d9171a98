"""The chunk paper's matching score: 3 same term or synonym, 2 hypernym, 1 common ancestor."""

from collections.abc import Hashable, Iterable, Sequence
from enum import IntEnum, StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from samesense.core.text import Analysis, Chunk, ChunkType, Token
from samesense.core.value import Value
from samesense.methods.papers.terms import has_letter_or_digit, is_punctuation, is_term
from samesense.resources.wordnet import CACHED_ENTRIES, WORDNET_POS, WordNet

CACHED_SENSES = 50_000


class Level(IntEnum):
    NONE = 0
    ANCESTOR = 1
    HYPERNYM = 2
    SAME = 3


class Role(StrEnum):
    PREDICATE = "predicate"
    ARGUMENT = "argument"


class Term(NamedTuple):
    forms: tuple[str, ...]  # its lexical variants
    senses: tuple[int, ...] = ()  # in its part of speech: these give its synonyms
    all_senses: tuple[int, ...] = ()  # in any part of speech: these give its hypernyms


class Terms(NamedTuple):
    """What a chunk says, wherever it stands."""

    role: Role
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
        self._hypernyms = lru_cache(CACHED_SENSES)(lambda sense: wordnet.sense(sense).hypernyms)
        self.ancestors = lru_cache(CACHED_ENTRIES)(self._ancestors)

    def pieces(self, analysis: Analysis) -> list[Piece]:
        """The text's chunks with their terms. Those of nothing but punctuation are left out."""
        values = analysis.value_at()
        return [
            Piece(chunk, terms)
            for chunk in _with_loose_terms(analysis)
            if (terms := self._terms(chunk, analysis.tokens, values))
        ]

    def level(self, a: Terms, b: Terms) -> Level:
        return Index(self, [b]).best(a).level

    def is_narrower(self, a: Terms, b: Terms) -> bool:
        return not set(b.head.all_senses).isdisjoint(self.ancestors(a.head.all_senses))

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
        role = Role.PREDICATE if chunk.type is ChunkType.VP else Role.ARGUMENT
        return Terms(role, head, tuple(terms.values()), frozenset(numbers))

    def _look_up(self, spelling: str, lemma: str, pos: str | None) -> Term:
        forms = [spelling, lemma]
        readings = self._wordnet.readings(lemma) if pos else ()
        if pos and not readings and (bases := self._wordnet.base_forms(spelling)):
            forms.append(bases[0])
            readings = self._wordnet.readings(bases[0])
        tagged = [reading for reading in readings if reading.pos == pos]
        return Term(
            tuple(dict.fromkeys(forms + [form for each in tagged for form in each.derived])),
            tuple(reading.sense for reading in tagged),
            tuple(reading.sense for reading in readings),
        )

    def _ancestors(self, senses: tuple[int, ...]) -> tuple[int, ...]:
        """One walk for all the senses, which share most of their ancestors."""
        found: set[int] = set()
        level = set(senses)
        while level:
            level = set().union(*map(self._hypernyms, level)) - found
            found |= level
        return tuple(found)


class Index:
    """Finds among many target chunks, at once, those on the highest level that any reaches."""

    def __init__(self, ladder: Ladder, targets: Sequence[Terms]) -> None:
        self._ladder = ladder
        self._heads = [target.head for target in targets]
        self._forms = bits_by_key(_forms(target) for target in targets)
        self._synonyms = bits_by_key(head.senses for head in self._heads)

    @cached_property
    def _senses(self) -> dict[Hashable, int]:
        return bits_by_key(head.all_senses for head in self._heads)

    @cached_property
    def _ancestors(self) -> dict[Hashable, int]:
        return bits_by_key(self._ladder.ancestors(head.all_senses) for head in self._heads)

    def best(self, chunk: Terms) -> Match:
        """The three passes of section 4."""
        head = chunk.head
        if found := holders(self._forms, _forms(chunk)) | holders(self._synonyms, head.senses):
            return Match(Level.SAME, found)
        if head.all_senses and self._senses:
            above = self._ladder.ancestors(head.all_senses)
            if found := holders(self._senses, above) | holders(self._ancestors, head.all_senses):
                return Match(Level.HYPERNYM, found)
            if found := holders(self._ancestors, above):
                return Match(Level.ANCESTOR, found)
        return Match(Level.NONE, 0)


def _forms(chunk: Terms) -> list[str]:
    return [form for term in chunk.terms for form in term.forms]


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
    return token.text.isdigit() or (token.tag == "CD" and has_letter_or_digit(token))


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
