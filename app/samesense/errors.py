"""The errors that users see. Each message names the cause and the fix."""


class SameSenseError(Exception):
    error_type = "validation"


class InvalidInputError(SameSenseError, ValueError):
    """The input is malformed or over a limit."""


class UnauthorizedError(SameSenseError):
    error_type = "unauthorized"


class TooLargeError(SameSenseError):
    error_type = "too_large"


class OverloadedError(SameSenseError):
    error_type = "overloaded"


class UnavailableError(SameSenseError):
    """A model is not installed, or the service is not ready."""

    error_type = "unavailable"
