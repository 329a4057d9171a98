"""Checks the tense of events."""

from samesense.core.result import Kind
from samesense.core.text import Token
from samesense.explain.items import Item, ItemSort
from samesense.explain.kinds.finding import ConflictFindings
from samesense.explain.pairing import Perspective
from samesense.explain.statement import Statement


def check_tense(findings: ConflictFindings) -> None:
    """Reports a verb that is past in one text, and present or future in the other."""
    for view in findings.pairing:
        for marker in view.leftovers:
            if (
                "future" in marker.meanings
                and findings.is_unexplained(marker)
                and not view.twin(marker)
            ):
                _check_future(findings, view, marker)
    view = findings.pairing.a
    for x, y in zip(_main_verbs(view.own), _main_verbs(view.other), strict=False):
        is_past_in_one = (x.tag == "VBD") != (y.tag == "VBD")
        if not findings.found and x.lemma == y.lemma and is_past_in_one:
            own, other = (
                Item(ItemSort.WORD, token.i, token.i + 1, token, token.lemma) for token in (x, y)
            )
            findings.report(Kind.TIME, view, [own], [other])


def _main_verbs(statement: Statement) -> list[Token]:
    return [
        token
        for token in statement.own_tokens
        if token.dep == "ROOT" and token.tag in ("VBD", "VBZ", "VBP")
    ]


def _check_future(findings: ConflictFindings, view: Perspective, marker: Item) -> None:
    following = (item for item in view.own.items if item.first >= marker.stop)
    verb = next((item for item in following if item.head.pos == "VERB"), None)
    twin = view.twin(verb)
    if verb and twin and _is_past(view.other, twin.head):
        findings.report(Kind.TIME, view, [marker, verb], [twin])


def _is_past(statement: Statement, verb: Token) -> bool:
    auxiliaries = [token for token in statement.children[verb.i] if token.dep in ("aux", "auxpass")]
    if not auxiliaries:
        return verb.tag == "VBD"
    is_perfect = auxiliaries[0].lemma == "have" and verb.tag == "VBN"
    return is_perfect or auxiliaries[0].tag == "VBD"
