"""The order and the tense of events."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product

from samesense.explain.items import Item
from samesense.explain.kinds.finding import Findings
from samesense.explain.pairing import Perspective
from samesense.explain.statement import Statement
from samesense.result import Kind
from samesense.text import Token

LATER_WORDS = frozenset({"then", "afterwards", "afterward", "finally", "lastly", "subsequently"})
LINKS_IN_TIME = LATER_WORDS | {"before", "after", "once"}
POINTING_BACK = (["after", "that"], ["after", "which"], ["after", "this"])


def check_order(findings: Findings) -> None:
    if any(finding.kind in (Kind.ROLE, Kind.OPPOSITE) for finding in findings.found):
        return
    view, other_view = findings.pairing
    in_a = list(_sequences(view.own))
    in_b = list(_sequences(view.other)) if in_a else []
    for (early_a, late_a), (early_b, late_b) in product(in_a, in_b):
        if view.moved(early_a, late_b) == view.moved(late_a, early_b) == -1 and (
            other_view.moved(early_b, late_a) == other_view.moved(late_b, early_a) == -1
        ):
            findings.report(Kind.ROLE, view, [*early_a, *late_a], [*early_b, *late_b])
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
    return any(statement.is_imperative(token) for token in sentence if token.dep == "ROOT")


def check_tense(findings: Findings) -> None:
    """What has happened is not what will happen."""
    for view in findings.pairing:
        for marker in view.leftovers:
            if "future" in marker.meanings and findings.is_open(marker) and not view.twin(marker):
                _check_future(findings, view, marker)


def _check_future(findings: Findings, view: Perspective, marker: Item) -> None:
    verb = next(
        (i for i in view.own.items if i.first >= marker.stop and i.head.pos == "VERB"), None
    )
    twin = view.twin(verb)
    if verb and twin and tense_of(view.other, twin.head) == "past":
        findings.report(Kind.TIME, view, [marker, verb], [twin])


def tense_of(statement: Statement, verb: Token) -> str:
    helpers = [t for t in statement.children[verb.i] if t.dep in ("aux", "auxpass")]
    finite = helpers[0] if helpers else verb
    if finite.tag == "VBD" or (helpers and finite.lemma == "have" and verb.tag == "VBN"):
        return "past"
    return "present" if finite.tag in ("VBZ", "VBP") else ""
