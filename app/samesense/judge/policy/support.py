"""From what was found for a claim to the odds that its sources support it."""

import math
from collections.abc import Sequence

from samesense.judge.calibration import calibrated
from samesense.judge.changes import Nature, WordChange
from samesense.judge.policy.decision import CERTAIN, SUPPORT, Odds
from samesense.judge.policy.meaning import FEWEST_KEPT
from samesense.judge.support.weighing import Support
from samesense.result import Difference, Kind

# Some claim of a long, faithful answer scores low by chance. So each claim's logit gains this
# much for every unit of the logarithm of their number, up to a limit. A veto holds at any length.
LENGTH_ALLOWANCE, MOST_ALLOWANCE = 0.5, 1.2
REPLACING = frozenset(
    {Nature.NAME, Nature.UNKNOWN, Nature.OPERATIVE, Nature.OPPOSITE, Nature.EXCHANGE}
)
LONGEST_REPLACEMENT = 3  # phrases of both sides
MOST_LEFT_OUT = 1  # stretches of a source's sentence, if the claim is still to be a copy of it
FEWEST_NEW_WORDS = 2  # of a sentence that adds something to the references


def claim_odds(support: Support, claims: int = 1, *, needs_names: bool = True) -> Odds:
    """`claims` counts those of the whole answer. Without `needs_names`, a name may be implied."""
    if support.is_quoted:
        return Odds(CERTAIN, None, vetoed=False)
    if support.is_foreign:
        return Odds(0.0, None, vetoed=True, in_doubt=True)
    logit = calibrated(SUPPORT, support.measures)
    logit += min(MOST_ALLOWANCE, LENGTH_ALLOWANCE * math.log(claims))
    if conflicts_of(support):
        return Odds(logit, None, vetoed=True)
    if support.lacking_values or (needs_names and support.lacking_names):
        # The judge may be right that it follows from the sources, as a sum or a full name does.
        return Odds(logit, None, vetoed=True, in_doubt=logit > 0)
    is_changed = any(change.a and change.nature in REPLACING for change in support.wording.changes)
    return Odds(logit, None, vetoed=False, in_doubt=is_changed or bool(support.lacking_names))


def weakest(odds: Sequence[Odds]) -> Odds:
    """Of a statement that holds only if all its parts do."""
    lowest = min(odds, key=lambda each: (not each.vetoed, each.value))
    return lowest if lowest.vetoed else lowest._replace(in_doubt=any(o.in_doubt for o in odds))


def conflicts_of(support: Support) -> list[Difference]:
    """Where the closest sentence says otherwise. In each, a is the claim."""
    if support.conflicts or not (change := _only_replacement(support)):
        return support.conflicts
    spans = change.spans(support.claim.analysis, support.closest.analysis)
    return [Difference(Kind.SUBSTITUTION, *spans)]


def _only_replacement(support: Support) -> WordChange | None:
    """The word-for-word rule. A source may say more, so what only it has does not count."""
    wording = support.wording
    own = [change for change in wording.changes if change.a]
    if len(own) != 1 or len(wording.changes) > 1 + MOST_LEFT_OUT or wording.kept < FEWEST_KEPT:
        return None
    [change] = own
    may_cancel = wording.is_rearranged and change.nature is Nature.OPPOSITE
    is_short = len(change.phrases) <= LONGEST_REPLACEMENT
    return change if change.nature in REPLACING and is_short and not may_cancel else None


def adds_something(support: Support) -> bool:
    """Whether a claim of an answer goes beyond the references that it was weighed against."""
    odds = claim_odds(support)
    has_new_words = support.measures["missing_words"] >= math.log1p(FEWEST_NEW_WORDS)
    return odds.vetoed or (odds.value < 0 and has_new_words)
