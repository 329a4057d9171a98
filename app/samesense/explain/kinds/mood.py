"""Asking or telling, then or now."""

from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.statement import Statement
from samesense.result import Kind
from samesense.text import Token

STATES = ("be", "have")


def guess_mood(findings: Findings) -> None:
    view = findings.pairing.a
    a, b = view.own, view.other
    if (_asks(a) and _tells(b)) or (_tells(a) and _asks(b)):
        findings.report(Kind.MODALITY, view, _opening(a), _opening(b))
        return
    for x, y in zip(_main_verbs(a), _main_verbs(b), strict=False):
        if x.lemma == y.lemma and (x.tag == "VBD") != (y.tag == "VBD"):
            findings.report(Kind.TIME, view, [_item(x)], [_item(y)])


def _asks(statement: Statement) -> bool:
    return statement.is_question and statement.own_tokens[0].pos == "AUX"


def _tells(statement: Statement) -> bool:
    """A search phrase without a verb may well be a question; a whole sentence is not."""
    is_finite = any(t.tag in ("VBZ", "VBP", "VBD", "MD") for t in statement.own_tokens[1:])
    return is_finite and not statement.is_question


def _main_verbs(statement: Statement) -> list[Token]:
    """Main verbs whose tense can be trusted. Headlines tell of the past in the present."""
    is_prose = statement.own_tokens[-1].text == "."
    return [
        token
        for token in statement.own_tokens
        if token.dep == "ROOT"
        and token.tag in ("VBD", "VBZ", "VBP")
        and (is_prose or token.lemma in STATES)
    ]


def _opening(statement: Statement) -> list[Item]:
    return [_item(statement.own_tokens[0]), *statement.items[:3]]


def _item(token: Token) -> Item:
    return Item(Sort.WORD, token.i, token.i + 1, token, token.lemma)
