"""Exchanged roles that show in the order of the words, where the parser may have failed."""

from collections.abc import Iterator
from itertools import combinations

from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.kinds.grammar import is_participant
from samesense.explain.pairing import Edge, Perspective
from samesense.explain.statement import Statement
from samesense.text import Token

Exchange = tuple[Edge, Edge]  # the two that trade places

COORDINATORS = frozenset({",", "and", "or", "&", "/", ";", "but", "nor", ".", "plus", "while"})
IGNORED = frozenset({"the", "a", "an", '"', "'", "`", "``", "''"})
ONE_WAY_PREPOSITIONS = frozenset({"to", "into", "for", "over", "than"})
MOST_CLAUSES = 12


def by_position(findings: Findings) -> Iterator[Exchange]:
    """The same words but for "X middle Y" against "Y middle X". This needs no parse."""
    view = findings.pairing.a
    own, other = (
        [token for token in side.own_tokens if token.lower not in IGNORED]
        for side in (view.own, view.other)
    )
    for tokens in (own, other):
        while tokens and tokens[-1].pos == "PUNCT":
            tokens.pop()
    words, others = _spellings(view.own, own), _spellings(view.other, other)
    if words == others or sorted(words) != sorted(others):
        return
    changed = [i for i, (x, y) in enumerate(zip(words, others, strict=True)) if x != y]
    first, stop = changed[0], changed[-1] + 1
    if own[first].sentence != own[stop - 1].sentence:
        return
    splits = [
        (left, right)
        for left in range(first + 1, stop)
        if words[first:left] == others[stop - left + first : stop]
        for right in range(left, stop)
        if words[right:stop] + words[left:right] == others[first : stop - left + first]
    ]
    if not splits:
        return
    findings.order_is_free = any(_is_list(words, first, *split, stop) for split in splits)
    left, right = splits[0]
    x, y = _main_edge(view, own[first:left]), _main_edge(view, own[right:stop])
    if x and y and not findings.order_is_free:
        yield x, y


def _spellings(statement: Statement, tokens: list[Token]) -> list[str]:
    """ "I" and "me" are one participant, and "sues" and "sue" one verb."""
    items = (statement.item_at.get(token.i) for token in tokens)
    return [
        item.key
        if item and item.sort is Sort.PRONOUN
        else token.lemma
        if token.pos in ("VERB", "AUX")
        else token.lower
        for token, item in zip(tokens, items, strict=True)
    ]


def _is_list(words: list[str], first: int, left: int, right: int, stop: int) -> bool:
    """Whether only an "and" stands between: "North Korea and South Korea", "A, B and C"."""
    middle = words[left:right]
    joints = [place for place, word in enumerate(middle) if word in COORDINATORS]
    if not joints:
        return not middle
    ending, opening = middle[: joints[0]], middle[joints[-1] + 1 :]
    return words[stop : stop + len(ending)] == ending and (
        words[max(0, first - len(opening)) : first] == opening
    )


def _main_edge(view: Perspective, tokens: list[Token]) -> Edge | None:
    items = [item for item in view.own.items_of(tokens) if item.sort <= Sort.PRONOUN]
    item = max(items, key=lambda item: (is_participant(item), item.first), default=None)
    return view.edges.get(item) if item else None


def by_sides(view: Perspective) -> Iterator[Exchange]:
    """The words on either side of a verb change sides, or stay while it turns passive."""
    for edge in view.edges.values():
        item = edge.own
        is_verb = item.sort is Sort.WORD and item in view.own.landmarks
        if not edge.is_close or not (is_verb or item.key in ONE_WAY_PREPOSITIONS):
            continue
        turns = _is_passive(view.own, item) != _is_passive(view.other, edge.other)
        if view.sides_crossed(edge, reach=2) is not (not turns):
            continue
        if is_verb and not view.own.lexicon.is_verb(item.key):
            continue
        sides = [[i for i in side if view.twin(i)] for side in view.own.around(item, 2)]
        x, y = max(sides[0], key=lambda i: i.first), min(sides[1], key=lambda i: i.first)
        if is_participant(x) and is_participant(y):
            yield view.edges[x], view.edges[y]


def _is_passive(statement: Statement, item: Item) -> bool:
    following = statement.tokens[item.stop : item.stop + 2]
    is_participle = item.head.tag in ("VBN", "VBD") or item.head.lower.endswith(("ed", "en"))
    return is_participle and any(token.lower == "by" for token in following)


def by_association(view: Perspective) -> Iterator[Exchange]:
    """Two clauses trade partners: "a red hat and a blue bag", "a blue hat and a red bag"."""
    own, other = _clause_numbers(view.own), _clause_numbers(view.other)
    meetings: dict[int, dict[int, Edge]] = {}
    for item, edge in view.edges.items():
        if edge.is_close and item in view.own.landmarks and item.is_content:
            meetings.setdefault(own[item.first], {})[other[edge.other.first]] = edge
    scattered = [met for met in meetings.values() if len(met) > 1][:MOST_CLAUSES]
    for first, second in combinations(scattered, 2):
        if len(shared := sorted(first.keys() & second.keys())) > 1:
            yield first[shared[1]], second[shared[0]]


def _clause_numbers(statement: Statement) -> dict[int, int]:
    numbers, number = {}, 0
    for token in statement.own_tokens:
        number += token.lower in COORDINATORS
        numbers[token.i] = number
    return numbers
