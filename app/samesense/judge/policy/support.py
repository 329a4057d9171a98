"""The rules for whether a claim's sources support it."""

import math
from collections.abc import Sequence

from samesense.core.result import Difference, Kind
from samesense.core.text import Token
from samesense.judge.calibration import calibrated
from samesense.judge.changes import ADDITIONS, Nature, WordChange
from samesense.judge.evidence import DIGITS
from samesense.judge.policy.decision import CERTAIN, NEARLY_CERTAIN, SUPPORT, Assessment
from samesense.judge.policy.meaning import FEWEST_KEPT
from samesense.judge.support.weighing import Support

# Some claim of a long, faithful answer scores low by accident. So each claim's logit gains this
# much for every unit of the logarithm of their number, up to a limit. A veto holds at any length.
LENGTH_ALLOWANCE, MOST_ALLOWANCE = 0.5, 1.2
REPLACING = frozenset(
    {Nature.NAME, Nature.UNKNOWN, Nature.OPERATIVE, Nature.OPPOSITE, Nature.EXCHANGE}
)
LONGEST_REPLACEMENT = 3  # phrases of both sides
MOST_LEFT_OUT = 1  # parts of a source's sentence, if the claim is still to be a copy of it
MOST_BORROWED = 1  # terms that a surely supported claim takes from other sentences
FEWEST_NEW_WORDS = 2  # of a sentence that adds something to the references


def assess_claim(support: Support, claims: int = 1, *, needs_names: bool = True) -> Assessment:
    """The logit that the sources support a claim, with its vetoes and doubts.

    `claims` counts those of the whole answer. Without `needs_names`, a name may be implied.
    """
    if support.is_quoted:
        return Assessment(CERTAIN, None, vetoed=False)
    if support.is_foreign:
        return Assessment(0.0, None, vetoed=True, in_doubt=True)
    logit = calibrated(SUPPORT, support.measures)
    logit += min(MOST_ALLOWANCE, LENGTH_ALLOWANCE * math.log(claims))
    if conflicts_of(support):
        return Assessment(logit, None, vetoed=True)
    if support.lacking_values or (needs_names and support.lacking_names) or _adds_item(support):
        # It may follow from the sources, as a sum or a full name does. So the judge must agree.
        return Assessment(logit, None, vetoed=True, in_doubt=True)
    # The judge is easily misled by words that the sources have, but about something else.
    is_patchwork = support.borrowed > MOST_BORROWED
    # Neither copied words nor the allowance make a claim sure that the judge would refuse.
    in_doubt = is_changed(support) or is_patchwork or support.measures["judge_duplicate"] < 0
    return Assessment(logit, None, vetoed=False, in_doubt=in_doubt)


def weakest(assessments: Sequence[Assessment]) -> Assessment:
    """The assessment of a statement that holds only if all its parts do."""
    if vetoed := [each for each in assessments if each.vetoed]:
        return min(vetoed, key=lambda each: each.logit)
    lowest = min(assessments, key=lambda each: each.logit)
    return lowest._replace(in_doubt=any(each.in_doubt for each in assessments))


def conflicts_of(support: Support) -> list[Difference]:
    """The differences in which the closest sentence contradicts the claim. a is the claim."""
    if support.conflicts or not (change := _only_replacement(support)):
        return support.conflicts
    spans = change.spans(support.claim.analysis, support.closest.analysis)
    return [Difference(Kind.SUBSTITUTION, *spans)]


def is_changed(support: Support) -> bool:
    """Whether the claim has a name, value or operative word of its own, or swaps words."""
    replaced = (each.a and each.nature in REPLACING for each in support.wording.changes)
    return any(replaced) or bool(support.lacking_names or support.lacking_values)


def _only_replacement(support: Support) -> WordChange | None:
    """The one change that fails the claim by the word-for-word rule. A source may say more."""
    wording = support.wording
    own = [change for change in wording.changes if change.a]
    if len(own) != 1 or len(wording.changes) > 1 + MOST_LEFT_OUT or wording.kept < FEWEST_KEPT:
        return None
    [change] = own
    # "Not open" says "closed", and "A buys from B" says "B sells to A".
    is_reversed = wording.is_rearranged or any(each.is_negation for each in wording.unexplained)
    may_cancel = is_reversed and change.nature is Nature.OPPOSITE
    is_short = len(change.phrases) <= LONGEST_REPLACEMENT
    is_decisive = change.nature in REPLACING or _is_other_unit(change)
    return change if is_decisive and is_short and not may_cancel else None


def _is_other_unit(change: WordChange) -> bool:
    """Whether only a unit differs that the values cannot compare, as in 10 units and 10 mg."""
    own = DIGITS.findall(" ".join(phrase.text for phrase in change.a))
    other = DIGITS.findall(" ".join(phrase.text for phrase in change.b))
    return change.nature is Nature.VALUE and own == other


def _adds_item(support: Support) -> bool:
    """Whether the claim is its source with one more thing in a list. The judge overlooks that."""
    own = [change for change in support.wording.changes if change.a]
    is_item = len(own) == 1 and own[0].nature is Nature.LIST_ITEM
    return is_item and any(token.pos == "NOUN" for token in _new_words(support, own[0]))


def _new_words(support: Support, change: WordChange) -> list[Token]:
    """The claim's tokens in a change that neither a source nor the question has."""
    return [token for phrase in change.a for token in phrase.tokens if token in support.missing]


def is_denied(support: Support) -> bool:
    """Whether the sources plainly say the opposite of the claim."""
    return bool(conflicts_of(support)) or support.measures["judge_conflict"] >= NEARLY_CERTAIN


def adds_detail(support: Support) -> bool:
    """Whether a claim restates a reference's sentence, and has more besides.

    Around a bare reference such as "Paris", every answer in a sentence has more.
    """
    added = (change for change in support.wording.changes if change.nature in ADDITIONS)
    has_more = any(len(_new_words(support, change)) >= FEWEST_NEW_WORDS for change in added)
    return has_more and support.closest.has_finite_verb


def adds_something(support: Support) -> bool:
    """Whether a claim of an answer goes beyond the references that it was weighed against."""
    assessment = assess_claim(support)
    has_new_words = len(support.missing) >= FEWEST_NEW_WORDS
    return assessment.vetoed or (assessment.logit < 0 and has_new_words)
