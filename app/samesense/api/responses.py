"""Answers as JSON, and the one shape and status table of every error."""

import json
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from samesense.api.schemas import ErrorAnswer
from samesense.errors import InvalidInputError, SameSenseError

STATUS = {
    "unauthorized": 401,
    "not_found": 404,
    "too_large": 413,
    "validation": 422,
    "overloaded": 429,
    "unavailable": 503,
}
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
MOST_PROBLEMS = 3
LONGEST_NAME = 40

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


def documented_errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`. Without arguments, every error of a route that scores."""
    return {
        status: {"model": ErrorAnswer, "description": MEANINGS[status]}
        for status in statuses or MEANINGS
    }


def json_response(content: Any, status: int = 200) -> Response:
    """Skips FastAPI's second validation; the tests hold answers to the documented schemas."""
    # A lone surrogate, in an echoed id say, goes back as the JSON escape that it came as.
    body = _encode(content).encode("utf-8", "backslashreplace")
    return Response(body, status, HEADERS.get(status), "application/json")


def error_fields(error: SameSenseError) -> dict[str, str]:
    return {"error": str(error), "error_type": error.error_type}


def error_response(error: SameSenseError) -> Response:
    return json_response(error_fields(error), STATUS[error.error_type])


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(SameSenseError)
    async def refuse(_: Request, error: SameSenseError) -> Response:
        return error_response(error)

    @app.exception_handler(RequestValidationError)
    async def refuse_invalid(_: Request, error: RequestValidationError) -> Response:
        problems = dict.fromkeys(_describe(problem) for problem in error.errors()[:MOST_PROBLEMS])
        return error_response(InvalidInputError(" ".join(problems)))

    @app.exception_handler(HTTPException)
    async def refuse_http(_: Request, error: HTTPException) -> Response:
        if error.status_code not in (404, 405):
            return error_response(InvalidInputError(_describe_unreadable(error)))
        what = "such route" if error.status_code == 404 else "such HTTP method on this route"
        refusal = InvalidInputError(f"There is no {what}. See /docs for the routes.")
        response = json_response(error_fields(refusal), error.status_code)
        response.headers.update(error.headers or {})
        return response


def _describe_unreadable(error: HTTPException) -> str:
    match error.__cause__:
        case RecursionError():
            return "The JSON is nested too deeply. See /docs for the body's shape."
        case UnicodeError():
            return "The body is not valid UTF-8. Encode it as UTF-8."
        case _:
            return f"The body cannot be read: {error.detail.rstrip('.')}. See /docs for its shape."


def _describe(problem: dict[str, Any]) -> str:
    """Never echoes a value, which may be huge, private or not even valid Unicode."""
    place = _place(problem["loc"][1:])
    if problem["type"] == "json_invalid":
        reason = problem["ctx"]["error"]
        return f"The body is not valid JSON: {reason} (character {problem['loc'][1]})."
    if not place and isinstance(problem.get("input"), bytes):
        return "Send the body as JSON, with the header Content-Type: application/json."
    if not place:
        return "The body must be a JSON object in valid Unicode. See /docs for its fields."
    if problem["type"] == "missing":
        return f"The field {place} is missing. Add it."
    if problem["type"] == "extra_forbidden":
        return f"The field {place} is unknown. Remove it, or see /docs for the fields."
    return f"{place}: {problem['msg'].removeprefix('Value error, ').rstrip('.')}."


def _place(path: tuple[int | str, ...]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:LONGEST_NAME]}" for step in path)
    return "".join(steps).removeprefix(".")
