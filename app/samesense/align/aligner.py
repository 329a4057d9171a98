"""Chunks two passages, links their chunks and labels the links."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import consecutive_groups
from scipy.special import expit

from samesense.align import linking
from samesense.align.boundaries import find_chunks
from samesense.align.chunk_table import ChunkTable
from samesense.align.features import ChunkView, pair_features, views
from samesense.align.labels import EQUIVALENT_SCORE, predict_labels
from samesense.align.model import LinkModel, load_model, revision
from samesense.align.passage_words import Floats, PassageWords, Positions, score_word_pairs
from samesense.align.words import Dictionary
from samesense.core.context import checkpoint
from samesense.core.result import Link, Relation
from samesense.core.text import Analysis, Need, Span
from samesense.resources.store import Resources


class WordLink(NamedTuple):
    """A link whose sides are positions among the words of two passages."""

    a: Positions
    b: Positions
    relation: Relation
    score: float


class ChunkAligner:
    """Says which parts of two passages correspond, and how they relate."""

    needs = Need.TAGS | Need.PARSE | Need.CHUNKS | Need.VALUES | Need.ENCODING

    def __init__(self, resources: Resources, model: LinkModel | None = None) -> None:
        """`model` replaces the shipped weights, for cross-validation."""
        self._dictionary = Dictionary(resources)
        self._model = model

    @property
    def model(self) -> LinkModel:
        """The trained models in use."""
        return self._model or load_model()

    @property
    def revision(self) -> str:
        """Names the shipped weights in a signature."""
        return revision()

    def align(self, a: Analysis, b: Analysis, range_a: range, range_b: range) -> tuple[Link, ...]:
        """Links that hold each token of the two ranges once, except for punctuation.

        They follow the order of a, and then come the chunks that only b has.
        """
        checkpoint()
        words_a, words_b = self.passage(a, range_a), self.passage(b, range_b)
        return tuple(
            Link(_spans(words_a, match.a), _spans(words_b, match.b), match.relation, match.score)
            for match in self.match_passages(words_a, words_b)
        )

    def passage(self, analysis: Analysis, within: range) -> PassageWords:
        """The words of a range of tokens, prepared for `match_passages` and `match_chunks`."""
        return PassageWords(analysis, within, self._dictionary)

    def match_passages(self, a: PassageWords, b: PassageWords) -> list[WordLink]:
        """Cuts both passages into chunks, and links those."""
        chunks_a = find_chunks(a, self.model.boundaries)
        if a.wording == b.wording:  # chunk only once: another case could lead to other tags
            return [
                WordLink(chunk, chunk, Relation.EQUIVALENT, EQUIVALENT_SCORE) for chunk in chunks_a
            ]
        return self.match_chunks(a, b, chunks_a, find_chunks(b, self.model.boundaries))

    def match_chunks(
        self,
        a: PassageWords,
        b: PassageWords,
        chunks_a: Sequence[Positions],
        chunks_b: Sequence[Positions],
    ) -> list[WordLink]:
        """Links the given chunks. Each chunk that is left over gets an `unmatched` link."""
        linked = self._link(ChunkTable(a, chunks_a), ChunkTable(b, chunks_b)) if a and b else []
        taken_a = {position for match in linked for position in match.a}
        taken_b = {position for match in linked for position in match.b}
        only_a = [
            WordLink(chunk, (), Relation.UNMATCHED, 0.0)
            for chunk in chunks_a
            if chunk[0] not in taken_a
        ]
        only_b = [
            WordLink((), chunk, Relation.UNMATCHED, 0.0)
            for chunk in chunks_b
            if chunk[0] not in taken_b
        ]
        return [*sorted(linked + only_a), *only_b]

    def _link(self, a: ChunkTable, b: ChunkTable) -> list[WordLink]:
        word_scores = score_word_pairs(a.passage, b.passage)
        probabilities = self._link_probabilities(*views(a, b, word_scores))
        groups = linking.choose_groups(probabilities, linking.identical(a, b))
        matches, differing = [], []
        for group in groups:
            sides = a.joined(group.a), b.joined(group.b)
            if a.passage.text(sides[0]) == b.passage.text(sides[1]):
                matches.append(WordLink(*sides, Relation.EQUIVALENT, EQUIVALENT_SCORE))
            else:
                differing.append(sides)
        if differing:
            sides_a, sides_b = zip(*differing, strict=True)
            both = views(
                ChunkTable(a.passage, sides_a), ChunkTable(b.passage, sides_b), word_scores
            )
            labels = predict_labels(*both, self.model)
            matches += [
                WordLink(*link, *label) for link, label in zip(differing, labels, strict=True)
            ]
        return matches

    def _link_probabilities(self, view_a: ChunkView, view_b: ChunkView) -> Floats:
        """For each pair of chunks, the probability that one link holds both."""
        a, b = view_a.own, view_b.own
        guesses, probabilities = np.zeros((2, len(a), len(b)), np.float32)
        i, j = linking.candidates(a, b)
        features = pair_features(view_a, view_b, i, j)
        guesses[i, j] = mean_probability(self.model.guess.predict(features.both_ways()))
        i, j, rows, indicators = linking.second_pass_inputs(view_a, view_b, features, i, j, guesses)
        probabilities[i, j] = mean_probability(self.model.link.predict(rows, indicators))
        return np.asarray(probabilities)


def mean_probability(logits: Floats) -> Floats:
    """The probability of each pair, from the logits of the rows of `Features.both_ways`."""
    probabilities: Floats = expit(logits.reshape(2, -1).mean(axis=0))
    return probabilities


def _spans(passage: PassageWords, positions: Positions) -> tuple[Span, ...]:
    """One span for each run of words, with the punctuation inside it."""
    return tuple(
        passage.analysis.span(passage.first_token(run[0]), passage.tokens[run[-1]].i + 1)
        for run in map(list, consecutive_groups(positions))
    )
