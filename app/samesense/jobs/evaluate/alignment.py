"""Runs the chunk aligner on the task's sentences, whose tokens are not ours."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from samesense.align.aligner import ChunkAligner, Match
from samesense.align.learned import revision
from samesense.align.measure import measure, token_links
from samesense.align.stretch import Stretch
from samesense.align.wa_files import TAGS, AlignedPair, Alignment, Places
from samesense.analysis.analyser import analyse
from samesense.core.result import Relation
from samesense.core.version import __version__
from samesense.errors import InvalidInputError
from samesense.resources import catalogue
from samesense.resources.store import Resources

PAIRS_PER_BATCH = 64
LONGEST_SENTENCE = 2_000  # characters; every word is compared with every other

GoldChunks = tuple[Sequence[Places], Sequence[Places]]


class Sentence:
    """A sentence of the task, with the way from its tokens to our words and back."""

    def __init__(self, tokens: Sequence[str], passage: Stretch) -> None:
        self.passage = passage
        starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))
        self.words_of: list[list[int]] = [[] for _ in tokens]
        for place, word in enumerate(passage.tokens):
            self.words_of[bisect_right(starts, word.start) - 1].append(place)

    def our_words(self, tokens: Places) -> Places:
        return tuple(word for token in sorted(set(tokens)) for word in self.words_of[token])

    def our_chunks(self, chunks: Sequence[Places]) -> list[Places]:
        return list(filter(None, map(self.our_words, chunks)))

    def their_tokens(self, words: Places, chunks: Sequence[Places] | None) -> Places:
        """A token goes where its first word goes; punctuation goes with what surrounds it."""
        inside = set(words)
        held = {n for n, own in enumerate(self.words_of) if own and own[0] in inside}
        if chunks is not None:
            return tuple(n for chunk in chunks if held.intersection(chunk) for n in chunk)
        marks = (n for n, own in enumerate(self.words_of) if not own)
        return tuple(sorted(held.union(n for n in marks if {n - 1, n + 1} <= held)))


def prepare(
    pairs: Sequence[AlignedPair], aligner: ChunkAligner, resources: Resources
) -> Iterator[tuple[Sentence, Sentence]]:
    for first in range(0, len(pairs), PAIRS_PER_BATCH):
        batch = [
            side for pair in pairs[first : first + PAIRS_PER_BATCH] for side in (pair.a, pair.b)
        ]
        analyses = analyse([" ".join(tokens) for tokens in batch], aligner.needs, resources)
        sentences = [
            Sentence(tokens, aligner.passage(analysis, range(len(analysis.tokens))))
            for tokens, analysis in zip(batch, analyses, strict=True)
        ]
        yield from zip(sentences[::2], sentences[1::2], strict=True)


def align_pairs(
    pairs: Sequence[AlignedPair], resources: Resources, chunks: Sequence[GoldChunks] | None = None
) -> Iterator[AlignedPair]:
    """The pairs with our alignments in the place of theirs."""
    aligner = ChunkAligner(resources)
    for number, (a, b) in enumerate(prepare(pairs, aligner, resources)):
        yield align_pair(pairs[number], a, b, aligner, chunks[number] if chunks else None)


def align_pair(
    pair: AlignedPair, a: Sentence, b: Sentence, aligner: ChunkAligner, chunks: GoldChunks | None
) -> AlignedPair:
    if chunks is None:
        matches = aligner.match_passages(a.passage, b.passage)
    else:
        ours = a.our_chunks(chunks[0]), b.our_chunks(chunks[1])
        matches = aligner.match_chunks(a.passage, b.passage, *ours)
    return with_matches(pair, a, b, matches, chunks)


def with_matches(
    pair: AlignedPair, a: Sentence, b: Sentence, matches: list[Match], chunks: GoldChunks | None
) -> AlignedPair:
    """The task wants every token in an alignment, so what is left over becomes NOALI."""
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
    for pair in pairs:
        if (length := max(len(" ".join(side)) for side in (pair.a, pair.b))) > LONGEST_SENTENCE:
            raise InvalidInputError(
                f"Pair {pair.id} has a sentence of {length:,} characters, and the limit is "
                f"{LONGEST_SENTENCE:,}. Give one sentence a side."
            )


def report(
    gold: Sequence[AlignedPair], found: Sequence[AlignedPair], *, gold_chunks: bool
) -> dict[str, Any]:
    warnings = []
    if not any(map(token_links, gold)):
        warnings.append("The gold file links no tokens, so every measure is 0.")
    models = catalogue.SPACY, catalogue.WORDNET, catalogue.ENCODER
    return {
        "count": len(gold),
        "gold_chunks": gold_chunks,
        **{
            name: {part: round(value, 6) for part, value in each._asdict().items()}
            for name, each in measure(gold, found).items()
        },
        "warnings": warnings,
        "signature": f"samesense:{__version__}|aligner:{revision()}|"
        + "models:"
        + "+".join(model.label for model in models),
    }
