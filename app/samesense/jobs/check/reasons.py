"""Chooses the message that says why an answer passed or failed, and quotes the texts for it."""

import re
from collections.abc import Sequence

from samesense.core.messages import Message
from samesense.core.result import Difference, Kind
from samesense.jobs.check.result import Point

LONGEST_QUOTE = 80  # characters
WORDS_BEFORE_DIFFERENCE = 2  # where a long text is quoted from its middle
UNQUOTED_KINDS = (Kind.NUMBER, Kind.TIME, Kind.IDENTIFIER)


def quote(text: str) -> str:
    """The text in double quotes, on one line, cut short and without its full stop."""
    words = " ".join(text.split()).rstrip(".")
    if len(words) > LONGEST_QUOTE:
        words = words[:LONGEST_QUOTE].rsplit(" ", 1)[0] + " ..."
    return f'"{words}"'


def agrees(reference: str) -> Message:
    """The reason for a pass against a reference."""
    return Message("answer_agrees", reference=quote(reference))


def says_otherwise(difference: Difference) -> Message:
    """The reason that quotes both sides of a difference."""
    assert difference.a and difference.b
    answer, reference = quote(difference.a.text), quote(difference.b.text)
    if answer == reference:  # two long sentences were cut before they differ
        answer, reference = _quotes_from_difference(difference.a.text, difference.b.text)
    if difference.kind in UNQUOTED_KINDS:
        answer, reference = answer.strip('"'), reference.strip('"')
    return Message("answer_says_otherwise", answer=answer, reference=reference)


def _quotes_from_difference(answer: str, reference: str) -> list[str]:
    """Both texts, quoted from just before the first word in which they differ."""
    both = answer.split(), reference.split()
    differing = (index for index, (a, b) in enumerate(zip(*both, strict=False)) if a != b)
    start = max(0, next(differing, 0) - WORDS_BEFORE_DIFFERENCE)
    return [quote(" ".join(["...", *words[start:]])) for words in both]


def disagrees(answer: str, reference: str, differences: Sequence[Difference]) -> Message:
    """The reason for a failure against a reference. The decisive difference must come first."""
    if differences and differences[0].a and differences[0].b:
        return says_otherwise(differences[0])
    if re.search(rf"(?<!\w){re.escape(reference.strip(' .'))}(?!\w)", answer, re.IGNORECASE):
        return Message("answer_does_not_settle", reference=quote(reference))
    missing = [difference.b.text for difference in differences if difference.b]
    if missing and not any(difference.a for difference in differences):
        return Message("answer_leaves_out", missing=quote(max(missing, key=len)))
    return Message("answer_lacks_reference", reference=quote(reference))


def unsupported(
    claim: str, missing_details: Sequence[str], other_count: int, *, is_short_answer: bool
) -> Message:
    """The reason for a claim that the sources do not support.

    `missing_details` are its values and names that no source has. `other_count` counts the other
    claims that failed.
    """
    others = Message("nor_other_claims", count=other_count) if other_count else ""
    if is_short_answer:
        return Message("short_answer_unsupported", claim=quote(claim), others=others)
    if missing_details:
        detail = quote(missing_details[0])
        return Message("claim_detail_unsupported", claim=quote(claim), detail=detail, others=others)
    return Message("claim_unsupported", claim=quote(claim), others=others)


def coverage(points: Sequence[Point]) -> Message:
    """The reason that says how many of the key points the answer covers."""
    missing = [quote(point.text) for point in points if not point.covered]
    if not missing:
        return Message("answer_covers_points")
    covered = len(points) - len(missing)
    return Message("answer_lacks_points", covered=covered, total=len(points), missing=missing)
