"""Results and errors as JSON, and their shapes for /openapi.json."""

import json
from collections.abc import Sequence
from dataclasses import make_dataclass
from functools import cache
from typing import Any

from fastapi import Response

from samesense.api.downloads import Download
from samesense.api.failures import STATUS, Failure, failure_content
from samesense.api.wording import reworded
from samesense.core.serialising import Serialisable, adapter
from samesense.errors import SameSenseError

HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
}
MEANINGS = {
    401: "The server has a key, and the request's is missing or wrong.",
    404: "There is no such collection or profile.",
    413: "The body is too large.",
    422: "The input is invalid or over a limit.",
    429: "The queue is full. Try again after `Retry-After` seconds.",
    503: "The service is not ready, a model is not installed, or the database is out of reach.",
}

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


def json_response(content: Any, status: int = 200) -> Response:
    """The content as JSON. It skips FastAPI's validation, which the tests do instead."""
    # A lone surrogate, in an echoed id say, goes back as the JSON escape that it came as.
    body = _encode(reworded(content)).encode("utf-8", "backslashreplace")
    return Response(body, status, HEADERS.get(status), "application/json")


def content_of(result: Serialisable | SameSenseError, shape: type | None = None) -> dict[str, Any]:
    """A result's fields, or only those of its base class `shape`. Messages keep their codes."""
    if isinstance(result, SameSenseError):
        return failure_content(result)
    shape = shape or type(result)
    content: dict[str, Any] = adapter(shape).dump_python(result)
    return content


def result_response(result: Serialisable, shape: type | None = None, **more: Any) -> Response:
    """A result, and `more` fields beside its own."""
    return json_response(content_of(result, shape) | more)


def batch_response(ids: Sequence[object], outcomes: Sequence[Any], shape: type) -> Response:
    """Each result or error with its item's id."""
    both = zip(ids, outcomes, strict=True)
    return json_response({"results": [{"id": id} | content_of(each, shape) for id, each in both]})


def error_response(error: SameSenseError, status: int | None = None) -> Response:
    """An error as JSON, by default under the status of its type."""
    return json_response(failure_content(error), status or STATUS[error.error_type])


def documented_errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`. Without arguments, every error of a route that scores."""
    return {
        status: {"model": Failure, "description": MEANINGS[status]}
        for status in statuses or MEANINGS
    }


@cache
def with_files(result: type) -> type:
    """The shape of `result_response(result, files=...)`."""
    return _extended(result, "WithFiles", files=list[Download])


def batch_of(result: type) -> type:
    """The shape of `batch_response`."""
    items = _with_id(result) | _with_id(Failure)
    fields = [("results", list[items])]  # type: ignore[valid-type]
    shape = make_dataclass(f"{result.__name__}Batch", fields, bases=(Serialisable,))
    shape.__doc__ = "Each item's result or error, in input order."
    return shape


@cache
def _with_id(result: type) -> type:
    return _extended(result, "WithId", id=str | int | None)


def _extended(base: type, suffix: str, **fields: object) -> type:
    """A subclass of a result's dataclass, with more fields."""
    is_frozen = base.__dataclass_params__.frozen  # type: ignore[attr-defined]
    shape = make_dataclass(
        base.__name__ + suffix, list(fields.items()), bases=(base,), kw_only=True, frozen=is_frozen
    )
    shape.__doc__ = base.__doc__
    return shape
