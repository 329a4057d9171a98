"""Exchanged roles."""

from collections.abc import Iterator
from itertools import combinations, islice, pairwise, product

from samesense.core.result import Kind
from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.kinds.grammar import Role, is_participant, keeps_place, phrase_role
from samesense.explain.kinds.value import kind_of_items
from samesense.explain.pairing import Edge, Perspective
from samesense.explain.statement import Statement

Exchange = tuple[Edge, Edge]  # the two that trade places

MOST_MOVED = 24


def check_roles(findings: Findings) -> None:
    if not (findings.found or findings.turned):
        _report(findings, list(_by_parse(findings.pairing.a)))


def guess_roles(findings: Findings) -> None:
    _report(findings, list(_by_holder(findings)))


def guess_reversal(findings: Findings) -> None:
    """Two participants or qualities stand in the other order."""
    view = findings.pairing.a
    edges = [view.edges[i] for i in view.own.items if i in view.own.landmarks and view.twin(i)]
    participants = [e for e in edges if is_participant(e.own) and is_participant(e.other)]
    qualities = [edge for edge in edges if edge.own.head.pos == "ADJ"]
    pairs = (*pairwise(participants), *pairwise(qualities))
    _report(findings, [(x, y) for x, y in pairs if x.other.first > y.other.first])


def _report(findings: Findings, exchanges: list[Exchange]) -> None:
    if not exchanges:
        return
    view, (x, y) = findings.pairing.a, exchanges[0]
    kind = kind_of_items(x.own, y.own) if x.own.value and y.own.value else Kind.ROLE
    findings.report(kind, view, [x.own, y.own], [x.other, y.other])


def _by_parse(view: Perspective) -> Iterator[Exchange]:
    moved = (edge for edge in view.edges.values() if _has_moved(view, edge))
    for x, y in combinations(islice(moved, MOST_MOVED), 2):
        if x.own.key == y.own.key or is_participant(x.own) != is_participant(y.own):
            continue
        if keeps_place(view, x.own, y.other) and keeps_place(view, y.own, x.other):
            yield x, y


def _by_holder(findings: Findings) -> Iterator[Exchange]:
    """The doer, the source or the goal is one participant here, and another one there."""
    view, other_view = findings.pairing
    held, other_held = _holders(view.own), _holders(view.other)
    for (role, own), (other_role, other) in product(held.items(), other_held.items()):
        governor = view.twin(view.own.item_at.get(role.governor))
        is_same_word = governor is not None and governor.head.i == other_role.governor
        is_only = sum(each.name == role.name for each in (*held, *other_held)) == 2
        if role.name != other_role.name or not (is_same_word or (is_only and role.name != "agent")):
            continue
        own_twins, other_twins = {view.twin(i) for i in own}, {other_view.twin(i) for i in other}
        x = next((item for item in reversed(own) if view.twin(item)), None)
        y = next((twin for item in reversed(other) if (twin := other_view.twin(item))), None)
        if x and y and own_twins.isdisjoint(other) and other_twins.isdisjoint(own):
            yield view.edges[x], view.edges[y]


def _holders(statement: Statement) -> dict[Role, list[Item]]:
    holders: dict[Role, list[Item]] = {}
    for item in statement.items:
        role = phrase_role(statement, item.head)
        if role.name in ("agent", "source", "goal") and item in statement.landmarks:
            holders.setdefault(role, []).append(item)
    return holders


def _has_moved(view: Perspective, edge: Edge) -> bool:
    return (
        edge.own.sort <= Sort.PRONOUN
        and edge.is_close
        and not keeps_place(view, edge.own, edge.other)
    )
