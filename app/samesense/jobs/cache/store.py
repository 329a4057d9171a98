"""All the SQL on collections that SQLite and PostgreSQL share. Texts are only ever parameters."""

import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, NamedTuple, Protocol

from samesense.errors import InvalidInputError, NotFoundError, UnavailableError
from samesense.jobs.cache.schema import FORMAT, MIGRATIONS
from samesense.jobs.search import COMMON_FROM, ByteVectors, SearchEntry
from samesense.resources.catalogue import ENCODER

ENCODING = f"{ENCODER.label}/1"  # raise the number when `search.embed` changes
EMBEDDED_AT_ONCE = 256
TIDIED_BY_A_LOOKUP = 100  # expired items, so that no lookup pays for a large batch
NOT_EXPIRED = "(expires IS NULL OR expires > ?)"
IN_PARTITION = "collection + 0 = ? AND scope = ?"  # as the index samesense_scopes has it


class Partition(NamedTuple):
    """The items that one lookup may see: those of one scope in one collection."""

    collection: int
    scope: bytes  # its SHA-256 digest, or empty for no scope


class StoredItem(NamedTuple):
    """An item as it is written."""

    id: bytes
    content: bytes  # a JSON list of its id, text and data
    expires: float | None  # on the clock of `time.time`
    entry: SearchEntry
    scope: bytes  # as in `Partition`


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

    column_types: dict[str, str]  # for `schema.MIGRATIONS`

    @abstractmethod
    def begin(self, *, writes: bool, waits: bool = True) -> AbstractContextManager[Query | None]:
        """Opens a transaction on whatever tables there are. Writers take turns.

        A reader sees one snapshot and never waits for a writer. It gets None if there is no
        database yet. A writer that may not wait for another gets None or an error.
        """

    @abstractmethod
    def has_tables(self, query: Query) -> bool:
        """Whether our tables have been created."""

    @abstractmethod
    def nearest(self, query: Query, partition: Partition, vector: ByteVectors) -> list[int]:
        """The numbers of the unexpired items whose vectors are closest."""

    @abstractmethod
    def pack(self, vector: ByteVectors) -> object:
        """A vector as this database stores it."""

    @abstractmethod
    def unpack(self, stored: Any) -> ByteVectors:
        """The reverse of `pack`."""

    def searching(self, name: str, scope: bytes) -> AbstractContextManager[object]:
        """What a lookup holds around its transaction."""
        return nullcontext()

    @contextmanager
    def transaction(self, *, writes: bool) -> Iterator[Query | None]:
        """Opens a transaction on the current format. A reader gets None if there are no tables."""
        with self.begin(writes=writes) as query:
            version = self._format(query)
            if version == FORMAT or not (version or writes):
                yield query if version else None
                return
        try:
            # A transaction of its own, since PostgreSQL keeps readers out until it ends.
            with self.begin(writes=True) as query:
                assert query
                if (current := self._format(query)) < FORMAT:  # another worker may have been first
                    self.migrate(query, current)
        except UnavailableError as error:
            if not version:
                raise
            raise UnavailableError("migration_failed", cause=error.message) from error
        with self.begin(writes=writes) as query:
            yield query

    def migrate(self, query: Query, version: int) -> None:
        """Brings the tables from that format, or from 0 if there are none, to the current one."""
        for statements in MIGRATIONS[version:]:
            for statement in statements:
                query(statement.format(**self.column_types))
        query("UPDATE samesense_format SET version = ?", FORMAT)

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
        scope: bytes,
        entries: Sequence[SearchEntry],
        embed: Callable[[list[bytes]], list[SearchEntry]],
    ) -> list[Candidate]:
        """The scope's items that are near any of the entries, or share a rare key with one.

        If the items were stored with another encoder, `embed` gets their contents first.
        """
        with self.searching(name, scope), self.transaction(writes=False) as query:
            collection, encoder = _find(query, name)
            assert query
            if encoder == ENCODING:
                found = self._candidates(query, Partition(collection, scope), entries)
                has_expired = query(
                    "SELECT 1 FROM samesense_items WHERE expires <= ? LIMIT 1", time.time()
                )
        if encoder != ENCODING:
            self._embed_again(collection, embed)
            return self.candidates(name, scope, entries, embed)
        if has_expired:
            self._try_to_forget_expired()
        return found

    def _format(self, query: Query | None) -> int:
        """The tables' format, or 0 if there are none. Raises if a later release wrote them."""
        if not (query and self.has_tables(query)):
            return 0
        [(version,)] = query("SELECT version FROM samesense_format")
        if version > FORMAT:
            raise UnavailableError("collections_too_new", version=version, newest=FORMAT)
        return int(version)

    def _candidates(
        self, query: Query, partition: Partition, entries: Sequence[SearchEntry]
    ) -> list[Candidate]:
        sharing_key: set[int] = set()
        for key in {_scoped(key, partition.scope) for entry in entries for key in entry.keys}:
            sql = "SELECT item FROM samesense_keys WHERE collection = ? AND hash = ? LIMIT ?"
            if len(sharing := query(sql, partition.collection, key, COMMON_FROM)) < COMMON_FROM:
                sharing_key.update(number for (number,) in sharing)
        numbers = sharing_key.union(
            *(self.nearest(query, partition, entry.vector) for entry in entries)
        )
        rows = live_items(query, "collection, scope, content, vector, codes", numbers)
        return [
            Candidate(bytes(content), self.unpack(vector), codes, number in sharing_key)
            for number, collection, scope, content, vector, codes in rows
            if (collection, scope) == partition  # keys of two scopes may collide
        ]

    def _write(self, query: Query, collection: int, rows: Iterable[StoredItem]) -> None:
        for row in rows:
            query("DELETE FROM samesense_items WHERE collection = ? AND id = ?", collection, row.id)
            query(
                "INSERT INTO samesense_items (collection, scope, id, content, expires, encoder,"
                " codes, vector) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                collection,
                row.scope,
                row.id,
                row.content,
                row.expires,
                ENCODING,
                row.entry.numbers,
                self.pack(row.entry.vector),
            )
            if keys := [_scoped(key, row.scope) for key in row.entry.keys]:
                marks = ", ".join(["(?)"] * len(keys))
                query(  # the item's number is looked up, since RETURNING needs SQLite 3.35
                    "INSERT INTO samesense_keys SELECT number, collection, hashes.column1"
                    f" FROM samesense_items, (VALUES {marks}) AS hashes"
                    " WHERE collection = ? AND id = ?",
                    *keys,
                    collection,
                    row.id,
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
                    "SELECT number, id, content, expires, scope FROM samesense_items"
                    " WHERE number > ? AND collection = ? AND encoder <> ? ORDER BY number LIMIT ?",
                    last,
                    collection,
                    ENCODING,
                    EMBEDDED_AT_ONCE,
                )
                if not old:
                    sql = "UPDATE samesense_collections SET encoder = ? WHERE id = ?"
                    query(sql, ENCODING, collection)
                    return
                entries = embed([bytes(content) for _, _, content, *_ in old])
                rows = (
                    StoredItem(id, content, expires, entry, scope)
                    for (_, id, content, expires, scope), entry in zip(old, entries, strict=True)
                )
                self._write(query, collection, rows)
                last = old[-1][0]

    def _try_to_forget_expired(self) -> None:
        # Neither a busy writer nor a full disk may hold up a lookup.
        with suppress(UnavailableError), self.begin(writes=True, waits=False) as query:
            if query:
                query(
                    "DELETE FROM samesense_items WHERE number IN"
                    " (SELECT number FROM samesense_items WHERE expires <= ? LIMIT ?)",
                    time.time(),
                    TIDIED_BY_A_LOOKUP,
                )


def live_items(query: Query, columns: str, numbers: Iterable[int]) -> list[tuple[Any, ...]]:
    """The number and those columns of each item that is neither deleted nor expired."""
    # Written out, since SQLite before 3.32 takes only 999 parameters.
    if not (listed := ", ".join(f"{number:d}" for number in numbers)):
        return []
    return query(
        f"SELECT number, {columns} FROM samesense_items"
        f" WHERE number IN ({listed}) AND {NOT_EXPIRED} ORDER BY number DESC",
        time.time(),
    )


def _find(query: Query | None, name: str) -> tuple[int, str]:
    """The collection's id and encoder. Raises if there is no such collection."""
    sql = "SELECT id, encoder FROM samesense_collections WHERE name = ?"
    if not (rows := query(sql, name.encode()) if query else []):
        raise NotFoundError("no_such_collection", name=name)
    return rows[0][0], rows[0][1]


def _forget_expired(query: Query) -> None:
    query("DELETE FROM samesense_items WHERE expires <= ?", time.time())


def _scoped(key: int, scope: bytes) -> int:
    """A key as it is stored. It differs from scope to scope, so it is rare or common in each."""
    return key ^ int.from_bytes(scope[:8], signed=True)
