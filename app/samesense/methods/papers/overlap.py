"""The baseline of SemEval-2012 Task 6 (Agirre et al. 2012): the cosine of binary token vectors."""

import math
import re

from samesense.core.result import Comparison, Coverage, Link, Relation, Term
from samesense.core.text import Analysis, Need, Span
from samesense.methods.protocol import Method


class Overlap(Method):
    """Scores two texts by the tokens that they share, split at white space."""

    summary = "The token-cosine baseline of SemEval-2012"
    needs = Need.NOTHING

    def sources(self) -> dict[str, str]:
        return {}

    def compare(self, a: Analysis, b: Analysis, *, links: bool) -> Comparison:
        # Case and punctuation stay, as in the task's own baseline.
        tokens_a, tokens_b = set(a.text.split()), set(b.text.split())
        shared = len(tokens_a & tokens_b)
        return Comparison(
            score=5 * shared / math.sqrt(len(tokens_a) * len(tokens_b)),
            links=_links(a.text, b.text) if links else (),
            coverage=Coverage(shared / len(tokens_a), shared / len(tokens_b)),
            breakdown=(
                Term("shared_tokens", shared),
                Term("tokens_a", len(tokens_a)),
                Term("tokens_b", len(tokens_b)),
            ),
        )


def _links(a: str, b: str) -> tuple[Link, ...]:
    indexes: dict[str, tuple[list[Span], list[Span]]] = {}
    for side, text in enumerate((a, b)):
        for token in re.finditer(r"\S+", text):
            indexes.setdefault(token[0], ([], []))[side].append(Span(*token.span(), token[0]))
    return tuple(
        Link(tuple(in_a), tuple(in_b), Relation.EQUIVALENT, 5.0)
        if in_a and in_b
        else Link(tuple(in_a), tuple(in_b), Relation.UNMATCHED, 0.0)
        for in_a, in_b in indexes.values()
    )
