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
from samesense.jobs.cache.store import NOT_EXPIRED, Query, Store, check_format, create_tables
from samesense.jobs.search import DIMENSIONS, NEAREST, ByteVectors

# A lost server is noticed within seconds, unless the URL says otherwise.
TIMEOUTS = {"connect_timeout": 5, "tcp_user_timeout": 15_000, "keepalives_idle": 10}
WRITERS_LOCK = 0x53616D65  # any number that other programs are unlikely to lock
VECTOR_INDEX = (
    "CREATE INDEX samesense_near ON samesense_items USING hnsw (vector halfvec_cosine_ops)"
)
# A collection with fewer items is searched exactly, since the index that all collections share
# may overlook it among larger ones.
EXACT_UP_TO = 5_000


class PostgresStore(Store):
    """The collections in the database at a URL."""

    def __init__(self, url: str) -> None:
        try:
            self._options: dict[str, Any] = TIMEOUTS | conninfo_to_dict(url)
        except psycopg.Error:  # its message may quote the password
            raise UnavailableError("bad_database_url") from None

    @contextmanager
    def transaction(self, *, writes: bool) -> Iterator[Query | None]:
        """See `Store.transaction`."""
        try:
            with psycopg.connect(**self._options) as connection:

                def query(sql: str, *values: object) -> list[tuple[Any, ...]]:
                    cursor = connection.execute(sql.replace("?", "%s").encode(), values)
                    return cursor.fetchall() if cursor.description else []

                if writes:
                    query("SELECT pg_advisory_xact_lock(?)", WRITERS_LOCK)
                [(exists,)] = query(
                    "SELECT count(*) > 0 FROM pg_tables"
                    " WHERE tablename = 'samesense_format' AND schemaname = current_schema()"
                )
                if exists:
                    check_format(query)
                elif writes:
                    query("CREATE EXTENSION IF NOT EXISTS vector")
                    types = {"vector": f"halfvec({DIMENSIONS})", "serial": "BIGSERIAL PRIMARY KEY"}
                    create_tables(query, VECTOR_INDEX, bytes="BYTEA", **types)
                yield query if exists or writes else None
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error).strip().splitlines()[0]
            raise UnavailableError("postgres_failed", cause=cause) from None

    def nearest(self, query: Query, collection: int, vector: ByteVectors) -> list[int]:
        """See `Store.nearest`."""
        [(size,)] = query(
            "SELECT count(*) FROM (SELECT 1 FROM samesense_items WHERE collection = ? LIMIT ?) few",
            collection,
            EXACT_UP_TO,
        )
        query("SET LOCAL hnsw.iterative_scan = relaxed_order")
        query("SET LOCAL hnsw.ef_search = 100")
        # Adding 0 keeps PostgreSQL from using the index.
        distance = "(vector <=> ?::halfvec)" + (" + 0" if size < EXACT_UP_TO else "")
        rows = query(
            f"SELECT number FROM samesense_items WHERE collection = ? AND {NOT_EXPIRED}"
            f" ORDER BY {distance} LIMIT {NEAREST}",
            collection,
            time.time(),
            self.pack(vector),
        )
        return [number for (number,) in rows]

    def pack(self, vector: ByteVectors) -> object:
        """See `Store.pack`."""
        return json.dumps(vector.tolist())

    def unpack(self, stored: Any) -> ByteVectors:
        """See `Store.unpack`."""
        return np.array(json.loads(stored), np.int8)
