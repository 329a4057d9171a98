"""Relations with two ends: "A before B" is "B after A", and is not "B before A"."""

from samesense.core import wordlists
from samesense.core.result import Kind
from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.kinds.grammar import Role, role_of
from samesense.explain.pairing import Edge, Pairing, Perspective
from samesense.explain.statement import Statement

ONE_WAY_LINKS = frozenset({"because", "if", "unless", "until", "instead"})


def check_converses(findings: Findings) -> None:
    view = findings.pairing.a
    for edge in view.edges.values():
        is_contrast = edge in findings.contrasts
        is_opposed = bool(edge.relation.opposite or edge.relation.converse)
        if is_opposed and not is_contrast and edge.own.degree and edge.other.degree:
            # "Cheaper" and "less expensive" agree, as long as their ends do.
            findings.turned.update((edge.own, edge.other))
        elif not (is_contrast or _is_one_way(view, edge)):
            continue
        if not _ends_exchanged(findings.pairing, edge):
            continue
        if not is_contrast:
            own = [edge.own, *_far_end(view.own, edge.own)]
            other = [edge.other, *_far_end(view.other, edge.other)]
            findings.report(Kind.ROLE, view, own, other)
        elif _has_converse(view, edge):
            findings.turned.update((edge.own, edge.other))


def _is_one_way(view: Perspective, edge: Edge) -> bool:
    if edge.own.degree and edge.is_close:
        return bool(_than(view.own, edge.own) and _than(view.other, edge.other))
    return edge.own.key == edge.other.key and edge.own.key in ONE_WAY_LINKS


def _has_converse(view: Perspective, edge: Edge) -> bool:
    """ "A loves B" does not mean "B hates A"; comparisons and directions do turn round."""
    compares = _than(view.own, edge.own) and _than(view.other, edge.other)
    is_direction = edge.own.sort is Sort.LINK and edge.own.key not in wordlists.words("sources")
    return bool(edge.relation.converse or compares or is_direction)


def _ends_exchanged(pairing: Pairing, edge: Edge) -> bool:
    end_a, end_b = _far_end(pairing.a.own, edge.own), _far_end(pairing.b.own, edge.other)
    moves = pairing.a.moved(end_a, end_b), pairing.b.moved(end_b, end_a)
    # One end is enough for a known converse, since the other is often a pronoun or left out.
    enough = 1 if edge.relation.converse and end_a and end_b else 2
    return min(moves) >= 0 and sum(moves) >= enough


def _than(statement: Statement, item: Item) -> int:
    following = statement.tokens[item.stop : min(item.stop + 8, statement.places.stop)]
    return next((token.i for token in following if token.lower == "than"), 0)


def _far_end(statement: Statement, item: Item) -> set[Item]:
    """What a relation points at: the doer of a verb, else the words that complete it."""
    token = item.head
    than = _than(statement, item)
    if item.degree and not than:
        return set()
    if token.pos == "VERB" and not than:
        doers = [
            t for t in statement.clause(token) if role_of(statement, t) == Role("agent", token.i)
        ]
        return statement.items_of([t for doer in doers for t in statement.subtree(doer)])
    last = statement.places.stop - 1
    if token.dep == "mark":
        last = max(t.i for t in statement.subtree(statement.tokens[token.head]))
    words = []
    for following in statement.tokens[max(than + 1, item.stop) : last + 1]:
        if following.text in (",", ";", ".", "?", "!"):
            break
        words.append(following)
    if token.dep == "prep" and token.i == statement.places.start:
        words = statement.subtree(token)[1:] or words
    return statement.items_of(words)
