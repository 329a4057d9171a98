"""The vertices of the bipartite graph: what the matching paper calls tokens."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from samesense.core.context import checkpoint
from samesense.core.text import Analysis, Token
from samesense.methods.papers.terms import has_letter_or_digit, is_vertex
from samesense.methods.papers.words import Word

# Section 6's [JJ|NN|CD]*NN, over one letter for each unit: M modifies, N is a noun.
NOUN_GROUP = re.compile("[MN]+")


class Content(NamedTuple):
    """All that a unit's edges depend on."""

    words: tuple[Word, ...]
    context: frozenset[str] = frozenset()


class Unit(NamedTuple):
    first: int  # the tokens first..stop-1
    stop: int
    content: Content
    value: str | None = None  # the normal form, if the unit is one value


def word_units(tokens: Sequence[Token], words: Sequence[Word]) -> list[Unit]:
    """System 1: a unit for each word."""
    return [Unit(t.i, t.i + 1, Content((word,))) for t, word in zip(tokens, words, strict=True)]


def join_entities(units: Sequence[Unit], analysis: Analysis) -> list[Unit]:
    """System 2: a value becomes its normal form, and the rest of an entity becomes one unit."""
    values = [
        Unit(v.first, v.stop, Content((Word(v.canonical, v.canonical),)), v.canonical)
        for v in analysis.values
    ]
    in_value = {place for value in values for place in range(value.first, value.stop)}
    entity_of = {
        place: entity for entity in analysis.entities for place in range(entity.first, entity.stop)
    }
    groups: list[list[Unit]] = []
    previous = None
    for unit in sorted(values + [unit for unit in units if unit.first not in in_value]):
        entity = None if unit.value else entity_of.get(unit.first)
        if entity and entity is previous:
            groups[-1].append(unit)
        else:
            groups.append([unit])
        previous = entity
    return [_join(group) for group in groups]


def join_noun_groups(units: Sequence[Unit], tokens: Sequence[Token]) -> list[Unit]:
    """System 3: a noun with the adjectives, numbers and nouns before it becomes one unit."""
    joined: list[Unit] = []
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


def add_contexts(units: Sequence[Unit], analysis: Analysis) -> list[Unit]:
    """System 3: the lemmas that collapsed dependencies link with any of the unit's words."""
    tokens = analysis.tokens
    # For each token that counts: where its word starts, and its lemma. A value is one word.
    words = {t.i: (t.i, t.lemma) for t in tokens if is_vertex(t) and has_letter_or_digit(t)}
    for value in analysis.values:
        words |= dict.fromkeys(range(value.first, value.stop), (value.first, value.canonical))
    related: list[set[str]] = [set() for _ in tokens]
    for place, word in words.items():
        for head in _collapsed_heads(tokens[place], tokens):
            if words.get(head, word) != word:
                related[place].add(words[head][1])
                related[head].add(word[1])
    return [
        unit._replace(
            content=Content(unit.content.words, frozenset().union(*related[unit.first : unit.stop]))
        )
        for unit in units
    ]


def _collapsed_heads(token: Token, tokens: Sequence[Token]) -> list[int]:
    """A preposition's object hangs on the preposition's head; a conjunct shares its peer's head."""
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


def _runs(units: Iterable[Unit], tokens: Sequence[Token]) -> list[list[Unit]]:
    """Units that follow each other in one sentence, with at most a hyphen between them."""
    runs: list[list[Unit]] = []
    for unit in units:
        last = tokens[runs[-1][-1].stop - 1] if runs else None
        if (
            last
            and last.sentence == tokens[unit.first].sentence
            and all(token.tag == "HYPH" for token in tokens[last.i + 1 : unit.first])
        ):
            runs[-1].append(unit)
        else:
            runs.append([unit])
    return runs


def _letter(token: Token) -> str:
    if not has_letter_or_digit(token):
        return "-"  # the tagger takes emoji for nouns
    if token.tag.startswith("NN"):
        return "N"
    is_participle = token.tag in ("VBN", "VBG", "VBD") and token.dep == "amod"
    return "M" if is_participle or token.tag.startswith(("JJ", "CD")) else "-"


def _join(units: Sequence[Unit]) -> Unit:
    checkpoint()
    if len(units) == 1:
        return units[0]
    words = tuple(word for unit in units for word in unit.content.words)
    return Unit(units[0].first, units[-1].stop, Content(words))
