"""What holds of a link whatever the trained model thinks."""

from samesense.matching.aligner.features import View
from samesense.result import Relation

ANY = tuple(relation for relation in Relation if relation is not Relation.UNMATCHED)
NOT_EQUIVALENT = tuple(relation for relation in ANY if relation is not Relation.EQUIVALENT)


def allowed_relations(forth: View, back: View, link: int) -> tuple[Relation, ...]:
    if forth.own.texts[link] == back.own.texts[link]:
        return (Relation.EQUIVALENT,)
    return ANY
