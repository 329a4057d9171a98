"""Makes the links agree with the conflicts that the same result reports."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from samesense.align.labels import OPPOSITE_SCORE
from samesense.core.result import Difference, Kind, Link, Relation
from samesense.core.text import Span

TOKEN = re.compile(r"\w+|[^\w\s]")


class ConflictWords(NamedTuple):
    """The offsets of the words that make a conflict, in each text."""

    a: list[int]
    b: list[int]
    needs_all: bool  # whether a link must hold all of them, or one on each side

    def are_joined_by(self, link: Link) -> bool:
        """Whether the link holds these words on both of its sides."""
        return self._are_in(link.a, self.a) and self._are_in(link.b, self.b)

    def _are_in(self, spans: tuple[Span, ...], offsets: list[int]) -> bool:
        inside = (any(span.start <= offset < span.end for span in spans) for offset in offsets)
        return all(inside) if self.needs_all or not offsets else any(inside)


def with_conflicts(links: Sequence[Link], conflicts: list[Difference]) -> tuple[Link, ...]:
    """The links, with each that joins the two sides of a conflict labelled `opposite`.

    The aligner alone would call "5 mg" `similar` to "5 g", as its training data does.
    """
    words = [_conflict_words(conflict) for conflict in conflicts]
    return tuple(
        replace(link, relation=Relation.OPPOSITE, score=OPPOSITE_SCORE)
        if _is_changed(link) and any(each.are_joined_by(link) for each in words)
        else link
        for link in links
    )


def _is_changed(link: Link) -> bool:
    texts_a, texts_b = ([span.text for span in side] for side in (link.a, link.b))
    return bool(texts_a and texts_b) and texts_a != texts_b


def _conflict_words(conflict: Difference) -> ConflictWords:
    """The words that only one side has, or all of them if just their order or case differs."""
    words_a, words_b = _words_by_offset(conflict.a), _words_by_offset(conflict.b)
    shared = set(words_a.values()) & set(words_b.values())
    new_a = [offset for offset, word in words_a.items() if word not in shared]
    new_b = [offset for offset, word in words_b.items() if word not in shared]
    if conflict.kind is Kind.ROLE or not (new_a or new_b):
        return ConflictWords(list(words_a), list(words_b), needs_all=True)
    if conflict.kind is Kind.NEGATION:  # its span opens with the "not"
        new_a, new_b = new_a[:1], new_b[:1]
    return ConflictWords(new_a, new_b, needs_all=False)


def _words_by_offset(span: Span | None) -> dict[int, str]:
    if span is None:
        return {}
    return {span.start + word.start(): word[0].lower() for word in TOKEN.finditer(span.text)}
