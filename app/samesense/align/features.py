"""Features of pairs of phrases. Training and serving both use them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from samesense.align.chunk_table import ChunkTable
from samesense.align.stretch import Floats, Indices, mirrored_ties
from samesense.align.words import Tie

SYMMETRIC = [tie.value for tie in Tie if tie not in (Tie.NARROWER, Tie.BROADER)]
GRADED = [Tie.CONTEXT.value, Tie.ALONE.value, Tie.VECTOR.value, Tie.MATCH.value]


class Features(NamedTuple):
    """One row for each pair, in three parts, so that exchanging the texts is exchanging two."""

    shared: Floats
    a: Floats
    b: Floats

    def both_ways(self) -> Floats:
        """All the rows, and then all of them mirrored."""
        forth, back = [self.shared, self.a, self.b], [self.shared, self.b, self.a]
        return np.concatenate([np.concatenate(forth, axis=1), np.concatenate(back, axis=1)])

    def select(self, rows: Indices) -> "Features":
        return Features(*(part[rows] for part in self))

    def extended(self, more: "Features") -> "Features":
        return Features(*(np.concatenate(parts, axis=1) for parts in zip(self, more, strict=True)))


class Outlook:
    """One text's phrases, and what the other text's phrases offer to each of their words."""

    def __init__(self, own: ChunkTable, other: ChunkTable, ties: Floats) -> None:
        self.own = own
        self.other = other
        self.ties = ties
        # (other phrases, own words, ties): each word's strongest ties into each phrase
        self.offers: Floats = np.maximum.reduceat(
            ties.transpose(1, 0, 2)[other.order], other.starts
        )
        self.best_anywhere: Floats = ties.max(axis=1)

    def features(self, i: Indices, j: Indices) -> Floats:
        """How well the other's phrase j covers the own phrase i."""
        own, passage = self.own, self.own.passage
        offers, members, shares = self.offers[j], own.members[i], own.shares[i]
        content = members * passage.content
        missing = members * (1 - offers[..., Tie.MATCH])
        anywhere = self.best_anywhere[:, GRADED]
        coverage = (shares[:, None] @ offers)[:, 0]
        return columns(
            own.traits[i],
            coverage,
            offers[np.arange(len(i)), own.heads[i]],
            (offers[..., GRADED] + 2 * (1 - content[..., None])).min(axis=1).clip(max=1.1),
            (content[..., None] * offers[..., Tie.SYNONYM : Tie.MATCH]).max(axis=1),
            missing @ own.classes,
            missing @ passage.content,
            missing @ passage.strengths,
            (content * (1 - offers[..., Tie.SAME])).sum(axis=1),
            (content * (offers[..., Tie.CONTEXT] < 0.5)).sum(axis=1),
            (missing * passage.content) @ anywhere[:, -1],
            shares @ anywhere - coverage[:, GRADED],
            np.full(len(i), passage.weights @ anywhere[:, -1] / passage.weights.sum()),
            self.offers[j, own.governors[i], Tie.CONTEXT],
        )


def views(a: ChunkTable, b: ChunkTable, ties: Floats) -> tuple[Outlook, Outlook]:
    return Outlook(a, b, ties), Outlook(b, a, mirrored_ties(ties))


def pair_features(forth: Outlook, back: Outlook, i: Indices, j: Indices) -> Features:
    a, b, ties = forth.own, back.own, forth.ties
    context = a.context @ b.context.T
    whole_a, whole_b = (side.passage.strengths @ side.passage.context for side in (a, b))
    shared = columns(
        context[i, j],
        (a.vectors @ b.vectors.T)[i, j],
        (a.alone @ b.alone.T)[i, j],
        ties[a.heads[i], b.heads[j]][:, SYMMETRIC],
        ties[a.firsts[i], b.firsts[j]][:, GRADED],
        ties[a.governors[i], b.governors[j]][:, GRADED],
        [a.texts[x] == b.texts[y] for x, y in zip(i.tolist(), j.tolist(), strict=True)],
        a.roles[i] == b.roles[j],
        a.passage.classes[a.heads[i]] == b.passage.classes[b.heads[j]],
        [
            a.passage.words[x].category == b.passage.words[y].category
            for x, y in zip(a.heads[i].tolist(), b.heads[j].tolist(), strict=True)
        ],
        abs(a.positions[i] - b.positions[j]),
        np.full(len(i), whole_a @ whole_b / np.sqrt((whole_a @ whole_a) * (whole_b @ whole_b))),
    )
    lead_a = columns(context[i, j] - context.max(axis=1)[i])
    lead_b = columns(context[i, j] - context.max(axis=0)[j])
    return Features(
        shared, columns(forth.features(i, j), lead_a), columns(back.features(j, i), lead_b)
    )


def columns(*parts: ArrayLike) -> Floats:
    return np.column_stack(parts).astype(np.float32)
