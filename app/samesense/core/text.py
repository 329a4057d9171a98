"""What is known of one text. Plain, immutable data that holds no spaCy or NLTK object."""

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
    """The layers of analysis that a method pays for."""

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
    """A tuple, because a frozen dataclass takes five times as long to build."""

    i: int  # place among the text's tokens
    start: int  # offsets into the original text
    end: int
    text: str  # folded
    lower: str
    lemma: str  # lower case
    pos: str  # Universal tag
    tag: str  # Penn Treebank tag
    dep: str  # empty without Need.PARSE
    head: int  # a root, and any token without Need.PARSE, is its own head
    sentence: int


class ChunkType(StrEnum):
    NP = "NP"
    VP = "VP"
    PP = "PP"
    ADVP = "ADVP"
    ADJP = "ADJP"


@dataclass(frozen=True, slots=True)
class Chunk:
    type: ChunkType
    first: int  # the tokens first..stop-1
    stop: int
    head: int


@dataclass(frozen=True, slots=True)
class Entity:
    label: str
    first: int
    stop: int


@dataclass(frozen=True, slots=True, eq=False)
class Encoding:
    words: NDArray[np.float32]  # a contextual vector of length 1 for each token
    weights: NDArray[np.float32]  # the length each had before: how much it moves the sentence
    sentences: NDArray[np.float32]  # each sentence's summed vectors, so that sentences add up


@dataclass(frozen=True, slots=True)
class Analysis:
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
