"""What the papers' methods share: their fallbacks, and how a match becomes a link."""

from collections.abc import Iterable, Sequence

from samesense.core.result import Comparison, Coverage, Link, Relation, Term
from samesense.core.text import Analysis, Span, Token
from samesense.methods.papers.terms import is_punctuation, is_vertex


def kept_tokens(a: Analysis, b: Analysis) -> tuple[list[Token], list[Token]]:
    """The words to match. If either text has none, both keep their stop words."""
    kept_a, kept_b = list(filter(is_vertex, a.tokens)), list(filter(is_vertex, b.tokens))
    return (kept_a, kept_b) if kept_a and kept_b else (all_words(a), all_words(b))


def all_words(analysis: Analysis) -> list[Token]:
    """The text's tokens without its punctuation."""
    return [token for token in analysis.tokens if not is_punctuation(token)]


def compare_strings(a: Analysis, b: Analysis) -> Comparison:
    """Scores 5 or 0 by equality, for when a text such as "?!" leaves a method no words."""
    is_same = [token.lower for token in a.tokens] == [token.lower for token in b.tokens]
    same = 1.0 if is_same else 0.0
    all_a, all_b = (a.span(0, len(a.tokens)),), (b.span(0, len(b.tokens)),)
    links = [edge_link(all_a, all_b, 1)] if is_same else unmatched_links([], all_a, all_b)
    return Comparison(
        score=5 * same,
        links=tuple(links),
        coverage=Coverage(same, same),
        breakdown=(Term("same_string", same),),
    )


def edge_link(a: tuple[Span, ...], b: tuple[Span, ...], weight: float) -> Link:
    """The link for a matched edge whose weight is from 0 to 1."""
    return Link(a, b, Relation.EQUIVALENT if weight == 1 else Relation.SIMILAR, 5.0 * weight)


def unmatched_links(links: Sequence[Link], a: Iterable[Span], b: Iterable[Span]) -> list[Link]:
    """A link for each of the spans that no link holds."""
    linked_a = {span.start for link in links for span in link.a}
    linked_b = {span.start for link in links for span in link.b}
    return [
        *(Link((span,), (), Relation.UNMATCHED, 0.0) for span in a if span.start not in linked_a),
        *(Link((), (span,), Relation.UNMATCHED, 0.0) for span in b if span.start not in linked_b),
    ]
