"""Finds a process that the evidence runs the other way. The judge is blind to that.

"Bees turn honey into nectar" has all the words of the true sentence, and so has a reaction
written backwards.
"""

from enum import Enum, auto

from samesense.core.result import Difference, Kind
from samesense.core.text import Token
from samesense.judge.support.sentences import Sentence, term

CONVERTS = frozenset({"turn", "convert", "transform", "change", "break", "split", "ferment"})
TAKES = frozenset({"take", "absorb", "consume", "use", "need", "require"})
GIVES = frozenset({"produce", "make", "release", "form", "create", "yield", "emit", "generate"})
NOUNS = ("NOUN", "PROPN")


class ProcessRole(Enum):
    """Whether a noun goes into a process or comes out of it."""

    INPUT = auto()
    OUTPUT = auto()


def reversed_process(claim: Sentence, evidence: list[Sentence]) -> list[Difference]:
    """A difference if the evidence gives the claim's nouns only the opposite roles, or else []."""
    if not any(map(_converts, [claim, *evidence])):
        return []  # without a conversion, "make a backup" and "need a backup" agree
    said = _roles(claim)
    found = [(sentence, _roles(sentence)) for sentence in evidence]
    if any(said & roles for _, roles in found):
        return []
    for sentence, roles in found:
        if {word for word, _ in said} & {word for word, _ in roles}:
            return [Difference(Kind.ROLE, claim.span, sentence.span)]
    return []


def _converts(sentence: Sentence) -> bool:
    lemmas = {token.lemma for token in sentence.tokens}
    return bool(lemmas & CONVERTS) and "into" in lemmas


def _roles(sentence: Sentence) -> set[tuple[str, ProcessRole]]:
    """The role of each object of a verb such as "use" or "make", or subject of its passive."""
    roles: set[tuple[str, ProcessRole]] = set()
    role, subject = None, list[Token]()
    for token in sentence.tokens:
        if token.lower == "into" and _converts(sentence):
            role = ProcessRole.OUTPUT
        elif token.pos in NOUNS and role:
            roles.add((term(token), role))
        elif token.pos in NOUNS:
            subject.append(token)
        elif token.pos == "VERB":
            role = _role_of_object(token)
            if role and token.tag == "VBN":
                roles.update((term(noun), role) for noun in subject)
                role = None
            subject = []
        elif token.pos in ("ADP", "SCONJ") and token.tag != "RP" and token.lower != "in":
            role = None
    return roles


def _role_of_object(verb: Token) -> ProcessRole | None:
    if verb.lemma in GIVES:
        return ProcessRole.OUTPUT
    return ProcessRole.INPUT if verb.lemma in CONVERTS | TAKES else None
