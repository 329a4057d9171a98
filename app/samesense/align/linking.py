"""Decides which chunks belong together: a first guess for each pair, then one in its context."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.special import logit

from samesense.align.chunk_table import ChunkTable, unit
from samesense.align.features import Features, Outlook, columns
from samesense.align.stretch import Floats, Indices
from samesense.align.words import Tie

MOST_CANDIDATES = 300  # pairs of chunks that long passages may put before the model, each way
LEAST_GUESS = 0.02
LEAST_TO_LINK = 0.45
LEAST_TO_JOIN = 0.4
IDENTICAL_GAIN = 2  # more than two other links can gain, so identical chunks always find each other


class Group(NamedTuple):
    """Linked chunks, by their numbers."""

    a: list[int]
    b: list[int]


def candidates(a: ChunkTable, b: ChunkTable) -> tuple[Indices, Indices]:
    """Every pair of chunks or, in long passages, each chunk with its most similar ones."""
    chosen = np.ones((len(a), len(b)), bool)
    if chosen.size > 2 * MOST_CANDIDATES:
        distance = abs(a.positions[:, None] - b.positions)
        likeness = a.context @ b.context.T + identical(a, b) - 0.2 * distance
        chosen[:] = False
        for axis, count in ((1, len(a)), (0, len(b))):
            best = np.argsort(-likeness, axis).take(
                range(-(-MOST_CANDIDATES // count)), axis, mode="clip"
            )
            np.put_along_axis(chosen, best, True, axis)
    i, j = np.nonzero(chosen)
    return i, j


def identical(a: ChunkTable, b: ChunkTable) -> NDArray[np.bool_]:
    numbers = {text: number for number, text in enumerate(a.texts)}
    same: NDArray[np.bool_] = np.equal.outer(
        [numbers[text] for text in a.texts], [numbers.get(text, -1) for text in b.texts]
    )
    return same


def second_look(
    forth: Outlook, back: Outlook, features: Features, i: Indices, j: Indices, guesses: Floats
) -> tuple[Indices, Indices, Floats, list[list[str]]]:
    """The pairs that the first guess leaves open, with their rows and cues both ways."""
    kept = np.flatnonzero(guesses[i, j] >= LEAST_GUESS)
    i, j = i[kept], j[kept]
    rows = features.select(kept).extended(context_features(forth, back, guesses, i, j))
    return i, j, rows.both_ways(), 2 * link_cues(forth.own, back.own, i, j)


def context_features(
    forth: Outlook, back: Outlook, guesses: Floats, i: Indices, j: Indices
) -> Features:
    """What the first guesses say of each pair's rivals, neighbours and relatives in the parse."""
    a, b = forth.own, back.own
    assigned = np.zeros_like(guesses)
    assigned[linear_sum_assignment(guesses, maximize=True)] = 1
    around = np.zeros((len(a) + 2, len(b) + 2), np.float32)
    around[1:-1, 1:-1] = guesses
    shared = columns(
        guesses[i, j],
        logit(guesses[i, j].clip(max=0.999)),
        np.full(len(i), np.vdot(assigned, guesses) / min(guesses.shape)),
        np.full(len(i), np.vdot(assigned, guesses)) - assigned[i, j] * guesses[i, j],
        assigned[i, j],
        around[i, j],
        around[i + 2, j + 2],
        guesses[a.parents[i], b.parents[j]],
        (_children(a) @ guesses @ _children(b).T)[i, j],
    )
    return Features(
        shared, _rivalry(forth, back, around, i, j), _rivalry(back, forth, around.T, j, i)
    )


def _children(phrases: ChunkTable) -> Floats:
    children: Floats = np.eye(len(phrases), dtype=np.float32)[phrases.parents].T
    np.fill_diagonal(children, 0)
    return children


def _rivalry(forth: Outlook, back: Outlook, around: Floats, i: Indices, j: Indices) -> Floats:
    """The rival is the own chunk, other than i, that wants j most. The two may also share j."""
    own, rows = forth.own, np.arange(len(i))
    guesses, best = around[1:-1, 1:-1], around.max(axis=1)
    others = guesses.T[j]
    others[rows, i] = -1
    rival = others.argmax(axis=1)
    offers = back.offers[..., [Tie.MATCH, Tie.CONTEXT]]
    shares = back.own.shares[j][:, None]
    gain = (shares @ np.maximum(offers[i] - offers[rival], 0))[:, 0]
    loss = (shares @ np.maximum(offers[rival] - offers[i], 0))[:, 0]
    target, together = back.own.context[j], unit(own.sums[i] + own.sums[rival])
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
        around[i, j + 1],
        around[i + 2, j + 1],
        around[i, j + 2],
        best[i],
        best[i + 2],
        best[own.parents[i] + 1],
        guesses[own.parents[i], j],
        np.full(len(i), best.sum() / len(own)),
        np.full(len(i), len(own) - best.sum()),
    )


def link_cues(a: ChunkTable, b: ChunkTable, i: Indices, j: Indices) -> list[list[str]]:
    """Words, for what training saw of these very ones. The same for both directions."""
    own, other = _wording(a), _wording(b)
    cues = []
    for x, y in zip(i.tolist(), j.tolist(), strict=True):
        same = own[x][0] == other[y][0]
        row = []
        for kind, both in enumerate(zip(own[x], other[y], strict=True)):
            row += [f"{kind} {min(both)}|{max(both)}", *(f"{kind} {same} {one}" for one in both)]
        cues.append(row)
    return cues


def _wording(phrases: ChunkTable) -> list[tuple[str, ...]]:
    passage = phrases.passage
    return [
        (
            passage.tokens[head].lemma,
            text,
            passage.tokens[first].lower if not passage.content[first] else "",
            passage.tokens[head].dep,
            passage.words[head].category,
        )
        for head, first, text in zip(phrases.heads, phrases.firsts, phrases.texts, strict=True)
    ]


def choose_groups(chances: Floats, same: NDArray[np.bool_]) -> list[Group]:
    """The best one-to-one match, after which a chunk that is left may join a link."""
    gains = np.where(same, IDENTICAL_GAIN + chances, np.maximum(chances - LEAST_TO_LINK, 0))
    pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    groups = [Group([int(x)], [int(y)]) for x, y in pairs if gains[x, y]]
    of_a = {group.a[0]: group for group in groups}
    of_b = {group.b[0]: group for group in groups}
    likely = np.argwhere(chances > LEAST_TO_JOIN).tolist()
    for x, y in sorted(likely, key=lambda pair: -chances[pair[0], pair[1]]):
        group = of_a.get(x) or of_b.get(y)
        if group and not (x in of_a and y in of_b) and not same[group.a[0], group.b[0]]:
            side, chunk = (group.b, y) if x in of_a else (group.a, x)
            side.append(chunk)
            of_a[x] = of_b[y] = group
    return groups
