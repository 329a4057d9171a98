"""Builds the graph's vertices, here units, which the matching paper calls tokens."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from more_itertools import split_when

from samesense.core.context import checkpoint
from samesense.core.text import Analysis, Token
from samesense.methods.papers.terms import has_letter_or_digit, is_vertex
from samesense.methods.papers.words import ComparableWord

# Section 6's [JJ|NN|CD]*NN, over one letter for each unit: M modifies, N is a noun.
NOUN_GROUP = re.compile("[MN]+")


class UnitContent(NamedTuple):
    """All that the weights of a unit's edges depend on."""

    words: tuple[ComparableWord, ...]
    context: frozenset[str] = frozenset()


class MatchingUnit(NamedTuple):
    """A word, an entity, a value or a noun group."""

    first: int  # the tokens first..stop-1
    stop: int
    content: UnitContent
    value: str | None = None  # the normal form, if the unit is one value


def word_units(tokens: Sequence[Token], words: Sequence[ComparableWord]) -> list[MatchingUnit]:
    """System 1: a unit for each word."""
    return [
        MatchingUnit(token.i, token.i + 1, UnitContent((word,)))
        for token, word in zip(tokens, words, strict=True)
    ]


def join_entities(units: Sequence[MatchingUnit], analysis: Analysis) -> list[MatchingUnit]:
    """System 2: a value becomes its normal form, and the rest of an entity becomes one unit."""
    values = [
        MatchingUnit(
            value.first,
            value.stop,
            UnitContent((ComparableWord(value.canonical, value.canonical),)),
            value.canonical,
        )
        for value in analysis.values
    ]
    in_value = {index for value in values for index in range(value.first, value.stop)}
    entity_of = {
        index: entity for entity in analysis.entities for index in range(entity.first, entity.stop)
    }
    groups: list[list[MatchingUnit]] = []
    previous = None
    for unit in sorted(values + [unit for unit in units if unit.first not in in_value]):
        entity = None if unit.value else entity_of.get(unit.first)
        if entity and entity is previous:
            groups[-1].append(unit)
        else:
            groups.append([unit])
        previous = entity
    return [_join(group) for group in groups]


def join_noun_groups(units: Sequence[MatchingUnit], tokens: Sequence[Token]) -> list[MatchingUnit]:
    """System 3: a noun with the adjectives, numbers and nouns before it becomes one unit."""
    joined: list[MatchingUnit] = []
    for run in _runs(units, tokens):
        letters = "".join(_letter(tokens[unit.stop - 1]) for unit in run)
        done = 0
        for match in NOUN_GROUP.finditer(letters):
            stop = match.start() + match[0].rfind("N") + 1
            if stop > match.start():
                joined += [*run[done : match.start()], _join(run[match.start() : stop])]
                done = stop
        joined += run[done:]
    return joined


def add_contexts(units: Sequence[MatchingUnit], analysis: Analysis) -> list[MatchingUnit]:
    """System 3: gives each unit the lemmas that collapsed dependencies link with its words."""
    tokens = analysis.tokens
    # For each token that counts: where its word starts, and its lemma. A value is one word.
    words = {
        token.i: (token.i, token.lemma)
        for token in tokens
        if is_vertex(token) and has_letter_or_digit(token)
    }
    for value in analysis.values:
        words |= dict.fromkeys(range(value.first, value.stop), (value.first, value.canonical))
    related: list[set[str]] = [set() for _ in tokens]
    for index, word in words.items():
        for head in _collapsed_heads(tokens[index], tokens):
            if words.get(head, word) != word:
                related[index].add(words[head][1])
                related[head].add(word[1])
    contexts = (frozenset[str]().union(*related[unit.first : unit.stop]) for unit in units)
    return [
        unit._replace(content=UnitContent(unit.content.words, context))
        for unit, context in zip(units, contexts, strict=True)
    ]


def _collapsed_heads(token: Token, tokens: Sequence[Token]) -> list[int]:
    """The token's head, past any preposition. A conjunct also has the first conjunct's."""
    heads = [_past_prepositions(token, tokens)]
    if token.dep == "conj":
        while token.dep == "conj" and token.head != token.i:
            token = tokens[token.head]
        heads.append(_past_prepositions(token, tokens))
    return heads


def _past_prepositions(token: Token, tokens: Sequence[Token]) -> int:
    head = tokens[token.head]
    while (head.dep in ("prep", "agent") or head.pos == "ADP") and head.head != head.i:
        head = tokens[head.head]
    return head.i


def _runs(units: Iterable[MatchingUnit], tokens: Sequence[Token]) -> Iterable[list[MatchingUnit]]:
    """Groups the units that follow each other in one sentence, with at most a hyphen between."""

    def are_apart(left: MatchingUnit, right: MatchingUnit) -> bool:
        is_same_sentence = tokens[left.stop - 1].sentence == tokens[right.first].sentence
        between = tokens[left.stop : right.first]
        return not is_same_sentence or any(token.tag != "HYPH" for token in between)

    return split_when(units, are_apart)


def _letter(token: Token) -> str:
    """The letter that stands for the token in `NOUN_GROUP`, or "-" if it can be in no group."""
    if not has_letter_or_digit(token):
        return "-"  # the tagger takes emoji for nouns
    if token.tag.startswith("NN"):
        return "N"
    is_participle = token.tag in ("VBN", "VBG", "VBD") and token.dep == "amod"
    return "M" if is_participle or token.tag.startswith(("JJ", "CD")) else "-"


def _join(units: Sequence[MatchingUnit]) -> MatchingUnit:
    checkpoint()
    if len(units) == 1:
        return units[0]
    words = tuple(word for unit in units for word in unit.content.words)
    return MatchingUnit(units[0].first, units[-1].stop, UnitContent(words))
