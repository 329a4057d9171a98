"""Who does what, read from the parse so that passives and lists make no difference."""

from typing import NamedTuple

from samesense import wordlists
from samesense.matching.statement import VERBS, Statement
from samesense.text import Token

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
    if token.dep == "advcl":
        marks = [t.lower for t in statement.children[token.i] if t.dep == "mark"]
        return Role(marks[0] if marks else "adverb", head.i)
    return Role(ROLE_OF_DEP.get(token.dep, token.dep.lower()), head.i)


def _role_after_preposition(statement: Statement, preposition: Token) -> Role:
    governor = statement.tokens[preposition.head]
    word = preposition.lower
    if word == "of" and governor.lower == "out":
        word = "out"
    while governor.pos == "ADP" and governor.head != governor.i:
        governor = statement.tokens[governor.head]
    if preposition.dep == "agent" or (word == "by" and governor.tag == "VBN"):
        return Role("agent", governor.i)
    if word in wordlists.words("sources"):
        return Role("source", governor.i)
    name = "goal" if word in GOALS else "place" if word in PLACES else word
    return Role(name, governor.i)


def chain(statement: Statement, token: Token) -> dict[int, str]:
    """Each word above a token, nearest first, with the role that the token's branch has for it."""
    above: dict[int, str] = {}
    while (role := role_of(statement, token)).governor not in (token.i, *above):
        above[role.governor] = role.name
        token = statement.tokens[role.governor]
    return above
