"""What the two methods of Glinos (2012) share: the chunks, their order, and their links."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from samesense.core.options import WordSimilarity
from samesense.core.result import Comparison, Coverage, Link, Relation, Term
from samesense.core.text import Analysis, Need, Span
from samesense.core.wordlists import short_hash
from samesense.methods.papers.common import compare_strings, unmatched_links
from samesense.methods.papers.ladder import Ladder, Level, Piece
from samesense.methods.protocol import Method
from samesense.resources import catalogue
from samesense.resources.chunker import CHUNKER_WEIGHTS
from samesense.resources.store import Resources


class PiecePair(NamedTuple):
    longer: Piece
    shorter: Piece
    level: Level


class ScoredPair(NamedTuple):
    score: float
    pairings: list[PiecePair]
    breakdown: tuple[Term, ...]  # `_a` is the longer text


class ChunkMethod(Method):
    needs = Need.TAGS | Need.CHUNKS | Need.VALUES

    def __init__(self, resources: Resources, word_similarity: WordSimilarity) -> None:
        super().__init__(resources, word_similarity)
        self.ladder = Ladder(resources.wordnet)

    def sources(self) -> dict[str, str]:
        return {
            "tagger": catalogue.SPACY.label,
            "chunker": short_hash(CHUNKER_WEIGHTS),
            "lexicon": catalogue.WORDNET.label,
        }

    @abstractmethod
    def score(self, longer: Sequence[Piece], shorter: Sequence[Piece]) -> ScoredPair: ...

    def compare(self, a: Analysis, b: Analysis, *, links: bool) -> Comparison:
        pieces_a, pieces_b = self.ladder.pieces(a), self.ladder.pieces(b)
        if not pieces_a or not pieces_b:
            return compare_strings(a, b)
        if length(a, pieces_a) >= length(b, pieces_b):
            return self._compare(a, pieces_a, b, pieces_b, links)
        return self._compare(b, pieces_b, a, pieces_a, links).mirrored()

    def _compare(
        self, a: Analysis, longer: list[Piece], b: Analysis, shorter: list[Piece], links: bool
    ) -> Comparison:
        score, pairings, breakdown = self.score(longer, shorter)
        matched = sorted((each for each in pairings if each.level), key=lambda each: each.level)
        best_a = {each.longer.chunk.first: each.level for each in matched}
        best_b = {each.shorter.chunk.first: each.level for each in matched}
        coverage = Coverage(
            sum(best_a.values()) / (Level.SAME * len(longer)),
            sum(best_b.values()) / (Level.SAME * len(shorter)),
        )
        found = []
        if links:
            matched.sort(key=lambda each: each.longer.chunk.first)
            found = [self._link(a, b, each) for each in matched]
            found += unmatched_links(found, _spans(a, longer), _spans(b, shorter))
        return Comparison(score, links=tuple(found), coverage=coverage, breakdown=breakdown)

    def _link(self, a: Analysis, b: Analysis, pairing: PiecePair) -> Link:
        relation = Relation.EQUIVALENT if pairing.level is Level.SAME else Relation.RELATED
        if pairing.level is Level.HYPERNYM:
            is_narrower = self.ladder.is_narrower(pairing.longer.terms, pairing.shorter.terms)
            relation = Relation.A_MORE_SPECIFIC if is_narrower else Relation.B_MORE_SPECIFIC
        spans = _spans(a, [pairing.longer]), _spans(b, [pairing.shorter])
        return Link(*spans, relation, 5 * pairing.level / Level.SAME)


def length(analysis: Analysis, pieces: Sequence[Piece]) -> tuple[int, int, str]:
    """The longer text has more chunks. Ties are broken, or the order of the two would matter."""
    return len(pieces), len(analysis.tokens), analysis.text


def _spans(analysis: Analysis, pieces: Sequence[Piece]) -> tuple[Span, ...]:
    return tuple(analysis.span(piece.chunk.first, piece.chunk.stop) for piece in pieces)
