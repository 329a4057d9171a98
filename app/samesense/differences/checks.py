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
from samesense.matching.lexicon import Lexicon
from samesense.matching.pairing import pair_items
from samesense.matching.passages import Passage
from samesense.matching.statement import Statement
from samesense.text import Analysis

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


def inquire(a: Analysis, b: Analysis, passage: Passage, lexicon: Lexicon) -> Inquiry:
    statements = Statement(a, passage.a, lexicon), Statement(b, passage.b, lexicon)
    inquiry = Inquiry(pair_items(*statements))
    for check in CHECKS:
        check(inquiry)
    return inquiry
