"""Names the conflicts of a passage in which the judge has found one."""

from collections.abc import Callable

from samesense.explain.kinds.converse import check_converses
from samesense.explain.kinds.finding import Finding, Findings
from samesense.explain.kinds.modality import check_modality, guess_modality
from samesense.explain.kinds.name import check_names, guess_name
from samesense.explain.kinds.negation import check_negation
from samesense.explain.kinds.opposite import check_opposites, guess_opposite
from samesense.explain.kinds.quantifier import check_quantifiers, guess_quantifier
from samesense.explain.kinds.role import check_roles, guess_reversal, guess_roles
from samesense.explain.kinds.tense import check_tense
from samesense.explain.kinds.value import check_values
from samesense.explain.pairing import Pairing

Check = Callable[[Findings], None]

# Converses and negation come first, because they can undo an opposite.
CHECKS: list[Check] = [
    check_converses,
    check_negation,
    check_values,
    check_quantifiers,
    check_modality,
    check_opposites,
    check_names,
    check_roles,
    check_tense,
]
# These often see a conflict that is not there, so they are asked only until one is named.
GUESSES: list[Check] = [
    guess_roles,
    guess_quantifier,
    guess_name,
    guess_opposite,
    guess_modality,
    guess_reversal,
]


def find_conflicts(pairing: Pairing, may_guess: bool) -> list[Finding]:
    findings = Findings(pairing)
    for check in CHECKS:
        check(findings)
    for guess in GUESSES:
        if may_guess and not findings.found:
            guess(findings)
    return findings.found
