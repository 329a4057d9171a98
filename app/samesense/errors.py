"""The errors that users see. Each has a stable code, and a message with the cause and the fix."""

from typing import Any, Self

from samesense.core.messages import Message


class SameSenseError(Exception):
    """Raise it with a code of `messages/` and that code's parameters, or with a `Message`."""

    error_type = "validation"

    def __init__(self, code: str, /, **params: Any) -> None:
        self.message = code if isinstance(code, Message) else Message(code, **params)
        super().__init__(self.message)

    @property
    def code(self) -> str:
        """A stable name for the fault, such as `text_too_long`."""
        return self.message.code

    def at(self, place: object) -> Self:
        """The same error, opened by the place where it arose, such as a file's name."""
        return type(self)(self.message.at(place))


class InvalidInputError(SameSenseError, ValueError):
    """The input is malformed or over a limit."""


class UnauthorizedError(SameSenseError):
    """The request lacks the server's key."""

    error_type = "unauthorized"


class NotFoundError(SameSenseError, LookupError):
    """There is no such collection, item or profile."""

    error_type = "not_found"


class TooLargeError(SameSenseError):
    """The request's body is over the limit."""

    error_type = "too_large"


class OverloadedError(SameSenseError):
    """The server's queue is full."""

    error_type = "overloaded"


class UnavailableError(SameSenseError):
    """A model is not installed, the database is out of reach, or the service is not ready."""

    error_type = "unavailable"
