"""A worker's copy of the vectors in a SQLite file, which has no search of its own."""

import numpy as np
from usearch.index import search

from samesense.jobs.cache.store import IN_PARTITION, Partition, Query, live_items
from samesense.jobs.search import DIMENSIONS, NEAREST, ByteVectors

MOST_ITEMS_A_QUERY = 10_000
SEARCH_GROWTH = 8  # how many times wider the next search is, after one that found deleted items


class VectorCopy:
    """One partition's vectors in memory. It may still hold items that have been deleted."""

    def __init__(self, partition: Partition) -> None:
        self._partition = partition
        self._numbers = np.zeros(0, np.int64)
        self._vectors = np.zeros((0, DIMENSIONS), np.int8)
        self._size = self._last = 0

    def __len__(self) -> int:
        return self._size

    def catch_up(self, query: Query) -> None:
        """Reads the new items. None ever changes, and each new one has a higher number."""
        sql = (
            "SELECT number, vector FROM samesense_items"
            f" WHERE {IN_PARTITION} AND number > ? ORDER BY number LIMIT ?"
        )
        while rows := query(sql, *self._partition, self._last, MOST_ITEMS_A_QUERY):
            if self._size + len(rows) > len(self._numbers):
                self._make_room(query, len(rows))
            new = slice(self._size, self._size + len(rows))
            self._numbers[new] = [number for number, _ in rows]
            self._vectors[new] = [np.frombuffer(vector, np.int8) for _, vector in rows]
            self._size, self._last = new.stop, rows[-1][0]

    def nearest(self, query: Query, vector: ByteVectors) -> list[int]:
        """The numbers of the closest live items. Dead ones that it meets leave the copy."""
        count = NEAREST
        while self._size:
            found = search(
                self._vectors[: self._size],
                vector,
                min(count, self._size),
                exact=True,
                threads=1,
            )
            numbers = self._numbers[found.keys].tolist()
            alive = {row[0] for row in live_items(query, "1", numbers)}
            for index in sorted(found.keys.tolist(), reverse=True):
                if self._numbers[index] not in alive:  # overwritten by the last item
                    self._size -= 1
                    self._numbers[index] = self._numbers[self._size]
                    self._vectors[index] = self._vectors[self._size]
            if len(alive) >= min(NEAREST, self._size):
                return [number for number in numbers if number in alive][:NEAREST]
            count = min(SEARCH_GROWTH * count, MOST_ITEMS_A_QUERY)
        return []

    def _make_room(self, query: Query, more: int) -> None:
        """Enlarges the arrays, and drops the deleted items so that replacing cannot fill them."""
        stored = query(f"SELECT number FROM samesense_items WHERE {IN_PARTITION}", *self._partition)
        kept = np.flatnonzero(np.isin(self._numbers[: self._size], [row[0] for row in stored]))
        room = max(len(stored), len(kept) + more) * 5 // 4  # a quarter to spare
        self._numbers = np.resize(self._numbers[kept], room)
        self._vectors = np.resize(self._vectors[kept], (room, DIMENSIONS))
        self._size = len(kept)
