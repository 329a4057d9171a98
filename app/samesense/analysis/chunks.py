"""Cuts a text into chunks such as noun phrases.

A CRF labels the tokens as in CoNLL-2000. Its chunks are then merged to match the examples in
Glinos (2012), where a preposition and its object are one chunk.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from samesense.core.text import Chunk, ChunkType, Token
from samesense.resources.store import Resources

# The tags that can head each type, in order of preference. The last such word is the head.
NOUN_HEADS = ("NN", ("CD", "PRP", "WP", "FW", "ADD"), ("JJ", "VB"))
HEAD_TAGS: dict[str, tuple[str | tuple[str, ...], ...]] = {
    "NP": NOUN_HEADS,
    "PP": NOUN_HEADS,
    "VP": ("VB", "MD"),
    "ADJP": (("JJ", "VB"),),
    "ADVP": ("RB",),
}
# For a content word that the CRF leaves outside every chunk, by the start of its tag.
STRAY_TYPES = {"NN": "NP", "CD": "NP", "PR": "NP", "VB": "VP", "JJ": "ADJP", "RB": "ADVP"}


class RawChunk(NamedTuple):
    """A chunk without a head, of any type that the CRF knows."""

    type: str  # NP, VP, PP, ADVP, ADJP, SBAR or PRT
    first: int  # the tokens first..stop-1
    stop: int


def find_chunks(tokens: Sequence[Token], resources: Resources) -> tuple[Chunk, ...]:
    """Chunks in text order. None crosses a sentence; conjunctions and punctuation lie between."""
    return _merge_phrases(find_phrases(tokens, resources), tokens)


def find_phrases(tokens: Sequence[Token], resources: Resources) -> list[RawChunk]:
    """The unmerged chunks: a PP is the bare preposition, and a possessive starts a new NP."""
    found: list[RawChunk] = []
    for _, group in groupby(tokens, attrgetter("sentence")):
        own = list(group)
        labels = resources.chunker.labels([t.lower for t in own], [t.tag for t in own])
        found += phrases(labels, own[0].i)
    return found


def phrases(labels: Sequence[str], offset: int = 0) -> Iterator[RawChunk]:
    """Decodes B-/I-/O labels. An I- that continues nothing begins a chunk, as in conlleval."""
    kind, first = "", 0
    for index, label in enumerate([*labels, "O"], offset):
        if label[0] != "I" or label[2:] != kind:
            if kind:
                yield RawChunk(kind, first, index)
            kind, first = label[2:], index


def _merge_phrases(found: Iterable[RawChunk], tokens: Sequence[Token]) -> tuple[Chunk, ...]:
    """Joins the chunks that belong together, and finds the head of each."""
    merged: list[RawChunk] = []
    for phrase in _with_strays(found, tokens):
        if merged and _continues(merged[-1], phrase, tokens):
            merged[-1] = RawChunk(merged[-1].type, merged[-1].first, phrase.stop)
        elif phrase.type == "PRT":
            merged.append(phrase._replace(type="ADVP"))
        elif phrase.type != "SBAR":
            merged.append(phrase)
    return tuple(
        Chunk(ChunkType(part.type), part.first, part.stop, _head(part, tokens))
        for phrase in merged
        for part in _split_name(phrase, tokens)
    )


def _with_strays(found: Iterable[RawChunk], tokens: Sequence[Token]) -> Iterator[RawChunk]:
    """The chunks, and one more for each content word that the CRF left out."""
    covered = 0
    for phrase in [*found, RawChunk("", len(tokens), len(tokens))]:
        for token in tokens[covered : phrase.first]:
            if kind := STRAY_TYPES.get(token.tag[:2]):
                yield RawChunk(kind, token.i, token.i + 1)
        if phrase.type:
            yield phrase
        covered = phrase.stop


def _continues(previous: RawChunk, phrase: RawChunk, tokens: Sequence[Token]) -> bool:
    """Whether a chunk completes the one before, as a particle does a verb."""
    last, opening = tokens[previous.stop - 1], tokens[phrase.first]
    if previous.stop != phrase.first or last.sentence != opening.sentence:
        return False
    if previous.type == "VP":
        return phrase.type == "PRT" or (phrase.type == "VP" and opening.tag == "TO")
    if phrase.type == "NP" and opening.tag == "POS":
        return previous.type in ("NP", "PP")
    awaits_object = previous.type == "PP" and not any(
        token.tag.startswith(("NN", "CD", "PRP", "DT", "W", "JJ"))
        for token in tokens[previous.first + 1 : previous.stop]
    )
    return awaits_object and phrase.type in ("NP", "PP")


def _split_name(phrase: RawChunk, tokens: Sequence[Token]) -> tuple[RawChunk, ...]:
    """Splits a title from the name after it, as the paper does: "Boeing spokesman | Bob Saling"."""
    if phrase.type in ("NP", "PP"):
        name_start = phrase.stop
        while name_start > phrase.first and tokens[name_start - 1].tag.startswith("NNP"):
            name_start -= 1
        if phrase.first < name_start < phrase.stop and tokens[name_start - 1].tag in ("NN", "NNS"):
            return RawChunk(phrase.type, phrase.first, name_start), RawChunk(
                "NP", name_start, phrase.stop
            )
    return (phrase,)


def _head(phrase: RawChunk, tokens: Sequence[Token]) -> int:
    """The index of the chunk's head token."""
    backwards = range(phrase.stop - 1, phrase.first - 1, -1)
    for tags in HEAD_TAGS[phrase.type]:
        for index in backwards:
            if tokens[index].tag.startswith(tags):
                return index
    return next((index for index in backwards if tokens[index].pos != "PUNCT"), backwards[0])
