"""The numeric features of pairs of chunks, for both training and serving.

The arrays `i` and `j` list the pairs: pair n is chunk `i[n]` of a with chunk `j[n]` of b.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from samesense.align.chunk_table import ChunkTable
from samesense.align.passage_words import Floats, Indices, mirrored_scores
from samesense.align.words import WordScore

SYMMETRIC = [
    score.value for score in WordScore if score not in (WordScore.NARROWER, WordScore.BROADER)
]
# The scores that measure how similar two words are. MATCH must stay the last.
GRADED = [
    WordScore.CONTEXT.value,
    WordScore.ALONE.value,
    WordScore.VECTOR.value,
    WordScore.MATCH.value,
]


class Features(NamedTuple):
    """A row for each pair, in three parts. Exchanging the texts exchanges `a` and `b`."""

    shared: Floats
    a: Floats
    b: Floats

    def both_ways(self) -> Floats:
        """All the rows, and then all of them again with the texts exchanged."""
        view_a, view_b = [self.shared, self.a, self.b], [self.shared, self.b, self.a]
        return np.concatenate([np.concatenate(view_a, axis=1), np.concatenate(view_b, axis=1)])

    def select(self, rows: Indices) -> "Features":
        """The features of only these pairs."""
        return Features(*(part[rows] for part in self))

    def extended(self, more: "Features") -> "Features":
        """These features, followed in each part by the columns of `more`."""
        return Features(*(np.concatenate(parts, axis=1) for parts in zip(self, more, strict=True)))


class ChunkView:
    """One text's chunks, with how well each chunk of the other text matches their words."""

    def __init__(self, own: ChunkTable, other: ChunkTable, word_scores: Floats) -> None:
        self.own = own
        self.other = other
        self.word_scores = word_scores
        # (other chunks, own words, scores): a word's highest scores with any word of a chunk
        self.best_in_chunk: Floats = np.maximum.reduceat(
            word_scores.transpose(1, 0, 2)[other.order], other.starts
        )
        self.best_anywhere: Floats = word_scores.max(axis=1)

    def features(self, i: Indices, j: Indices) -> Floats:
        """For each pair, how well the other text's chunk `j` covers this text's chunk `i`."""
        own, passage = self.own, self.own.passage
        best_in_chunk, members, shares = self.best_in_chunk[j], own.members[i], own.shares[i]
        content = members * passage.content
        missing = members * (1 - best_in_chunk[..., WordScore.MATCH])
        anywhere = self.best_anywhere[:, GRADED]
        coverage = (shares[:, None] @ best_in_chunk)[:, 0]
        return columns(
            own.traits[i],
            coverage,
            best_in_chunk[np.arange(len(i)), own.heads[i]],
            # The worst covered content word. Adding 2 takes the other words out of the minimum.
            (best_in_chunk[..., GRADED] + 2 * (1 - content[..., None])).min(axis=1).clip(max=1.1),
            (content[..., None] * best_in_chunk[..., WordScore.SYNONYM : WordScore.MATCH]).max(
                axis=1
            ),
            missing @ own.classes,
            missing @ passage.content,
            missing @ passage.magnitudes,
            (content * (1 - best_in_chunk[..., WordScore.SAME])).sum(axis=1),
            (content * (best_in_chunk[..., WordScore.CONTEXT] < 0.5)).sum(axis=1),
            (missing * passage.content) @ anywhere[:, -1],
            shares @ anywhere - coverage[:, GRADED],
            np.full(len(i), passage.weights @ anywhere[:, -1] / passage.weights.sum()),
            self.best_in_chunk[j, own.governors[i], WordScore.CONTEXT],
        )


def views(a: ChunkTable, b: ChunkTable, word_scores: Floats) -> tuple[ChunkView, ChunkView]:
    """The view from a and the view from b."""
    return ChunkView(a, b, word_scores), ChunkView(b, a, mirrored_scores(word_scores))


def pair_features(view_a: ChunkView, view_b: ChunkView, i: Indices, j: Indices) -> Features:
    """The features of each pair of chunks on its own, without regard to other links."""
    a, b, word_scores = view_a.own, view_b.own, view_a.word_scores
    context = a.context @ b.context.T
    whole_a, whole_b = (side.passage.magnitudes @ side.passage.context for side in (a, b))
    shared = columns(
        context[i, j],
        (a.vectors @ b.vectors.T)[i, j],
        (a.alone @ b.alone.T)[i, j],
        word_scores[a.heads[i], b.heads[j]][:, SYMMETRIC],
        word_scores[a.firsts[i], b.firsts[j]][:, GRADED],
        word_scores[a.governors[i], b.governors[j]][:, GRADED],
        [a.texts[x] == b.texts[y] for x, y in zip(i.tolist(), j.tolist(), strict=True)],
        a.roles[i] == b.roles[j],
        a.passage.classes[a.heads[i]] == b.passage.classes[b.heads[j]],
        [
            a.passage.words[x].category == b.passage.words[y].category
            for x, y in zip(a.heads[i].tolist(), b.heads[j].tolist(), strict=True)
        ],
        abs(a.centres[i] - b.centres[j]),
        np.full(len(i), whole_a @ whole_b / np.sqrt((whole_a @ whole_a) * (whole_b @ whole_b))),
    )
    # How far the pair falls behind the best partner that each of its chunks could have.
    lead_a = columns(context[i, j] - context.max(axis=1)[i])
    lead_b = columns(context[i, j] - context.max(axis=0)[j])
    return Features(
        shared, columns(view_a.features(i, j), lead_a), columns(view_b.features(j, i), lead_b)
    )


def columns(*parts: ArrayLike) -> Floats:
    """Joins vectors and tables side by side into one table of floats."""
    return np.column_stack(parts).astype(np.float32)
