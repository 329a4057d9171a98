"""Simulates a cache with public lists of queries and their intents."""

import tempfile
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from models.judge.public import rows

from samesense import Engine
from samesense.jobs.cache import Collection, Lookup, open_store

Query = dict[str, Any]  # its text, and its intent or None if nothing should match
MOST_QUERIES = 3_080  # of a list that is cut in two


class Cache(NamedTuple):
    """The queries that a cache holds, and those that it is then asked."""

    stored: list[Query]
    asked: list[Query]

    def with_half_of_the_intents(self) -> "Cache":
        """A cache that is still filling up: half of the queries have only near misses in it."""
        intents = sorted({query["intent"] for query in self.stored} - {None})[::2]
        return Cache([query for query in self.stored if query["intent"] in intents], self.asked)


def load(data: Path, name: str) -> Cache:
    """A list as a cache. Where it does not say which queries are stored, a random half are."""
    queries = [query for query in rows(data / f"duplicates/{name}.jsonl") if query["text"].strip()]
    if "role" in queries[0]:
        return Cache(
            *([query for query in queries if query["role"] == role] for role in ("stored", "asked"))
        )
    queries = Random(0).sample(queries, len(queries))[:MOST_QUERIES]
    return Cache(queries[: len(queries) // 2], queries[len(queries) // 2 :])


def look_up(engine: Engine, cache: Cache) -> list[Lookup]:
    """The result for each asked query. An item's data is its intent."""
    with tempfile.TemporaryDirectory() as folder:
        collection = Collection(engine, open_store(f"{folder}/cache.sqlite"), "queries")
        collection.put_many(
            (index, query["text"], query["intent"]) for index, query in enumerate(cache.stored)
        )
        return [collection.match(query["text"]) for query in cache.asked]


def is_right(query: Query, served_intent: str | None) -> bool:
    """Whether the answer of that intent suits the query."""
    return query["intent"] is not None and served_intent == query["intent"]
