"""Another person, place, product or organisation in the same place."""

from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.kinds.grammar import role_of
from samesense.explain.pairing import Edge, Perspective
from samesense.result import Kind


def check_names(inquiry: Findings) -> None:
    view, other_view = inquiry.pairing
    own_names, other_names = _new_names(inquiry, view), _new_names(inquiry, other_view)
    for own in own_names:
        partner = view.partner(own)
        if not inquiry.is_open(own) or not other_names:
            continue
        other = partner if partner in other_names else other_names[0]
        other_names.remove(other)
        firm = other is partner and _stand_in_one_place(view, view.edges[own])
        kind = Kind.IDENTIFIER if len(own.key) == len(other.key) == 1 else Kind.NAME
        inquiry.report(
            kind, view, _whole_name(view, own), _whole_name(other_view, other), firm=firm
        )
        other_names = [item for item in other_names if inquiry.is_open(item)]
    if not any(finding.kind is Kind.NAME for finding in inquiry.findings):
        _check_names_against_words(inquiry)


def _check_names_against_words(inquiry: Findings) -> None:
    """A name that opens a sentence, or is typed in lower case, passes for an ordinary word."""
    for view in inquiry.pairing:
        for own in _new_names(inquiry, view):
            other = view.partner(own)
            if other and other.sort in (Sort.WORD, Sort.VALUE) and inquiry.is_open(other):
                shows_capital = other.head.text != other.head.lower
                if shows_capital or view.other.folded_text().islower():
                    inquiry.report(Kind.NAME, view, [own], [other], firm=False)
                    return


def _new_names(inquiry: Findings, view: Perspective) -> list[Item]:
    return [
        item
        for item in view.leftovers
        if item.sort is Sort.NAME and inquiry.is_open(item) and not _has_variant(view, item)
    ]


def _has_variant(view: Perspective, item: Item) -> bool:
    return any(relation.closeness >= 0.7 for relation in view.relatives.get(item, ()))


def _stand_in_one_place(view: Perspective, edge: Edge) -> bool:
    """Not so where each text only adds to a shared name: "Mr Ryan", "Paul Ryan of Ohio"."""
    sides = ((view.own, edge.own), (view.other, edge.other))
    if any(
        item.head.text == item.head.lower and not side.entry(item).known for side, item in sides
    ):
        return False  # perhaps only a slip
    roles = {role_of(side, item.head).name for side, item in sides}
    is_alone = len(_whole_name(view, edge.own)) == 1
    return view.shared_neighbours(edge) == 2 or (is_alone and len(roles) == 1)


def _whole_name(view: Perspective, item: Item) -> list[Item]:
    name = [item]
    for step in (-1, 1):
        edge = item
        while (near := view.own.beside(edge, step)) and near.sort is Sort.NAME:
            if edge.stop != near.first and near.stop != edge.first:
                break
            name.append(edge := near)
    return name
