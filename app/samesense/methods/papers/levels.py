"""The matching levels of the chunk paper, which say by WordNet how well two chunks agree."""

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
    """3 for a shared term or synonymous heads, 2 for a hypernym, 1 for a common ancestor."""

    NONE = 0
    ANCESTOR = 1
    HYPERNYM = 2
    SAME = 3


class ChunkRole(StrEnum):
    """A verb phrase is a predicate, and any other chunk an argument."""

    PREDICATE = "predicate"
    ARGUMENT = "argument"


class WordNetTerm(NamedTuple):
    """A word of a chunk, with what WordNet knows of it."""

    forms: tuple[str, ...]  # its lexical variants
    senses: tuple[int, ...] = ()  # in its part of speech: these give its synonyms
    all_senses: tuple[int, ...] = ()  # in any part of speech: these give its hypernyms


class ChunkContent(NamedTuple):
    """What a chunk says, without its position, so that repeated chunks are equal."""

    role: ChunkRole
    head: WordNetTerm
    terms: tuple[WordNetTerm, ...]  # the head is one of them
    numbers: frozenset[str]


class TermChunk(NamedTuple):
    """A chunk of a text, with its terms."""

    type: ChunkType
    first: int  # the tokens first..stop-1
    stop: int
    content: ChunkContent


class BestTargets(NamedTuple):
    """The highest level that any target reaches, and the targets that reach it."""

    level: Level
    targets: int  # one bit for each target that reaches the level


class ChunkMatcher:
    """Looks up the terms of chunks in WordNet, and gives the level of two chunks."""

    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._term = lru_cache(CACHED_ENTRIES)(self._look_up)
        self._hypernyms = lru_cache(CACHED_SENSES)(lambda sense: wordnet.sense(sense).hypernyms)
        self.ancestors = lru_cache(CACHED_ENTRIES)(self._ancestors)

    def chunks(self, analysis: Analysis) -> list[TermChunk]:
        """The text's chunks with their terms. Those of nothing but punctuation are left out."""
        values = analysis.value_at()
        chunks = []
        for chunk in _with_loose_terms(analysis):
            if content := self._content(chunk, analysis.tokens, values):
                chunks.append(TermChunk(chunk.type, chunk.first, chunk.stop, content))
        return chunks

    def level(self, a: ChunkContent, b: ChunkContent) -> Level:
        """The level at which two chunks match."""
        return TargetIndex(self, [b]).best(a).level

    def is_narrower(self, a: ChunkContent, b: ChunkContent) -> bool:
        """Whether the head of `b` is a hypernym of the head of `a`."""
        return not set(b.head.all_senses).isdisjoint(self.ancestors(a.head.all_senses))

    def _content(
        self, chunk: Chunk, tokens: Sequence[Token], values: dict[int, Value]
    ) -> ChunkContent | None:
        own = tokens[chunk.first : chunk.stop]
        kept = [token for token in own if is_term(token)]
        if not kept:
            # A chunk of stop words keeps its head, or "He is." would not match itself.
            words = [token for token in (*own, tokens[chunk.head]) if not is_punctuation(token)]
            kept = words[-1:]
        terms: dict[int, WordNetTerm] = {}
        numbers = set()
        for token in kept:
            value = values.get(token.i)
            if _is_number(token):
                number = value.canonical if value else token.lower
                numbers.add(number)
                terms[token.i] = WordNetTerm((number,))
            else:
                terms[token.i] = self._term(token.lower, token.lemma, WORDNET_POS.get(token.pos))
        if not terms:
            return None
        head = terms.get(chunk.head) or terms[kept[-1].i]
        role = ChunkRole.PREDICATE if chunk.type is ChunkType.VP else ChunkRole.ARGUMENT
        return ChunkContent(role, head, tuple(terms.values()), frozenset(numbers))

    def _look_up(self, spelling: str, lemma: str, pos: str | None) -> WordNetTerm:
        forms = [spelling, lemma]
        readings = self._wordnet.readings(lemma) if pos else ()
        if pos and not readings and (bases := self._wordnet.base_forms(spelling)):
            forms.append(bases[0])
            readings = self._wordnet.readings(bases[0])
        tagged = [reading for reading in readings if reading.pos == pos]
        return WordNetTerm(
            tuple(dict.fromkeys(forms + [form for each in tagged for form in each.derived])),
            tuple(reading.sense for reading in tagged),
            tuple(reading.sense for reading in readings),
        )

    def _ancestors(self, senses: tuple[int, ...]) -> tuple[int, ...]:
        """All hypernyms of these senses, in one walk, since they share most of them."""
        found: set[int] = set()
        level = set(senses)
        while level:
            level = set().union(*map(self._hypernyms, level)) - found
            found |= level
        return tuple(found)


class TargetIndex:
    """Compares a chunk with many target chunks at once. A set of targets has a bit for each."""

    def __init__(self, matcher: ChunkMatcher, targets: Sequence[ChunkContent]) -> None:
        self._matcher = matcher
        self._heads = [target.head for target in targets]
        self._forms = bits_by_key(_forms(target) for target in targets)
        self._synonyms = bits_by_key(head.senses for head in self._heads)

    @cached_property
    def _senses(self) -> dict[Hashable, int]:
        return bits_by_key(head.all_senses for head in self._heads)

    @cached_property
    def _ancestors(self) -> dict[Hashable, int]:
        return bits_by_key(self._matcher.ancestors(head.all_senses) for head in self._heads)

    def best(self, content: ChunkContent) -> BestTargets:
        """The targets that match the chunk best, by the three passes of section 4."""
        head = content.head
        if found := holders(self._forms, _forms(content)) | holders(self._synonyms, head.senses):
            return BestTargets(Level.SAME, found)
        if head.all_senses and self._senses:
            above = self._matcher.ancestors(head.all_senses)
            if found := holders(self._senses, above) | holders(self._ancestors, head.all_senses):
                return BestTargets(Level.HYPERNYM, found)
            if found := holders(self._ancestors, above):
                return BestTargets(Level.ANCESTOR, found)
        return BestTargets(Level.NONE, 0)


def _forms(content: ChunkContent) -> list[str]:
    return [form for term in content.terms for form in term.forms]


def bits_by_key(key_lists: Iterable[Iterable[Hashable]]) -> dict[Hashable, int]:
    """For each key, an integer in which bit n is set if list n holds the key."""
    bits: dict[Hashable, int] = {}
    for index, keys in enumerate(key_lists):
        bit = 1 << index
        for key in keys:
            bits[key] = bits.get(key, 0) | bit
    return bits


def holders(bits: dict[Hashable, int], keys: Iterable[Hashable]) -> int:
    """The bits of the lists that hold any of these keys, from the result of `bits_by_key`."""
    found = 0
    for key in bits.keys() & keys:
        found |= bits[key]
    return found


def _is_number(token: Token) -> bool:
    return token.text.isdigit() or (token.tag == "CD" and has_letter_or_digit(token))


def _with_loose_terms(analysis: Analysis) -> list[Chunk]:
    """The chunks, and one more for each term outside them, such as an emoji or "yes"."""
    chunks = list(analysis.chunks)
    inside = {index for chunk in chunks for index in range(chunk.first, chunk.stop)}
    chunks += [
        Chunk(ChunkType.NP, token.i, token.i + 1, token.i)
        for token in analysis.tokens
        if token.i not in inside and is_term(token)
    ]
    return sorted(chunks, key=lambda chunk: chunk.first)
