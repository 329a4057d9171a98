"""Who does what, read from the parse so that passives and lists make no difference."""

from typing import NamedTuple

from samesense.core import wordlists
from samesense.core.text import Token
from samesense.explain.items import Item, Sort
from samesense.explain.pairing import Perspective
from samesense.explain.statement import VERBS, Statement

ROLE_OF_DEP = {
    "nsubj": "agent",
    "csubj": "agent",
    "nsubjpass": "patient",
    "dobj": "patient",
    "dative": "goal",
    "attr": "is",
    "acomp": "is",
    "oprd": "is",
    "poss": "of",
    "compound": "of",
    "amod": "of",
    "nmod": "of",
    "nummod": "of",
    "ccomp": "content",
    "xcomp": "content",
}
GOALS = frozenset({"to", "into", "onto", "toward", "towards"})
PLACES = frozenset({"in", "on", "at", "inside", "within"})


class Role(NamedTuple):
    name: str
    governor: int  # a root governs itself


def role_of(statement: Statement, token: Token) -> Role:
    tokens = statement.tokens
    if token.dep == "conj" and token.pos in VERBS:
        return Role("root", token.i)
    while token.dep in ("conj", "appos"):  # the members of a list share one role
        token = tokens[token.head]
    head = tokens[token.head]
    if token.dep in ("pobj", "pcomp") and head.head != head.i:
        return _role_after_preposition(statement, head)
    if token.dep == "nsubj" and _is_bare_passive(statement, head):
        return Role("patient", head.i)
    if token.dep == "advcl":
        marks = [t.lower for t in statement.children[token.i] if t.dep == "mark"]
        return Role(marks[0] if marks else "adverb", head.i)
    return Role(ROLE_OF_DEP.get(token.dep, token.dep.lower()), head.i)


def _is_bare_passive(statement: Statement, verb: Token) -> bool:
    """Headlines leave out the "were" of "protesters attacked by police"."""
    deps = {child.dep for child in statement.children[verb.i]}
    return "agent" in deps and "dobj" not in deps


def _passive_before(statement: Statement, by: Token) -> Token | None:
    """The parser often hangs the "by" of a passive on the wrong word."""
    earlier = statement.tokens[max(statement.places.start, by.i - 6) : by.i]
    verb = next((token for token in reversed(earlier) if token.pos == "VERB"), None)
    is_free = verb and not any(
        child.dep in ("agent", "dobj") for child in statement.children[verb.i]
    )
    return verb if verb and is_free and verb.tag == "VBN" else None


def keeps_place(view: Perspective, own: Item, other: Item) -> bool:
    """Whether both have the same role under the same word."""
    role, other_role = role_of(view.own, own.head), role_of(view.other, other.head)
    governor = view.own.item_at.get(role.governor)
    return (
        role.name == other_role.name
        and governor not in (None, own)
        and view.twin(governor) is view.other.item_at.get(other_role.governor, other)
    )


def phrase_role(statement: Statement, token: Token) -> Role:
    """The role of the noun phrase that a token is in."""
    while (role := role_of(statement, token)).name == "of" and role.governor > token.i:
        token = statement.tokens[role.governor]
    return role


def _role_after_preposition(statement: Statement, preposition: Token) -> Role:
    governor = statement.tokens[preposition.head]
    word = preposition.lower
    while governor.pos == "ADP" and governor.head != governor.i:
        governor = statement.tokens[governor.head]
    if preposition.dep == "agent":
        return Role("agent", governor.i)
    if word == "by" and (verb := _passive_before(statement, preposition)):
        return Role("agent", verb.i)
    if word in wordlists.words("sources"):
        return Role("source", governor.i)
    name = "goal" if word in GOALS else "place" if word in PLACES else word
    return Role(name, governor.i)


def is_participant(item: Item) -> bool:
    is_noun = item.head.pos in ("NOUN", "PROPN") or item.head.dep in ("nsubj", "dobj", "pobj")
    return is_noun or item.sort in (Sort.NAME, Sort.VALUE, Sort.PRONOUN)
