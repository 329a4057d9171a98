"""Checks for opposites that neither a negation nor exchanged roles undo."""

from collections.abc import Iterable

from samesense.core.result import Kind
from samesense.explain.items import Item, ItemSort
from samesense.explain.kinds.finding import ConflictFindings
from samesense.explain.pairing import Edge, Perspective

SHORTEST_AFFIXED = 6  # letters; "less", "bless" and "none" have no negating affix


def check_opposites(findings: ConflictFindings) -> None:
    """Reports the opposites that are certain."""
    view = findings.pairing.a
    _report(findings, [edge for edge in findings.contrasts if _is_certain(view, edge)])


def guess_opposite(findings: ConflictFindings) -> None:
    """Reports the other opposites too: that of a synonym, and any opposed prepositions."""
    _report(findings, findings.contrasts)


def _is_certain(view: Perspective, edge: Edge) -> bool:
    is_direct = edge.relation.opposite == 1 or edge.relation.converse or edge.is_close
    if not is_direct:  # it is only the opposite of a synonym
        return False
    # Prepositions change with their verb, so they count only between the same two neighbours.
    is_preposition = ItemSort.LINK in (edge.own.sort, edge.other.sort)
    return not is_preposition or view.shared_neighbours([edge.own], [edge.other]) == 2


def _report(findings: ConflictFindings, edges: Iterable[Edge]) -> None:
    for edge in edges:
        if (
            not edge.own.value
            and findings.is_unexplained(edge.own)
            and findings.is_unexplained(edge.other)
        ):
            findings.report(_kind(edge), findings.pairing.a, [edge.own], [edge.other])


def _kind(edge: Edge) -> Kind:
    if edge.relation.converse and not edge.relation.opposite:
        return Kind.ROLE
    is_negation = _has_negating_affix(edge.own) != _has_negating_affix(edge.other)
    return Kind.NEGATION if is_negation else Kind.OPPOSITE


def _has_negating_affix(item: Item) -> bool:
    word = item.key
    return len(word) >= SHORTEST_AFFIXED and (word.endswith("less") or word.startswith("non"))
