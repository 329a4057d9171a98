"""The tables of the collections, and all the SQL that SQLite and PostgreSQL share.

Names, ids and texts are only ever parameters, and are stored as bytes, so any text will do.
An item's `number` is the database's own key for it. Its column `codes` is `SearchEntry.numbers`.
"""

import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any, NamedTuple, Protocol

from samesense.errors import InvalidInputError, NotFoundError, UnavailableError
from samesense.jobs.search import COMMON_FROM, ByteVectors, SearchEntry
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
NOT_EXPIRED = "(expires IS NULL OR expires > ?)"


class StoredItem(NamedTuple):
    """An item as it is written."""

    id: bytes
    content: bytes  # a JSON list of its id, text and data
    expires: float | None  # on the clock of `time.time`
    entry: SearchEntry


class Candidate(NamedTuple):
    """A stored item that may be a duplicate of the text that is looked up."""

    content: bytes
    vector: ByteVectors
    numbers: int
    shares_key: bool


class Query(Protocol):
    """Runs one statement, with `?` for each value, and returns its rows."""

    def __call__(self, sql: str, *values: object) -> list[tuple[Any, ...]]: ...


class Store(ABC):
    """A database of collections. No connection stays open between calls."""

    @abstractmethod
    def transaction(self, *, writes: bool) -> AbstractContextManager[Query | None]:
        """Opens a transaction, one writer at a time. A reader gets None if there are no tables."""

    @abstractmethod
    def nearest(self, query: Query, collection: int, vector: ByteVectors) -> list[int]:
        """The numbers of the unexpired items whose vectors are closest."""

    @abstractmethod
    def pack(self, vector: ByteVectors) -> object:
        """A vector as this database stores it."""

    @abstractmethod
    def unpack(self, stored: Any) -> ByteVectors:
        """The reverse of `pack`."""

    def counts(self) -> dict[str, int]:
        """Each collection's name, and how many unexpired items it has."""
        with self.transaction(writes=False) as query:
            sql = (
                "SELECT name, (SELECT count(*) FROM samesense_items"
                f" WHERE collection = c.id AND {NOT_EXPIRED}) FROM samesense_collections c"
            )
            rows = query(sql, time.time()) if query else []
        return dict(sorted((bytes(name).decode(), count) for name, count in rows))

    def put(self, name: str, rows: Sequence[StoredItem], most: int) -> int:
        """Stores the items, unless that makes more than `most`. Returns how many there now are."""
        with self.transaction(writes=True) as query:
            assert query
            query(
                "INSERT INTO samesense_collections VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                secrets.randbits(62),
                name.encode(),
                ENCODING,
            )
            collection, _ = _find(query, name)
            self._write(query, collection, rows)
            _forget_expired(query)
            [(count,)] = query(
                "SELECT count(*) FROM samesense_items WHERE collection = ?", collection
            )
            if count > most:
                raise InvalidInputError("collection_full", count=count, limit=most)
            return int(count)

    def delete(self, name: str, item: bytes | None = None) -> None:
        """Deletes the item with that id, if it exists, or without an id the whole collection."""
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
        self,
        name: str,
        entries: Sequence[SearchEntry],
        embed: Callable[[list[bytes]], list[SearchEntry]],
    ) -> list[Candidate]:
        """The items that are near any of the entries, or share a rare key with one.

        If the items were stored with another encoder, `embed` gets their contents first.
        """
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
            self._try_to_forget_expired()
        return found

    def _candidates(
        self, query: Query, collection: int, entries: Sequence[SearchEntry]
    ) -> list[Candidate]:
        sharing_key: set[int] = set()
        for key in {key for entry in entries for key in entry.keys}:
            sql = "SELECT item FROM samesense_keys WHERE collection = ? AND hash = ? LIMIT ?"
            if len(sharing := query(sql, collection, key, COMMON_FROM)) < COMMON_FROM:
                sharing_key.update(number for (number,) in sharing)
        numbers = sharing_key.union(
            *(self.nearest(query, collection, entry.vector) for entry in entries)
        )
        return [
            Candidate(bytes(content), self.unpack(vector), codes, number in sharing_key)
            for number, content, vector, codes in live_items(
                query, "content, vector, codes", numbers
            )
        ]

    def _write(self, query: Query, collection: int, rows: Iterable[StoredItem]) -> None:
        for row in rows:
            query("DELETE FROM samesense_items WHERE collection = ? AND id = ?", collection, row.id)
            [(number,)] = query(
                "INSERT INTO samesense_items (collection, id, content, expires, encoder, codes,"
                " vector) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING number",
                collection,
                row.id,
                row.content,
                row.expires,
                ENCODING,
                row.entry.numbers,
                self.pack(row.entry.vector),
            )
            if keys := row.entry.keys:
                values = [value for key in keys for value in (number, collection, key)]
                query(
                    f"INSERT INTO samesense_keys VALUES {_placeholders('(?, ?, ?)', keys)}", *values
                )

    def _embed_again(
        self, collection: int, embed: Callable[[list[bytes]], list[SearchEntry]]
    ) -> None:
        """Embeds a batch of items in each transaction, so that an interruption loses little."""
        last = 0
        while True:
            with self.transaction(writes=True) as query:
                assert query
                old = query(
                    "SELECT number, id, content, expires FROM samesense_items WHERE number > ?"
                    " AND collection = ? AND encoder <> ? ORDER BY number LIMIT ?",
                    last,
                    collection,
                    ENCODING,
                    EMBEDDED_AT_ONCE,
                )
                if not old:
                    sql = "UPDATE samesense_collections SET encoder = ? WHERE id = ?"
                    query(sql, ENCODING, collection)
                    return
                entries = embed([bytes(content) for _, _, content, _ in old])
                rows = (
                    StoredItem(id, content, expires, entry)
                    for (_, id, content, expires), entry in zip(old, entries, strict=True)
                )
                self._write(query, collection, rows)
                last = old[-1][0]

    def _try_to_forget_expired(self) -> None:
        # A full disk must not make a lookup fail.
        with suppress(UnavailableError), self.transaction(writes=True) as query:
            assert query
            _forget_expired(query)


def live_items(query: Query, columns: str, numbers: Iterable[int]) -> list[tuple[Any, ...]]:
    """The number and those columns of each item that is neither deleted nor expired."""
    if not (numbers := sorted(numbers)):
        return []
    return query(
        f"SELECT number, {columns} FROM samesense_items"
        f" WHERE number IN ({_placeholders('?', numbers)}) AND {NOT_EXPIRED} ORDER BY number DESC",
        *numbers,
        time.time(),
    )


def create_tables(query: Query, *more: str, **types: str) -> None:
    """Creates the tables, with this database's column `types`, and then runs `more` statements."""
    for statement in (*TABLES, *more):
        query(statement.format(**types))
    query("INSERT INTO samesense_format VALUES (?)", FORMAT)


def check_format(query: Query) -> None:
    """Raises if a later release wrote the database."""
    [(version,)] = query("SELECT version FROM samesense_format")
    if version > FORMAT:
        raise UnavailableError("collections_too_new", version=version, newest=FORMAT)


def _find(query: Query | None, name: str) -> tuple[int, str]:
    """The collection's id and encoder. Raises if there is no such collection."""
    sql = "SELECT id, encoder FROM samesense_collections WHERE name = ?"
    if not (rows := query(sql, name.encode()) if query else []):
        raise NotFoundError("no_such_collection", name=name)
    return rows[0][0], rows[0][1]


def _forget_expired(query: Query) -> None:
    query("DELETE FROM samesense_items WHERE expires <= ?", time.time())


def _placeholders(mark: str, values: Sequence[object]) -> str:
    return ", ".join([mark] * len(values))
