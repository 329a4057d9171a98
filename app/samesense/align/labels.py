"""Gives each link its relation and its score.

The views here hold the links' sides, so group n of a is linked to group n of b.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from samesense.align.chunk_table import normalised
from samesense.align.features import ChunkView, Features, columns, pair_features
from samesense.align.model import LinkModel
from samesense.align.passage_words import NEGATION, Floats
from samesense.align.rules import RELATIONS, allowed_relations
from samesense.align.words import WordScore
from samesense.core.result import MIRRORED_RELATION, Relation

# For each of RELATIONS, the index of what it becomes when the texts are exchanged.
MIRRORED = [RELATIONS.index(MIRRORED_RELATION.get(each, each)) for each in RELATIONS]
SCORES = (2, 3, 4)  # of links that are not equivalent; the rare 1 counts as 2
EQUIVALENT_SCORE, OPPOSITE_SCORE = 5.0, 4.0
FIXED_SCORES = {Relation.EQUIVALENT: EQUIVALENT_SCORE, Relation.OPPOSITE: OPPOSITE_SCORE}
MOST_INDICATOR_WORDS = 4


class SideWords(NamedTuple):
    """One side of a link: its head, and the words that the other side lacks."""

    head: str
    left_over: list[str]
    pattern: str  # the parts of speech of those words


def label_features(view_a: ChunkView, view_b: ChunkView) -> Features:
    """The numeric features of each link, with those of the words that only one side has."""
    links = np.arange(len(view_a.own))
    left_a, left_b = _left_over(view_a), _left_over(view_b)
    a, b = view_a.own.passage, view_b.own.passage
    shared = columns(
        (normalised(left_a @ a.context) * normalised(left_b @ b.context)).sum(axis=1),
        (normalised(left_a @ a.vectors) * normalised(left_b @ b.vectors)).sum(axis=1),
        (normalised(left_a @ a.alone) * normalised(left_b @ b.alone)).sum(axis=1),
        np.minimum(left_a.sum(axis=1), left_b.sum(axis=1)),
        abs(
            (view_a.own.members @ (a.classes == NEGATION))
            - (view_b.own.members @ (b.classes == NEGATION))
        ),
    )
    plain = pair_features(view_a, view_b, links, links)
    lead = plain.a - plain.b
    return plain.extended(Features(shared, lead, -lead))


def _left_over(view: ChunkView) -> Floats:
    """A table of links by words: the weight of each word that the link's other side lacks."""
    left: Floats = (
        view.own.members * (view.best_in_chunk[..., WordScore.SAME] < 1) * view.own.passage.weights
    )
    return left


def label_indicators(view_a: ChunkView, view_b: ChunkView) -> list[list[str]]:
    """Each link's indicator features, and then all of them with the texts exchanged."""
    sides = list(zip(_side_words(view_a), _side_words(view_b), strict=True))
    return [_indicators(a, b) for a, b in sides] + [_indicators(b, a) for a, b in sides]


def _side_words(view: ChunkView) -> list[SideWords]:
    tokens = view.own.passage.tokens
    found = []
    for head, row in zip(view.own.heads, _left_over(view), strict=True):
        left = [tokens[position] for position in np.flatnonzero(row)[:MOST_INDICATOR_WORDS]]
        pattern = " ".join(token.pos for token in left if token.pos != "DET")
        found.append(SideWords(tokens[head].lemma, [token.lemma for token in left], pattern))
    return found


def _indicators(a: SideWords, b: SideWords) -> list[str]:
    (head_a, left_a, pattern_a), (head_b, left_b, pattern_b) = a, b
    return [
        f"heads {head_a}|{head_b}",
        f"head a {head_a}",
        f"head b {head_b}",
        f"left {' '.join(left_a)}|{' '.join(left_b)}",
        f"pattern {pattern_a}|{pattern_b}",
        f"pattern a {pattern_a}",
        f"pattern b {pattern_b}",
        *(f"a {word}" for word in left_a),
        *(f"b {word}" for word in left_b),
        *(f"swap {x}|{y}" for x in left_a for y in left_b),
    ]


def predict_labels(
    view_a: ChunkView, view_b: ChunkView, model: LinkModel
) -> list[tuple[Relation, float]]:
    """The relation and the score of each link."""
    rows, indicators = label_features(view_a, view_b).both_ways(), label_indicators(view_a, view_b)
    return _choose_labels(
        view_a,
        view_b,
        model.relation.predict(rows, indicators),
        model.score.predict(rows, indicators),
    )


def _choose_labels(
    view_a: ChunkView, view_b: ChunkView, relation_logits: Floats, score_logits: Floats
) -> list[tuple[Relation, float]]:
    """The most probable relation that the rules allow, and the median score."""
    count = len(view_a.own)
    probabilities = softmax(relation_logits[:count] + relation_logits[count:, MIRRORED], axis=1)
    scores = softmax((score_logits[:count] + score_logits[count:]) / 2, axis=1)
    medians = (scores.cumsum(axis=1) < 0.5).sum(axis=1)
    labels = []
    for link in range(count):
        allowed = allowed_relations(view_a, view_b, link)
        relation = max(allowed, key=lambda each: probabilities[link, RELATIONS.index(each)])
        score = FIXED_SCORES.get(relation, SCORES[medians[link]])
        labels.append((relation, float(score)))
    return labels
