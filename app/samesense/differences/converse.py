"""Relations with two ends: "A before B" is "B after A", and is not "B before A"."""

from collections import Counter

from samesense import wordlists
from samesense.differences.finding import Inquiry
from samesense.differences.grammar import Role, role_of
from samesense.matching.items import Item, Sort
from samesense.matching.pairing import Edge, Pairing, View
from samesense.matching.statement import Statement
from samesense.result import Kind

ONE_WAY_LINKS = frozenset({"before", "after", "because", "if", "unless", "until"})


def check_converses(inquiry: Inquiry) -> None:
    view = inquiry.pairing.a
    for edge in view.edges.values():
        is_contrast = edge in inquiry.contrasts
        is_opposed = bool(edge.kinship.opposite or edge.kinship.converse)
        if is_opposed and not is_contrast and edge.own.degree and edge.other.degree:
            # "Cheaper" and "less expensive" agree, as long as their ends do.
            inquiry.turned.update((edge.own, edge.other))
        elif not (is_contrast or (edge.is_close and _is_one_way(view.own, edge.own))):
            continue
        if not _ends_exchanged(inquiry.pairing, edge):
            continue
        if not is_contrast:
            own = [edge.own, *_far_end(view.own, edge.own)]
            other = [edge.other, *_far_end(view.other, edge.other)]
            inquiry.report(Kind.ROLE, view, own, other, firm=True)
        elif _has_converse(view, edge):
            inquiry.turned.update((edge.own, edge.other))


def _is_one_way(statement: Statement, item: Item) -> bool:
    return item.key in ONE_WAY_LINKS or (
        item.degree in ("more", "less") and _than(statement, item) > 0
    )


def _has_converse(view: View, edge: Edge) -> bool:
    """ "A loves B" does not mean "B hates A"; comparisons and directions do turn round."""
    compares = _than(view.own, edge.own) and _than(view.other, edge.other)
    is_direction = edge.own.sort is Sort.LINK and edge.own.key not in wordlists.words("sources")
    return bool(edge.kinship.converse or compares or is_direction)


def _ends_exchanged(pairing: Pairing, edge: Edge) -> bool:
    end_a, end_b = _far_end(pairing.a.own, edge.own), _far_end(pairing.b.own, edge.other)
    moved_a, moved_b = _moved(pairing.a, end_a, end_b), _moved(pairing.b, end_b, end_a)
    return min(moved_a, moved_b) >= 0 and moved_a + moved_b > (0 if edge.kinship.converse else 1)


def _moved(view: View, own_end: set[Item], other_end: set[Item]) -> int:
    """1 if most of this end stands elsewhere in the other statement, -1 if most stays."""
    counts = Counter(item.key for item in view.own.items)
    twins = [
        view.twin(item) for item in own_end if counts[item.key] == 1 and item.sort <= Sort.PRONOUN
    ]
    balance = sum(-1 if twin in other_end else 1 for twin in twins if twin)
    return (balance > 0) - (balance < 0)


def _than(statement: Statement, item: Item) -> int:
    following = statement.tokens[item.stop : min(item.stop + 8, statement.places.stop)]
    return next((token.i for token in following if token.lower == "than"), 0)


def _far_end(statement: Statement, item: Item) -> set[Item]:
    """What a relation points at: the doer of a verb, else the words that complete it."""
    token = item.head
    than = _than(statement, item)
    if token.pos == "VERB" and not than:
        doers = [
            t for t in statement.clause(token) if role_of(statement, t) == Role("agent", token.i)
        ]
        return statement.items_of([t for doer in doers for t in statement.subtree(doer)])
    last = statement.places.stop - 1
    if token.dep in ("mark", "prep"):
        head = statement.tokens[token.head] if token.dep == "mark" else token
        last = max(t.i for t in statement.subtree(head)) if token.dep == "mark" else last
    words = []
    for following in statement.tokens[max(than + 1, item.stop) : last + 1]:
        if following.text in (",", ";", ".", "?", "!"):
            break
        words.append(following)
    if token.dep == "prep" and token.i == statement.places.start:
        words = statement.subtree(token)[1:] or words
    return statement.items_of(words)
