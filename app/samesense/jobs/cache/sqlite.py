"""Collections in one SQLite file. Each process searches its own copy of the vectors."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import LRUCache
from usearch.index import search

from samesense.errors import UnavailableError
from samesense.jobs.cache.store import Query, Store, check_format, create_tables, live_items
from samesense.jobs.search import DIMENSIONS, NEAREST, ByteVectors

WAIT_SECONDS = 30  # for another writer
REMEMBERED_COLLECTIONS = 32
MOST_ITEMS_A_QUERY = 10_000
SEARCH_GROWTH = 8  # how many times wider the next search is, after one that found deleted items
PRIVATE_FILE, OWNER_BITS, OTHERS_BITS = 0o600, 0o700, 0o077

# Closing any handle on a file drops all of this process's locks on it, and so SQLite's too.
# Therefore no thread may connect while another is creating the file.
_creating = threading.Lock()


class _VectorCopy:
    """One collection's vectors in memory. It may still hold items that have been deleted."""

    def __init__(self) -> None:
        self._numbers = np.zeros(0, np.int64)
        self._vectors = np.zeros((0, DIMENSIONS), np.int8)
        self._size = self._last = 0

    def catch_up(self, query: Query, collection: int) -> None:
        """Reads the new items. None ever changes, and each new one has a higher number."""
        sql = (  # the + keeps SQLite on the index of the numbers
            "SELECT number, vector FROM samesense_items"
            " WHERE number > ? AND +collection = ? ORDER BY number LIMIT ?"
        )
        while rows := query(sql, self._last, collection, MOST_ITEMS_A_QUERY):
            if self._size + len(rows) > len(self._numbers):
                self._make_room(query, collection, len(rows))
            new = slice(self._size, self._size + len(rows))
            self._numbers[new] = [number for number, _ in rows]
            self._vectors[new] = [np.frombuffer(vector, np.int8) for _, vector in rows]
            self._size, self._last = new.stop, rows[-1][0]
        [(newest,)] = query("SELECT coalesce(max(number), 0) FROM samesense_items")
        self._last = max(self._last, newest)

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

    def _make_room(self, query: Query, collection: int, more: int) -> None:
        """Enlarges the arrays, and drops the deleted items so that replacing cannot fill them."""
        stored = query("SELECT number FROM samesense_items WHERE collection = ?", collection)
        kept = np.flatnonzero(np.isin(self._numbers[: self._size], [row[0] for row in stored]))
        room = max(len(stored), len(kept) + more) * 5 // 4 + 100  # a quarter to spare
        self._numbers = np.resize(self._numbers[kept], room)
        self._vectors = np.resize(self._vectors[kept], (room, DIMENSIONS))
        self._size = len(kept)


def _ensure_private_file(path: Path) -> None:
    """Creates the file or restricts it to its owner. SQLite gives its journal the same mode."""
    with _creating:
        if not path.exists():
            path.touch(mode=PRIVATE_FILE)
    mode = path.stat().st_mode
    if path.is_file() and mode & OTHERS_BITS:
        with suppress(OSError):  # it is read-only, or belongs to another account
            path.chmod(mode & OWNER_BITS)


class SqliteStore(Store):
    """The collections in the file at a path. It is created when the first item is stored."""

    def __init__(self, path: Path) -> None:
        self._path = path.expanduser()
        self._copies: LRUCache[int, _VectorCopy] = LRUCache(REMEMBERED_COLLECTIONS)
        # One reader at a time: an older transaction would take a copy's newer items for deleted.
        self._reading = threading.Lock()

    @contextmanager
    def transaction(self, *, writes: bool) -> Iterator[Query | None]:
        """See `Store.transaction`."""
        try:
            if writes:
                self._path.parent.mkdir(mode=OWNER_BITS, parents=True, exist_ok=True)
                with self._connect(writes=True) as query:
                    yield query
            elif self._path.exists():
                with self._reading, self._connect(writes=False) as query:
                    yield query
            else:
                yield None
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            if writes:
                raise UnavailableError("sqlite_unwritable", cause=str(cause)) from error
            raise UnavailableError("sqlite_unreadable", cause=str(cause)) from error

    @contextmanager
    def _connect(self, *, writes: bool) -> Iterator[Query | None]:
        _ensure_private_file(self._path)
        connection = sqlite3.connect(self._path, timeout=WAIT_SECONDS, isolation_level=None)
        with closing(connection) as database:

            def query(sql: str, *values: object) -> list[tuple[Any, ...]]:
                return database.execute(sql, values).fetchall()

            if writes:  # the file shrinks when items go, and keeps nothing of their texts
                for setting in ("auto_vacuum = FULL", "secure_delete = ON", "foreign_keys = ON"):
                    query(f"PRAGMA {setting}")
            query("BEGIN IMMEDIATE" if writes else "BEGIN")
            exists = bool(query("SELECT 1 FROM sqlite_master WHERE name = 'samesense_format'"))
            if exists:
                check_format(query)
            elif writes:
                serial = "INTEGER PRIMARY KEY AUTOINCREMENT"
                create_tables(query, bytes="BLOB", vector="BLOB", serial=serial)
            yield query if exists or writes else None
            query("COMMIT")

    def nearest(self, query: Query, collection: int, vector: ByteVectors) -> list[int]:
        """See `Store.nearest`."""
        vectors = self._copies.setdefault(collection, _VectorCopy())
        vectors.catch_up(query, collection)
        return vectors.nearest(query, vector)

    def pack(self, vector: ByteVectors) -> object:
        """See `Store.pack`."""
        return vector.tobytes()

    def unpack(self, stored: Any) -> ByteVectors:
        """See `Store.unpack`."""
        return np.frombuffer(stored, np.int8)
