"""Checks quantifiers, which say how many or how often: all, most, many, some, few."""

from samesense.core.result import Kind
from samesense.explain.items import Item, ItemSort
from samesense.explain.kinds.finding import ConflictFindings, first_pair
from samesense.explain.pairing import Perspective


def check_quantifiers(findings: ConflictFindings) -> None:
    """Reports two quantifiers with different meanings, such as "all" and "some"."""
    view, other_view = findings.pairing
    own, other = unshared_quantifiers(findings, view), unshared_quantifiers(findings, other_view)
    if own and other:
        x, y = first_pair(view, own, other)
        findings.report(Kind.QUANTIFIER, view, [x], [y])


def guess_quantifier(findings: ConflictFindings) -> None:
    """Reports a quantifier against a number or "only", such as "all" against "half"."""
    a, b = findings.pairing
    for view, other_view in ((a, b), (b, a)):
        quantifiers = unshared_quantifiers(findings, view)
        counts = [
            item
            for item in other_view.leftovers
            if findings.is_unexplained(item)
            and (item.key == "only" or item.value)
            and not other_view.twin(item)
        ]
        if quantifiers and counts:
            findings.report(Kind.QUANTIFIER, view, quantifiers[:1], counts[-1:])
            return


def unshared_quantifiers(findings: ConflictFindings, view: Perspective) -> list[Item]:
    """The unexplained quantifiers that have no synonym in the other statement."""
    return [
        item
        for item in view.leftovers
        if item.sort is ItemSort.QUANTIFIER
        and findings.is_unexplained(item)
        and not view.twin(item)
    ]
