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
from samesense.jobs.cache.store import Query, Store, check_format, create_tables, living
from samesense.jobs.search import NEAREST, WIDTH, Bytes

WAIT_SECONDS = 30  # for another writer
REMEMBERED_COLLECTIONS = 32

# Closing any handle on a file drops all of this process's locks on it, and so SQLite's too.
# Therefore no thread may connect while another is creating the file.
_creating = threading.Lock()


class _Vectors:
    """Items never change and their numbers only grow, so catching up is one query."""

    def __init__(self) -> None:
        self._numbers = np.zeros(0, np.int64)
        self._vectors = np.zeros((0, WIDTH), np.int8)
        self._size = self._last = 0

    def catch_up(self, query: Query, collection: int) -> None:
        sql = (
            "SELECT number, vector FROM samesense_items"
            " WHERE number > ? AND +collection = ? ORDER BY number LIMIT 10000"
        )
        while rows := query(sql, self._last, collection):
            if self._size + len(rows) > len(self._numbers):
                self._make_room(query, collection, len(rows))
            new = slice(self._size, self._size + len(rows))
            self._numbers[new] = [number for number, _ in rows]
            self._vectors[new] = [np.frombuffer(vector, np.int8) for _, vector in rows]
            self._size, self._last = new.stop, rows[-1][0]
        [(newest,)] = query("SELECT coalesce(max(number), 0) FROM samesense_items")
        self._last = max(self._last, newest)

    def nearest(self, query: Query, vector: Bytes) -> list[int]:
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
            alive = {row[0] for row in living(query, "1", numbers)}
            for place in sorted(found.keys.tolist(), reverse=True):
                if self._numbers[place] not in alive:  # the last item takes a dead one's place
                    self._size -= 1
                    self._numbers[place] = self._numbers[self._size]
                    self._vectors[place] = self._vectors[self._size]
            if len(alive) >= min(NEAREST, self._size):
                return [number for number in numbers if number in alive][:NEAREST]
            count = min(8 * count, 10_000)
        return []

    def _make_room(self, query: Query, collection: int, more: int) -> None:
        """Deleted items go first, or a cache that keeps replacing its items would grow for ever."""
        stored = query("SELECT number FROM samesense_items WHERE collection = ?", collection)
        kept = np.flatnonzero(np.isin(self._numbers[: self._size], [row[0] for row in stored]))
        room = max(len(stored), len(kept) + more) * 5 // 4 + 100
        self._numbers = np.resize(self._numbers[kept], room)
        self._vectors = np.resize(self._vectors[kept], (room, WIDTH))
        self._size = len(kept)


def _ensure_private_file(path: Path) -> None:
    """Only its owner may read the texts. SQLite gives the journal the mode of the database."""
    with _creating:
        if not path.exists():
            path.touch(mode=0o600)
    mode = path.stat().st_mode
    if path.is_file() and mode & 0o077:  # earlier versions created it readable by all
        with suppress(OSError):  # it is read-only, or belongs to another account
            path.chmod(mode & 0o700)


class SqliteStore(Store):
    def __init__(self, path: Path) -> None:
        self._path = path.expanduser()
        self._copies: LRUCache[int, _Vectors] = LRUCache(REMEMBERED_COLLECTIONS)
        # A copy must not be pruned by a reader whose transaction is older than the copy.
        self._reading = threading.Lock()

    @contextmanager
    def transaction(self, *, writes: bool) -> Iterator[Query | None]:
        try:
            if writes:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with self._connect(writes=True) as query:
                    yield query
            elif self._path.exists():
                with self._reading, self._connect(writes=False) as query:
                    yield query
            else:
                yield None
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            action = "written" if writes else "read"
            raise UnavailableError(
                f"The collections' SQLite file cannot be {action}: {cause}. "
                "Mend that, or set SAMESENSE_DATABASE to another file."
            ) from error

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

    def nearest(self, query: Query, collection: int, vector: Bytes) -> list[int]:
        vectors = self._copies.setdefault(collection, _Vectors())
        vectors.catch_up(query, collection)
        return vectors.nearest(query, vector)

    def packed(self, vector: Bytes) -> object:
        return vector.tobytes()

    def unpacked(self, stored: Any) -> Bytes:
        return np.frombuffer(stored, np.int8)
