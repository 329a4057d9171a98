"""The errors that users see. Each message names the cause and the fix."""


class SameSenseError(Exception):
    error_type = "validation"


class InvalidInputError(SameSenseError, ValueError):
    """The input is malformed or over a limit."""


class UnauthorizedError(SameSenseError):
    error_type = "unauthorized"


class NotFoundError(SameSenseError, LookupError):
    """There is no such collection, item or profile."""

    error_type = "not_found"


class TooLargeError(SameSenseError):
    error_type = "too_large"


class OverloadedError(SameSenseError):
    error_type = "overloaded"


class UnavailableError(SameSenseError):
    """A model is not installed, the database is out of reach, or the service is not ready."""

    error_type = "unavailable"
