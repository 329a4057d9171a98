"""Collections in one SQLite file. Its write-ahead log (WAL) lets lookups run during a write."""

import math
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from cachetools import TTLCache
from filelock import FileLock, Timeout

from samesense.errors import UnavailableError
from samesense.jobs.cache.store import Partition, Query, Store
from samesense.jobs.cache.vectors import VectorCopy
from samesense.jobs.search import ByteVectors

WAIT_SECONDS, POLL_SECONDS = 30, 0.005  # for another writer
CHECKPOINT_WAIT_MS = 500  # for lookups that began before the write
COPY_IDLE_SECONDS = 24 * 60 * 60  # after which a copy of vectors is freed
SMALLEST_KEPT_COPY = 50  # fewer vectors are read again for each lookup
PRIVATE_FILE, OWNER_BITS, OTHERS_BITS = 0o600, 0o700, 0o077
WRITERS_SETTINGS = (
    "synchronous = EXTRA",  # a commit survives a power cut, also while switching to WAL
    "fullfsync = ON",  # and on macOS
    "secure_delete = ON",  # deleted texts are overwritten
    "foreign_keys = ON",
)
# The errors of a full disk and of a read-only folder, where the WAL's files cannot be made.
NO_ROOM_FOR_WAL = ("SQLITE_IOERR_SHM", "SQLITE_CANTOPEN", "SQLITE_READONLY_DIRECTORY")

# Closing any handle on a file drops all of this process's locks on it, and so SQLite's too.
# Therefore no thread may connect while another is creating the file.
_creating = threading.Lock()


class SqliteStore(Store):
    """The collections in the file at a path. It is created when the first item is stored."""

    def __init__(self, path: Path) -> None:
        self.column_types = {
            "bytes": "BLOB",
            "no_bytes": "x''",
            "vector": "BLOB",
            "serial": "INTEGER PRIMARY KEY AUTOINCREMENT",
        }
        self._path = path.expanduser()
        self._copies: TTLCache[Partition, VectorCopy] = TTLCache(math.inf, COPY_IDLE_SECONDS)
        self._searches: WeakValueDictionary[object, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()  # for the two mappings

    @contextmanager
    def begin(self, *, writes: bool, waits: bool = True) -> Iterator[Query | None]:
        """See `Store.begin`."""
        try:
            if writes:
                self._path.parent.mkdir(mode=OWNER_BITS, parents=True, exist_ok=True)
            elif not self._path.exists():
                yield None
                return
            self._ensure_private_file()
            with self._writing(waits) if writes else self._reading() as query:
                yield query
        except Timeout:
            raise UnavailableError("sqlite_busy", seconds=WAIT_SECONDS) from None
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            if writes:
                raise UnavailableError("sqlite_unwritable", cause=str(cause)) from error
            raise UnavailableError("sqlite_unreadable", cause=str(cause)) from error

    def has_tables(self, query: Query) -> bool:
        """See `Store.has_tables`."""
        return bool(query("SELECT 1 FROM sqlite_master WHERE name = 'samesense_format'"))

    def searching(self, name: str, scope: bytes) -> AbstractContextManager[object]:
        """One lookup at a time in a scope: an older snapshot would take new items for deleted."""
        with self._lock:
            return self._searches.setdefault((name, scope), threading.Lock())

    def nearest(self, query: Query, partition: Partition, vector: ByteVectors) -> list[int]:
        """See `Store.nearest`."""
        with self._lock:
            vectors = self._copies.pop(partition, None) or VectorCopy(partition)
        vectors.catch_up(query)
        numbers = vectors.nearest(query, vector)
        if len(vectors) >= SMALLEST_KEPT_COPY:
            with self._lock:
                self._copies[partition] = vectors
        return numbers

    def pack(self, vector: ByteVectors) -> object:
        """See `Store.pack`."""
        return vector.tobytes()

    def unpack(self, stored: Any) -> ByteVectors:
        """See `Store.unpack`."""
        return np.frombuffer(stored, np.int8)

    @contextmanager
    def _reading(self) -> Iterator[Query]:
        with closing(sqlite3.connect(self._path, WAIT_SECONDS, isolation_level=None)) as database:
            query = partial(_run, database)
            try:
                query("BEGIN")
                query("PRAGMA schema_version")  # the first read opens the WAL
            except sqlite3.OperationalError as error:
                wal = self._beside("-wal")
                has_wal = wal.exists() and wal.stat().st_size > 0
                if has_wal or not error.sqlite_errorname.startswith(NO_ROOM_FOR_WAL):
                    raise
            else:
                yield query
                return
        # Nobody can write now, and the main file has every commit. So it is read alone.
        address = f"{self._path.resolve().as_uri()}?immutable=1"
        with closing(sqlite3.connect(address, uri=True)) as database:
            yield partial(_run, database)

    @contextmanager
    def _writing(self, waits: bool) -> Iterator[Query]:
        seconds = WAIT_SECONDS if waits else 0
        # SQLite's own lock covers only the transaction. This one also keeps other writers out of
        # the switch to WAL and of the checkpoint, either of which they would make fail.
        lock = FileLock(self._beside("-lock"), seconds, PRIVATE_FILE)
        with (
            closing(sqlite3.connect(self._path, seconds, isolation_level=None)) as database,
            lock.acquire(poll_interval=POLL_SECONDS),
        ):
            query = partial(_run, database)
            for setting in WRITERS_SETTINGS:
                query(f"PRAGMA {setting}")
            if query("PRAGMA journal_mode") != [("wal",)]:
                query("PRAGMA auto_vacuum = FULL")  # the file shrinks when items go
                query("PRAGMA journal_mode = WAL")
            query("BEGIN IMMEDIATE")
            yield query
            query("COMMIT")
            # Until a checkpoint, the file and the WAL keep deleted texts. If this one fails, the
            # write still stands, and the next write or the last connection to close makes one.
            with suppress(sqlite3.Error):
                query(f"PRAGMA busy_timeout = {CHECKPOINT_WAIT_MS if waits else 0}")
                query("PRAGMA wal_checkpoint(TRUNCATE)")

    def _ensure_private_file(self) -> None:
        """Creates the file or restricts it to its owner. SQLite gives the WAL the same mode."""
        with _creating:
            if not self._path.exists():
                self._path.touch(mode=PRIVATE_FILE)
        mode = self._path.stat().st_mode
        if self._path.is_file() and mode & OTHERS_BITS:
            for suffix in ("", "-wal", "-shm"):
                with suppress(OSError):  # it is absent, read-only, or another account's
                    self._beside(suffix).chmod(mode & OWNER_BITS)

    def _beside(self, suffix: str) -> Path:
        return Path(f"{self._path.resolve()}{suffix}")


def _run(database: sqlite3.Connection, sql: str, *values: object) -> list[tuple[Any, ...]]:
    return database.execute(sql, values).fetchall()
