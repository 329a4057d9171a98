"""Makes the links agree with the conflicts that the same result reports."""

import re
from collections.abc import Sequence
from dataclasses import replace

from samesense.core.result import Difference, Kind, Link, Relation
from samesense.core.text import Span

TOKEN = re.compile(r"\w+|[^\w\s]")
OPPOSITE_SCORE = 4.0


def with_conflicts(links: Sequence[Link], conflicts: list[Difference]) -> tuple[Link, ...]:
    """The aligner sees only two chunks, and by its measure 5 mg is `similar` to 5 g."""
    places = [_decisive_places(conflict) for conflict in conflicts]
    return tuple(
        replace(link, relation=Relation.OPPOSITE, score=OPPOSITE_SCORE)
        if _is_changed(link) and any(_joins(link, *each) for each in places)
        else link
        for link in links
    )


def _is_changed(link: Link) -> bool:
    own, other = ([span.text for span in side] for side in (link.a, link.b))
    return bool(own and other) and own != other


def _decisive_places(conflict: Difference) -> tuple[list[int], list[int], bool]:
    """Where the words start that only a has, and only b; and whether one link must hold all."""
    own, other = (
        [(span.start + m.start(), m[0].lower()) for m in TOKEN.finditer(span.text)] if span else []
        for span in (conflict.a, conflict.b)
    )
    shared = {word for _, word in own} & {word for _, word in other}
    new_a, new_b = ([at for at, word in side if word not in shared] for side in (own, other))
    if conflict.kind is Kind.ROLE or not (new_a or new_b):  # the order or the case differs
        return [at for at, _ in own], [at for at, _ in other], True
    count = 1 if conflict.kind is Kind.NEGATION else None  # its span opens with the "not"
    return new_a[:count], new_b[:count], False


def _joins(link: Link, in_a: list[int], in_b: list[int], needs_all: bool) -> bool:
    def holds(spans: tuple[Span, ...], places: list[int]) -> bool:
        inside = (any(span.start <= at < span.end for span in spans) for at in places)
        return all(inside) if needs_all or not places else any(inside)

    return holds(link.a, in_a) and holds(link.b, in_b)
