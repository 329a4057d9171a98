"""One collection: put texts into it, and find the one that asks the same as a new text."""

import json
import time
from collections.abc import Iterable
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
from samesense.jobs.cache.store import Row, Store
from samesense.judge.policy import Decision, should_act
from samesense.judge.profile import DEFAULT

LONGEST_NAME, LONGEST_ID = 200, 500  # characters
# How deep JSON can be read depends on the Python and its stack, and every reader must manage.
DEEPEST_DATA = 100
USUAL_LIMIT, LARGEST_LIMIT = 3, 20
MOST_SPELLINGS = 4  # of a text under a glossary
TEXTS_AT_ONCE = 32  # other callers get the engine in between

ItemId = str | int


class NewItem(NamedTuple):
    id: ItemId
    text: str
    data: Any = None  # any JSON, such as the cached answer
    expires_in: float | None = None  # seconds


@as_object
class FoundItem(NamedTuple):
    """A stored item that was judged against a text."""

    id: ItemId
    text: str
    data: Any
    probability: Share
    sure: bool  # of the yes or the no that the probability gives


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


def _rank(decision: Decision, min_probability: float | None) -> tuple[bool, float]:
    """Items that may be served keep their order: among them, similarity picks the better one."""
    return (False, 0.0) if should_act(decision, min_probability) else (True, -decision.probability)


def _is_too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(DEEPEST_DATA + 1):
        parents = [node for node in level if isinstance(node, dict | list | tuple)]
        level = [x for node in parents for x in (node.values() if isinstance(node, dict) else node)]
    return bool(parents)


def open_store(database: str) -> Store:
    """Touches nothing until a collection is used."""
    if not database.startswith(("postgresql://", "postgres://")):
        from samesense.jobs.cache.sqlite import SqliteStore

        if "://" in database:
            raise UnavailableError(
                "SAMESENSE_DATABASE must be a file's path or a postgresql:// URL."
            )
        return SqliteStore(Path(database))
    try:
        from samesense.jobs.cache.postgres import PostgresStore
    except ImportError:
        raise UnavailableError(
            'PostgreSQL needs its driver. In the SameSense folder, run: pip install ".[postgres]"'
        ) from None
    return PostgresStore(database)


class Collection:
    def __init__(self, engine: Comparer, store: Store, name: str) -> None:
        self._engine, self._store, self.name = engine, store, name
        self._check_label(name, "A collection's name", LONGEST_NAME)

    def put(self, id: ItemId, text: str, data: Any = None, expires_in: float | None = None) -> int:
        """Stores one item in place of any with its id, and returns how many there now are."""
        return self.put_many([NewItem(id, text, data, expires_in)])

    def put_many(self, items: Iterable[tuple[Any, ...]]) -> int:
        """Each item is the arguments of `put`. They are stored all or none."""
        new = [NewItem(*item) for item in items]
        contents = [self._content(item, f"items[{place}]") for place, item in enumerate(new)]
        entries = self._embed([item.text for item in new])
        now = time.time()
        rows = [
            Row(str(item.id).encode(), content, item.expires_in and now + item.expires_in, entry)
            for item, content, entry in zip(new, contents, entries, strict=True)
        ]
        return self._store.put(self.name, rows, self._engine.settings.max_collection_items)

    def match(
        self,
        text: str,
        limit: int = USUAL_LIMIT,
        *,
        profile: ProfileChoice = None,
        min_probability: float | None = None,
    ) -> Lookup:
        """The closest sure duplicate of the text, if any, and up to `limit` candidates.

        With `min_probability`, an item that reaches it matches, sure or not.
        """
        profile = as_profile(profile)
        check_min_probability(min_probability)
        if problem := self._engine.text_problem(text, "The text"):
            raise InvalidInputError(problem)
        if not isinstance(limit, int) or not 0 <= limit <= LARGEST_LIMIT:
            raise InvalidInputError(f"The limit must be a whole number up to {LARGEST_LIMIT}.")
        # Items are stored without a glossary, so the text is looked up in each of its spellings.
        spellings = [] if is_blank(text) else profile.glossary.spellings(text)[:MOST_SPELLINGS]
        entries = self._embed(spellings)
        candidates = self._store.candidates(self.name, entries, self._embed_stored)
        warnings = (Message("not_english_in_search"),) if is_foreign(text) else ()
        if not candidates:
            return Lookup(None, (), warnings)
        contents, vectors, codes, by_key = zip(*candidates, strict=True)
        alike = np.max(
            [search.likeness(e, np.array(vectors), codes, by_key) for e in entries], axis=0
        )
        best = np.argsort(-alike, kind="stable")[: max(limit, USUAL_LIMIT)]
        items = [json.loads(contents[place]) for place in best]
        answers = search.judge_pairs(self._engine, [(text, item[1]) for item in items], profile)
        judged = sorted(
            zip(answers, items, strict=True), key=lambda each: _rank(each[0], min_probability)
        )
        found = [
            FoundItem(item[0], item[1], item[2], decision.probability, decision.sure)
            for decision, item in judged
        ]
        is_hit = should_act(judged[0][0], min_probability)
        return Lookup(found[0] if is_hit else None, tuple(found[:limit]), warnings)

    def delete(self, id: ItemId) -> None:
        """An item that is not there is no error."""
        self._check_label(str(id), "An id", LONGEST_ID)
        self._store.delete(self.name, str(id).encode())

    def drop(self) -> None:
        """Deletes the collection with all its items."""
        self._store.delete(self.name)

    def _embed(self, texts: list[str]) -> list[search.Entry]:
        batches = chunked(texts, TEXTS_AT_ONCE)
        return [entry for batch in batches for entry in search.embed(self._engine, batch, DEFAULT)]

    def _embed_stored(self, contents: list[bytes]) -> list[search.Entry]:
        return self._embed([json.loads(content)[1] for content in contents])

    def _content(self, item: NewItem, place: str) -> bytes:
        is_number = type(item.id) is int
        self._check_label(str(item.id) if is_number else item.id, f"{place}.id", LONGEST_ID)
        if problem := self._engine.text_problem(item.text, f"{place}.text"):
            raise InvalidInputError(problem)
        if is_blank(item.text):
            raise InvalidInputError(f"{place}.text is blank. Give a text.")
        seconds = item.expires_in
        if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < 1e12):
            raise InvalidInputError(f"{place}.expires_in must be a number of seconds above 0.")
        try:
            data = json.dumps(item.data, allow_nan=False, ensure_ascii=False)
        except (TypeError, ValueError, RecursionError):
            raise InvalidInputError(
                f"{place}.data is not JSON. Give plain data, without NaN."
            ) from None
        size, limit = len(data.encode(errors="replace")), self._engine.settings.max_data_bytes
        if size > limit:
            raise InvalidInputError(
                f"{place}.data has {size:,} bytes, and the limit is {limit:,}. "
                "Store a key to it, or raise SAMESENSE_MAX_DATA_BYTES."
            )
        if _is_too_deep(item.data):
            raise InvalidInputError(
                f"{place}.data is nested over {DEEPEST_DATA} levels deep. Store it as a string."
            )
        return json.dumps([item.id, item.text, item.data]).encode()

    def _check_label(self, label: object, what: str, longest: int) -> None:
        if not isinstance(label, str) or not 0 < len(label) <= longest:
            raise InvalidInputError(f"{what} must be a text of 1 to {longest} characters.")
        if problem := self._engine.text_problem(label, what):
            raise InvalidInputError(problem)
