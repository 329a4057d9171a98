"""Gives each link its relation and score."""

import numpy as np
from scipy.special import softmax

from samesense.align.chunk_table import unit
from samesense.align.features import Features, Outlook, columns, pair_features
from samesense.align.learned import LinkModel
from samesense.align.rules import RELATIONS, allowed_relations
from samesense.align.stretch import NEGATION, Floats
from samesense.align.words import Tie
from samesense.core.result import MIRRORED_RELATION, Relation

MIRRORED = [RELATIONS.index(MIRRORED_RELATION.get(each, each)) for each in RELATIONS]
SCORES = (2, 3, 4)  # of links that are not equivalent; the rare 1 counts as 2
MOST_CUE_WORDS = 4


def label_features(forth: Outlook, back: Outlook) -> Features:
    """For views of the links' sides, in which phrase n is linked to phrase n."""
    links = np.arange(len(forth.own))
    left_a, left_b = _left_over(forth), _left_over(back)
    a, b = forth.own.passage, back.own.passage
    shared = columns(
        (unit(left_a @ a.context) * unit(left_b @ b.context)).sum(axis=1),
        (unit(left_a @ a.vectors) * unit(left_b @ b.vectors)).sum(axis=1),
        (unit(left_a @ a.alone) * unit(left_b @ b.alone)).sum(axis=1),
        np.minimum(left_a.sum(axis=1), left_b.sum(axis=1)),
        abs(
            (forth.own.members @ (a.classes == NEGATION))
            - (back.own.members @ (b.classes == NEGATION))
        ),
    )
    plain = pair_features(forth, back, links, links)
    lead = plain.a - plain.b
    return plain.extended(Features(shared, lead, -lead))


def _left_over(view: Outlook) -> Floats:
    """(links, words): the weight of each word that the link's other side does not have."""
    left: Floats = view.own.members * (view.offers[..., Tie.SAME] < 1) * view.own.passage.weights
    return left


def label_cues(forth: Outlook, back: Outlook) -> list[list[str]]:
    """The words in which the two sides differ: all links, and then all of them mirrored."""
    sides = list(zip(_differences(forth), _differences(back), strict=True))
    return [_cues(a, b) for a, b in sides] + [_cues(b, a) for a, b in sides]


def _differences(view: Outlook) -> list[tuple[str, list[str], str]]:
    tokens = view.own.passage.tokens
    found = []
    for head, row in zip(view.own.heads, _left_over(view), strict=True):
        left = [tokens[place] for place in np.flatnonzero(row)[:MOST_CUE_WORDS]]
        pattern = " ".join(token.pos for token in left if token.pos != "DET")
        found.append((tokens[head].lemma, [token.lemma for token in left], pattern))
    return found


def _cues(a: tuple[str, list[str], str], b: tuple[str, list[str], str]) -> list[str]:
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


def predict_labels(forth: Outlook, back: Outlook, model: LinkModel) -> list[tuple[Relation, float]]:
    rows, cues = label_features(forth, back).both_ways(), label_cues(forth, back)
    return choose_labels(
        forth, back, model.relation.predict(rows, cues), model.score.predict(rows, cues)
    )


def choose_labels(
    forth: Outlook, back: Outlook, relation_odds: Floats, score_odds: Floats
) -> list[tuple[Relation, float]]:
    count = len(forth.own)
    chances = softmax(relation_odds[:count] + relation_odds[count:, MIRRORED], axis=1)
    scores = softmax((score_odds[:count] + score_odds[count:]) / 2, axis=1)
    medians = (scores.cumsum(axis=1) < 0.5).sum(axis=1)
    labels = []
    for link in range(count):
        allowed = allowed_relations(forth, back, link)
        relation = max(allowed, key=lambda each: chances[link, RELATIONS.index(each)])
        score = {Relation.EQUIVALENT: 5, Relation.OPPOSITE: 4}.get(relation, SCORES[medians[link]])
        labels.append((relation, float(score)))
    return labels
