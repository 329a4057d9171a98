"""Collections in PostgreSQL, which replicas share. pgvector does the search."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import psycopg
from psycopg.conninfo import conninfo_to_dict

from samesense.errors import UnavailableError
from samesense.jobs.cache.store import IN_PARTITION, NOT_EXPIRED, Partition, Query, Store
from samesense.jobs.search import DIMENSIONS, NEAREST, ByteVectors

# A lost server is noticed within seconds, unless the URL says otherwise.
TIMEOUTS = {"connect_timeout": 5, "tcp_user_timeout": 15_000, "keepalives_idle": 10}
WRITERS_LOCK = 0x53616D65  # any number that other programs are unlikely to lock
VECTOR_INDEX = (
    "CREATE INDEX samesense_near ON samesense_items USING hnsw (vector halfvec_cosine_ops)"
)
# A scope with fewer items is searched exactly, since the index that all collections and scopes
# share may overlook it among larger ones.
EXACT_UP_TO = 5_000


class PostgresStore(Store):
    """The collections in the database at a URL."""

    def __init__(self, url: str) -> None:
        self.column_types = {
            "bytes": "BYTEA",
            "no_bytes": "''",
            "vector": f"halfvec({DIMENSIONS})",
            "serial": "BIGSERIAL PRIMARY KEY",
        }
        try:
            self._options: dict[str, Any] = TIMEOUTS | conninfo_to_dict(url)
        except psycopg.Error:  # its message may quote the password
            raise UnavailableError("bad_database_url") from None

    @contextmanager
    def begin(self, *, writes: bool, waits: bool = True) -> Iterator[Query | None]:
        """See `Store.begin`."""
        try:
            # Prepared statements would outlive the transaction, which PgBouncer does not allow.
            with psycopg.connect(**self._options, prepare_threshold=None) as connection:

                def query(sql: str, *values: object) -> list[tuple[Any, ...]]:
                    cursor = connection.execute(sql.replace("?", "%s").encode(), values)
                    return cursor.fetchall() if cursor.description else []

                # A writer must see what was committed while it waited for the lock.
                levels = psycopg.IsolationLevel
                connection.isolation_level = (
                    levels.READ_COMMITTED if writes else levels.REPEATABLE_READ
                )
                is_ready = True
                if writes and waits:
                    query("SELECT pg_advisory_xact_lock(?)", WRITERS_LOCK)
                elif writes:
                    [(is_ready,)] = query("SELECT pg_try_advisory_xact_lock(?)", WRITERS_LOCK)
                yield query if is_ready else None
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error).strip().splitlines()[0]
            raise UnavailableError("postgres_failed", cause=cause) from None

    def has_tables(self, query: Query) -> bool:
        """See `Store.has_tables`."""
        sql = "SELECT 1 FROM pg_tables WHERE tablename = ? AND schemaname = current_schema()"
        return bool(query(sql, "samesense_format"))

    def migrate(self, query: Query, version: int) -> None:
        """See `Store.migrate`."""
        if version:
            # Waits for lookups that have read the old format, and so would ignore scopes.
            query("LOCK TABLE samesense_format")
            super().migrate(query, version)
            query("ANALYZE samesense_items")  # or the planner takes every scope for a small one
            return
        try:
            query("CREATE EXTENSION IF NOT EXISTS vector")
        except psycopg.errors.InsufficientPrivilege:
            raise UnavailableError("pgvector_not_created") from None
        super().migrate(query, version)
        query(VECTOR_INDEX)

    def nearest(self, query: Query, partition: Partition, vector: ByteVectors) -> list[int]:
        """See `Store.nearest`."""

        def closest(distance: str) -> list[int]:
            rows = query(
                f"SELECT number FROM samesense_items WHERE {IN_PARTITION} AND {NOT_EXPIRED}"
                f" ORDER BY {distance} LIMIT {NEAREST}",
                *partition,
                time.time(),
                self.pack(vector),
            )
            return [number for (number,) in rows]

        sql = f"SELECT 1 FROM samesense_items WHERE {IN_PARTITION} LIMIT 1 OFFSET ?"
        if query(sql, *partition, EXACT_UP_TO):
            query("SET LOCAL hnsw.iterative_scan = relaxed_order")
            query("SET LOCAL hnsw.ef_search = 100")
            # The index gives up early if other scopes have too many items that are closer.
            if len(numbers := closest("vector <=> ?::halfvec")) == NEAREST:
                return numbers
        return closest("(vector <=> ?::halfvec) + 0")  # adding 0 keeps it off the index

    def pack(self, vector: ByteVectors) -> object:
        """See `Store.pack`."""
        return json.dumps(vector.tolist())

    def unpack(self, stored: Any) -> ByteVectors:
        """See `Store.unpack`."""
        return np.array(json.loads(stored), np.int8)
