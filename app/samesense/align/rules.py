"""What holds of a link whatever the trained model thinks.

The task's pairs seldom differ in one decisive word, and users' pairs often do. A wrong
`equivalent` is the costly mistake, so most rules only take that label away.
"""

from functools import cache

from samesense.align.features import Outlook
from samesense.align.stretch import CLASS_OF, NEGATION
from samesense.align.words import Tie
from samesense.core import wordlists
from samesense.core.result import Relation

RELATIONS = tuple(relation for relation in Relation if relation is not Relation.UNMATCHED)
NOT_EQUIVALENT = tuple(relation for relation in RELATIONS if relation is not Relation.EQUIVALENT)
OPPOSITE = (Relation.OPPOSITE,)
NOUNS = (CLASS_OF["NOUN"], CLASS_OF["PROPN"])


class LinkSide:
    """One side of a link, and what in it the other side does not repeat."""

    def __init__(self, view: Outlook, link: int) -> None:
        passage = view.own.passage
        group = view.own.groups[link]
        ties = dict(zip(group, view.offers[link, list(group)].tolist(), strict=True))
        new = [place for place in group if not ties[place][Tie.SAME]]
        opposed = [place for place in new if ties[place][Tie.ANTONYM] == 1]
        unmatched = [p for p in new if ties[p][Tie.SYNONYM] < 0.5 and p not in opposed]
        denials = passage.classes == NEGATION
        # Against "always", "never" is an antonym and no denial on top of that.
        self.negated = bool(sum(denials[place] for place in group if place not in opposed) % 2)
        self.passage_negated = bool(denials.sum() % 2)
        self.opposed = bool(opposed)
        self.opposed_things = all(passage.classes[place] in NOUNS for place in opposed)
        self.says_more = any(passage.content[p] and not denials[p] for p in unmatched)
        self.unknown = any(passage.is_unknown(place) for place in unmatched)
        self.symbol = any(passage.is_symbol(place) for place in unmatched)
        self.value = any(  # one that the other side lacks
            passage.value_of[place] >= 0 and not ties[place][Tie.EQUAL] for place in group
        )
        self.markers: dict[str, set[str]] = {}
        for place in group:
            for sort, meaning in _markers().get(passage.tokens[place].lower, ()):
                self.markers.setdefault(sort, set()).add(meaning)


def allowed_relations(forth: Outlook, back: Outlook, link: int) -> tuple[Relation, ...]:
    a, b = LinkSide(forth, link), LinkSide(back, link)
    rest_agrees = not (a.says_more or b.says_more)
    opposed, flipped = a.opposed and b.opposed, a.negated != b.negated
    if opposed and not flipped:
        # "Man" and "woman" are alike, for all that WordNet opposes them.
        return OPPOSITE if rest_agrees and not a.opposed_things else NOT_EQUIVALENT
    # The other text may deny elsewhere: "is not | a gap" and "is | no gap".
    if flipped and not opposed and a.passage_negated != b.passage_negated:
        return OPPOSITE if rest_agrees else NOT_EQUIVALENT
    allowed = NOT_EQUIVALENT if _differs(a, b) or _differs(b, a) else RELATIONS
    return tuple(each for each in allowed if not (opposed and each is Relation.OPPOSITE))


def _differs(own: LinkSide, other: LinkSide) -> bool:
    return (
        own.value
        or own.symbol
        or (own.unknown and (other.says_more or other.unknown))
        or any(
            meanings.isdisjoint(other.markers.get(sort, meanings))
            for sort, meanings in own.markers.items()
        )
    )


@cache
def _markers() -> dict[str, list[tuple[str, str]]]:
    """Modal verbs, quantifiers and pronouns, each with its sort and the meanings it can have."""
    found = {word: [("person", who)] for word, who in wordlists.labelled("pronouns").items()}
    for label, *words in wordlists.rows("markers"):
        sort, _, meanings = label.partition(":")
        for word in words:
            found.setdefault(word, []).extend((sort, meaning) for meaning in meanings.split())
    return found
