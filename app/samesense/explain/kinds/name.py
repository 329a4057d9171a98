"""Checks names: whether one person, place, product or organisation replaces another."""

from samesense.core.result import Kind
from samesense.explain.items import Item, ItemSort
from samesense.explain.kinds.finding import ConflictFindings
from samesense.explain.pairing import Perspective

VARIANT_CLOSENESS = 0.7  # from here on, two names are forms of one, like "Italy" and "Italian"


def check_names(findings: ConflictFindings) -> None:
    """Reports each name that only a has, against one that only b has."""
    view, other_view = findings.pairing
    own_names, other_names = _new_names(findings, view), _new_names(findings, other_view)
    for own in own_names:
        partner = view.partner(own)
        if not findings.is_unexplained(own) or not other_names:
            continue
        other = partner if partner in other_names else other_names[0]
        other_names.remove(other)
        are_letters = len(own.key) == 1 and len(other.key) == 1
        kind = Kind.IDENTIFIER if are_letters else Kind.NAME
        findings.report(kind, view, _whole_name(view, own), _whole_name(other_view, other))
        other_names = [item for item in other_names if findings.is_unexplained(item)]


def guess_name(findings: ConflictFindings) -> None:
    """Reports a name against a word that may be one, such as the first of a sentence."""
    for view in findings.pairing:
        for own in _new_names(findings, view):
            other = view.partner(own)
            if (
                other
                and other.sort in (ItemSort.WORD, ItemSort.VALUE)
                and findings.is_unexplained(other)
            ):
                shows_capital = other.head.text != other.head.lower
                is_lower_case = all(token.text == token.lower for token in view.other.own_tokens)
                if shows_capital or is_lower_case:
                    findings.report(Kind.NAME, view, [own], [other])
                    return


def _new_names(findings: ConflictFindings, view: Perspective) -> list[Item]:
    return [
        item
        for item in view.leftovers
        if item.sort is ItemSort.NAME
        and findings.is_unexplained(item)
        and not _has_variant(view, item)
    ]


def _has_variant(view: Perspective, item: Item) -> bool:
    return any(relation.closeness >= VARIANT_CLOSENESS for relation in view.relatives.get(item, ()))


def _whole_name(view: Perspective, item: Item) -> list[Item]:
    """The item with the names that touch it, such as "New" with "York"."""
    name = [item]
    for step in (-1, 1):
        end = item
        while (near := view.own.beside(end, step)) and near.sort is ItemSort.NAME:
            if end.stop != near.first and near.stop != end.first:
                break
            name.append(near)
            end = near
    return name
