"""Checks for exchanged roles, as in "Anna sued Ben" and "Ben sued Anna"."""

from collections.abc import Iterator
from itertools import combinations, islice, pairwise, product

from samesense.core.result import Kind
from samesense.explain.items import Item
from samesense.explain.kinds.finding import ConflictFindings
from samesense.explain.kinds.grammar import GrammaticalRole, is_participant, keeps_role, phrase_role
from samesense.explain.kinds.value import kind_of_items
from samesense.explain.pairing import Edge, Perspective
from samesense.explain.statement import Statement

Exchange = tuple[Edge, Edge]  # two matched pairs of items, each of which has the other's role in b

MOST_MOVED = 24  # items; every two of them are compared


def check_roles(findings: ConflictFindings) -> None:
    """Reports two items that have each other's role in the parse, if nothing else conflicts."""
    if not (findings.found or findings.undone_by_roles):
        _report(findings, list(_exchanges_in_parse(findings.pairing.a)))


def guess_roles(findings: ConflictFindings) -> None:
    """Reports an agent, a source or a goal that is another participant in the other text."""
    _report(findings, list(_changed_holders(findings)))


def guess_reversal(findings: ConflictFindings) -> None:
    """Reports two participants or qualities that stand in the other order."""
    view = findings.pairing.a
    trackable = [item for item in view.own.items if item in view.own.trackable]
    edges = [view.edges[item] for item in trackable if view.twin(item)]
    participants = [
        edge for edge in edges if is_participant(edge.own) and is_participant(edge.other)
    ]
    qualities = [edge for edge in edges if edge.own.head.pos == "ADJ"]
    pairs = (*pairwise(participants), *pairwise(qualities))
    _report(findings, [(x, y) for x, y in pairs if x.other.first > y.other.first])


def _report(findings: ConflictFindings, exchanges: list[Exchange]) -> None:
    """Reports the first exchange. Two exchanged values differ as values do, not by role."""
    if not exchanges:
        return
    view, (x, y) = findings.pairing.a, exchanges[0]
    kind = kind_of_items(x.own, y.own) if x.own.value and y.own.value else Kind.ROLE
    findings.report(kind, view, [x.own, y.own], [x.other, y.other])


def _exchanges_in_parse(view: Perspective) -> Iterator[Exchange]:
    moved = (edge for edge in view.edges.values() if _has_moved(view, edge))
    for x, y in combinations(islice(moved, MOST_MOVED), 2):
        if x.own.key == y.own.key or is_participant(x.own) != is_participant(y.own):
            continue
        if keeps_role(view, x.own, y.other) and keeps_role(view, y.own, x.other):
            yield x, y


def _changed_holders(findings: ConflictFindings) -> Iterator[Exchange]:
    """For each role that different items hold in the two texts, those two items."""
    view, other_view = findings.pairing
    held, other_held = _holders(view.own), _holders(view.other)
    for (role, own), (other_role, other) in product(held.items(), other_held.items()):
        governor = view.twin(view.own.item_at.get(role.governor))
        is_same_word = governor is not None and governor.head.i == other_role.governor
        is_once_in_each = [each.name for each in (*held, *other_held)].count(role.name) == 2
        corresponds = is_same_word or (is_once_in_each and role.name != "agent")
        if role.name != other_role.name or not corresponds:
            continue
        own_twins, other_twins = set(map(view.twin, own)), set(map(other_view.twin, other))
        x = next(filter(view.twin, reversed(own)), None)
        y = next(filter(None, map(other_view.twin, reversed(other))), None)
        if x and y and own_twins.isdisjoint(other) and other_twins.isdisjoint(own):
            yield view.edges[x], view.edges[y]


def _holders(statement: Statement) -> dict[GrammaticalRole, list[Item]]:
    """The items that are an agent, a source or a goal, by their role."""
    holders: dict[GrammaticalRole, list[Item]] = {}
    for item in statement.items:
        role = phrase_role(statement, item.head)
        if role.name in ("agent", "source", "goal") and item in statement.trackable:
            holders.setdefault(role, []).append(item)
    return holders


def _has_moved(view: Perspective, edge: Edge) -> bool:
    return edge.own.can_have_role and edge.is_close and not keeps_role(view, edge.own, edge.other)
