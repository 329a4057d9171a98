"""The limit on a document's length, which every reader checks as it goes."""

from samesense.errors import InvalidInputError

MARKUP_FACTOR = 4  # a document with its markup may be this many times as long as its text


def check_length(length: int, max_chars: int, factor: int = 1) -> None:
    """Raises if the length is over the limit. Give a `factor` for a length that includes markup."""
    if length > max_chars * factor:
        raise InvalidInputError("document_too_long", limit=max_chars)
