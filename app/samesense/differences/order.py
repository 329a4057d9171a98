"""The order and the tense of events."""

import re
from itertools import combinations, pairwise

from samesense.differences.finding import Inquiry
from samesense.matching.items import Item, Sort
from samesense.matching.lexicon import Lexicon
from samesense.matching.pairing import View
from samesense.matching.passages import Passage
from samesense.matching.statement import Statement
from samesense.result import Difference, Kind
from samesense.text import Analysis, Token

LATER_WORDS = frozenset(
    {"then", "afterwards", "next", "later", "finally", "lastly", "subsequently"}
)
ORDER_WORDS = LATER_WORDS | {
    "first",
    "firstly",
    "second",
    "secondly",
    "third",
    "thirdly",
    "afterward",
}
STEP_NUMBER = re.compile(r"step \d|\d+ [.)]")
MAIN_TAKES_PLACE_FIRST = {"before": True, "after": False, "once": False}


def check_order(inquiry: Inquiry) -> None:
    if inquiry.turned or any(f.kind in (Kind.ROLE, Kind.OPPOSITE) for f in inquiry.findings):
        return
    view = inquiry.pairing.a
    in_a = _sequence(view.own)
    in_b = _sequence(view.other) if in_a else []
    for earlier, later in in_a:
        x, y = view.twin(earlier), view.twin(later)
        if x and y and (y, x) in in_b and (x, y) not in in_b:
            inquiry.report(Kind.ROLE, view, [earlier, later], [x, y], firm=True)
            return


def _sequence(statement: Statement) -> list[tuple[Item, Item]]:
    """Pairs of an earlier and a later event."""
    verbs = [item for item in statement.items if item.head.pos == "VERB" and item.sort is Sort.WORD]
    if len(verbs) < 2:
        return []
    pairs = []
    main = [verb for verb in verbs if verb.head.dep in ("ROOT", "conj", "dep")]
    for x, y in combinations(main, 2):
        before_x, before_y = _order_words(statement, x.head), _order_words(statement, y.head)
        are_steps = x.head.sentence != y.head.sentence and all(
            statement.is_imperative(verb.head) for verb in (x, y)
        )
        if "first" in before_y:
            pairs.append((y, x))
        elif are_steps or "first" in before_x or before_y & LATER_WORDS:
            pairs.append((x, y))
    for verb in verbs:
        link, governor = _time_link(statement, verb.head)
        if link in MAIN_TAKES_PLACE_FIRST and (item := statement.item_at.get(governor)):
            pairs.append((item, verb) if MAIN_TAKES_PLACE_FIRST[link] else (verb, item))
    return pairs


def _order_words(statement: Statement, verb: Token) -> set[str]:
    return {t.lower for t in statement.children[verb.i] if t.dep == "advmod"} & ORDER_WORDS


def _time_link(statement: Statement, verb: Token) -> tuple[str, int]:
    head = statement.tokens[verb.head]
    if verb.dep == "pcomp":
        return head.lower, head.head
    return next((t.lower for t in statement.children[verb.i] if t.dep == "mark"), ""), head.i


def reordered_steps(
    a: Analysis, b: Analysis, passages: list[Passage], lexicon: Lexicon
) -> Difference | None:
    """Two matched sentences in the other order, where both are steps or one has an order word."""
    in_order: dict[tuple[str, ...], Passage] = {}
    for passage in sorted(passages, key=lambda passage: (passage.a.start, passage.b.start)):
        # A repeated sentence counts where it first stands.
        in_order.setdefault(tuple(a.tokens[i].text for i in passage.a), passage)
    if all(x.b.start < y.b.start for x, y in pairwise(in_order.values())):
        return None
    latest: dict[str, Passage] = {}  # of each sort so far, the one that stands last in b
    for passage in in_order.values():
        sort = max(
            _ordering(Statement(a, passage.a, lexicon)), _ordering(Statement(b, passage.b, lexicon))
        )
        for other_sort, earlier in latest.items():
            if earlier.b.start > passage.b.start and (
                "worded" in (sort, other_sort) or sort == other_sort == "step"
            ):
                return Difference(
                    Kind.ROLE,
                    a.span(earlier.a.start, passage.a.stop),
                    b.span(passage.b.start, earlier.b.stop),
                )
        latest[sort] = max(passage, latest.get(sort, passage), key=lambda each: each.b.start)
    return None


def _ordering(statement: Statement) -> str:
    """What ties a sentence to its place; the names sort from the weakest to the strongest."""
    roots = [token for token in statement.own_tokens if token.dep == "ROOT"]
    opening = " ".join(token.lower for token in statement.own_tokens[:2])
    if opening.startswith(("after that", "before that")) or any(
        _order_words(statement, root) for root in roots
    ):
        return "worded"
    is_numbered = bool(STEP_NUMBER.match(opening))
    return "step" if is_numbered or any(map(statement.is_imperative, roots)) else "free"


def check_tense(inquiry: Inquiry) -> None:
    """What has happened is not what will happen."""
    for view in inquiry.pairing:
        for marker in view.leftovers:
            if "future" in marker.meanings and inquiry.is_open(marker) and not view.twin(marker):
                _check_future(inquiry, view, marker)


def _check_future(inquiry: Inquiry, view: View, marker: Item) -> None:
    verb = next(
        (i for i in view.own.items if i.first >= marker.stop and i.head.pos == "VERB"), None
    )
    twin = view.twin(verb)
    if verb and twin and tense_of(view.other, twin.head) == "past":
        inquiry.report(Kind.TIME, view, [marker, verb], [twin], firm=not view.own.negations)


def tense_of(statement: Statement, verb: Token) -> str:
    helpers = [t for t in statement.children[verb.i] if t.dep in ("aux", "auxpass")]
    finite = helpers[0] if helpers else verb
    if finite.tag == "VBD" or (helpers and finite.lemma == "have" and verb.tag == "VBN"):
        return "past"
    return "present" if finite.tag in ("VBZ", "VBP") else ""
