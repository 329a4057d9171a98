"""One collection: put texts into it, and find the one that asks the same as a new text."""

import hashlib
import json
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from more_itertools import chunked

from samesense.analysis.english import is_foreign
from samesense.analysis.folding import is_blank
from samesense.core.messages import Message
from samesense.core.options import check_min_probability
from samesense.core.serialising import Serialisable, Share, as_object
from samesense.engine import Comparer, ProfileChoice, as_profile
from samesense.errors import InvalidInputError, UnavailableError
from samesense.jobs import search
from samesense.jobs.cache.store import Store, StoredItem
from samesense.judge.policy import should_act
from samesense.judge.profile import DEFAULT, Profile

LONGEST_NAME, LONGEST_ID = 200, 500  # characters
# Python's limit on nested JSON depends on its version, and every worker must read what is stored.
DEEPEST_DATA = 100
LONGEST_LIFE_SECONDS = 1e12
USUAL_LIMIT, LARGEST_LIMIT = 3, 20  # candidates
MOST_SPELLINGS = 4  # of a text under a glossary
TEXTS_AT_ONCE = 32  # other callers get the engine in between

ItemId = str | int


class NewItem(NamedTuple):
    """An item to store."""

    id: ItemId
    text: str
    data: Any = None  # any JSON, such as the cached answer
    expires_in: float | None = None  # seconds
    scope: str | None = None


@as_object
class FoundItem(NamedTuple):
    """A stored item that was judged against a text."""

    id: ItemId
    text: str
    data: Any
    probability: Share
    sure: bool  # whether the yes or the no can be acted on


@dataclass(frozen=True)
class Lookup(Serialisable):
    """What a collection has for a text. It is true if there is a match."""

    match: FoundItem | None
    """A sure yes, or one that reaches `min_probability`."""
    candidates: tuple[FoundItem, ...]
    """The items that were judged, best first."""
    warnings: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.match is not None


def open_store(database: str) -> Store:
    """The store for a file's path or a PostgreSQL URL. Nothing is touched until it is used."""
    if database.startswith(("postgresql://", "postgres://")):
        try:
            from samesense.jobs.cache.postgres import PostgresStore
        except ImportError:
            raise UnavailableError("postgres_driver_missing") from None
        return PostgresStore(database)
    if "://" in database:
        raise UnavailableError("unknown_database")
    from samesense.jobs.cache.sqlite import SqliteStore

    return SqliteStore(Path(database))


class Collection:
    """A named set of stored texts, each with an id and any data."""

    def __init__(self, engine: Comparer, store: Store, name: str) -> None:
        self._engine, self._store, self.name = engine, store, name
        self._check_name(name, Message("name_of_collection"), LONGEST_NAME)

    def put(
        self,
        id: ItemId,
        text: str,
        data: Any = None,
        expires_in: float | None = None,
        scope: str | None = None,
    ) -> int:
        """Stores one item, and returns how many the collection now has.

        It replaces any item with its id, in whatever scope. Only a `match` with the same `scope`
        finds it.
        """
        return self.put_many([NewItem(id, text, data, expires_in, scope)])

    def put_many(self, items: Iterable[tuple[Any, ...]], *, scope: str | None = None) -> int:
        """Stores all the items or, on an error, none.

        Each item is the arguments of `put`. Those that have no scope get `scope`.
        """
        new = [NewItem(*item) for item in items]
        shared, scopes = _digest(scope, "scope"), []
        for index, item in enumerate(new):
            self._check_item(item, f"items[{index}]")
            scopes.append(_digest(item.scope, f"items[{index}].scope") or shared)
        entries = self._embed([item.text for item in new])
        now = time.time()
        rows = []
        for item, entry, digest in zip(new, entries, scopes, strict=True):
            content = json.dumps([item.id, item.text, item.data]).encode()
            expires = now + item.expires_in if item.expires_in else None
            rows.append(StoredItem(str(item.id).encode(), content, expires, entry, digest))
        return self._store.put(self.name, rows, self._engine.settings.max_collection_items)

    def match(
        self,
        text: str,
        limit: int = USUAL_LIMIT,
        *,
        scope: str | None = None,
        profile: ProfileChoice = None,
        min_probability: float | None = None,
    ) -> Lookup:
        """The closest sure duplicate of the text, if any, and up to `limit` candidates.

        It sees only the items of `scope`, or without one only the items that have none.
        With `min_probability`, an item that reaches it matches, sure or not.
        """
        profile = as_profile(profile)
        check_min_probability(min_probability)
        if problem := self._engine.text_problem(text, Message("the_text")):
            raise InvalidInputError(problem)
        if not isinstance(limit, int) or not 0 <= limit <= LARGEST_LIMIT:
            raise InvalidInputError("bad_candidate_limit", largest=LARGEST_LIMIT)
        items = self._most_similar(text, _digest(scope, "scope"), profile, max(limit, USUAL_LIMIT))
        warnings = (Message("not_english_in_search"),) if is_foreign(text) else ()
        if not items:
            return Lookup(None, (), warnings)
        decisions = search.judge_pairs(self._engine, [(text, item.text) for item in items], profile)
        matches: list[FoundItem] = []
        others: list[FoundItem] = []
        for item, decision in zip(items, decisions, strict=True):
            found = FoundItem(item.id, item.text, item.data, decision.probability, decision.sure)
            if should_act(decision, min_probability):
                matches.append(found)
            else:
                others.append(found)
        # The matches keep their order: among them, similarity picks the better one.
        ranked = matches + sorted(others, key=lambda found: -found.probability)
        return Lookup(matches[0] if matches else None, tuple(ranked[:limit]), warnings)

    def delete(self, id: ItemId) -> None:
        """Deletes an item. One that is not there is no error."""
        self._check_name(str(id), Message("id_of_item"), LONGEST_ID)
        self._store.delete(self.name, str(id).encode())

    def drop(self) -> None:
        """Deletes the collection with all its items."""
        self._store.delete(self.name)

    def _most_similar(self, text: str, scope: bytes, profile: Profile, count: int) -> list[NewItem]:
        # Items are stored without a glossary, so the text is looked up in each of its spellings.
        spellings = [] if is_blank(text) else profile.glossary.spellings(text)[:MOST_SPELLINGS]
        entries = self._embed(spellings)
        candidates = self._store.candidates(self.name, scope, entries, self._embed_stored)
        if not candidates:
            return []
        contents, vectors, numbers, shares_key = zip(*candidates, strict=True)
        by_spelling = [
            search.similarities(entry, np.array(vectors), numbers, shares_key) for entry in entries
        ]
        best = np.argsort(-np.max(by_spelling, axis=0), kind="stable")[:count]
        return [_read_content(contents[index]) for index in best]

    def _embed(self, texts: list[str]) -> list[search.SearchEntry]:
        batches = chunked(texts, TEXTS_AT_ONCE)
        return [entry for batch in batches for entry in search.embed(self._engine, batch, DEFAULT)]

    def _embed_stored(self, contents: list[bytes]) -> list[search.SearchEntry]:
        return self._embed([_read_content(content).text for content in contents])

    def _check_item(self, item: NewItem, place: str) -> None:
        id_as_text = str(item.id) if type(item.id) is int else item.id
        self._check_name(id_as_text, f"{place}.id", LONGEST_ID)
        if problem := self._engine.text_problem(item.text, f"{place}.text"):
            raise InvalidInputError(problem)
        if is_blank(item.text):
            raise InvalidInputError("item_text_blank", item=place)
        seconds = item.expires_in
        is_duration = isinstance(seconds, int | float) and 0 < seconds < LONGEST_LIFE_SECONDS
        if seconds is not None and not is_duration:
            raise InvalidInputError("bad_expiry", item=place)
        try:
            data = json.dumps(item.data, allow_nan=False, ensure_ascii=False)
        except (TypeError, ValueError, RecursionError):
            raise InvalidInputError("data_not_json", item=place) from None
        size, limit = len(data.encode(errors="replace")), self._engine.settings.max_data_bytes
        if size > limit:
            raise InvalidInputError("data_too_large", item=place, size=size, limit=limit)
        if _is_deeper(item.data, DEEPEST_DATA):
            raise InvalidInputError("data_too_deep", item=place, deepest=DEEPEST_DATA)

    def _check_name(self, value: object, name: str, longest: int) -> None:
        """Raises unless the value can be a collection's name or an id. `name` opens the message."""
        if not isinstance(value, str) or not 0 < len(value) <= longest:
            raise InvalidInputError("bad_name_or_id", name=name, longest=longest)
        if problem := self._engine.text_problem(value, name):
            raise InvalidInputError(problem)


def _digest(scope: object, name: str) -> bytes:
    """A scope as it is stored, so that a whole conversation costs no more than a user's name."""
    if scope is None:
        return b""
    if isinstance(scope, str):
        with suppress(UnicodeEncodeError):
            return hashlib.sha256(scope.encode()).digest()
    raise InvalidInputError("bad_scope", name=name)


def _read_content(content: bytes) -> NewItem:
    return NewItem(*json.loads(content))


def _is_deeper(data: Any, levels: int) -> bool:
    """Whether lists and dicts are nested in the data more than so many levels deep."""
    if not isinstance(data, dict | list | tuple):
        return False
    children = data.values() if isinstance(data, dict) else data
    return levels == 0 or any(_is_deeper(child, levels - 1) for child in children)
