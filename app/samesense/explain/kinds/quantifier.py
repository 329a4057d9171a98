"""How many and how often: all, most, many, some, few."""

from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.kinds.grammar import is_participant
from samesense.explain.pairing import Perspective
from samesense.result import Kind


def check_quantifiers(findings: Findings) -> None:
    view, other_view = findings.pairing
    _check_not_all(findings, view, other_view)
    _check_not_all(findings, other_view, view)
    _check_only(findings, view)
    own, other = _unechoed(findings, view), _unechoed(findings, other_view)
    if own and other:
        x = next((item for item in own if view.partner(item) in other), own[0])
        y = partner if (partner := view.partner(x)) in other else other[0]
        findings.report(Kind.QUANTIFIER, view, [x], [y])


def guess_quantifier(findings: Findings) -> None:
    for side, opposite_side in (findings.pairing, findings.pairing[::-1]):
        quantifiers = _unechoed(findings, side)
        counts = [
            item
            for item in opposite_side.leftovers
            if findings.is_open(item)
            and (item.key == "only" or item.value)
            and not opposite_side.twin(item)
        ]
        if quantifiers and counts:  # "all" against "half", "both" against "only one"
            findings.report(Kind.QUANTIFIER, side, quantifiers[:1], counts[-1:])
            return


def _check_not_all(findings: Findings, view: Perspective, other_view: Perspective) -> None:
    """ "Not all do" is "some do not", and is not "none do"."""
    for cue in view.own.negations if view.other.negations else ():
        denied = view.own.item_at.get(cue.stop)
        if not denied or denied.meanings != {"all"} or denied not in _unechoed(findings, view):
            continue
        some = [item for item in _unechoed(findings, other_view) if "some" in item.meanings]
        if some:
            findings.denied.update((denied, some[0]))
        else:
            findings.report(Kind.QUANTIFIER, view, [cue, denied], view.other.negations[:1])


def _check_only(findings: Findings, view: Perspective) -> None:
    """ "Only Tom called Ann" is not "Tom called only Ann"."""
    for edge in view.edges.values():
        if edge.own.key == edge.other.key == "only":
            x, y = view.own.beside(edge.own, 1), view.other.beside(edge.other, 1)
            has_moved = not view.leftovers and view.twin(x) is not y
            if x and y and has_moved and is_participant(x) and is_participant(y):
                findings.report(Kind.QUANTIFIER, view, [edge.own, x], [edge.other, y])


def _unechoed(findings: Findings, view: Perspective) -> list[Item]:
    return [
        item
        for item in view.leftovers
        if item.sort is Sort.QUANTIFIER and findings.is_open(item) and not view.twin(item)
    ]
