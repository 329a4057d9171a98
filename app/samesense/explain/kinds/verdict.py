"""From the checks' findings and the model's opinion to one passage's verdict and differences."""

from typing import NamedTuple

from samesense import wordlists
from samesense.explain.items import Item, Sort
from samesense.explain.kinds.evidence import Evidence
from samesense.explain.kinds.finding import Finding, Findings
from samesense.explain.kinds.network import Opinion
from samesense.explain.kinds.unstated import describe_unstated
from samesense.explain.pairing import Pairing, Perspective
from samesense.explain.statement import Statement
from samesense.result import Difference, Kind, Verdict

# A wrong `equivalent` is the costly mistake, so it needs more than to be the likeliest verdict.
EQUIVALENT_FROM = 0.6
UNSTATED_FROM = 0.5
LONGEST_LEARNED = 22  # items; few of the training sentences have more
UNNAMED_CONFLICT_FROM = 0.6
DISTINCT_QUESTIONS = frozenset({"who", "when", "where", "why", "how-much", "how-often", "how-old"})
DECISIVE_FIRST = (
    Kind.NEGATION,
    Kind.IDENTIFIER,
    Kind.NUMBER,
    Kind.TIME,
    Kind.NAME,
    Kind.OPPOSITE,
    Kind.QUANTIFIER,
    Kind.MODALITY,
    Kind.ROLE,
    Kind.CONDITION,
    Kind.SUBSTITUTION,
    Kind.ADDITION,
)


class Judgement(NamedTuple):
    verdict: Verdict
    differences: list[Difference]
    stated_a: float  # the share of a's content that b states
    stated_b: float


def judge(inquiry: Findings, evidence: Evidence, opinion: Opinion) -> Judgement:
    pairing = inquiry.pairing
    unstated_a = dict(zip(evidence.a.items, opinion.unstated_a, strict=True))
    unstated_b = dict(zip(evidence.b.items, opinion.unstated_b, strict=True))
    for view, unstated in zip(pairing, (unstated_a, unstated_b), strict=True):
        unstated.update(
            (item, 1.0)
            for item in unstated
            if _is_beyond_the_model(view, item) or _asks_otherwise(view, item)
        )
    findings = sorted(inquiry.findings, key=lambda f: (not f.firm, DECISIVE_FIRST.index(f.kind)))
    verdict = _choose(opinion.chances, findings, unstated_a, unstated_b)
    if inquiry.order_is_free and not (findings or unstated_a or unstated_b):
        verdict = Verdict.EQUIVALENT
    if verdict is Verdict.CONFLICT:
        findings = findings or [_likeliest_opposite(pairing.a, unstated_a, unstated_b)]
        findings = [finding for finding in findings if finding.firm] or findings[:1]
    else:
        findings = [f for f in findings if f.firm and verdict is Verdict.RELATED]

    disputed = {item for finding in findings for item in (*finding.a, *finding.b)}
    # A verdict that claims extra content must show some.
    needed = verdict is Verdict.RELATED and not findings
    extra_a = _extras(unstated_a, disputed, needed or verdict is Verdict.A_SAYS_MORE)
    extra_b = _extras(unstated_b, disputed, needed or verdict is Verdict.B_SAYS_MORE)
    if verdict in (Verdict.EQUIVALENT, Verdict.B_SAYS_MORE):
        extra_a, unstated_a = [], {}
    if verdict in (Verdict.EQUIVALENT, Verdict.A_SAYS_MORE):
        extra_b, unstated_b = [], {}
    differences = [finding.difference(pairing) for finding in findings]
    if verdict is not Verdict.UNRELATED:
        differences += by_decisiveness(describe_unstated(pairing, extra_a, extra_b))
    if verdict is Verdict.RELATED and not differences:
        differences = [_rearrangement(pairing)]
    return Judgement(
        verdict,
        differences,
        _stated(pairing.a, unstated_a, disputed | inquiry.reported),
        _stated(pairing.b, unstated_b, disputed | inquiry.reported),
    )


def _rearrangement(pairing: Pairing) -> Difference:
    """The same words make another statement, though no check can say which two trade places."""
    a, b = (view.own.span(*view.own.items) for view in pairing)
    return Difference(Kind.ROLE, a, b)


def by_decisiveness(differences: list[Difference]) -> list[Difference]:
    return sorted(differences, key=lambda difference: DECISIVE_FIRST.index(difference.kind))


def _is_beyond_the_model(view: Perspective, item: Item) -> bool:
    """New content that the encoder cannot weigh, and so must not excuse."""
    if item.is_quoted and any(other.is_quoted for other in view.other.items):
        return True  # the word itself is the subject, so a synonym will not do
    if not item.is_content or item.value or view.twin(item):
        return False
    is_stranger = not any(relation.closeness for relation in view.relatives.get(item, ()))
    if len(view.own.items) > LONGEST_LEARNED and len(view.leftovers) <= 3:
        # One word hardly moves the vectors of so long a sentence.
        return is_stranger and item.key not in wordlists.words("light-words")
    edge = view.edges.get(item)
    if not edge or not edge.other.is_content:
        return item.sort is Sort.SYMBOL and not item.key.isascii()
    return _is_unknown(view.own, item) and _is_unknown(view.other, edge.other)


def _is_unknown(statement: Statement, item: Item) -> bool:
    return item.sort is Sort.SYMBOL or not (item.value or statement.entry(item).known)


def _asks_otherwise(view: Perspective, item: Item) -> bool:
    """ "When" and "why" are close in every vector space, and never the same question."""
    if item.sort is not Sort.QUESTION or item.key not in DISTINCT_QUESTIONS:
        return False
    others = {other.key for other in view.other.of_sort(Sort.QUESTION)} & DISTINCT_QUESTIONS
    own = {each.key for each in view.own.of_sort(Sort.QUESTION)}
    return view.own.is_question and bool(others - own) and item.key not in others


def _choose(
    chances: dict[Verdict, float],
    findings: list[Finding],
    unstated_a: dict[Item, float],
    unstated_b: dict[Item, float],
) -> Verdict:
    has_firm = any(finding.firm for finding in findings)
    is_certain_a, is_certain_b = 1.0 in unstated_a.values(), 1.0 in unstated_b.values()
    ruled_out = {
        Verdict.EQUIVALENT: has_firm
        or is_certain_a
        or is_certain_b
        or chances[Verdict.EQUIVALENT] < EQUIVALENT_FROM,
        Verdict.A_SAYS_MORE: has_firm or is_certain_b or not unstated_a,
        Verdict.B_SAYS_MORE: has_firm or is_certain_a or not unstated_b,
        Verdict.CONFLICT: not findings
        and not (unstated_a and unstated_b and chances[Verdict.CONFLICT] > UNNAMED_CONFLICT_FROM),
    }
    return max(
        (verdict for verdict in chances if not ruled_out.get(verdict)), key=chances.__getitem__
    )


def _likeliest_opposite(
    view: Perspective, unstated_a: dict[Item, float], unstated_b: dict[Item, float]
) -> Finding:
    """The model sees a contradiction that no check names: point at the least repeated words."""
    x = max(unstated_a, key=unstated_a.__getitem__)
    partner = view.partner(x)
    y = partner if partner in unstated_b else max(unstated_b, key=unstated_b.__getitem__)
    return Finding(Kind.NAME if x.sort is y.sort is Sort.NAME else Kind.OPPOSITE, (x,), (y,), False)


def _extras(unstated: dict[Item, float], disputed: set[Item], needed: bool) -> list[Item]:
    chances = {item: chance for item, chance in unstated.items() if item not in disputed}
    floor = min(UNSTATED_FROM, 0.7 * max(chances.values())) if needed and chances else UNSTATED_FROM
    return [item for item, chance in chances.items() if chance >= floor]


def _stated(view: Perspective, unstated: dict[Item, float], disputed: set[Item]) -> float:
    weights = view.own.weights.tolist()
    lost = sum(
        weight * (1.0 if item in disputed else unstated.get(item, 0.0))
        for item, weight in zip(view.own.items, weights, strict=True)
    )
    return float(1 - lost / sum(weights))
