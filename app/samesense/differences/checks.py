"""Every check for a conflict, in the order in which they run."""

from collections.abc import Callable

from samesense.differences.converse import check_converses
from samesense.differences.finding import Inquiry
from samesense.differences.modality import check_modality
from samesense.differences.mood import check_mood
from samesense.differences.name import check_names
from samesense.differences.negation import check_negation
from samesense.differences.opposite import check_directions, check_opposites
from samesense.differences.order import check_order, check_tense
from samesense.differences.quantifier import check_quantifiers
from samesense.differences.role import check_roles
from samesense.differences.value import check_values
from samesense.matching.pairing import Pairing

# Converses and negation come first, because they can undo an opposite.
CHECKS: tuple[Callable[[Inquiry], None], ...] = (
    check_converses,
    check_negation,
    check_values,
    check_quantifiers,
    check_modality,
    check_opposites,
    check_names,
    check_roles,
    check_order,
    check_tense,
    check_directions,
    check_mood,
)


def inquire(pairing: Pairing) -> Inquiry:
    inquiry = Inquiry(pairing)
    for check in CHECKS:
        check(inquiry)
    return inquiry
