"""A semantic cache for LangChain's models. It needs the extra `langchain`."""

import hashlib
import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from samesense.core.options import check_min_probability
from samesense.engine import ProfileChoice, as_profile
from samesense.errors import NotFoundError, SameSenseError, UnavailableError
from samesense.library import Engine

try:
    from langchain_core.caches import BaseCache
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, Generation
except ImportError as error:
    raise ImportError(UnavailableError("langchain_missing").message) from error

logger = logging.getLogger(__name__)

UNSEEN_FIELDS = ("id", "usage_metadata")  # of a message: they differ between runs of one dialogue
# The errors that only mean that this prompt or answer cannot be cached.
UNCACHEABLE = {
    "no_such_collection",
    "text_too_long",
    "lone_surrogate",
    "item_text_blank",
    "data_not_json",
    "data_too_large",
    "data_too_deep",
}


class _Question(NamedTuple):
    text: str  # what is judged
    scope: str  # what must be identical


class SameSenseCache(BaseCache):
    """Serves a stored answer when the last user message surely asks the same.

    The model's settings, its tools, all other messages and any images must be identical.
    """

    def __init__(
        self,
        engine: Engine | None = None,
        name: str = "langchain",
        *,
        scope: str | None = None,
        expires_in: float | None = None,
        profile: ProfileChoice = None,
        min_probability: float | None = None,
    ) -> None:
        """Nothing is stored until a model has answered.

        Args:
            engine: By default one is loaded, with the collections of `SAMESENSE_DATABASE`.
            name: The collection that holds the answers.
            scope: Such as a user or a tenant. Caches with different scopes share no answers.
            expires_in: The seconds after which an answer is deleted.
            profile: What `fit` learned, or the path of its file.
            min_probability: The lowest probability at which an answer is served, sure or not.
        """
        check_min_probability(min_probability)
        self._collection = (engine or Engine.load()).collection(name)
        self._scope, self._expires_in = scope, expires_in
        self._profile, self._min_probability = as_profile(profile), min_probability

    def lookup(self, prompt: str, llm_string: str) -> list[Generation] | None:
        """The stored answer, or None on a miss."""
        if question := self._question(prompt, llm_string):
            with _skipping_failures():
                found = self._collection.match(
                    question.text,
                    scope=question.scope,
                    profile=self._profile,
                    min_probability=self._min_probability,
                )
                return _load(found.match.data) if found.match else None
        return None

    def update(self, prompt: str, llm_string: str, return_val: Sequence[Generation]) -> None:
        """Stores an answer, unless it or its prompt is over a limit or is not plain data."""
        question, data = self._question(prompt, llm_string), _dump(return_val)
        if question and data:
            id = hashlib.sha256(json.dumps(question).encode()).hexdigest()
            with _skipping_failures():
                self._collection.put(id, question.text, data, self._expires_in, question.scope)

    def clear(self, **kwargs: Any) -> None:
        """Deletes the whole collection, with the answers of every scope."""
        with suppress(NotFoundError):
            self._collection.drop()

    def _question(self, prompt: str, llm_string: str) -> _Question | None:
        """A prompt as its last user text and all the rest, or None if it cannot be cached."""
        messages = _read_messages(prompt)
        text = prompt if messages is None else _take_user_text(messages)
        scope = json.dumps([self._scope, llm_string, messages], sort_keys=True)
        # LangChain writes this for an object that it cannot serialise. Two such may look alike.
        if text is None or '"type": "not_implemented"' in scope:
            return None
        return _Question(text, scope)


@contextmanager
def _skipping_failures() -> Iterator[None]:
    """The application works without its cache. Only a wrong argument of the cache's is raised."""
    try:
        yield
    except SameSenseError as error:
        if isinstance(error, UnavailableError) or error.code == "collection_full":
            logger.warning("The cache was skipped. %s", error)
        elif error.code not in UNCACHEABLE:
            raise


def _read_messages(prompt: str) -> list[dict[str, Any]] | None:
    """Each message's fields, as plain data. None for the bare text that a completion model gets."""
    try:
        messages = [
            {name: value for name, value in each["kwargs"].items() if name not in UNSEEN_FIELDS}
            for each in json.loads(prompt)
        ]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None
    return messages


def _take_user_text(messages: list[dict[str, Any]]) -> str | None:
    """Removes the last text of the last user message, and returns it."""
    for message in reversed(messages):
        if message.get("type") != "human" and message.get("role") not in ("user", "human"):
            continue
        content = message.get("content", [])
        if isinstance(content, str):
            message["content"] = None
            return content
        for index, block in reversed(list(enumerate(content))):
            match block:
                case str(text):
                    content[index] = None
                    return text
                case {"type": "text", "text": str(text)}:
                    block["text"] = None
                    return text
        break
    return None


def _dump(generations: Sequence[Generation]) -> list[dict[str, Any]] | None:
    """Generations as plain data, or None if one has a message that `_load` could not make."""
    data = []
    for generation in generations:
        fields: dict[str, Any] = {"generation_info": generation.generation_info}
        if not isinstance(generation, ChatGeneration):
            fields["text"] = generation.text
        elif isinstance(generation.message, AIMessage):
            # Without its id: LangGraph would take a second message with that id for an edit.
            kept = AIMessage.model_fields.keys() - {"id", "type"}
            fields["message"] = generation.message.model_dump(include=kept)
        else:
            return None
        data.append(fields)
    return data


def _load(data: Any) -> list[Generation] | None:
    """The reverse of `_dump`, or None for other data. Stored data never chooses a class."""
    try:
        return [
            ChatGeneration(**each | {"message": AIMessage(**each["message"])})
            if "message" in each
            else Generation(**each)
            for each in data
        ]
    except (ValueError, TypeError):
        return None
