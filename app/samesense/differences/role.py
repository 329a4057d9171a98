"""Exchanged roles. A changed label is not enough: two matched items must really trade places."""

from collections.abc import Iterator
from itertools import combinations, islice

from samesense import wordlists
from samesense.differences.finding import Inquiry
from samesense.differences.grammar import chain, role_of
from samesense.differences.value import kind_of_values
from samesense.matching.items import Item, Sort
from samesense.matching.pairing import Edge, View
from samesense.matching.statement import Statement
from samesense.result import Kind
from samesense.text import Token

COORDINATORS = frozenset({",", "and", "or", "&", "/", ";", "but", "nor", ".", "plus", "while"})
IGNORED = frozenset({"the", "a", "an", '"', "'", "`", "``", "''"})
DIRECTED_ROLES = frozenset({"agent", "patient", "goal", "source", "than", "self", "of"})
MOST_MOVED = 24


def check_roles(inquiry: Inquiry) -> None:
    if any(finding.kind is Kind.ROLE for finding in inquiry.findings):
        return
    view = inquiry.pairing.a
    relations = [edge for edge in inquiry.contrasts if edge.own in inquiry.turned]
    exchanges = [*_by_position(view), *(() if relations else _by_parse(view))]
    if exchanges:
        x, y, firm = max(exchanges, key=lambda exchange: exchange[2])
        kind = kind_of_values(x.own, y.own) if x.own.value and y.own.value else Kind.ROLE
        inquiry.report(kind, view, [x.own, y.own], [x.other, y.other], firm=firm)


def _by_position(view: View) -> Iterator[tuple[Edge, Edge, bool]]:
    """The same words but for "X middle Y" against "Y middle X". This needs no parse."""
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
    splits = [
        (left, right)
        for left in range(first + 1, stop)
        if words[first:left] == others[stop - left + first : stop]
        for right in range(left, stop)
        if words[right:stop] + words[left:right] == others[first : stop - left + first]
    ]
    if not splits or any(_is_list(words, first, *split, stop) for split in splits):
        return
    left, right = splits[0]
    x, y = _main_edge(view, own[first:left]), _main_edge(view, own[right:stop])
    if x and y and not _is_symmetric(view.own, x.own, y.own):
        yield x, y, _fill_like_places(view.own, x.own, y.own, words[left:right])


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


def _main_edge(view: View, tokens: list[Token]) -> Edge | None:
    items = [item for item in view.own.items_of(tokens) if item.sort <= Sort.PRONOUN]
    item = max(items, key=lambda item: (_is_participant(item), item.first), default=None)
    return view.edges.get(item) if item else None


def _fill_like_places(statement: Statement, x: Item, y: Item, middle: list[str]) -> bool:
    if middle == ["be"]:  # "Paris is the capital" turns round; "squares are rectangles" does not
        return x.head.tag == y.head.tag == "NNS" and "the" not in (
            t.lower for t in statement.own_tokens
        )
    return _is_participant(x) == _is_participant(y) and "say" not in middle[:1] + middle[-1:]


def _is_participant(item: Item) -> bool:
    return item.sort in (Sort.NAME, Sort.VALUE, Sort.PRONOUN) or item.head.pos in ("NOUN", "PROPN")


def _is_symmetric(statement: Statement, x: Item, y: Item) -> bool:
    between = statement.tokens[min(x.stop, y.stop) : max(x.first, y.first)]
    words = [t for t in between if t.pos not in ("DET", "AUX", "PUNCT")]
    spellings = {form for t in words for form in (t.lemma, t.lower)}
    spellings.update(
        f"{form} {t.lower}"
        for w, t in zip(words, words[1:], strict=False)
        for form in (w.lemma, w.lower)
    )
    return not spellings.isdisjoint(wordlists.words("symmetric"))


def _by_parse(view: View) -> Iterator[tuple[Edge, Edge, bool]]:
    moved = (edge for edge in view.edges.values() if _has_moved(view, edge))
    for x, y in combinations(islice(moved, MOST_MOVED), 2):
        if x.own.key == y.own.key or _is_participant(x.own) != _is_participant(y.own):
            continue
        if _takes_place_of(view, x.own, y.other) and _takes_place_of(view, y.own, x.other):
            firm = True
        elif (verdict := _reverses_relation(view, x, y)) is not None:
            firm = verdict
        else:
            continue
        if not (
            _is_symmetric(view.own, x.own, y.own) or _is_symmetric(view.other, x.other, y.other)
        ):
            yield x, y, firm


def _has_moved(view: View, edge: Edge) -> bool:
    return (
        edge.own.sort <= Sort.PRONOUN
        and edge.is_close
        and not _takes_place_of(view, edge.own, edge.other)
    )


def _takes_place_of(view: View, own: Item, other: Item) -> bool:
    """Whether both have the same role under the same word, and not just either side of "is"."""
    role, other_role = role_of(view.own, own.head), role_of(view.other, other.head)
    governor = view.own.item_at.get(role.governor)
    return (
        role.name == other_role.name
        and governor not in (None, own)
        and view.twin(governor) is view.other.item_at.get(other_role.governor, other)
    )


def _reverses_relation(view: View, x: Edge, y: Edge) -> bool | None:
    """None if x and y do not trade roles; else whether it is surely one relation, reversed."""
    own, other = _relation(view.own, x.own, y.own), _relation(view.other, x.other, y.other)
    if not own or not other or not _is_participant(x.own):
        return None
    (x_role, y_role, top), (other_x_role, other_y_role, other_top) = own, other
    roles = {x_role, y_role}
    if len(roles) == 1 or "is" in (*roles, other_x_role, other_y_role):
        return None
    is_same_word = view.twin(view.own.item_at.get(top)) is view.other.item_at.get(other_top, x.own)
    if (x_role, y_role) == (other_y_role, other_x_role) and roles & DIRECTED_ROLES:
        return roles == {"source", "goal"} or (is_same_word and roles <= DIRECTED_ROLES)
    for role in ("agent", "source"):
        if role == x_role == other_y_role or role == y_role == other_x_role:
            return False
    return None


def _relation(statement: Statement, x: Item, y: Item) -> tuple[str, str, int] | None:
    """The roles of x's and y's branches under the nearest word above both, and that word."""
    above_x, above_y = chain(statement, x.head), chain(statement, y.head)
    own_x, own_y = next(iter(above_x.values()), ""), next(iter(above_y.values()), "")
    if {own_x, own_y} == {"source", "goal"}:
        return own_x, own_y, x.head.i
    if x.head.i in above_y:
        return "self", above_y[x.head.i], x.head.i
    if y.head.i in above_x:
        return above_x[y.head.i], "self", y.head.i
    return next(((above_x[top], above_y[top], top) for top in above_x if top in above_y), None)
