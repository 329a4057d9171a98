"""The refusal that all the readers share."""

from samesense.errors import InvalidInputError

MARKUP_FACTOR = 4  # HTML's tags may take this many times the room of the text


def check_length(length: int, limit: int, allowance: int = 1) -> None:
    """`allowance` is for a length that still counts the markup."""
    if length > limit * allowance:
        raise InvalidInputError(
            f"The document is too long: the limit is {limit:,} characters of text. "
            "Compare it in parts, or raise SAMESENSE_MAX_DOCUMENT_CHARS."
        )
