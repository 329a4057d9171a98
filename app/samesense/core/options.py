"""The closed sets that a caller chooses from. Light to import, for the command line's help."""

from enum import StrEnum
from typing import TypeVar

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
