"""Differences as the judge's word alignment sees them. It knows which word replaced which."""

from collections.abc import Sequence

from samesense.core.result import Difference, Kind
from samesense.core.text import Analysis
from samesense.explain.rewordings import meet
from samesense.judge.changes import REPLACEMENTS, Nature, WordChange
from samesense.judge.vetoes import kind_of_values

KIND_OF_NATURE = {Nature.NAME: Kind.NAME, Nature.OPPOSITE: Kind.OPPOSITE}
# The meanings of operative words, as the word lists name them.
KIND_OF_MEANINGS = (
    ({"if", "unless", "except", "only", "when", "where", "optional"}, Kind.CONDITION),
    ({"not"}, Kind.NEGATION),
    ({"required", "advised", "allowed", "possible", "probable", "certain"}, Kind.MODALITY),
    ({"all", "most", "many", "some", "few"}, Kind.QUANTIFIER),
)
VAGUE = (Kind.SUBSTITUTION, Kind.OPPOSITE, Kind.ADDITION)
LONGEST_REPLACED = 2  # phrases of one side; more may be a rewriting


def describe_overlooked(
    a: Analysis, b: Analysis, changes: Sequence[WordChange], named: list[Difference]
) -> list[Difference]:
    """A difference for each change. One of `named` that has the same place knows it better."""
    found = []
    for change in changes:
        own = Difference(_kind(change), *change.spans(a, b))
        found.append(next((d for d in named if d.kind not in VAGUE and _holds(d, own)), own))
    return list(dict.fromkeys(found))


def corrected(
    a: Analysis, b: Analysis, changes: Sequence[WordChange], found: list[Difference]
) -> list[Difference]:
    """An addition that took other words' place is a substitution, and a synonym is none."""
    seen = [Difference(Kind.SUBSTITUTION, *change.spans(a, b)) for change in changes]
    for change, replaced in zip(changes, seen, strict=True):
        touched = [each for each in found if _touches(each, replaced)]
        are_added = all(each.kind is Kind.ADDITION and _holds(replaced, each) for each in touched)
        if are_added and _is_replacement(change):
            found = [replaced if each in touched else each for each in found]
    # The first stays in any case: something must account for the verdict.
    rest = [
        each
        for each in found[1:]
        if each.kind is not Kind.SUBSTITUTION or any(_touches(each, change) for change in seen)
    ]
    return list(dict.fromkeys(found[:1] + rest))


def _is_replacement(change: WordChange) -> bool:
    """Of a known nature, or a few words for a few of the same part of speech."""
    sides = change.a, change.b
    return change.nature in REPLACEMENTS or (
        all(0 < len(side) <= LONGEST_REPLACED for side in sides)
        and len({side[-1].tokens[-1].pos.replace("PROPN", "NOUN") for side in sides}) == 1
    )


def _touches(one: Difference, other: Difference) -> bool:
    return meet(one.a, other.a) or meet(one.b, other.b)


def _holds(whole: Difference, part: Difference) -> bool:
    return all(
        outer and outer.start <= inner.start and inner.end <= outer.end
        for outer, inner in ((whole.a, part.a), (whole.b, part.b))
        if inner
    )


def _kind(change: WordChange) -> Kind:
    if change.nature is Nature.VALUE:
        is_measure = any(phrase.value or phrase.follows_number for phrase in change.phrases)
        values = [phrase.value for phrase in change.phrases if phrase.value]
        return kind_of_values(*values) if is_measure else Kind.SUBSTITUTION
    if change.nature in KIND_OF_NATURE:
        return KIND_OF_NATURE[change.nature]
    plain = Kind.SUBSTITUTION if change.a and change.b else Kind.ADDITION
    opening = change.phrases[0].meanings
    return next((kind for meanings, kind in KIND_OF_MEANINGS if meanings & opening), plain)
