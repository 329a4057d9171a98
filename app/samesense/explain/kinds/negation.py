"""Checks negation, which is a conflict only where the other text affirms what it denies."""

from typing import NamedTuple

from samesense.core.result import Kind
from samesense.core.text import Token
from samesense.explain.items import Item, ItemSort
from samesense.explain.kinds.finding import ConflictFindings
from samesense.explain.kinds.quantifier import unshared_quantifiers
from samesense.explain.pairing import Pairing, Perspective
from samesense.explain.statement import Statement

# "I don't think it works" denies that it works.
RAISING_VERBS = frozenset({"think", "believe", "want", "seem", "appear", "expect", "suppose", "go"})
NEGATIVE_QUANTIFIERS = frozenset(
    {"no", "never", "none", "nobody", "no one", "nothing", "nowhere", "neither"}
)
MOST_PAIRED = 10  # denials on each side; no real sentence has more, and pairing takes cubic time
# How well two denials correspond, by where the other statement has the first one's focus.
IS_ITS_FOCUS, IN_ITS_SCOPE, OUTSIDE_ITS_SCOPE = 2, 1, -1
SAME_CUE_BONUS = 0.5


class Denial(NamedTuple):
    """A negation, with what it denies."""

    cue: Item  # the negating word, such as "not"
    focus: Item | None  # the word that is denied
    scope: set[Item]  # all that the negation may reach


def check_negation(findings: ConflictFindings) -> None:
    """Reports each negation that only one text has, unless it undoes an opposite."""
    pairing = findings.pairing
    unshared = _unshared_denials(pairing, _denials(pairing.a.own), _denials(pairing.b.own))
    for view, denials in zip(pairing, unshared, strict=True):
        for denial in denials:
            if opposite := _denied_opposite(findings, view, denial):
                findings.undone_by_negation.update((opposite, view.edges[opposite].other))
            elif quantifier := _opposing_quantifier(findings, view, denial):
                findings.report(Kind.QUANTIFIER, view, [denial.cue], [quantifier])
            else:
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
        stem = _stem_of_affix(statement, cue)
        return Denial(cue, stem, {stem} if stem else set())
    if cue.key == "without":
        scope = statement.items_of(statement.subtree(token))
    else:
        scope = statement.items_of(statement.clause(statement.clause_head(token)))
    following = (item for item in statement.items if item.first >= cue.stop and item.is_content)
    focus = next((item for item in following if item.head.sentence == token.sentence), None)
    if token.dep in ("neg", "det", "mark") and head.i > token.i and head.i in statement.item_at:
        focus = statement.item_at[_denied_word(statement, head).i]
    if focus:
        scope.add(focus)
    return Denial(cue, focus, scope)


def _stem_of_affix(statement: Statement, affix: Item) -> Item | None:
    """The word that an affix negates, past any hyphen: "sugar-free", "non-refundable"."""
    if affix.key == "-free":
        return statement.item_at.get(affix.first - 2)
    return statement.item_at.get(affix.stop) or statement.item_at.get(affix.stop + 1)


def _denied_word(statement: Statement, verb: Token) -> Token:
    if verb.lemma not in RAISING_VERBS:
        return verb
    inner = (child for child in statement.children[verb.i] if child.dep in ("ccomp", "xcomp"))
    return next((child for child in inner if child.i in statement.item_at), verb)


def _unshared_denials(
    pairing: Pairing, in_a: list[Denial], in_b: list[Denial]
) -> tuple[list[Denial], list[Denial]]:
    """The denials of each text that are left once the corresponding ones are paired off."""
    if min(len(in_a), len(in_b)) > MOST_PAIRED:
        return in_a[len(in_b) :], in_b[len(in_a) :]
    similarity = {
        (i, j): _agreement(pairing.a, x, y)
        + _agreement(pairing.b, y, x)
        + (SAME_CUE_BONUS if x.cue.key == y.cue.key else 0)
        for i, x in enumerate(in_a)
        for j, y in enumerate(in_b)
    }
    left_a, left_b = dict(enumerate(in_a)), dict(enumerate(in_b))
    for i, j in sorted(similarity, key=lambda key: -similarity[key]):
        if similarity[i, j] >= 0 and i in left_a and j in left_b:
            del left_a[i], left_b[j]
    return list(left_a.values()), list(left_b.values())


def _agreement(view: Perspective, own: Denial, other: Denial) -> int:
    """How likely it is that two denials deny the same. Negative if they do not."""
    twin = view.twin(own.focus)
    if twin is None:
        return IN_ITS_SCOPE if any(view.twin(item) in other.scope for item in own.scope) else 0
    if twin is other.focus:
        return IS_ITS_FOCUS
    return IN_ITS_SCOPE if twin in other.scope else OUTSIDE_ITS_SCOPE


def _denied_opposite(findings: ConflictFindings, view: Perspective, denial: Denial) -> Item | None:
    """The opposite that the denial undoes, if there is one.

    "Not allowed" is "forbidden", but "I don't like hot tea" is not "I like cold tea".
    """
    opposites = (
        edge.own if view is findings.pairing.a else edge.other for edge in findings.contrasts
    )
    for item in sorted(opposites, key=lambda item: item is not denial.focus):  # the focus first
        follows_cue = item.first == denial.cue.stop
        may_be_denied = (
            item is denial.focus
            or item.sort is ItemSort.MODAL
            or item.head.dep in ("acomp", "prt", "advmod", "oprd")
            or not view.twin(denial.focus)
        )
        is_denied = follows_cue or (may_be_denied and item in denial.scope)
        if is_denied and findings.is_unexplained(item):
            return item
    return None


def _opposing_quantifier(
    findings: ConflictFindings, view: Perspective, denial: Denial
) -> Item | None:
    """The quantifier that the other text has for a negative one: "sometimes" for "never"."""
    following = view.own.item_at.get(denial.cue.stop)
    denies_quantifier = following and following.sort is ItemSort.QUANTIFIER
    if denies_quantifier or denial.cue.key not in NEGATIVE_QUANTIFIERS:
        return None
    other_view = findings.pairing.b if view is findings.pairing.a else findings.pairing.a
    return next(iter(unshared_quantifiers(findings, other_view)), None)


def _report(findings: ConflictFindings, view: Perspective, denial: Denial) -> None:
    """Reports the denial, if the other text speaks of what it denies."""
    content = [item for item in denial.scope if item.is_content]
    affirmed = [twin for item in content if (twin := view.twin(item))]
    focus = view.partner(denial.focus)
    if content and not affirmed and not focus:
        return  # it denies something that the other never says
    is_affirmed = bool(view.twin(denial.focus)) or len(affirmed) == len(content)
    is_new_condition = denial.cue.key == "unless" and not view.other.of_sort(ItemSort.CONDITION)
    if is_new_condition and not is_affirmed:
        return
    cue = denial.cue
    before = view.own.tokens[cue.first - 1]
    if cue.first and before.end == cue.head.start:  # quote all of "wasn't", not just "n't"
        cue = Item(cue.sort, before.i, cue.stop, cue.head, cue.key)
    denied = denial.focus or view.own.item_at.get(cue.stop)
    edge = view.edges.get(denied) if denied else None
    own = [cue, denied] if denied else [cue]
    findings.report(Kind.NEGATION, view, own, [edge.other] if edge and edge.is_alike else [])
