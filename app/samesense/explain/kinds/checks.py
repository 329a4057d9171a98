"""Runs the checks that say which words make a passage a conflict. Add a new check here."""

from collections.abc import Callable

from samesense.explain.kinds.converse import check_converses
from samesense.explain.kinds.finding import ConflictFindings, Finding
from samesense.explain.kinds.modality import check_modality, guess_modality
from samesense.explain.kinds.name import check_names, guess_name
from samesense.explain.kinds.negation import check_negation
from samesense.explain.kinds.opposite import check_opposites, guess_opposite
from samesense.explain.kinds.quantifier import check_quantifiers, guess_quantifier
from samesense.explain.kinds.role import check_roles, guess_reversal, guess_roles
from samesense.explain.kinds.tense import check_tense
from samesense.explain.kinds.value import check_values
from samesense.explain.pairing import Pairing

Check = Callable[[ConflictFindings], None]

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
# These often see a conflict that is not there, so each runs only if nothing has been found yet.
GUESSES: list[Check] = [
    guess_roles,
    guess_quantifier,
    guess_name,
    guess_opposite,
    guess_modality,
    guess_reversal,
]


def find_conflicts(pairing: Pairing, may_guess: bool) -> list[Finding]:
    """What the checks find and, if that is nothing and `may_guess`, the first guess that fits."""
    findings = ConflictFindings(pairing)
    for check in CHECKS:
        check(findings)
    for guess in GUESSES:
        if may_guess and not findings.found:
            guess(findings)
    return findings.found
