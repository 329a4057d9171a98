"""Opposites that neither a negation nor exchanged roles undo."""

from samesense import wordlists
from samesense.explain.items import Item
from samesense.explain.kinds.finding import Findings
from samesense.explain.pairing import Edge, Perspective
from samesense.result import Kind


def check_opposites(findings: Findings) -> None:
    view = findings.pairing.a
    for edge in findings.contrasts:
        if edge.own.value or not (findings.is_open(edge.own) and findings.is_open(edge.other)):
            continue
        findings.report(_kind(edge), view, [edge.own], [edge.other])


def guess_direction(findings: Findings) -> None:
    """ "Bigger" and "went down" are no pair of antonyms, yet they point opposite ways."""
    if findings.turned:
        return
    view, other_view = findings.pairing
    (own, sign), (other, other_sign) = _direction(view), _direction(other_view)
    if own and other and sign != other_sign:
        findings.report(Kind.OPPOSITE, view, own[:1], other[:1])


def _direction(view: Perspective) -> tuple[list[Item], int]:
    """The new words of more and less, and whether an odd number of them say less."""
    directions = wordlists.labelled("directions")
    items = [
        item
        for item in view.leftovers
        if (item.key in directions or item.degree in ("less", "least")) and not view.twin(item)
    ]
    downs = sum((directions.get(i.key) == "down") != (i.degree in ("less", "least")) for i in items)
    return items, downs % 2


def _kind(edge: Edge) -> Kind:
    items = (edge.own, edge.other)
    if edge.relation.converse and not edge.relation.opposite:
        return Kind.ROLE
    if any("required" in item.meanings for item in items):
        return Kind.MODALITY  # must / optional
    denying = [
        len(i.key) > 5 and (i.key.endswith("less") or i.key.startswith("non")) for i in items
    ]
    return Kind.NEGATION if sum(denying) == 1 else Kind.OPPOSITE
