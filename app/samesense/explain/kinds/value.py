"""Checks numbers, times and identifiers, which are compared by their meaning."""

from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.core.result import Kind
from samesense.explain.items import Item, ItemSort
from samesense.explain.kinds.finding import ConflictFindings
from samesense.explain.pairing import Perspective
from samesense.judge.vetoes import DISAGREEING, kind_of_values

SHORTEST_LABEL = 4  # digits


def check_values(findings: ConflictFindings) -> None:
    """Reports each value of a that disagrees with one of b, trying its partner first."""
    view, other_view = findings.pairing
    others = [item for item in other_view.leftovers if _is_unconfirmed(other_view, item)]
    for own in view.leftovers:
        if not _is_unconfirmed(view, own):
            continue
        partner = view.partner(own)
        for other in sorted(others, key=lambda item: item is not partner):
            assert own.value and other.value
            agreement = compare_values(own.value, other.value)
            if agreement in DISAGREEING:
                is_bound = agreement is Agreement.OPPOSITE_BOUND
                kind = Kind.OPPOSITE if is_bound else kind_of_items(own, other)
                findings.report(kind, view, [own], [other])
                others.remove(other)
                break


def _is_unconfirmed(view: Perspective, item: Item) -> bool:
    """Whether the item is a value that is matched to no value that agrees with it."""
    if item.sort is not ItemSort.VALUE:
        return False
    edge = view.edges.get(item)
    return not (edge and edge.other.value and (edge.is_close or edge.relation.similar))


def kind_of_items(*items: Item) -> Kind:
    """Whether these values differ as numbers, as times or as identifiers."""
    kind = kind_of_values(*(item.value for item in items if item.value))
    return Kind.IDENTIFIER if kind is Kind.NUMBER and any(map(_is_label, items)) else kind


def _is_label(item: Item) -> bool:
    """Whether a number names something: it follows its noun ("room 12"), or is long and bare."""
    token = item.head
    if item.stop - item.first > 1 or not token.text.isdigit():
        return False
    if token.dep == "nummod":
        return token.head == token.i - 1
    return len(token.text) >= SHORTEST_LABEL
