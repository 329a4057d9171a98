"""Runs the chunk aligner on the pairs of a `.wa` file, and grades it against their gold links.

The file splits its sentences into tokens in its own way, so links are translated between "their
tokens" and "our words".
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from more_itertools import chunked

from samesense.align.aligner import ChunkAligner, WordLink
from samesense.align.measure import measure, token_links
from samesense.align.model import revision
from samesense.align.passage_words import PassageWords
from samesense.align.wa_files import TAGS, AlignedPair, Alignment, Positions
from samesense.analysis.analyser import analyse
from samesense.core.messages import Message
from samesense.core.result import Relation
from samesense.core.version import __version__
from samesense.errors import InvalidInputError
from samesense.resources import catalogue
from samesense.resources.store import Resources

PAIRS_PER_BATCH = 64
LONGEST_SENTENCE = 2_000  # characters; every word is compared with every other

GoldChunks = tuple[Sequence[Positions], Sequence[Positions]]


class TaskSentence:
    """A sentence of the file, which knows the words that each of its tokens became."""

    def __init__(self, tokens: Sequence[str], passage: PassageWords) -> None:
        self.passage = passage
        starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))
        self.words_of: list[list[int]] = [[] for _ in tokens]
        for position, word in enumerate(passage.tokens):
            self.words_of[bisect_right(starts, word.start) - 1].append(position)

    def our_words(self, tokens: Positions) -> Positions:
        """The positions of the words that these tokens became."""
        return tuple(word for token in sorted(set(tokens)) for word in self.words_of[token])

    def our_chunks(self, chunks: Sequence[Positions]) -> list[Positions]:
        """The chunks as our words, without those that are only punctuation."""
        return list(filter(None, map(self.our_words, chunks)))

    def their_tokens(self, words: Positions, chunks: Sequence[Positions] | None) -> Positions:
        """The tokens that start with these words, and the punctuation between them.

        With gold `chunks`, it gives each whole chunk that has such a token.
        """
        inside = set(words)
        held = {token for token, own in enumerate(self.words_of) if own and own[0] in inside}
        if chunks is not None:
            return tuple(token for chunk in chunks if held.intersection(chunk) for token in chunk)
        marks = (token for token, own in enumerate(self.words_of) if not own)
        return tuple(sorted(held.union(token for token in marks if {token - 1, token + 1} <= held)))


def analyse_pairs(
    pairs: Sequence[AlignedPair], aligner: ChunkAligner, resources: Resources
) -> Iterator[tuple[TaskSentence, TaskSentence]]:
    """Both sentences of each pair, ready for the aligner."""
    for some_pairs in chunked(pairs, PAIRS_PER_BATCH):
        batch = [side for pair in some_pairs for side in (pair.a, pair.b)]
        analyses = analyse([" ".join(tokens) for tokens in batch], aligner.needs, resources)
        sentences = [
            TaskSentence(tokens, aligner.passage(analysis, range(len(analysis.tokens))))
            for tokens, analysis in zip(batch, analyses, strict=True)
        ]
        yield from zip(sentences[::2], sentences[1::2], strict=True)


def align_pairs(
    pairs: Sequence[AlignedPair], resources: Resources, chunks: Sequence[GoldChunks] | None = None
) -> Iterator[AlignedPair]:
    """The pairs with the aligner's links instead of their own."""
    aligner = ChunkAligner(resources)
    for number, (a, b) in enumerate(analyse_pairs(pairs, aligner, resources)):
        yield align_pair(pairs[number], a, b, aligner, chunks[number] if chunks else None)


def align_pair(
    pair: AlignedPair,
    a: TaskSentence,
    b: TaskSentence,
    aligner: ChunkAligner,
    chunks: GoldChunks | None,
) -> AlignedPair:
    """One pair with the aligner's links. Without gold `chunks`, the aligner finds its own."""
    if chunks is None:
        matches = aligner.match_passages(a.passage, b.passage)
    else:
        ours = a.our_chunks(chunks[0]), b.our_chunks(chunks[1])
        matches = aligner.match_chunks(a.passage, b.passage, *ours)
    return _with_links(pair, a, b, matches, chunks)


def _with_links(
    pair: AlignedPair,
    a: TaskSentence,
    b: TaskSentence,
    matches: list[WordLink],
    chunks: GoldChunks | None,
) -> AlignedPair:
    """The pair with these links. The task wants every token in one, so the rest become NOALI."""
    chunks_a, chunks_b = chunks or (None, None)
    unmatched = TAGS[Relation.UNMATCHED]
    found = []
    for match in matches:
        sides = a.their_tokens(match.a, chunks_a), b.their_tokens(match.b, chunks_b)
        if all(sides):
            found.append(Alignment(*sides, TAGS[match.relation], match.score))
        elif any(sides):
            found.append(Alignment(*sides, unmatched, 0))
    left_a = set(range(len(pair.a))).difference(*(each.a for each in found))
    left_b = set(range(len(pair.b))).difference(*(each.b for each in found))
    found += [Alignment((token,), (), unmatched, 0) for token in sorted(left_a)]
    found += [Alignment((), (token,), unmatched, 0) for token in sorted(left_b)]
    return replace(pair, alignments=tuple(found))


def check_lengths(pairs: Sequence[AlignedPair]) -> None:
    """Raises if a sentence is too long to align."""
    for pair in pairs:
        length = max(len(" ".join(side)) for side in (pair.a, pair.b))
        if length > LONGEST_SENTENCE:
            raise InvalidInputError(
                "wa_sentence_too_long", id=pair.id, length=length, limit=LONGEST_SENTENCE
            )


def report(
    gold: Sequence[AlignedPair], found: Sequence[AlignedPair], *, gold_chunks: bool
) -> dict[str, Any]:
    """The four measures of the `found` links, with the warnings and the signature."""
    warnings = []
    if not any(map(token_links, gold)):
        warnings.append(Message("wa_without_links"))
    models = "+".join(
        model.label for model in (catalogue.SPACY, catalogue.WORDNET, catalogue.ENCODER)
    )
    return {
        "count": len(gold),
        "gold_chunks": gold_chunks,
        **{
            name: {part: round(value, 6) for part, value in each._asdict().items()}
            for name, each in measure(gold, found).items()
        },
        "warnings": warnings,
        "signature": f"samesense:{__version__}|aligner:{revision()}|models:{models}",
    }
