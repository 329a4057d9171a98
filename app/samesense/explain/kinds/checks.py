"""Every check for a conflict, in the order in which they run."""

from collections.abc import Callable

from samesense.explain.kinds.converse import check_converses
from samesense.explain.kinds.finding import Findings
from samesense.explain.kinds.modality import check_modality
from samesense.explain.kinds.mood import check_mood
from samesense.explain.kinds.name import check_names
from samesense.explain.kinds.negation import check_negation
from samesense.explain.kinds.opposite import check_directions, check_opposites
from samesense.explain.kinds.order import check_order, check_tense
from samesense.explain.kinds.quantifier import check_quantifiers
from samesense.explain.kinds.role import check_roles
from samesense.explain.kinds.value import check_values
from samesense.explain.lexicon import Lexicon
from samesense.explain.pairing import pair_items
from samesense.explain.passages import Passage
from samesense.explain.statement import Statement
from samesense.text import Analysis

# Converses and negation come first, because they can undo an opposite.
CHECKS: tuple[Callable[[Findings], None], ...] = (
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


def inquire(a: Analysis, b: Analysis, passage: Passage, lexicon: Lexicon) -> Findings:
    statements = Statement(a, passage.a, lexicon), Statement(b, passage.b, lexicon)
    inquiry = Findings(pair_items(*statements))
    for check in CHECKS:
        check(inquiry)
    return inquiry
