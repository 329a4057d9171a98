"""For each text of a list, finds the earlier texts that are similar enough to be worth judging."""

from typing import NamedTuple

import numpy as np
from usearch.index import Index

from samesense.jobs import search
from samesense.jobs.search import COMMON_FROM, DIMENSIONS, NEAREST, SearchEntry

# Few duplicates are less similar than this.
LOWEST_SIMILARITY = 0.6
NEAREST_IN_BLOCK = 3 * NEAREST


class SimilarText(NamedTuple):
    """An earlier text, by its index in the list."""

    text_index: int
    similarity: float


Entries = dict[int, SearchEntry]  # by the text's index, in the list's order
Candidates = dict[int, list[SimilarText]]  # by the text's index; the most similar first


class CandidateIndex:
    """The texts that can be found. They are given to it in order, a block at a time."""

    def __init__(self, size: int) -> None:
        self._vectors = np.zeros((size, DIMENSIONS), np.int8)
        self._numbers = np.zeros(size, np.int64)
        self._graph = Index(ndim=DIMENSIONS, metric="cos", dtype="i8", expansion_add=64)
        self._with_key: dict[int, tuple[int, ...]] = {}

    def add(self, entries: Entries) -> None:
        """Makes the texts findable."""
        for index, entry in entries.items():
            self._store(index, entry)
        self._add_to_graph(list(entries))

    def look_up(self, entries: Entries) -> Candidates:
        """Each text's candidates among those that were added. It is not added itself."""
        return {index: self._similar(entry, []) for index, entry in entries.items()}

    def look_up_and_add(self, entries: Entries) -> Candidates:
        """Each text's candidates among all the texts before it, those of this block included."""
        indexes = np.array(list(entries), np.int64)
        vectors = np.array([entry.vector for entry in entries.values()], np.float32)
        vectors = vectors.reshape(-1, DIMENSIONS)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        candidates = {}
        for row, (index, entry) in enumerate(entries.items()):
            # The graph gets the block only at its end, so within it every text is compared.
            nearest = np.argsort(-(vectors[:row] @ vectors[row]))[:NEAREST_IN_BLOCK]
            candidates[index] = self._similar(entry, indexes[nearest].tolist())
            self._store(index, entry)
        self._add_to_graph(list(entries))
        return candidates

    def _store(self, index: int, entry: SearchEntry) -> None:
        self._vectors[index], self._numbers[index] = entry.vector, entry.numbers
        for key in entry.keys:
            self._with_key[key] = (*self._with_key.get(key, ()), index)[:COMMON_FROM]

    def _add_to_graph(self, indexes: list[int]) -> None:
        if indexes:  # with one thread, the same texts always give the same graph
            self._graph.add(np.array(indexes), self._vectors[indexes], threads=1)

    def _similar(self, entry: SearchEntry, also: list[int]) -> list[SimilarText]:
        """Ranks the texts that share a rare key, the nearest in the graph, and those of `also`."""
        with_each_key = (self._with_key.get(key, ()) for key in entry.keys)
        by_key = {
            other for others in with_each_key if len(others) < COMMON_FROM for other in others
        }
        near = by_key.union(also)
        if len(self._graph):
            near.update(self._graph.search(entry.vector, NEAREST, threads=1).keys.tolist())
        if not near:
            return []
        others = sorted(near)
        shares_key = [other in by_key for other in others]
        values = search.similarities(
            entry, self._vectors[others], self._numbers[others], shares_key
        )
        found = map(SimilarText, others, values.tolist())
        similar = [each for each in found if each.similarity >= LOWEST_SIMILARITY]
        return sorted(similar, key=lambda each: -each.similarity)
