"""Negation, with a scope: it conflicts only where the other text affirms what it denies."""

from typing import NamedTuple

from samesense.core.result import Kind
from samesense.core.text import Token
from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.pairing import Pairing, Perspective
from samesense.explain.statement import Statement

# "I don't think it works" denies that it works.
RAISING_VERBS = frozenset({"think", "believe", "want", "seem", "appear", "expect", "suppose", "go"})
NEGATIVE_QUANTIFIERS = frozenset(
    {"never", "none", "nobody", "no one", "nothing", "nowhere", "neither"}
)
MOST_PAIRED = 10


class Denial(NamedTuple):
    cue: Item
    focus: Item | None
    scope: set[Item]


def check_negation(findings: Findings) -> None:
    pairing = findings.pairing
    unshared = _unshared(pairing, _denials(pairing.a.own), _denials(pairing.b.own))
    for view, denials in zip(pairing, unshared, strict=True):
        for denial in denials:
            if not (
                _undoes_opposite(findings, view, denial)
                or _meets_quantifier(findings, view, denial)
            ):
                _report(findings, view, denial)


def _denials(statement: Statement) -> list[Denial]:
    cues = [*statement.negations, *(item for item in statement.items if item.key == "unless")]
    denials: list[Denial] = []
    for cue in cues:
        continues = cue.key == "nor" and denials  # "neither ... nor" is one denial
        if not continues:
            denials.append(_denial(statement, cue))
    return denials


def _denial(statement: Statement, cue: Item) -> Denial:
    token = cue.head
    head = statement.tokens[token.head]
    if cue.key in ("-free", "non", "anti"):
        after = cue.stop if cue.stop in statement.item_at else cue.stop + 1
        lacking = statement.item_at.get(cue.first - 2 if cue.key == "-free" else after)
        return Denial(cue, lacking, {lacking} if lacking else set())
    if cue.key == "without":
        scope = statement.items_of(statement.subtree(token))
    else:
        scope = statement.items_of(statement.clause(statement.clause_head(token)))
    following = (item for item in statement.items if item.first >= cue.stop and item.is_content)
    focus = next((item for item in following if item.head.sentence == token.sentence), None)
    if token.dep in ("neg", "det", "mark") and head.i > token.i and head.i in statement.item_at:
        focus = statement.item_at[_denied_word(statement, head).i]
    return Denial(cue, focus, scope | {focus} if focus else scope)


def _denied_word(statement: Statement, verb: Token) -> Token:
    if verb.lemma not in RAISING_VERBS:
        return verb
    inner = (t for t in statement.children[verb.i] if t.dep in ("ccomp", "xcomp"))
    return next((t for t in inner if t.i in statement.item_at), verb)


def _unshared(
    pairing: Pairing, in_a: list[Denial], in_b: list[Denial]
) -> tuple[list[Denial], list[Denial]]:
    """Sets aside the denials that both texts make, the likeliest pairs first."""
    if min(len(in_a), len(in_b)) > MOST_PAIRED:  # no real sentence; pairing would be cubic
        return in_a[len(in_b) :], in_b[len(in_a) :]
    likeness = {
        (i, j): _agreement(pairing.a, x, y)
        + _agreement(pairing.b, y, x)
        + (x.cue.key == y.cue.key) / 2
        for i, x in enumerate(in_a)
        for j, y in enumerate(in_b)
    }
    left_a, left_b = dict(enumerate(in_a)), dict(enumerate(in_b))
    for i, j in sorted(likeness, key=lambda key: -likeness[key]):
        if likeness[i, j] >= 0 and i in left_a and j in left_b:
            del left_a[i], left_b[j]
    return list(left_a.values()), list(left_b.values())


def _agreement(view: Perspective, own: Denial, other: Denial) -> int:
    twin = view.twin(own.focus)
    if twin:
        return 2 if twin is other.focus else 1 if twin in other.scope else -1
    return int(any(view.twin(item) in other.scope for item in own.scope))


def _undoes_opposite(findings: Findings, view: Perspective, denial: Denial) -> bool:
    """ "Not allowed" is "forbidden"; but "I don't like hot tea" is not "I like cold tea"."""
    contrasted = (
        edge.own if view is findings.pairing.a else edge.other for edge in findings.contrasts
    )
    for item in sorted(contrasted, key=lambda item: item is not denial.focus):
        is_denied = (
            item is denial.focus
            or item.first == denial.cue.stop
            or item.sort is Sort.MODAL
            or item.head.dep in ("acomp", "prt", "advmod", "oprd")
            or not view.twin(denial.focus)
        )
        if (
            is_denied
            and (item in denial.scope or item.first == denial.cue.stop)
            and findings.is_open(item)
        ):
            findings.denied.update((item, view.edges[item].other))
            return True
    return False


def _meets_quantifier(findings: Findings, view: Perspective, denial: Denial) -> bool:
    """ "Never" against "sometimes" is a matter of quantity."""
    other_view = findings.pairing.b if view is findings.pairing.a else findings.pairing.a
    others = [item for item in other_view.leftovers if item.sort is Sort.QUANTIFIER]
    others = [item for item in others if findings.is_open(item) and not other_view.twin(item)]
    if not others:
        return False
    denied = view.own.item_at.get(denial.cue.stop)
    if denied and denied.sort is Sort.QUANTIFIER:
        return False
    if denial.cue.key in NEGATIVE_QUANTIFIERS or denial.cue.key == "no":
        findings.report(Kind.QUANTIFIER, view, [denial.cue], others[:1])
        return True
    return False


def _report(findings: Findings, view: Perspective, denial: Denial) -> None:
    content = [item for item in denial.scope if item.is_content]
    affirmed = [twin for item in content if (twin := view.twin(item))]
    focus = view.partner(denial.focus)
    if content and not affirmed and not focus:
        return  # it denies something that the other never says
    is_affirmed = bool(view.twin(denial.focus)) or len(affirmed) == len(content)
    is_new_condition = denial.cue.key == "unless" and not view.other.of_sort(Sort.CONDITION)
    if is_new_condition and not is_affirmed:
        return
    cue = denial.cue
    before = view.own.tokens[cue.first - 1]
    if cue.first and before.end == cue.head.start:  # the whole of "wasn't"
        cue = Item(cue.sort, before.i, cue.stop, cue.head, cue.key)
    denied = denial.focus or view.own.item_at.get(cue.stop)
    edge = view.edges.get(denied) if denied else None
    own = [cue, denied] if denied else [cue]
    findings.report(Kind.NEGATION, view, own, [edge.other] if edge and edge.is_alike else [])
