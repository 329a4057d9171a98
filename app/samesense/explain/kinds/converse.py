"""Checks relations with two ends: "A before B" is "B after A", and is not "B before A"."""

from samesense.core import wordlists
from samesense.core.result import Kind
from samesense.explain.items import Item, ItemSort
from samesense.explain.kinds.finding import ConflictFindings
from samesense.explain.kinds.grammar import GrammaticalRole, role_of
from samesense.explain.pairing import Edge, Pairing, Perspective
from samesense.explain.statement import Statement

# "A because B" is not "B because A".
ONE_WAY_LINKS = frozenset({"because", "if", "unless", "until", "instead"})
FARTHEST_THAN = 8  # tokens from a comparative to its "than"


def check_converses(findings: ConflictFindings) -> None:
    """Reports a relation whose ends are exchanged, unless its word was turned round too."""
    view = findings.pairing.a
    for edge in view.edges.values():
        is_contrast = edge in findings.contrasts
        is_opposed = bool(edge.relation.opposite or edge.relation.converse)
        if is_opposed and not is_contrast and edge.own.degree and edge.other.degree:
            # Opposites with opposite degrees agree, unless the things compared are exchanged.
            findings.undone_by_roles.update((edge.own, edge.other))
        elif not (is_contrast or _is_one_way(view, edge)):
            continue
        if not _ends_exchanged(findings.pairing, edge):
            continue
        if not is_contrast:
            own = [edge.own, *_far_end(view.own, edge.own)]
            other = [edge.other, *_far_end(view.other, edge.other)]
            findings.report(Kind.ROLE, view, own, other)
        elif _has_converse(view, edge):
            findings.undone_by_roles.update((edge.own, edge.other))


def _is_one_way(view: Perspective, edge: Edge) -> bool:
    """Whether both items state the same relation, in which the order of the ends matters."""
    if edge.own.degree and edge.is_close:
        return bool(_index_of_than(view.own, edge.own) and _index_of_than(view.other, edge.other))
    return edge.own.key == edge.other.key and edge.own.key in ONE_WAY_LINKS


def _has_converse(view: Perspective, edge: Edge) -> bool:
    """Whether exchanging the ends undoes an opposite.

    It does for comparisons and directions, but "A loves B" does not mean "B hates A".
    """
    compares = _index_of_than(view.own, edge.own) and _index_of_than(view.other, edge.other)
    is_direction = edge.own.sort is ItemSort.LINK and edge.own.key not in wordlists.words("sources")
    return bool(edge.relation.converse or compares or is_direction)


def _ends_exchanged(pairing: Pairing, edge: Edge) -> bool:
    """Whether the things that the relation joins have changed sides."""
    end_a, end_b = _far_end(pairing.a.own, edge.own), _far_end(pairing.b.own, edge.other)
    balances = pairing.a.moved_balance(end_a, end_b), pairing.b.moved_balance(end_b, end_a)
    # One end is enough for a known converse, since the other is often a pronoun or left out.
    if edge.relation.converse and end_a and end_b:
        return min(balances) >= 0 and max(balances) > 0
    return min(balances) > 0


def _index_of_than(statement: Statement, item: Item) -> int | None:
    following = statement.tokens[item.stop : min(item.stop + FARTHEST_THAN, statement.places.stop)]
    return next((token.i for token in following if token.lower == "than"), None)


def _far_end(statement: Statement, item: Item) -> set[Item]:
    """One end of a relation: the agent of a verb, or else the words that follow it."""
    token = item.head
    than = _index_of_than(statement, item)
    if item.degree and not than:
        return set()
    if token.pos == "VERB" and not than:
        role = GrammaticalRole("agent", token.i)
        agents = [each for each in statement.clause(token) if role_of(statement, each) == role]
        return statement.items_of([each for agent in agents for each in statement.subtree(agent)])
    last = statement.places.stop - 1
    if token.dep == "mark":
        last = max(each.i for each in statement.subtree(statement.tokens[token.head]))
    first = than + 1 if than else item.stop
    words = []
    for following in statement.tokens[first : last + 1]:
        if following.text in (",", ";", ".", "?", "!"):
            break
        words.append(following)
    if token.dep == "prep" and token.i == statement.places.start:
        words = statement.subtree(token)[1:] or words
    return statement.items_of(words)
