"""The tables of the collections, and all the SQL that SQLite and PostgreSQL share.

Names, ids and texts are only ever parameters, and are stored as bytes, so any text will do.
"""

import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from samesense.core.wording import quoted
from samesense.errors import InvalidInputError, NotFoundError, UnavailableError
from samesense.jobs.search import COMMON_FROM, Bytes, Entry
from samesense.resources.catalogue import ENCODER

FORMAT = 1
ENCODING = f"{ENCODER.label}/1"  # raise the number when `search.embed` changes
EMBEDDED_AT_ONCE = 256
TABLES = (
    "CREATE TABLE samesense_format (version INTEGER NOT NULL)",
    "CREATE TABLE samesense_collections (id BIGINT PRIMARY KEY, name {bytes} NOT NULL UNIQUE,"
    " encoder TEXT NOT NULL)",
    "CREATE TABLE samesense_items (number {serial},"
    " collection BIGINT NOT NULL REFERENCES samesense_collections ON DELETE CASCADE,"
    " id {bytes} NOT NULL, content {bytes} NOT NULL, expires DOUBLE PRECISION,"
    " encoder TEXT NOT NULL, codes BIGINT NOT NULL, vector {vector} NOT NULL,"
    " UNIQUE (collection, id))",
    "CREATE INDEX samesense_expiry ON samesense_items (expires) WHERE expires IS NOT NULL",
    "CREATE TABLE samesense_keys (item BIGINT NOT NULL REFERENCES samesense_items"
    " ON DELETE CASCADE, collection BIGINT NOT NULL, hash BIGINT NOT NULL,"
    " PRIMARY KEY (item, hash))",
    "CREATE INDEX samesense_sharing ON samesense_keys (collection, hash, item)",
)
ALIVE = "(expires IS NULL OR expires > ?)"


class Row(NamedTuple):
    id: bytes
    content: bytes  # JSON
    expires: float | None
    entry: Entry


class Candidate(NamedTuple):
    content: bytes
    vector: Bytes
    codes: int
    by_key: bool


class Query(Protocol):
    def __call__(self, sql: str, *values: object) -> list[tuple[Any, ...]]: ...


class Store(ABC):
    """Each method is one transaction, and keeps no connection open."""

    @abstractmethod
    def transaction(self, *, writes: bool) -> AbstractContextManager[Query | None]:
        """Writers take turns. A reader gets None where nothing was ever stored."""

    @abstractmethod
    def nearest(self, query: Query, collection: int, vector: Bytes) -> list[int]:
        """The numbers of the living items whose vectors are closest."""

    @abstractmethod
    def packed(self, vector: Bytes) -> object: ...

    @abstractmethod
    def unpacked(self, stored: Any) -> Bytes: ...

    def counts(self) -> dict[str, int]:
        with self.transaction(writes=False) as query:
            sql = (
                "SELECT name, (SELECT count(*) FROM samesense_items"
                f" WHERE collection = c.id AND {ALIVE}) FROM samesense_collections c"
            )
            rows = query(sql, time.time()) if query else []
        return dict(sorted((bytes(name).decode(), count) for name, count in rows))

    def put(self, name: str, rows: Sequence[Row], most: int) -> int:
        """Returns how many items the collection now has."""
        with self.transaction(writes=True) as query:
            assert query
            query(
                "INSERT INTO samesense_collections VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                *(secrets.randbits(62), name.encode(), ENCODING),
            )
            collection, _ = _find(query, name)
            self._write(query, collection, rows)
            _forget_expired(query)
            [(count,)] = query(
                "SELECT count(*) FROM samesense_items WHERE collection = ?", collection
            )
            if count > most:
                raise InvalidInputError(
                    f"The collection would have {count:,} items, and the limit is {most:,}. "
                    "Nothing was stored. Delete some, or raise SAMESENSE_MAX_COLLECTION_ITEMS."
                )
            return int(count)

    def delete(self, name: str, item: bytes | None = None) -> None:
        """One item, which need not exist, or without one the whole collection."""
        with self.transaction(writes=False) as query:
            collection, _ = _find(query, name)
        with self.transaction(writes=True) as query:
            assert query
            if item is None:
                query("DELETE FROM samesense_collections WHERE id = ?", collection)
            else:
                query(
                    "DELETE FROM samesense_items WHERE collection = ? AND id = ?", collection, item
                )
            _forget_expired(query)

    def candidates(
        self, name: str, entries: Sequence[Entry], embed: Callable[[list[bytes]], list[Entry]]
    ) -> list[Candidate]:
        """`embed` gives the entries of stored contents, should the encoder have changed."""
        with self.transaction(writes=False) as query:
            collection, encoder = _find(query, name)
            assert query
            if encoder == ENCODING:
                found = self._candidates(query, collection, entries)
                has_expired = query(
                    "SELECT 1 FROM samesense_items WHERE expires <= ? LIMIT 1", time.time()
                )
        if encoder != ENCODING:
            self._embed_again(collection, embed)
            return self.candidates(name, entries, embed)
        if has_expired:
            self._tidy()
        return found

    def _candidates(
        self, query: Query, collection: int, entries: Sequence[Entry]
    ) -> list[Candidate]:
        by_key: set[int] = set()
        for key in {key for entry in entries for key in entry.keys}:
            sql = "SELECT item FROM samesense_keys WHERE collection = ? AND hash = ? LIMIT ?"
            if len(sharing := query(sql, collection, key, COMMON_FROM)) < COMMON_FROM:
                by_key.update(number for (number,) in sharing)
        numbers = by_key.union(*(self.nearest(query, collection, e.vector) for e in entries))
        return [
            Candidate(bytes(content), self.unpacked(vector), codes, number in by_key)
            for number, content, vector, codes in living(query, "content, vector, codes", numbers)
        ]

    def _write(self, query: Query, collection: int, rows: Iterable[Row]) -> None:
        for row in rows:
            query("DELETE FROM samesense_items WHERE collection = ? AND id = ?", collection, row.id)
            [(number,)] = query(
                "INSERT INTO samesense_items (collection, id, content, expires, encoder, codes,"
                " vector) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING number",
                *(collection, *row[:3], ENCODING, row.entry.codes, self.packed(row.entry.vector)),
            )
            if keys := row.entry.keys:
                values = [value for key in keys for value in (number, collection, key)]
                query(f"INSERT INTO samesense_keys VALUES {_marks('(?, ?, ?)', keys)}", *values)

    def _embed_again(self, collection: int, embed: Callable[[list[bytes]], list[Entry]]) -> None:
        """A part in each transaction, so that work cut short is kept."""
        last = 0
        while True:
            with self.transaction(writes=True) as query:
                assert query
                old = query(
                    "SELECT number, id, content, expires FROM samesense_items WHERE number > ?"
                    " AND collection = ? AND encoder <> ? ORDER BY number LIMIT ?",
                    *(last, collection, ENCODING, EMBEDDED_AT_ONCE),
                )
                if not old:
                    sql = "UPDATE samesense_collections SET encoder = ? WHERE id = ?"
                    query(sql, ENCODING, collection)
                    return
                entries = embed([bytes(row[2]) for row in old])
                rows = (
                    Row(i, c, e, entry) for (_, i, c, e), entry in zip(old, entries, strict=True)
                )
                self._write(query, collection, rows)
                last = old[-1][0]

    def _tidy(self) -> None:
        try:
            with self.transaction(writes=True) as query:
                assert query
                _forget_expired(query)
        except UnavailableError:
            pass  # a full disk must not cost a reader its answer


def living(query: Query, columns: str, numbers: Iterable[int]) -> list[tuple[Any, ...]]:
    """The number and those columns of each item that is neither deleted nor expired."""
    if not (numbers := sorted(numbers)):
        return []
    return query(
        f"SELECT number, {columns} FROM samesense_items"
        f" WHERE number IN ({_marks('?', numbers)}) AND {ALIVE} ORDER BY number DESC",
        *(*numbers, time.time()),
    )


def create_tables(query: Query, *more: str, **types: str) -> None:
    for statement in (*TABLES, *more):
        query(statement.format(**types))
    query("INSERT INTO samesense_format VALUES (?)", FORMAT)


def check_format(query: Query) -> None:
    [(version,)] = query("SELECT version FROM samesense_format")
    if version > FORMAT:
        raise UnavailableError(
            f"The collections have format {version}, and this release reads up to {FORMAT}. "
            "Upgrade SameSense, or set SAMESENSE_DATABASE to another database."
        )


def _find(query: Query | None, name: str) -> tuple[int, str]:
    sql = "SELECT id, encoder FROM samesense_collections WHERE name = ?"
    if not (rows := query(sql, name.encode()) if query else []):
        raise NotFoundError(f"There is no collection {quoted(name)}. Put an item into it first.")
    return rows[0][0], rows[0][1]


def _forget_expired(query: Query) -> None:
    query("DELETE FROM samesense_items WHERE expires <= ?", time.time())


def _marks(mark: str, values: Sequence[object]) -> str:
    return ", ".join([mark] * len(values))
