"""Chunks two passages, links their chunks and labels the links."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from samesense.align import linking
from samesense.align.boundaries import find_chunks
from samesense.align.chunk_table import ChunkTable
from samesense.align.features import Outlook, pair_features, views
from samesense.align.labels import predict_labels
from samesense.align.learned import LinkModel, load_model, revision
from samesense.align.stretch import Floats, Places, Stretch, word_ties
from samesense.align.words import Dictionary
from samesense.core.context import checkpoint
from samesense.core.result import Link, Relation
from samesense.core.text import Analysis, Need, Span
from samesense.resources.store import Resources


class Match(NamedTuple):
    """A link, with its sides as places among the words of two passages."""

    a: Places
    b: Places
    relation: Relation
    score: float


class ChunkAligner:
    needs = Need.TAGS | Need.PARSE | Need.CHUNKS | Need.VALUES | Need.ENCODING

    def __init__(self, resources: Resources, model: LinkModel | None = None) -> None:
        """`model` replaces the shipped weights, for cross-validation."""
        self._dictionary = Dictionary(resources)
        self._model = model

    @property
    def model(self) -> LinkModel:
        return self._model or load_model()

    @property
    def revision(self) -> str:
        return revision()

    def align(self, a: Analysis, b: Analysis, range_a: range, range_b: range) -> tuple[Link, ...]:
        """Links that hold each token of the two ranges once, punctuation apart.

        They come in the order of a, and then what only b has.
        """
        checkpoint()
        one, other = self.passage(a, range_a), self.passage(b, range_b)
        return tuple(
            Link(_spans(one, match.a), _spans(other, match.b), match.relation, match.score)
            for match in self.match_passages(one, other)
        )

    def passage(self, analysis: Analysis, within: range) -> Stretch:
        return Stretch(analysis, within, self._dictionary)

    def match_passages(self, a: Stretch, b: Stretch) -> list[Match]:
        chunks_a = find_chunks(a, self.model.boundaries)
        if a.wording == b.wording:  # the tagger may read them differently, as it minds the case
            return [Match(chunk, chunk, Relation.EQUIVALENT, 5.0) for chunk in chunks_a]
        return self.match_chunks(a, b, chunks_a, find_chunks(b, self.model.boundaries))

    def match_chunks(
        self, a: Stretch, b: Stretch, chunks_a: Sequence[Places], chunks_b: Sequence[Places]
    ) -> list[Match]:
        linked = self._link(ChunkTable(a, chunks_a), ChunkTable(b, chunks_b)) if a and b else []
        taken_a = {place for match in linked for place in match.a}
        taken_b = {place for match in linked for place in match.b}
        only_a = [Match(c, (), Relation.UNMATCHED, 0.0) for c in chunks_a if c[0] not in taken_a]
        only_b = [Match((), c, Relation.UNMATCHED, 0.0) for c in chunks_b if c[0] not in taken_b]
        return [*sorted(linked + only_a), *only_b]

    def _link(self, a: ChunkTable, b: ChunkTable) -> list[Match]:
        ties = word_ties(a.passage, b.passage)
        groups = linking.choose_groups(self._chances(*views(a, b, ties)), linking.identical(a, b))
        matches, differing = [], []
        for group in groups:
            sides = a.joined(group.a), b.joined(group.b)
            if a.passage.text(sides[0]) == b.passage.text(sides[1]):
                matches.append(Match(*sides, Relation.EQUIVALENT, 5.0))
            else:
                differing.append(sides)
        if differing:
            sides_a, sides_b = zip(*differing, strict=True)
            both = views(ChunkTable(a.passage, sides_a), ChunkTable(b.passage, sides_b), ties)
            labels = predict_labels(*both, self.model)
            matches += [Match(*link, *label) for link, label in zip(differing, labels, strict=True)]
        return matches

    def _chances(self, forth: Outlook, back: Outlook) -> Floats:
        """For each pair of chunks, the probability that one link holds both."""
        a, b = forth.own, back.own
        guesses, chances = np.zeros((2, len(a), len(b)), np.float32)
        i, j = linking.candidates(a, b)
        features = pair_features(forth, back, i, j)
        guesses[i, j] = mean_chance(self.model.guess.predict(features.both_ways()))
        i, j, rows, cues = linking.second_look(forth, back, features, i, j, guesses)
        chances[i, j] = mean_chance(self.model.link.predict(rows, cues))
        return np.asarray(chances)


def mean_chance(odds: Floats) -> Floats:
    """From the log-odds of rows that came both ways."""
    chances: Floats = expit(odds.reshape(2, -1).mean(axis=0))
    return chances


def _spans(passage: Stretch, places: Places) -> tuple[Span, ...]:
    """One span for each run of words, with the punctuation inside it."""
    runs = groupby(enumerate(places), lambda pair: pair[1] - pair[0])
    return tuple(
        passage.analysis.span(passage.first_token(run[0]), passage.tokens[run[-1]].i + 1)
        for run in ([place for _, place in pairs] for _, pairs in runs)
    )
