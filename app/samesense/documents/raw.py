"""Makes the raw content that several formats share, so that it is comparable between them."""

import re
from hashlib import sha256
from urllib.parse import unquote

from samesense.documents.document import Raw, RawKind
from samesense.documents.labels import split_label

SCHEME = re.compile(r"^(?:https?://|mailto:|tel:)", re.IGNORECASE)
PAGE_MARK = "\ufffc"  # stands for a page's number, or for the count of pages
PAGE_COUNTER = re.compile(
    rf"(?:\bpage |\bp\. ?|[-–] ?)?{PAGE_MARK}(?: ?(?:of|/) ?(?:{PAGE_MARK}|\d+)| ?[-–])?",
    re.IGNORECASE,
)
LONGEST_TARGET = 80  # characters


def digest(content: bytes) -> str:
    """A name for content that is too long, or not fit, to be shown."""
    return sha256(content).hexdigest()


def opaque(kind: RawKind, content: str, description: str = "", near: str = "") -> Raw:
    """Content that is shown by a description and the start of its digest."""
    name = digest(content.encode(errors="replace"))
    return Raw(kind, name, f"{' '.join(description.split())} (checksum {name[:8]})".strip(), near)


def link(text: str, target: str, near: str = "") -> list[Raw]:
    """Nothing if the text spells the target out: programs add and drop such links unasked."""
    text, target = " ".join(text.split()), unquote(target.strip()).removesuffix("/")
    if not target or SCHEME.sub("", target) == SCHEME.sub("", text.strip("<>().,;/")):
        return []
    return [Raw(RawKind.LINK, target, f"{text} → {target}".strip(), near)]


def inner_link(text: str, target_text: str) -> list[Raw]:
    """A link is named by the text that it leads to, which stays when clauses are renumbered."""
    text, target = (split_label(" ".join(each.split()))[1] for each in (text, target_text))
    target = target[:LONGEST_TARGET]
    if not target or (text and target.lower().startswith(text[:LONGEST_TARGET].lower())):
        return []  # an entry of the contents
    return [Raw(RawKind.INNER_LINK, target, f"{text} → {target}")]


def margin(text: str) -> list[Raw]:
    """A line of a running header or footer, without its page number."""
    text = " ".join(PAGE_COUNTER.sub(" ", text).split()).strip(" |-–—·•,")
    return [Raw(RawKind.MARGIN, text)] if text else []
