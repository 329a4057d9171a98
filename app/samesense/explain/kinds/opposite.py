"""Opposites that neither a negation nor exchanged roles undo."""

from collections.abc import Iterable

from samesense.core.result import Kind
from samesense.explain.items import Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.pairing import Edge


def check_opposites(findings: Findings) -> None:
    """Prepositions change with their verb, so they count only between the same neighbours."""
    view = findings.pairing.a
    _report(
        findings,
        (
            edge
            for edge in findings.contrasts
            if edge.relation.opposite == 1 or edge.relation.converse or edge.is_close
            if Sort.LINK not in (edge.own.sort, edge.other.sort)
            or view.shared_neighbours([edge.own], [edge.other]) == 2
        ),
    )


def guess_opposite(findings: Findings) -> None:
    """Also the opposite of a synonym, and any opposed prepositions."""
    _report(findings, findings.contrasts)


def _report(findings: Findings, edges: Iterable[Edge]) -> None:
    for edge in edges:
        if not edge.own.value and findings.is_open(edge.own) and findings.is_open(edge.other):
            findings.report(_kind(edge), findings.pairing.a, [edge.own], [edge.other])


def _kind(edge: Edge) -> Kind:
    items = (edge.own, edge.other)
    if edge.relation.converse and not edge.relation.opposite:
        return Kind.ROLE
    denying = [
        len(i.key) > 5 and (i.key.endswith("less") or i.key.startswith("non")) for i in items
    ]
    return Kind.NEGATION if sum(denying) == 1 else Kind.OPPOSITE
