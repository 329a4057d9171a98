"""Decides which chunks belong together, in two passes.

The first pass guesses a probability for each pair of chunks on its own. The second judges each pair
again, knowing the guesses for the others. Pair n is chunk `i[n]` of a with chunk `j[n]` of b.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.special import logit

from samesense.align.chunk_table import ChunkTable, normalised
from samesense.align.features import ChunkView, Features, columns
from samesense.align.passage_words import Floats, Indices
from samesense.align.words import WordScore

MOST_CANDIDATES = 300  # pairs of chunks that each side of a long passage may propose
DISTANCE_PENALTY = 0.2  # on the similarity of two chunks at opposite ends of their passages
LEAST_GUESS = 0.02  # the probability that a pair needs to reach the second pass
LEAST_TO_LINK = 0.45  # the probability that starts a link
LEAST_TO_JOIN = 0.4  # the probability that adds a chunk to a link
IDENTICAL_GAIN = 2  # more than two other links can gain, so identical chunks always find each other


class ChunkGroup(NamedTuple):
    """The chunks of one link, by their numbers."""

    a: list[int]
    b: list[int]


def candidates(a: ChunkTable, b: ChunkTable) -> tuple[Indices, Indices]:
    """The pairs to judge: all of them or, in long passages, each chunk's most similar ones."""
    chosen = np.ones((len(a), len(b)), bool)
    if chosen.size > 2 * MOST_CANDIDATES:
        distance = abs(a.centres[:, None] - b.centres)
        similarity = a.context @ b.context.T + identical(a, b) - DISTANCE_PENALTY * distance
        chosen[:] = False
        for axis, count in ((1, len(a)), (0, len(b))):
            per_chunk = math.ceil(MOST_CANDIDATES / count)
            best = np.argsort(-similarity, axis).take(range(per_chunk), axis, mode="clip")
            np.put_along_axis(chosen, best, True, axis)
    i, j = np.nonzero(chosen)
    return i, j


def identical(a: ChunkTable, b: ChunkTable) -> NDArray[np.bool_]:
    """A table that says, for each chunk of a and each of b, whether their words are the same."""
    numbers = {text: number for number, text in enumerate(a.texts)}
    same: NDArray[np.bool_] = np.equal.outer(
        [numbers[text] for text in a.texts], [numbers.get(text, -1) for text in b.texts]
    )
    return same


def second_pass_inputs(
    view_a: ChunkView,
    view_b: ChunkView,
    features: Features,
    i: Indices,
    j: Indices,
    guesses: Floats,
) -> tuple[Indices, Indices, Floats, list[list[str]]]:
    """The pairs that the first pass kept, with their features and indicators both ways."""
    kept = np.flatnonzero(guesses[i, j] >= LEAST_GUESS)
    i, j = i[kept], j[kept]
    rows = features.select(kept).extended(context_features(view_a, view_b, guesses, i, j))
    indicators = link_indicators(view_a.own, view_b.own, i, j)
    return i, j, rows.both_ways(), indicators + indicators


def context_features(
    view_a: ChunkView, view_b: ChunkView, guesses: Floats, i: Indices, j: Indices
) -> Features:
    """Features from the guesses for each pair's rivals, neighbours and relatives in the parse."""
    a, b = view_a.own, view_b.own
    assigned = np.zeros_like(guesses)
    assigned[linear_sum_assignment(guesses, maximize=True)] = 1
    # A border of zeros gives each pair neighbours: `padded[i, j]` is the pair just before it.
    padded = np.zeros((len(a) + 2, len(b) + 2), np.float32)
    padded[1:-1, 1:-1] = guesses
    shared = columns(
        guesses[i, j],
        logit(guesses[i, j].clip(max=0.999)),
        np.full(len(i), np.vdot(assigned, guesses) / min(guesses.shape)),
        np.full(len(i), np.vdot(assigned, guesses)) - assigned[i, j] * guesses[i, j],
        assigned[i, j],
        padded[i, j],
        padded[i + 2, j + 2],
        guesses[a.parents[i], b.parents[j]],
        (_children(a) @ guesses @ _children(b).T)[i, j],
    )
    return Features(
        shared,
        _rival_features(view_a, view_b, padded, i, j),
        _rival_features(view_b, view_a, padded.T, j, i),
    )


def _children(chunks: ChunkTable) -> Floats:
    """A table with a 1 where the column's chunk depends on the row's."""
    children: Floats = np.eye(len(chunks), dtype=np.float32)[chunks.parents].T
    np.fill_diagonal(children, 0)
    return children


def _rival_features(
    view_a: ChunkView, view_b: ChunkView, padded: Floats, i: Indices, j: Indices
) -> Floats:
    """Compares chunk `i` with its rival: the other chunk of its text most likely linked to `j`.

    The rival may take `j` away, or the two may share it.
    """
    own, rows = view_a.own, np.arange(len(i))
    guesses, best = padded[1:-1, 1:-1], padded.max(axis=1)
    others = guesses.T[j]
    others[rows, i] = -1
    rival = others.argmax(axis=1)
    best_in_chunk = view_b.best_in_chunk[..., [WordScore.MATCH, WordScore.CONTEXT]]
    shares = view_b.own.shares[j][:, None]
    gain = (shares @ np.maximum(best_in_chunk[i] - best_in_chunk[rival], 0))[:, 0]
    loss = (shares @ np.maximum(best_in_chunk[rival] - best_in_chunk[i], 0))[:, 0]
    target, together = view_b.own.context[j], normalised(own.sums[i] + own.sums[rival])
    return columns(
        ((together - own.context[rival]) * target).sum(axis=1),
        ((together - own.context[i]) * target).sum(axis=1),
        (together * target).sum(axis=1),
        own.roles[rival],
        own.possessive[i] * (i - rival == 1) + own.possessive[rival] * (rival - i == 1),
        (abs(i - rival) == 1) * others[rows, rival],
        ((own.parents[i] == rival) | (own.parents[rival] == i)) * others[rows, rival],
        gain * others[rows, rival, None],
        others[rows, rival],
        guesses[i, j] - others[rows, rival],
        best[rival + 1] - guesses[rival, j],
        gain,
        loss,
        i - rival,
        own.parents[i] == rival,
        own.parents[rival] == i,
        own.parents[i] == own.parents[rival],
        own.passage.classes[own.heads[rival]],
        np.einsum("ij,ij->i", own.context[i], own.context[rival]),
        padded[i, j + 1],
        padded[i + 2, j + 1],
        padded[i, j + 2],
        best[i],
        best[i + 2],
        best[own.parents[i] + 1],
        guesses[own.parents[i], j],
        np.full(len(i), best.sum() / len(own)),
        np.full(len(i), len(own) - best.sum()),
    )


def link_indicators(a: ChunkTable, b: ChunkTable, i: Indices, j: Indices) -> list[list[str]]:
    """Each pair's indicator features, which name its words. They are the same both ways."""
    own, other = _wording(a), _wording(b)
    indicators = []
    for x, y in zip(i.tolist(), j.tolist(), strict=True):
        same = own[x][0] == other[y][0]
        row = []
        for kind, both in enumerate(zip(own[x], other[y], strict=True)):
            row += [f"{kind} {min(both)}|{max(both)}", *(f"{kind} {same} {one}" for one in both)]
        indicators.append(row)
    return indicators


def _wording(chunks: ChunkTable) -> list[tuple[str, ...]]:
    passage = chunks.passage
    return [
        (
            passage.tokens[head].lemma,
            text,
            passage.tokens[first].lower if not passage.content[first] else "",
            passage.tokens[head].dep,
            passage.words[head].category,
        )
        for head, first, text in zip(chunks.heads, chunks.firsts, chunks.texts, strict=True)
    ]


def choose_groups(probabilities: Floats, same: NDArray[np.bool_]) -> list[ChunkGroup]:
    """Takes the best one-to-one matching, and then lets leftover chunks join its links."""
    gains = np.where(
        same, IDENTICAL_GAIN + probabilities, np.maximum(probabilities - LEAST_TO_LINK, 0)
    )
    pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    groups = [ChunkGroup([int(x)], [int(y)]) for x, y in pairs if gains[x, y]]
    group_of_a = {group.a[0]: group for group in groups}
    group_of_b = {group.b[0]: group for group in groups}
    likely = np.argwhere(probabilities > LEAST_TO_JOIN).tolist()
    for x, y in sorted(likely, key=lambda pair: -probabilities[pair[0], pair[1]]):
        group = group_of_a.get(x) or group_of_b.get(y)
        are_both_linked = x in group_of_a and y in group_of_b
        if not group or are_both_linked or same[group.a[0], group.b[0]]:
            continue
        if x in group_of_a:
            group.b.append(y)
        else:
            group.a.append(x)
        group_of_a[x] = group_of_b[y] = group
    return groups
