"""Systems 1 to 3 of "sranjans" in SemEval-2012 Task 6: maximum-weight bipartite matching.

score = 5 * the matching's sum / the larger number of units
"""

from collections.abc import Sequence
from functools import partial

from samesense.core.options import WordSimilarity
from samesense.core.result import Comparison, Coverage, Link, Term
from samesense.core.text import Analysis, Need, Token
from samesense.methods.papers.assignment import WeightedEdge, best_matching
from samesense.methods.papers.common import compare_strings, edge_link, kept_tokens, unmatched_links
from samesense.methods.papers.edges import weigh_units
from samesense.methods.papers.units import (
    MatchingUnit,
    add_contexts,
    join_entities,
    join_noun_groups,
    word_units,
)
from samesense.methods.papers.words import WordMeasure
from samesense.methods.protocol import Method
from samesense.resources.store import Resources


class BipartiteWords(Method):
    """System 1, which matches single words."""

    summary = "Maximum-weight matching of words (System 1 of the matching paper)"
    needs = Need.TAGS
    takes_word_similarity = True

    def __init__(self, resources: Resources, word_similarity: WordSimilarity) -> None:
        super().__init__(resources, word_similarity)
        self._measure = WordMeasure(resources, word_similarity)

    def sources(self) -> dict[str, str]:
        return self._measure.sources()

    def units(self, analysis: Analysis, tokens: Sequence[Token]) -> list[MatchingUnit]:
        """The vertices of one text, made from the tokens that are kept."""
        return word_units(tokens, self._measure.words(tokens))

    def match(self, a: Sequence[MatchingUnit], b: Sequence[MatchingUnit]) -> list[WeightedEdge]:
        """The maximum-weight matching of two texts' vertices."""
        words_a, words_b = ([unit.content.words[0] for unit in units] for units in (a, b))
        return best_matching(words_a, words_b, self._measure.weigh)

    def compare(self, a: Analysis, b: Analysis, *, links: bool) -> Comparison:
        tokens_a, tokens_b = kept_tokens(a, b)
        if not tokens_a or not tokens_b:
            return compare_strings(a, b)
        units_a, units_b = self.units(a, tokens_a), self.units(b, tokens_b)
        edges = self.match(units_a, units_b)
        total = sum(edge.weight for edge in edges)
        return Comparison(
            score=5 * total / max(len(units_a), len(units_b)),
            links=_links(edges, a, units_a, b, units_b) if links else (),
            coverage=Coverage(total / len(units_a), total / len(units_b)),
            breakdown=(
                Term("matching_sum", total),
                Term("tokens_a", len(units_a)),
                Term("tokens_b", len(units_b)),
            ),
        )


class BipartiteEntities(BipartiteWords):
    """System 2, in which a named entity or a value is one vertex."""

    summary = "Matching with names and normalised values as single tokens (System 2)"
    needs = Need.TAGS | Need.ENTITIES | Need.VALUES

    def units(self, analysis: Analysis, tokens: Sequence[Token]) -> list[MatchingUnit]:
        return join_entities(super().units(analysis, tokens), analysis)

    def match(self, a: Sequence[MatchingUnit], b: Sequence[MatchingUnit]) -> list[WeightedEdge]:
        contents_a, contents_b = ([unit.content for unit in units] for units in (a, b))
        return best_matching(contents_a, contents_b, partial(weigh_units, self._measure))


class BipartiteContext(BipartiteEntities):
    """System 3, which also joins noun groups and compares their dependency contexts."""

    summary = "Matching with noun groups and their dependency context (System 3)"
    needs = BipartiteEntities.needs | Need.PARSE

    def units(self, analysis: Analysis, tokens: Sequence[Token]) -> list[MatchingUnit]:
        units = join_noun_groups(super().units(analysis, tokens), analysis.tokens)
        return add_contexts(units, analysis)


def _links(
    edges: Sequence[WeightedEdge],
    a: Analysis,
    units_a: Sequence[MatchingUnit],
    b: Analysis,
    units_b: Sequence[MatchingUnit],
) -> tuple[Link, ...]:
    spans_a = [a.span(unit.first, unit.stop, unit.value) for unit in units_a]
    spans_b = [b.span(unit.first, unit.stop, unit.value) for unit in units_b]
    links = [edge_link((spans_a[edge.a],), (spans_b[edge.b],), edge.weight) for edge in edges]
    return (*links, *unmatched_links(links, spans_a, spans_b))
