"""Rules that limit which relations the trained model may give a link.

The training pairs seldom differ in one decisive word, and users' pairs often do. A wrong
`equivalent` is the costly mistake, so most rules only take that label away.
"""

from functools import cache

from samesense.align.features import ChunkView
from samesense.align.passage_words import CLASS_OF, NEGATION
from samesense.align.words import WordScore
from samesense.core import wordlists
from samesense.core.result import Relation

RELATIONS = tuple(relation for relation in Relation if relation is not Relation.UNMATCHED)
NOT_EQUIVALENT = tuple(relation for relation in RELATIONS if relation is not Relation.EQUIVALENT)
OPPOSITE = (Relation.OPPOSITE,)
NOUNS = (CLASS_OF["NOUN"], CLASS_OF["PROPN"])
LEAST_SYNONYM = 0.5


class LinkSide:
    """One side of a link, and what in it the other side does not repeat."""

    def __init__(self, view: ChunkView, link: int) -> None:
        passage = view.own.passage
        group = view.own.groups[link]
        word_scores = dict(zip(group, view.best_in_chunk[link, list(group)].tolist(), strict=True))
        new = [position for position in group if not word_scores[position][WordScore.SAME]]
        opposed = [position for position in new if word_scores[position][WordScore.ANTONYM] == 1]
        unmatched = [
            position
            for position in new
            if word_scores[position][WordScore.SYNONYM] < LEAST_SYNONYM and position not in opposed
        ]
        is_negation = passage.classes == NEGATION
        # Against "always", "never" counts as an antonym, and not also as a negation.
        negations = sum(is_negation[position] for position in group if position not in opposed)
        self.negated = negations % 2 == 1  # two negations cancel out
        self.passage_negated = is_negation.sum() % 2 == 1
        self.opposed = bool(opposed)
        self.opposes_only_nouns = all(passage.classes[position] in NOUNS for position in opposed)
        self.says_more = any(
            passage.content[position] and not is_negation[position] for position in unmatched
        )
        self.has_unknown_word = any(passage.is_unknown(position) for position in unmatched)
        self.has_new_symbol = any(passage.is_symbol(position) for position in unmatched)
        self.has_new_value = any(
            passage.is_in_value(position) and not word_scores[position][WordScore.EQUAL]
            for position in group
        )
        self.markers: dict[str, set[str]] = {}
        for position in group:
            for sort, meaning in _markers().get(passage.tokens[position].lower, ()):
                self.markers.setdefault(sort, set()).add(meaning)


def allowed_relations(view_a: ChunkView, view_b: ChunkView, link: int) -> tuple[Relation, ...]:
    """The relations that the link with this number may have."""
    a, b = LinkSide(view_a, link), LinkSide(view_b, link)
    rest_agrees = not (a.says_more or b.says_more)
    opposed, flipped = a.opposed and b.opposed, a.negated != b.negated
    if opposed and not flipped:
        # Nouns that WordNet opposes, such as "man" and "woman", are mostly just two of a kind.
        return OPPOSITE if rest_agrees and not a.opposes_only_nouns else NOT_EQUIVALENT
    # The other text may have its negation in another chunk: "is not | a gap" and "is | no gap".
    if flipped and not opposed and a.passage_negated != b.passage_negated:
        return OPPOSITE if rest_agrees else NOT_EQUIVALENT
    allowed = NOT_EQUIVALENT if _differs(a, b) or _differs(b, a) else RELATIONS
    if opposed:  # and negated, so the two cancel out
        return tuple(each for each in allowed if each is not Relation.OPPOSITE)
    return allowed


def _differs(own: LinkSide, other: LinkSide) -> bool:
    """Whether one side has something that rules out `equivalent`."""
    has_other_marker = any(
        sort in other.markers and meanings.isdisjoint(other.markers[sort])
        for sort, meanings in own.markers.items()
    )
    return (
        own.has_new_value
        or own.has_new_symbol
        or (own.has_unknown_word and (other.says_more or other.has_unknown_word))
        or has_other_marker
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
