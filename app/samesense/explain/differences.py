"""The differences behind a judgement."""

from typing import NamedTuple

from samesense.analysis.lexicon import Lexicon
from samesense.core.context import checkpoint
from samesense.core.result import Difference, Kind, Rewording, Verdict
from samesense.core.text import Analysis
from samesense.explain.items import Item, Sort
from samesense.explain.kinds.checks import find_conflicts
from samesense.explain.kinds.unstated import describe_unstated, kind_of_extra_sentence
from samesense.explain.overlooked import corrected, describe_overlooked
from samesense.explain.pairing import Pairing, Perspective, pair_items
from samesense.explain.rewordings import find_rewordings, overlaps
from samesense.explain.statement import Statement
from samesense.judge.changes import REPLACEMENTS
from samesense.judge.judgement import Judgement, Ruling
from samesense.judge.passages import Passage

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
UNSTATED = (Kind.CONDITION, Kind.SUBSTITUTION, Kind.ADDITION)


class Explanation(NamedTuple):
    differences: list[Difference]
    rewordings: list[Rewording]
    conflicts: list[Difference]  # the differences whose two sides exclude each other


def explain(a: Analysis, b: Analysis, judgement: Judgement, lexicon: Lexicon) -> Explanation:
    """Each changed word stands in a difference or a rewording. Not for unrelated texts."""
    veto = [judgement.veto] if judgement.veto else []
    differences, rewordings, conflicts = [], [], list(veto)
    for ruling in judgement.rulings:
        checkpoint()
        passage = ruling.part.passage
        if passage.identical and passage.a and passage.b:
            continue
        pairing, found = None, []
        if ruling.part.reading and ruling.verdict is not Verdict.UNRELATED:
            pairing = pair_items(Statement(a, passage.a, lexicon), Statement(b, passage.b, lexicon))
            found = passage_differences(pairing, ruling.verdict, ruling.part.vetoes)
        if ruling.overlooked:
            found = by_decisiveness(describe_overlooked(a, b, ruling.overlooked, found))
        elif found:
            vetoed, changes = found[: len(ruling.part.vetoes)], ruling.part.wording.changes
            found = list(dict.fromkeys(vetoed + corrected(a, b, changes, found)))
        conflicts += _conflicts(a, b, ruling, found)
        if not found and ruling.verdict is not Verdict.EQUIVALENT:
            found = [_whole_passage(a, b, ruling, lexicon)]
        differences += found
        rewordings += find_rewordings(a, b, passage, pairing, found)
    if not (veto or differences) and judgement.verdict is not Verdict.EQUIVALENT:
        spans = (text.span(0, len(text.tokens)) for text in (a, b))
        differences = [Difference(Kind.SUBSTITUTION, *spans)]
    ordered = by_decisiveness(differences) if judgement.rulings[1:] else differences
    return Explanation(veto + ordered, rewordings, conflicts)


def _conflicts(
    a: Analysis, b: Analysis, ruling: Ruling, found: list[Difference]
) -> list[Difference]:
    """A substitution conflicts if the verdict rests on it, or if it is of a decisive word."""
    changes = [change for change in ruling.part.wording.changes if change.nature in REPLACEMENTS]
    decisive = [Difference(Kind.SUBSTITUTION, *change.spans(a, b)) for change in changes]
    decisive += ruling.part.vetoes + found[: ruling.verdict is Verdict.CONFLICT]
    return [
        each
        for each in found
        if each.kind is Kind.NEGATION
        or (each.a and each.b and (each.kind not in UNSTATED or each in decisive))
    ]


def passage_differences(
    pairing: Pairing, verdict: Verdict, vetoes: list[Difference]
) -> list[Difference]:
    if verdict is Verdict.EQUIVALENT:
        return []
    named = named_conflicts(pairing) if verdict is Verdict.CONFLICT else []
    # What a veto rests on is certain, so it comes first. A check may know its kind better.
    found = [next((d for d in named if (d.a, d.b) == (v.a, v.b)), v) for v in vetoes]
    found += [each for each in named if not any(overlaps(each, veto) for veto in vetoes)]
    in_a, in_b = (
        [] if verdict is covered else _unstated(view, spans, is_only_news=not found)
        for view, covered, spans in (
            (pairing.a, Verdict.B_SAYS_MORE, [(d.a.start, d.a.end) for d in found if d.a]),
            (pairing.b, Verdict.A_SAYS_MORE, [(d.b.start, d.b.end) for d in found if d.b]),
        )
    )
    if verdict in (Verdict.A_SAYS_MORE, Verdict.B_SAYS_MORE):
        in_a, in_b = _beyond_rewording(pairing.a, in_a), _beyond_rewording(pairing.b, in_b)
    if not (found or in_a or in_b):  # the dictionary's synonyms are not the same here
        in_a = pairing.a.leftovers * (verdict is not Verdict.B_SAYS_MORE)
        in_b = pairing.b.leftovers * (verdict is not Verdict.A_SAYS_MORE)
    rest = _telling(describe_unstated(pairing, in_a, in_b))
    if verdict is Verdict.CONFLICT and not found:
        rest[:1] = [_as_opposite(pairing, difference) for difference in rest[:1]]
    return found + rest


def named_conflicts(pairing: Pairing, *, may_guess: bool = True) -> list[Difference]:
    return _telling([each.difference(pairing) for each in find_conflicts(pairing, may_guess)])


def _telling(differences: list[Difference]) -> list[Difference]:
    """The same words on both sides tell nothing, whatever the parser made of them."""
    return by_decisiveness([d for d in differences if not (d.a and d.b and d.a.text == d.b.text)])


def by_decisiveness(differences: list[Difference]) -> list[Difference]:
    return sorted(differences, key=lambda difference: DECISIVE_FIRST.index(difference.kind))


def _unstated(
    view: Perspective, explained: list[tuple[int, int]], *, is_only_news: bool
) -> list[Item]:
    """Content with no synonym on the other side. Small words count if nothing else differs."""
    open_items = [
        item
        for item in view.leftovers
        if not any(start <= item.head.start < end for start, end in explained)
        if not view.twin(item) or view.edges[item].relation.narrower
    ]
    content = [item for item in open_items if item.is_content or item.sort is Sort.QUESTION]
    return content or open_items * is_only_news


def _beyond_rewording(view: Perspective, items: list[Item]) -> list[Item]:
    """The other text adds nothing, so a new word that faces one of its words only rewords it."""
    added = [item for item in items if not (edge := view.edges.get(item)) or edge.relation.narrower]
    return added or items


def _as_opposite(pairing: Pairing, difference: Difference) -> Difference:
    """In a conflict, another verb or quality in the same place contradicts the first."""
    if not (difference.a and difference.b):
        return difference
    inside = [
        i for i in pairing.a.own.items if difference.a.start <= i.head.start < difference.a.end
    ]
    if all(item.head.pos in ("NOUN", "PROPN", "PRON", "SYM") for item in inside):
        return difference
    return Difference(Kind.OPPOSITE, difference.a, difference.b)


def _whole_passage(a: Analysis, b: Analysis, ruling: Ruling, lexicon: Lexicon) -> Difference:
    """Where no word can be singled out."""
    passage: Passage = ruling.part.passage
    x, y = (t.span(p.start, p.stop) if p else None for t, p in ((a, passage.a), (b, passage.b)))
    if not (x and y):
        statement = Statement(a if x else b, passage.a or passage.b, lexicon)
        return Difference(kind_of_extra_sentence(statement), x, y)
    is_rearranged = ruling.part.reading and ruling.part.reading.measures["shared_words"] == 1
    return Difference(Kind.ROLE if is_rearranged else Kind.SUBSTITUTION, x, y)
