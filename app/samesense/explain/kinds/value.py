"""Numbers, times and identifiers, compared by meaning."""

from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.pairing import Perspective
from samesense.result import Kind
from samesense.value import ValueKind

DISAGREEMENTS = (Agreement.DIFFERENT, Agreement.OPPOSITE_BOUND)


def check_values(inquiry: Findings) -> None:
    view, other_view = inquiry.pairing
    others = [item for item in other_view.leftovers if _is_unconfirmed(other_view, item)]
    for own in view.leftovers:
        if not _is_unconfirmed(view, own):
            continue
        partner = view.partner(own)
        for other in sorted(others, key=lambda item: item is not partner):
            assert own.value and other.value
            agreement = compare_values(own.value, other.value)
            if agreement in DISAGREEMENTS:
                is_bound = agreement is Agreement.OPPOSITE_BOUND
                kind = Kind.OPPOSITE if is_bound else kind_of_values(own, other)
                inquiry.report(kind, view, [own], [other], firm=other is partner)
                others.remove(other)
                break


def _is_unconfirmed(view: Perspective, item: Item) -> bool:
    if item.sort is not Sort.VALUE:
        return False
    edge = view.edges.get(item)
    return not (edge and edge.other.value and (edge.is_close or edge.relation.similar))


def kind_of_values(*items: Item) -> Kind:
    kinds = {item.value.kind for item in items if item.value}
    if ValueKind.IDENTIFIER in kinds:
        return Kind.IDENTIFIER
    if kinds & {ValueKind.DATE, ValueKind.TIME}:
        return Kind.TIME
    return Kind.IDENTIFIER if any(map(_is_label, items)) else Kind.NUMBER


def _is_label(item: Item) -> bool:
    """A bare number that counts nothing: it follows its noun, or is long and has no separators."""
    token = item.head
    if item.stop - item.first > 1 or not token.text.isdigit():
        return False
    if token.dep == "nummod":
        return token.head == token.i - 1
    return len(token.text) >= 4
