"""How many and how often: all, most, many, some, few."""

from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.kinds.grammar import is_participant
from samesense.explain.pairing import Perspective
from samesense.explain.statement import Statement
from samesense.result import Kind

NEIGHBOURING = ({"most", "many"}, {"some", "few"}, {"some", "many"})


def check_quantifiers(inquiry: Findings) -> None:
    view, other_view = inquiry.pairing
    _check_not_all(inquiry, view, other_view)
    _check_not_all(inquiry, other_view, view)
    _check_only(inquiry, view)
    own, other = _unechoed(inquiry, view), _unechoed(inquiry, other_view)
    if own and other:
        x = next((item for item in own if view.partner(item) in other), own[0])
        y = partner if (partner := view.partner(x)) in other else other[0]
        firm = not any(x.meanings | y.meanings <= pair for pair in NEIGHBOURING)
        inquiry.report(Kind.QUANTIFIER, view, [x], [y], firm=firm)
        return
    for side, opposite_side, quantifiers in ((view, other_view, own), (other_view, view, other)):
        counts = [
            item
            for item in opposite_side.leftovers
            if inquiry.is_open(item)
            and (item.key == "only" or item.value)
            and not opposite_side.twin(item)
        ]
        if quantifiers and counts:  # "all" against "half", "both" against "only one"
            firm = "all" in quantifiers[0].meanings and _is_part(opposite_side.own, counts[-1])
            inquiry.report(Kind.QUANTIFIER, side, quantifiers[:1], counts[-1:], firm=firm)
            return


def _check_not_all(inquiry: Findings, view: Perspective, other_view: Perspective) -> None:
    """ "Not all do" is "some do not", and is not "none do"."""
    for cue in view.own.negations if view.other.negations else ():
        denied = view.own.item_at.get(cue.stop)
        if not denied or denied.meanings != {"all"} or denied not in _unechoed(inquiry, view):
            continue
        some = [item for item in _unechoed(inquiry, other_view) if "some" in item.meanings]
        if some:
            inquiry.denied.update((denied, some[0]))
        else:
            inquiry.report(
                Kind.QUANTIFIER, view, [cue, denied], view.other.negations[:1], firm=True
            )


def _check_only(inquiry: Findings, view: Perspective) -> None:
    """ "Only Tom called Ann" is not "Tom called only Ann"."""
    for edge in view.edges.values():
        if edge.own.key == edge.other.key == "only":
            x, y = view.own.beside(edge.own, 1), view.other.beside(edge.other, 1)
            has_moved = not view.leftovers and view.twin(x) is not y
            if x and y and has_moved and is_participant(x) and is_participant(y):
                inquiry.report(Kind.QUANTIFIER, view, [edge.own, x], [edge.other, y], firm=True)


def _is_part(statement: Statement, count: Item) -> bool:
    """ "Half of", "two of"."""
    following = statement.tokens[count.stop - 1 : count.stop + 1]
    return "100" not in count.key and any(token.lower == "of" for token in following)


def _unechoed(inquiry: Findings, view: Perspective) -> list[Item]:
    return [
        item
        for item in view.leftovers
        if item.sort is Sort.QUANTIFIER and inquiry.is_open(item) and not view.twin(item)
    ]
