"""Another person, place, product or organisation in the same place."""

from samesense.core.result import Kind
from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.pairing import Perspective


def check_names(findings: Findings) -> None:
    view, other_view = findings.pairing
    own_names, other_names = _new_names(findings, view), _new_names(findings, other_view)
    for own in own_names:
        partner = view.partner(own)
        if not findings.is_open(own) or not other_names:
            continue
        other = partner if partner in other_names else other_names[0]
        other_names.remove(other)
        kind = Kind.IDENTIFIER if len(own.key) == len(other.key) == 1 else Kind.NAME
        findings.report(kind, view, _whole_name(view, own), _whole_name(other_view, other))
        other_names = [item for item in other_names if findings.is_open(item)]


def guess_name(findings: Findings) -> None:
    """A name that opens a sentence, or is typed in lower case, passes for an ordinary word."""
    for view in findings.pairing:
        for own in _new_names(findings, view):
            other = view.partner(own)
            if other and other.sort in (Sort.WORD, Sort.VALUE) and findings.is_open(other):
                shows_capital = other.head.text != other.head.lower
                if shows_capital or all(t.text == t.lower for t in view.other.own_tokens):
                    findings.report(Kind.NAME, view, [own], [other])
                    return


def _new_names(findings: Findings, view: Perspective) -> list[Item]:
    return [
        item
        for item in view.leftovers
        if item.sort is Sort.NAME and findings.is_open(item) and not _has_variant(view, item)
    ]


def _has_variant(view: Perspective, item: Item) -> bool:
    return any(relation.closeness >= 0.7 for relation in view.relatives.get(item, ()))


def _whole_name(view: Perspective, item: Item) -> list[Item]:
    name = [item]
    for step in (-1, 1):
        edge = item
        while (near := view.own.beside(edge, step)) and near.sort is Sort.NAME:
            if edge.stop != near.first and near.stop != edge.first:
                break
            name.append(edge := near)
    return name
