"""The closed sets that a caller chooses from. Light to import, for the command line's help."""

from enum import StrEnum
from typing import TypeVar

from samesense.errors import InvalidInputError


class MethodName(StrEnum):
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
    VECTORS = "vectors"
    WORDNET = "wordnet"
    COMBINED = "combined"


class Task(StrEnum):
    MEANING = "meaning"
    DUPLICATE = "duplicate"
    ANSWER = "answer"


DEFAULT_METHOD = MethodName.HYBRID

Choice = TypeVar("Choice", bound=StrEnum)


def choose(choices: type[Choice], value: str, what: str) -> Choice:
    try:
        return choices(value)
    except ValueError:
        raise InvalidInputError(
            f"Unknown {what} {str(value)[:40]!a}. Use one of: {', '.join(choices)}."
        ) from None
