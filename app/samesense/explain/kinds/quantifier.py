"""How many and how often: all, most, many, some, few."""

from samesense.core.result import Kind
from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.pairing import Perspective


def check_quantifiers(findings: Findings) -> None:
    view, other_view = findings.pairing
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


def _unechoed(findings: Findings, view: Perspective) -> list[Item]:
    return [
        item
        for item in view.leftovers
        if item.sort is Sort.QUANTIFIER and findings.is_open(item) and not view.twin(item)
    ]
