"""The tense of events."""

from samesense.core.result import Kind
from samesense.core.text import Token
from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.pairing import Perspective
from samesense.explain.statement import Statement


def check_tense(findings: Findings) -> None:
    """What has happened is not what happens now, or will happen."""
    for view in findings.pairing:
        for marker in view.leftovers:
            if "future" in marker.meanings and findings.is_open(marker) and not view.twin(marker):
                _check_future(findings, view, marker)
    view = findings.pairing.a
    for x, y in zip(_main_verbs(view.own), _main_verbs(view.other), strict=False):
        if not findings.found and x.lemma == y.lemma and (x.tag == "VBD") != (y.tag == "VBD"):
            own, other = (Item(Sort.WORD, t.i, t.i + 1, t, t.lemma) for t in (x, y))
            findings.report(Kind.TIME, view, [own], [other])


def _main_verbs(statement: Statement) -> list[Token]:
    return [t for t in statement.own_tokens if t.dep == "ROOT" and t.tag in ("VBD", "VBZ", "VBP")]


def _check_future(findings: Findings, view: Perspective, marker: Item) -> None:
    verb = next(
        (i for i in view.own.items if i.first >= marker.stop and i.head.pos == "VERB"), None
    )
    twin = view.twin(verb)
    if verb and twin and _is_past(view.other, twin.head):
        findings.report(Kind.TIME, view, [marker, verb], [twin])


def _is_past(statement: Statement, verb: Token) -> bool:
    helpers = [t for t in statement.children[verb.i] if t.dep in ("aux", "auxpass")]
    finite = helpers[0] if helpers else verb
    return finite.tag == "VBD" or bool(helpers and finite.lemma == "have" and verb.tag == "VBN")
