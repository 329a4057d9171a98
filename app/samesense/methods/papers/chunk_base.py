"""What the two methods of Glinos (2012) share: the chunks, their order, and their links."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from samesense.core.options import WordSimilarity
from samesense.core.result import Comparison, Coverage, Link, Relation, Term
from samesense.core.text import Analysis, Need, Span
from samesense.core.wordlists import short_hash
from samesense.methods.papers.common import compare_strings, unmatched_links
from samesense.methods.papers.levels import ChunkMatcher, Level, TermChunk
from samesense.methods.protocol import Method
from samesense.resources import catalogue
from samesense.resources.chunker import CHUNKER_WEIGHTS
from samesense.resources.store import Resources


class ChunkPair(NamedTuple):
    """A chunk of the longer text and one of the shorter, with the level at which they match."""

    longer: TermChunk
    shorter: TermChunk
    level: Level


class ScoredPair(NamedTuple):
    """The score of two texts, with the pairs of chunks and the terms behind it."""

    score: float
    pairs: list[ChunkPair]
    breakdown: tuple[Term, ...]  # `_a` is the longer text


class ChunkMethod(Method):
    """The base of both methods. It finds the chunks and makes the links, and they score."""

    needs = Need.TAGS | Need.CHUNKS | Need.VALUES

    def __init__(self, resources: Resources, word_similarity: WordSimilarity) -> None:
        super().__init__(resources, word_similarity)
        self.matcher = ChunkMatcher(resources.wordnet)

    def sources(self) -> dict[str, str]:
        return {
            "tagger": catalogue.SPACY.label,
            "chunker": short_hash(CHUNKER_WEIGHTS),
            "lexicon": catalogue.WORDNET.label,
        }

    @abstractmethod
    def score(self, longer: Sequence[TermChunk], shorter: Sequence[TermChunk]) -> ScoredPair:
        """Scores two texts by their chunks."""

    def compare(self, a: Analysis, b: Analysis, *, links: bool) -> Comparison:
        chunks_a, chunks_b = self.matcher.chunks(a), self.matcher.chunks(b)
        if not chunks_a or not chunks_b:
            return compare_strings(a, b)
        if length_key(a, chunks_a) >= length_key(b, chunks_b):
            return self._compare(a, chunks_a, b, chunks_b, links)
        return self._compare(b, chunks_b, a, chunks_a, links).mirrored()

    def _compare(
        self,
        a: Analysis,
        longer: list[TermChunk],
        b: Analysis,
        shorter: list[TermChunk],
        links: bool,
    ) -> Comparison:
        score, pairs, breakdown = self.score(longer, shorter)
        matched = sorted((each for each in pairs if each.level), key=lambda each: each.level)
        # The pairs are sorted by level, so each chunk ends up with its best one.
        best_a = {each.longer.first: each.level for each in matched}
        best_b = {each.shorter.first: each.level for each in matched}
        coverage = Coverage(
            sum(best_a.values()) / (Level.SAME * len(longer)),
            sum(best_b.values()) / (Level.SAME * len(shorter)),
        )
        found = []
        if links:
            matched.sort(key=lambda each: each.longer.first)
            found = [self._link(a, b, each) for each in matched]
            found += unmatched_links(found, _spans(a, longer), _spans(b, shorter))
        return Comparison(score, links=tuple(found), coverage=coverage, breakdown=breakdown)

    def _link(self, a: Analysis, b: Analysis, pair: ChunkPair) -> Link:
        relation = Relation.EQUIVALENT if pair.level is Level.SAME else Relation.RELATED
        if pair.level is Level.HYPERNYM:
            is_narrower = self.matcher.is_narrower(pair.longer.content, pair.shorter.content)
            relation = Relation.A_MORE_SPECIFIC if is_narrower else Relation.B_MORE_SPECIFIC
        spans = _spans(a, [pair.longer]), _spans(b, [pair.shorter])
        return Link(*spans, relation, 5 * pair.level / Level.SAME)


def length_key(analysis: Analysis, chunks: Sequence[TermChunk]) -> tuple[int, int, str]:
    """Orders texts by their number of chunks. It breaks ties, so the input order cannot matter."""
    return len(chunks), len(analysis.tokens), analysis.text


def _spans(analysis: Analysis, chunks: Sequence[TermChunk]) -> tuple[Span, ...]:
    return tuple(analysis.span(chunk.first, chunk.stop) for chunk in chunks)
