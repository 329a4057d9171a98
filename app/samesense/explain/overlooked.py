"""Describes the changed words that the judge passed, and the word-for-word rule did not."""

from collections.abc import Sequence

from samesense.judge.changes import Nature, WordChange
from samesense.judge.vetoes import kind_of_values
from samesense.result import Difference, Kind
from samesense.text import Analysis

KIND_OF_NATURE = {Nature.NAME: Kind.NAME, Nature.OPPOSITE: Kind.OPPOSITE}
# The meanings of operative words, as the word lists name them.
KIND_OF_MEANINGS = (
    ({"if", "unless", "except", "only", "when", "where", "optional"}, Kind.CONDITION),
    ({"not"}, Kind.NEGATION),
    ({"required", "advised", "allowed", "possible", "probable", "certain"}, Kind.MODALITY),
    ({"all", "most", "many", "some", "few"}, Kind.QUANTIFIER),
)
VAGUE = (Kind.SUBSTITUTION, Kind.OPPOSITE, Kind.ADDITION)


def describe_overlooked(
    a: Analysis, b: Analysis, changes: Sequence[WordChange], named: list[Difference]
) -> list[Difference]:
    """A difference for each change. One of `named` that has the same place knows it better."""
    found = []
    for change in changes:
        own = Difference(_kind(change), *change.spans(a, b))
        found.append(next((each for each in named if _covers(each, own)), own))
    return list(dict.fromkeys(found))


def _covers(named: Difference, change: Difference) -> bool:
    return named.kind not in VAGUE and all(
        outer and outer.start <= inner.start and inner.end <= outer.end
        for outer, inner in ((named.a, change.a), (named.b, change.b))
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
