"""The shape and the status of every error. It is light to import, for the parent process."""

from dataclasses import dataclass
from typing import Literal

from samesense.core.serialising import Serialisable
from samesense.errors import SameSenseError

STATUS = {
    "unauthorized": 401,
    "not_found": 404,
    "too_large": 413,
    "validation": 422,
    "overloaded": 429,
    "unavailable": 503,
}


@dataclass(frozen=True)
class Failure(Serialisable):
    """The shape of every error."""

    error: str
    """What is wrong and what to do."""
    error_type: Literal[
        "unauthorized", "not_found", "too_large", "validation", "overloaded", "unavailable"
    ]
    code: str
    """A stable name for the fault, such as `text_too_long`."""


def failure_content(error: SameSenseError) -> dict[str, str]:
    """The fields of `Failure` for an error."""
    return {"error": error.message, "error_type": error.error_type, "code": error.code}
