"""Makes and corrects differences from the judge's word alignment.

That alignment follows the order of the words, so it knows best which word replaced which.
"""

from collections.abc import Sequence

from samesense.core.result import Difference, Kind
from samesense.core.text import Analysis
from samesense.explain.rewordings import spans_overlap
from samesense.judge.changes import REPLACEMENTS, Nature, WordChange
from samesense.judge.vetoes import kind_of_values

KIND_OF_NATURE = {Nature.NAME: Kind.NAME, Nature.OPPOSITE: Kind.OPPOSITE}
# For a change that opens with a function word, by its meanings in the word lists.
KIND_OF_MEANINGS = (
    ({"if", "unless", "except", "only", "when", "where", "optional"}, Kind.CONDITION),
    ({"not"}, Kind.NEGATION),
    ({"required", "advised", "allowed", "possible", "probable", "certain"}, Kind.MODALITY),
    ({"all", "most", "many", "some", "few"}, Kind.QUANTIFIER),
)
VAGUE_KINDS = (Kind.SUBSTITUTION, Kind.OPPOSITE, Kind.ADDITION)
LONGEST_REPLACED = 2  # phrases on one side; a longer change may be a paraphrase


def describe_overlooked(
    a: Analysis, b: Analysis, changes: Sequence[WordChange], named: list[Difference]
) -> list[Difference]:
    """A difference for each change that a verdict rests on.

    Where one of `named` contains the change and has a more exact kind, that one is used.
    """
    found = []
    for change in changes:
        own = Difference(_kind(change), *change.spans(a, b))
        exact = (each for each in named if each.kind not in VAGUE_KINDS and _contains(each, own))
        found.append(next(exact, own))
    return list(dict.fromkeys(found))


def correct_by_word_changes(
    a: Analysis, b: Analysis, changes: Sequence[WordChange], found: list[Difference]
) -> list[Difference]:
    """Corrects differences by the word changes.

    An addition that replaced other words becomes a substitution. A substitution in which the
    alignment sees no change is a pair of synonyms, and is dropped.
    """
    substitutions = [Difference(Kind.SUBSTITUTION, *change.spans(a, b)) for change in changes]
    for change, replaced in zip(changes, substitutions, strict=True):
        touched = [each for each in found if _touches(each, replaced)]
        are_added = all(
            each.kind is Kind.ADDITION and _contains(replaced, each) for each in touched
        )
        if are_added and _is_replacement(change):
            found = [replaced if each in touched else each for each in found]
    # The first difference always stays, because something must account for the verdict.
    rest = [
        each
        for each in found[1:]
        if each.kind is not Kind.SUBSTITUTION
        or any(_touches(each, other) for other in substitutions)
    ]
    return list(dict.fromkeys(found[:1] + rest))


def _is_replacement(change: WordChange) -> bool:
    """Whether a name or the like was replaced, or a few words by a few of that part of speech."""
    if change.nature in REPLACEMENTS:
        return True
    sides = change.a, change.b
    if not all(0 < len(side) <= LONGEST_REPLACED for side in sides):
        return False
    pos_a, pos_b = (side[-1].tokens[-1].pos.replace("PROPN", "NOUN") for side in sides)
    return pos_a == pos_b


def _touches(one: Difference, other: Difference) -> bool:
    """Whether two differences share words in either text."""
    return spans_overlap(one.a, other.a) or spans_overlap(one.b, other.b)


def _contains(whole: Difference, part: Difference) -> bool:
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
