"""Builds the raw content that several formats share, so that it is comparable between them.

Raw content is what a document holds besides its text: pictures, links, running headers and so on.
"""

import re
from hashlib import sha256
from urllib.parse import unquote

from samesense.documents.document import RawContent, RawKind
from samesense.documents.labels import split_label

SCHEME = re.compile(r"^(?:https?://|mailto:|tel:)", re.IGNORECASE)
PAGE_MARK = "\ufffc"  # stands for a page's number, or for the count of pages
# "Page N of M", "p. N", "- N -", where N is the mark
PAGE_COUNTER = re.compile(
    rf"(?:\bpage |\bp\. ?|[-–] ?)?{PAGE_MARK}(?: ?(?:of|/) ?(?:{PAGE_MARK}|\d+)| ?[-–])?",
    re.IGNORECASE,
)
LONGEST_TARGET = 80  # characters
SHOWN_DIGEST_LENGTH = 8


def digest(content: bytes) -> str:
    """A checksum that stands for content which is too long, or not fit, to be shown."""
    return sha256(content).hexdigest()


def raw_by_digest(kind: RawKind, content: str, description: str = "") -> RawContent:
    """Content that is compared by its checksum, and shown by a description."""
    checksum = digest(content.encode(errors="replace"))
    shown = f"{' '.join(description.split())} (checksum {checksum[:SHOWN_DIGEST_LENGTH]})"
    return RawContent(kind, checksum, shown.strip())


def raw_link(text: str, target: str) -> list[RawContent]:
    """A link, or nothing if its text is its address: programs add and drop such links unasked."""
    text, target = " ".join(text.split()), unquote(target.strip()).removesuffix("/")
    if not target or SCHEME.sub("", target) == SCHEME.sub("", text.strip("<>().,;/")):
        return []
    return [RawContent(RawKind.LINK, target, f"{text} → {target}".strip())]


def raw_inner_link(text: str, target_text: str) -> list[RawContent]:
    """A link within the document. It is named by the text it leads to, which survives renumbering.

    A link that only repeats that text, as in a table of contents, gives nothing.
    """
    text, target = (split_label(" ".join(each.split()))[1] for each in (text, target_text))
    target = target[:LONGEST_TARGET]
    if not target or (text and target.lower().startswith(text[:LONGEST_TARGET].lower())):
        return []
    return [RawContent(RawKind.INNER_LINK, target, f"{text} → {target}")]


def raw_margin(text: str) -> list[RawContent]:
    """A line of a running header or footer without its page number, if anything is left."""
    text = " ".join(PAGE_COUNTER.sub(" ", text).split()).strip(" |-–—·•,")
    return [RawContent(RawKind.MARGIN, text)] if text else []
