"""The order and the tense of events."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product

from samesense.explain.items import Item
from samesense.explain.kinds.finding import Findings
from samesense.explain.lexicon import Lexicon
from samesense.explain.pairing import Perspective
from samesense.explain.passages import Passage
from samesense.explain.statement import Statement
from samesense.result import Difference, Kind
from samesense.text import Analysis, Token

LATER_WORDS = frozenset({"then", "afterwards", "afterward", "finally", "lastly", "subsequently"})
ORDER_WORDS = LATER_WORDS | {
    "first",
    "firstly",
    "second",
    "secondly",
    "third",
    "thirdly",
    "next",
    "later",
}
STEP_NUMBER = re.compile(r"step \d|\d+ [.)]")
LINKS_IN_TIME = LATER_WORDS | {"before", "after", "once"}
POINTING_BACK = (["after", "that"], ["after", "which"], ["after", "this"])


def check_order(inquiry: Findings) -> None:
    if any(finding.kind in (Kind.ROLE, Kind.OPPOSITE) for finding in inquiry.findings):
        return
    view, other_view = inquiry.pairing
    in_a = list(_sequences(view.own))
    in_b = list(_sequences(view.other)) if in_a else []
    for (early_a, late_a), (early_b, late_b) in product(in_a, in_b):
        if view.moved(early_a, late_b) == view.moved(late_a, early_b) == -1 and (
            other_view.moved(early_b, late_a) == other_view.moved(late_b, early_a) == -1
        ):
            inquiry.report(Kind.ROLE, view, [*early_a, *late_a], [*early_b, *late_b], firm=True)
            return


def _sequences(statement: Statement) -> Iterator[tuple[set[Item], set[Item]]]:
    """An earlier and a later stretch, found by their words: instructions are often misparsed."""
    sentences = [list(group) for _, group in groupby(statement.own_tokens, lambda t: t.sentence)]
    for before, sentence in pairwise([[], *sentences]):
        words = [token.lower for token in sentence]
        if before and _is_instruction(statement, before) and _is_instruction(statement, sentence):
            yield statement.items_of(before), statement.items_of(sentence)
        for place, word in enumerate(words):
            if word not in LINKS_IN_TIME:
                continue
            left, right = sentence[:place], sentence[place + 1 :]
            if word in LATER_WORDS or words[place : place + 2] in POINTING_BACK:
                if word == "then" and "if" in words[:place]:
                    continue
                early, late = left or before, right
            elif left:
                early, late = (left, right) if word == "before" else (right, left)
            else:  # "Before you go, lock up."
                comma = words.index(",") if "," in words else len(words)
                own, main = sentence[1:comma], sentence[comma:]
                early, late = (main, own) if word == "before" else (own, main)
            yield statement.items_of(early), statement.items_of(late)


def _is_instruction(statement: Statement, sentence: Sequence[Token]) -> bool:
    first = sentence[0]
    if first.dep == "compound" or first.head == first.i:  # "Prime the wall" may pass for a noun
        has_verb = any(token.tag in ("VBZ", "VBP", "VBD", "MD") for token in sentence)
        if not has_verb and first.tag in ("NN", "NNP") and statement.lexicon.is_verb(first.lower):
            return True
    return any(statement.is_imperative(token) for token in sentence if token.dep == "ROOT")


def _order_words(statement: Statement, verb: Token) -> set[str]:
    return {t.lower for t in statement.children[verb.i] if t.dep == "advmod"} & ORDER_WORDS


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
    return "step" if is_numbered or _is_instruction(statement, statement.own_tokens) else "free"


def check_tense(inquiry: Findings) -> None:
    """What has happened is not what will happen."""
    for view in inquiry.pairing:
        for marker in view.leftovers:
            if "future" in marker.meanings and inquiry.is_open(marker) and not view.twin(marker):
                _check_future(inquiry, view, marker)


def _check_future(inquiry: Findings, view: Perspective, marker: Item) -> None:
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
