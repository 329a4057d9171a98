"""Li, McLean, Bandar, O'Shea and Crockett (2006), as the matching paper outlines it.

Every word takes its most similar word in the other text, whether or not that is taken already.
score = 5 * (0.8 * semantic similarity + 0.2 * word order similarity)
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesense.core.options import WordSimilarity
from samesense.core.result import Comparison, Coverage, Link, Relation, Term
from samesense.core.text import Analysis, Need, Span, Token
from samesense.methods.papers.common import all_words, compare_strings, edge_link
from samesense.methods.papers.terms import is_term
from samesense.methods.papers.words import ComparableWord, WordMeasure
from samesense.methods.protocol import Method
from samesense.resources import catalogue
from samesense.resources.store import Resources

SEMANTIC_SHARE = 0.8
LEAST_FOR_ORDER = 0.4  # a less similar match does not count for word order
# Word counts come from WordNet's sense-tagged part of the Brown corpus, which has no stop words.
CORPUS_WORDS = 360_000
STOP_WORD_COUNT = 1_000

Vector = NDArray[np.float64]


class Vocabulary(NamedTuple):
    """One text's distinct words."""

    words: list[ComparableWord]
    occurrences: list[list[Token]]
    positions: Vector  # of each word's first occurrence, from 1
    information: Vector


class BestMatches(NamedTuple):
    """For each word of one text, its most similar word in the other."""

    indexes: NDArray[np.intp]
    similarities: Vector


class Greedy(Method):
    """Compares two texts' semantic vectors and word order vectors over their joint word set."""

    summary = "Each word's best match, weighted by information content, and word order (Li et al.)"
    needs = Need.TAGS

    def __init__(self, resources: Resources, word_similarity: WordSimilarity) -> None:
        super().__init__(resources, word_similarity)
        self._measure = WordMeasure(resources, WordSimilarity.VECTORS)

    def sources(self) -> dict[str, str]:
        return self._measure.sources() | {"lexicon": catalogue.WORDNET.label}

    def compare(self, a: Analysis, b: Analysis, *, links: bool) -> Comparison:
        own_a, own_b = self._vocabulary(a), self._vocabulary(b)
        if not own_a.words or not own_b.words:
            return compare_strings(a, b)
        best_a, best_b = self._best(own_a, own_b), self._best(own_b, own_a)
        # The joint word set is all of a's words, then those of b that a lacks.
        new = best_b.similarities < 1
        a_in_a, a_in_b = _entries(own_a, own_b, best_a)
        b_in_b, b_in_a = _entries(own_b, own_a, best_b)
        meaning_a, order_a = np.hstack([a_in_a, b_in_a[:, new]])
        meaning_b, order_b = np.hstack([a_in_b, b_in_b[:, new]])
        norm = np.linalg.norm
        semantic = float(meaning_a @ meaning_b / (norm(meaning_a) * norm(meaning_b)))
        word_order = float(1 - norm(order_a - order_b) / norm(order_a + order_b))
        found: list[Link] = []
        if links:
            found += _links(a, own_a, b, own_b, best_a)
            from_b = zip(_links(b, own_b, a, own_a, best_b), new, strict=True)
            found += [link.mirrored() for link, is_new in from_b if is_new]
        return Comparison(
            score=5 * (SEMANTIC_SHARE * semantic + (1 - SEMANTIC_SHARE) * word_order),
            links=tuple(dict.fromkeys(found)),
            coverage=Coverage(_coverage(own_a, best_a), _coverage(own_b, best_b)),
            breakdown=(Term("semantic", semantic), Term("word_order", word_order)),
        )

    def _vocabulary(self, analysis: Analysis) -> Vocabulary:
        occurrences: dict[str, list[Token]] = {}
        positions: dict[str, int] = {}
        lemmas: dict[str, str] = {}  # the tagger may give one spelling two lemmas: keep the first
        for position, token in enumerate(all_words(analysis), 1):
            lemma = lemmas.setdefault(token.lower, token.lemma)
            occurrences.setdefault(lemma, []).append(token)
            positions.setdefault(lemma, position)
        firsts = [tokens[0] for tokens in occurrences.values()]
        return Vocabulary(
            self._measure.words(firsts),
            list(occurrences.values()),
            np.array(list(positions.values()), float),
            np.array([self._information(token) for token in firsts]),
        )

    def _information(self, token: Token) -> float:
        """The word's information content, from 0 for the commonest to 1 for an unseen one."""
        count = STOP_WORD_COUNT
        if is_term(token):
            count = sum(reading.uses for reading in self.resources.wordnet.readings(token.lemma))
        return 1 - math.log(count + 1) / math.log(CORPUS_WORDS + 1)

    def _best(self, own: Vocabulary, other: Vocabulary) -> BestMatches:
        blocks = self._measure.weigh(own.words, other.words)
        indexes, values = zip(*((each.argmax(1), each.max(1)) for each in blocks), strict=True)
        return BestMatches(np.concatenate(indexes), np.concatenate(values, dtype=float).round(4))


def _entries(own: Vocabulary, other: Vocabulary, best: BestMatches) -> tuple[Vector, Vector]:
    """What a text's words put into its own semantic and order vectors, and into the other's."""
    meaning = best.similarities * own.information * other.information[best.indexes]
    order = np.where(best.similarities >= LEAST_FOR_ORDER, other.positions[best.indexes], 0)
    return np.array([own.information**2, own.positions]), np.array([meaning, order])


def _coverage(own: Vocabulary, best: BestMatches) -> float:
    return float(np.average(best.similarities, weights=own.information))


def _links(
    text: Analysis, own: Vocabulary, other_text: Analysis, other: Vocabulary, best: BestMatches
) -> Iterator[Link]:
    """A link for each of the text's words, as side a."""
    for tokens, index, similarity in zip(own.occurrences, *best, strict=True):
        spans = _spans(text, tokens)
        if similarity:
            partners = other.occurrences[index]
            if similarity < 1:  # only equal words link every repeat, or the links grow too large
                partners = partners[:1]
            yield edge_link(spans, _spans(other_text, partners), float(similarity))
        else:
            yield Link(spans, (), Relation.UNMATCHED, 0.0)


def _spans(analysis: Analysis, tokens: list[Token]) -> tuple[Span, ...]:
    return tuple(analysis.span(token.i, token.i + 1) for token in tokens)
