"""Turns every way in which a request can be refused into our one error shape."""

import logging
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from samesense.api.responses import error_response
from samesense.api.schemas import FieldError
from samesense.core.messages import Message, joined
from samesense.core.options import own_error
from samesense.errors import InvalidInputError, SameSenseError, UnavailableError

logger = logging.getLogger(__name__)

MOST_PROBLEMS = 3
LONGEST_NAME = 40


def add_error_handlers(app: FastAPI) -> None:
    """Handles our own errors, pydantic's and Starlette's."""

    @app.exception_handler(SameSenseError)
    async def refuse(_: Request, error: SameSenseError) -> Response:
        if isinstance(error, UnavailableError):
            # The operator must mend it. It is about a database or a model, never a user's text.
            logger.error(error.message, extra={"fields": {"code": error.code}})
        return error_response(error)

    @app.exception_handler(RequestValidationError)
    async def refuse_invalid(_: Request, error: RequestValidationError) -> Response:
        first, *others = dict.fromkeys(map(_describe, error.errors()[:MOST_PROBLEMS]))
        message = Message("invalid_fields", problems=joined(first, *others)) if others else first
        return error_response(InvalidInputError(message))

    @app.exception_handler(HTTPException)
    async def refuse_http(_: Request, error: HTTPException) -> Response:
        if error.status_code == 404:
            refusal = InvalidInputError("no_such_route")
        elif error.status_code == 405:
            refusal = InvalidInputError("no_such_http_method")
        else:
            return error_response(InvalidInputError(_describe_unreadable(error)))
        response = error_response(refusal, error.status_code)
        response.headers.update(error.headers or {})
        return response


def _describe_unreadable(error: HTTPException) -> Message:
    match error.__cause__:
        case RecursionError():
            return Message("body_too_deep")
        case UnicodeError():
            return Message("body_not_utf8")
        case _:
            return Message("body_unreadable", reason=error.detail.rstrip("."))


def _describe(problem: dict[str, Any]) -> Message:
    """One of pydantic's problems in our words, without the value, which may be huge or private."""
    field = _path(problem["loc"][1:])
    if error := own_error(problem):
        return error.message.at(field) if isinstance(error, FieldError) else error.message
    if problem["type"] == "json_invalid":
        return Message("body_not_json", reason=problem["ctx"]["error"], offset=problem["loc"][1])
    if not field and isinstance(problem.get("input"), bytes):
        return Message("wrong_content_type")
    if not field:
        return Message("body_not_an_object")
    if problem["type"] == "missing":
        return Message("missing_field", name=field)
    if problem["type"] == "extra_forbidden":
        return Message("unknown_field", name=field)
    return Message("bad_option", name=field, problem=problem["msg"])


def _path(steps: tuple[int | str, ...]) -> str:
    """A field's path in the body, such as `pairs[3].a`."""
    parts = (f"[{step}]" if isinstance(step, int) else f".{step[:LONGEST_NAME]}" for step in steps)
    return "".join(parts).removeprefix(".")
