"""The choices that a caller has, and the base of every job's options. It is light to import."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from samesense.errors import InvalidInputError


class MethodName(StrEnum):
    """The ways to score a pair. `methods/table.py` has the class for each."""

    HYBRID = "hybrid"
    HYBRID_NLI = "hybrid-nli"
    CHUNK_RULE = "chunk-rule"
    CHUNK_CORPUS = "chunk-corpus"
    BIPARTITE_WORDS = "bipartite-words"
    BIPARTITE_ENTITIES = "bipartite-entities"
    BIPARTITE_CONTEXT = "bipartite-context"
    GREEDY = "greedy"
    OVERLAP = "overlap"


class WordSimilarity(StrEnum):
    """How the `bipartite-*` methods compare two words."""

    VECTORS = "vectors"
    WORDNET = "wordnet"
    COMBINED = "combined"


class Task(StrEnum):
    """The question that a yes or a no answers."""

    MEANING = "meaning"
    DUPLICATE = "duplicate"
    ANSWER = "answer"


DEFAULT_METHOD = MethodName.HYBRID

Choice = TypeVar("Choice", bound=StrEnum)


class OptionsModel(BaseModel):
    """A set of options. A field's docstring is its help text, and an unknown field is an error."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)

    @classmethod
    def of(cls, **values: Any) -> Self:
        """The options with these values. Raises our own error for the first one that is wrong."""
        try:
            return cls(**values)
        except ValidationError as error:
            problem = error.errors()[0]
            name = ".".join(map(str, problem["loc"]))
            fallback = InvalidInputError("bad_option", name=name, problem=problem["msg"])
            raise own_error(problem) or fallback from None


@dataclass(frozen=True)
class Flag:
    """In a field's annotation: how the command line shows that option."""

    metavar: str
    short: str | None = None
    list_choices: bool = False  # whether its help ends with the members of its enum


def own_error(problem: Mapping[str, Any]) -> InvalidInputError | None:
    """The error behind one of pydantic's problems, if a validator of ours raised it."""
    cause = problem.get("ctx", {}).get("error")
    return cause if isinstance(cause, InvalidInputError) else None


def choose(choices: type[Choice], value: str, what: str) -> Choice:
    """The member with that value. Raises an error that lists the others, and calls them `what`."""
    try:
        return choices(value)
    except ValueError:
        raise InvalidInputError(
            "unknown_choice", what=what, value=str(value)[:40], choices=list(choices)
        ) from None


def check_min_probability(value: float | None) -> float | None:
    """Returns the value, and raises unless it is a probability or left out."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if value is not None and not (is_number and 0 <= value <= 1):
        raise InvalidInputError("bad_min_probability", value=str(value)[:40])
    return value
