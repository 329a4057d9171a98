"""Opposites that neither a negation nor exchanged roles undo."""

from samesense.differences.finding import Inquiry
from samesense.matching.items import Sort
from samesense.result import Kind


def check_opposites(inquiry: Inquiry) -> None:
    view = inquiry.pairing.a
    for edge in inquiry.contrasts:
        if edge.own.value or not (inquiry.is_open(edge.own) and inquiry.is_open(edge.other)):
            continue
        is_sure = edge.kinship.opposite == 1 or edge.is_close
        in_place = view.shared_neighbours(edge)
        if edge.own.sort is Sort.LINK or edge.other.sort is Sort.LINK:
            # Prepositions change with their verb: "log in", "sign out", "pull out of".
            is_sure = is_sure and in_place == 2
        is_converse = edge.kinship.converse and not edge.kinship.opposite
        kind = Kind.ROLE if is_converse else Kind.OPPOSITE
        inquiry.report(kind, view, [edge.own], [edge.other], firm=is_sure and in_place > 0)
