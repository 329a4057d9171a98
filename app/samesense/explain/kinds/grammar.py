"""Reads who does what from the parse, so that passives and lists make no difference."""

from typing import NamedTuple

from samesense.core import wordlists
from samesense.core.text import Token
from samesense.explain.items import Item, ItemSort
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
GOAL_PREPOSITIONS = frozenset({"to", "into", "onto", "toward", "towards"})
LOCATION_PREPOSITIONS = frozenset({"in", "on", "at", "inside", "within"})
FARTHEST_BY = 6  # tokens from a passive verb to its "by"


class GrammaticalRole(NamedTuple):
    """The part that a word plays for another, such as the agent of a verb."""

    name: str  # such as "agent", "patient" or "goal"
    governor: int  # the index of the word that it has the role for; a root governs itself


def role_of(statement: Statement, token: Token) -> GrammaticalRole:
    """The token's role. "Anna" is the agent in both "Anna paid" and "paid by Anna"."""
    tokens = statement.tokens
    if token.dep == "conj" and token.pos in VERBS:
        return GrammaticalRole("root", token.i)
    while token.dep in ("conj", "appos"):  # the members of a list share one role
        token = tokens[token.head]
    head = tokens[token.head]
    if token.dep in ("pobj", "pcomp") and head.head != head.i:
        return _role_after_preposition(statement, head)
    if token.dep == "nsubj" and _is_bare_passive(statement, head):
        return GrammaticalRole("patient", head.i)
    if token.dep == "advcl":
        marks = [child.lower for child in statement.children[token.i] if child.dep == "mark"]
        return GrammaticalRole(marks[0] if marks else "adverb", head.i)
    return GrammaticalRole(ROLE_OF_DEP.get(token.dep, token.dep.lower()), head.i)


def _is_bare_passive(statement: Statement, verb: Token) -> bool:
    """Whether the verb is a passive without "be", as in the headline "Man bitten by dog"."""
    deps = {child.dep for child in statement.children[verb.i]}
    return "agent" in deps and "dobj" not in deps


def _passive_before(statement: Statement, by: Token) -> Token | None:
    """The passive verb that a "by" belongs to. The parser often attaches it to another word."""
    earlier = statement.tokens[max(statement.places.start, by.i - FARTHEST_BY) : by.i]
    verb = next((token for token in reversed(earlier) if token.pos == "VERB"), None)
    if verb is None or verb.tag != "VBN":
        return None
    is_complete = any(child.dep in ("agent", "dobj") for child in statement.children[verb.i])
    return None if is_complete else verb


def keeps_role(view: Perspective, own: Item, other: Item) -> bool:
    """Whether both items have the same role, for governors that mean the same."""
    role, other_role = role_of(view.own, own.head), role_of(view.other, other.head)
    governor = view.own.item_at.get(role.governor)
    return (
        role.name == other_role.name
        and governor not in (None, own)
        and view.twin(governor) is view.other.item_at.get(other_role.governor, other)
    )


def phrase_role(statement: Statement, token: Token) -> GrammaticalRole:
    """The role of the noun phrase that a token is in."""
    while (role := role_of(statement, token)).name == "of" and role.governor > token.i:
        token = statement.tokens[role.governor]
    return role


def _role_after_preposition(statement: Statement, preposition: Token) -> GrammaticalRole:
    governor = statement.tokens[preposition.head]
    word = preposition.lower
    while governor.pos == "ADP" and governor.head != governor.i:
        governor = statement.tokens[governor.head]
    if preposition.dep == "agent":
        return GrammaticalRole("agent", governor.i)
    if word == "by" and (verb := _passive_before(statement, preposition)):
        return GrammaticalRole("agent", verb.i)
    if word in wordlists.words("sources"):
        return GrammaticalRole("source", governor.i)
    if word in GOAL_PREPOSITIONS:
        return GrammaticalRole("goal", governor.i)
    if word in LOCATION_PREPOSITIONS:
        return GrammaticalRole("location", governor.i)
    return GrammaticalRole(word, governor.i)


def is_participant(item: Item) -> bool:
    """Whether the item stands for a person or a thing, and not for an action or a quality."""
    is_noun = item.head.pos in ("NOUN", "PROPN") or item.head.dep in ("nsubj", "dobj", "pobj")
    return is_noun or item.sort in (ItemSort.NAME, ItemSort.VALUE, ItemSort.PRONOUN)
