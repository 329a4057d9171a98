"""The analysis of one text, as plain, immutable data that holds no spaCy or NLTK object."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from typing import TYPE_CHECKING, Annotated, NamedTuple

from pydantic import Field

from samesense.core.serialising import Serialisable
from samesense.core.value import Value

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Need(Flag):
    """The layers of analysis that a caller asks for. Each takes time."""

    NOTHING = 0
    TAGS = auto()  # tokens, lemmas and tags; every layer below brings them along
    PARSE = auto()
    ENTITIES = auto()
    CHUNKS = auto()
    VALUES = auto()
    ENCODING = auto()


@dataclass(frozen=True, slots=True)
class Span(Serialisable):
    """Counts code points in the caller's own text, so that `text` is `a[start:end]`."""

    start: int
    end: int
    text: str
    value: Annotated[str | None, Field(exclude_if=lambda value: value is None)] = None
    """The normalised value, where there is one."""


class Token(NamedTuple):
    """A word or a punctuation mark. A tuple is much faster to build than a dataclass."""

    i: int  # its index among the text's tokens
    start: int  # offsets into the original text
    end: int
    text: str  # with look-alike characters folded to ASCII
    lower: str
    lemma: str  # lower case
    pos: str  # Universal tag
    tag: str  # Penn Treebank tag
    dep: str  # empty without Need.PARSE
    head: int  # a root, and any token without Need.PARSE, is its own head
    sentence: int  # the index of its sentence


class ChunkType(StrEnum):
    """A noun, verb, prepositional, adverb or adjective phrase."""

    NP = "NP"
    VP = "VP"
    PP = "PP"
    ADVP = "ADVP"
    ADJP = "ADJP"


@dataclass(frozen=True, slots=True)
class Chunk:
    """A short phrase that does not nest, such as "the red door"."""

    type: ChunkType
    first: int  # the tokens first..stop-1
    stop: int
    head: int  # the index of its main token


@dataclass(frozen=True, slots=True)
class Entity:
    """A named entity that spaCy found."""

    label: str  # such as PERSON
    first: int  # the tokens first..stop-1
    stop: int


@dataclass(frozen=True, slots=True, eq=False)
class Encoding:
    """The sentence encoder's vectors for a text."""

    words: NDArray[np.float32]  # a contextual vector of length 1 for each token
    weights: NDArray[np.float32]  # each vector's norm before that: its weight in the sentence
    sentences: NDArray[np.float32]  # embeddings, not normalised, so that they can be summed


@dataclass(frozen=True, slots=True)
class Analysis:
    """A text with its tokens. A layer that no `Need` asked for is empty."""

    text: str
    tokens: tuple[Token, ...] = ()
    chunks: tuple[Chunk, ...] = ()
    entities: tuple[Entity, ...] = ()
    values: tuple[Value, ...] = ()
    encoding: Encoding | None = field(default=None, compare=False)

    def value_at(self) -> dict[int, Value]:
        """For each token that is part of a value, that value."""
        return {i: value for value in self.values for i in range(value.first, value.stop)}

    def span(self, first: int, stop: int, value: str | None = None) -> Span:
        """The span of the tokens first..stop-1."""
        start, end = self.tokens[first].start, self.tokens[stop - 1].end
        return Span(start, end, self.text[start:end], value)
