"""Turns the judge's verdict on two texts into the list of words in which they differ."""

from typing import NamedTuple

from samesense.analysis.lexicon import Lexicon
from samesense.core.context import checkpoint
from samesense.core.result import Difference, Kind, Rewording, Verdict
from samesense.core.text import Analysis, Span
from samesense.explain.items import Item, ItemSort
from samesense.explain.kinds.checks import find_conflicts
from samesense.explain.kinds.unstated import describe_unstated, kind_of_extra_sentence
from samesense.explain.pairing import Pairing, Perspective, pair_items
from samesense.explain.rewordings import differences_overlap, find_rewordings
from samesense.explain.sentences import with_whole_sentences
from samesense.explain.statement import Statement
from samesense.explain.word_changes import correct_by_word_changes, describe_overlooked
from samesense.judge.changes import REPLACEMENTS
from samesense.judge.judgement import Judgement, Ruling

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
# These say that a text lacks something, and not by themselves that it contradicts the other.
KINDS_WITHOUT_CONFLICT = (Kind.CONDITION, Kind.SUBSTITUTION, Kind.ADDITION)


class Explanation(NamedTuple):
    """The words that change the meaning, and the changed words that do not."""

    differences: list[Difference]
    rewordings: list[Rewording]
    conflicts: list[Difference]  # the differences whose two sides exclude each other


def explain(a: Analysis, b: Analysis, judgement: Judgement, lexicon: Lexicon) -> Explanation:
    """Puts each changed word into a difference or a rewording. The texts must not be unrelated."""
    whole_text_vetoes = [judgement.veto] if judgement.veto else []
    differences, rewordings, conflicts = [], [], list(whole_text_vetoes)
    for ruling in judgement.rulings:
        checkpoint()
        passage = ruling.part.passage
        if passage.identical and passage.a and passage.b:
            continue
        pairing = None
        if ruling.part.reading and ruling.verdict is not Verdict.UNRELATED:
            pairing = pair_items(Statement(a, passage.a, lexicon), Statement(b, passage.b, lexicon))
        found = _ruling_differences(a, b, ruling, pairing)
        conflicts += _conflicts(a, b, ruling, found)
        if pairing:
            found = with_whole_sentences(pairing, found)
        if not found and ruling.verdict is not Verdict.EQUIVALENT:
            found = [_whole_passage(a, b, ruling, lexicon)]
        differences += found
        rewordings += find_rewordings(a, b, passage, pairing, found)
    if not (judgement.veto or differences) and judgement.verdict is not Verdict.EQUIVALENT:
        whole_a, whole_b = a.span(0, len(a.tokens)), b.span(0, len(b.tokens))
        differences = [Difference(Kind.SUBSTITUTION, whole_a, whole_b)]
    if len(judgement.rulings) > 1:
        differences = by_decisiveness(differences)
    return Explanation(whole_text_vetoes + differences, rewordings, conflicts)


def _ruling_differences(
    a: Analysis, b: Analysis, ruling: Ruling, pairing: Pairing | None
) -> list[Difference]:
    """The differences of one passage, reconciled with the judge's own word alignment."""
    vetoes = ruling.part.vetoes
    found = passage_differences(pairing, ruling.verdict, vetoes) if pairing else []
    if ruling.overlooked:
        return by_decisiveness(describe_overlooked(a, b, ruling.overlooked, found))
    from_vetoes = found[: len(vetoes)]
    return list(
        dict.fromkeys(
            from_vetoes + correct_by_word_changes(a, b, ruling.part.wording.changes, found)
        )
    )


def _conflicts(
    a: Analysis, b: Analysis, ruling: Ruling, found: list[Difference]
) -> list[Difference]:
    """The differences whose two sides exclude each other.

    A substitution is one only if the verdict rests on it, or if it replaces a word such as a name.
    """
    changes = [change for change in ruling.part.wording.changes if change.nature in REPLACEMENTS]
    decisive = [Difference(Kind.SUBSTITUTION, *change.spans(a, b)) for change in changes]
    decisive += ruling.part.vetoes
    if ruling.verdict is Verdict.CONFLICT:
        decisive += found[:1]
    return [
        each
        for each in found
        if each.kind is Kind.NEGATION
        or (each.a and each.b and (each.kind not in KINDS_WITHOUT_CONFLICT or each in decisive))
    ]


def passage_differences(
    pairing: Pairing, verdict: Verdict, vetoes: list[Difference]
) -> list[Difference]:
    """The differences that account for a passage's verdict: vetoes, conflicts, then the rest."""
    if verdict is Verdict.EQUIVALENT:
        return []
    named = named_conflicts(pairing) if verdict is Verdict.CONFLICT else []
    # A check that found the same words as a veto may know a more exact kind for them.
    found = [
        next((each for each in named if (each.a, each.b) == (veto.a, veto.b)), veto)
        for veto in vetoes
    ]
    found += [each for each in named if not any(differences_overlap(each, veto) for veto in vetoes)]
    rest = _informative(describe_unstated(pairing, *_unstated_items(pairing, verdict, found)))
    if verdict is Verdict.CONFLICT and rest and not found:
        rest[0] = _as_opposite(pairing, rest[0])
    return found + rest


def named_conflicts(pairing: Pairing, *, may_guess: bool = True) -> list[Difference]:
    """The conflicts that the checks find. `may_guess` allows the less reliable checks too."""
    return _informative([each.difference(pairing) for each in find_conflicts(pairing, may_guess)])


def _informative(differences: list[Difference]) -> list[Difference]:
    """Sorts the differences, and drops any that quotes the same words on both sides."""
    return by_decisiveness(
        [each for each in differences if not (each.a and each.b and each.a.text == each.b.text)]
    )


def by_decisiveness(differences: list[Difference]) -> list[Difference]:
    """The differences with the most decisive kind first."""
    return sorted(differences, key=lambda difference: DECISIVE_FIRST.index(difference.kind))


def _unstated_items(
    pairing: Pairing, verdict: Verdict, found: list[Difference]
) -> tuple[list[Item], list[Item]]:
    """The items of a, and those of b, that the other side does not state and `found` leaves out."""
    a_may_add = verdict is not Verdict.B_SAYS_MORE
    b_may_add = verdict is not Verdict.A_SAYS_MORE
    in_a = _new_items(pairing.a, [each.a for each in found]) if a_may_add else []
    in_b = _new_items(pairing.b, [each.b for each in found]) if b_may_add else []
    if not (a_may_add and b_may_add):
        in_a, in_b = _without_rewordings(pairing.a, in_a), _without_rewordings(pairing.b, in_b)
    if not (found or in_a or in_b):
        # The judge sees a difference, so what the lexicon calls synonyms must differ here.
        in_a = pairing.a.leftovers if a_may_add else []
        in_b = pairing.b.leftovers if b_may_add else []
    return in_a, in_b


def _new_items(view: Perspective, explained: list[Span | None]) -> list[Item]:
    """The content outside `explained` that has no synonym on the other side.

    Function words count only if there is no such content and no other difference.
    """
    new = [
        item
        for item in view.leftovers
        if not any(span and span.start <= item.head.start < span.end for span in explained)
        if not view.twin(item) or view.edges[item].relation.narrower
    ]
    content = [item for item in new if item.is_content or item.sort is ItemSort.QUESTION]
    return content if content or explained else new


def _without_rewordings(view: Perspective, items: list[Item]) -> list[Item]:
    """Where only one text says more, drops its items that merely reword one of the other's."""
    added = [item for item in items if item not in view.edges or view.edges[item].relation.narrower]
    return added or items


def _as_opposite(pairing: Pairing, difference: Difference) -> Difference:
    """Calls a replaced verb or quality an opposite, for a conflict that no check has named."""
    if not (difference.a and difference.b):
        return difference
    start, end = difference.a.start, difference.a.end
    inside = [item for item in pairing.a.own.items if start <= item.head.start < end]
    if all(item.head.pos in ("NOUN", "PROPN", "PRON", "SYM") for item in inside):
        return difference
    return Difference(Kind.OPPOSITE, difference.a, difference.b)


def _whole_passage(a: Analysis, b: Analysis, ruling: Ruling, lexicon: Lexicon) -> Difference:
    """The whole passage as one difference, for when no word can be singled out."""
    passage, reading = ruling.part.passage, ruling.part.reading
    span_a = a.span(passage.a.start, passage.a.stop) if passage.a else None
    span_b = b.span(passage.b.start, passage.b.stop) if passage.b else None
    if not (span_a and span_b):
        statement = Statement(a if span_a else b, passage.a or passage.b, lexicon)
        return Difference(kind_of_extra_sentence(statement), span_a, span_b)
    is_rearranged = reading and reading.measures["shared_words"] == 1
    return Difference(Kind.ROLE if is_rearranged else Kind.SUBSTITUTION, span_a, span_b)
