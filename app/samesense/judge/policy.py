"""Turns the evidence into a yes or a no, and says whether that can be acted on."""

from typing import NamedTuple

from samesense.errors import InvalidInputError
from samesense.judge.calibration import chance
from samesense.judge.evidence import Reading
from samesense.judge.profile import DEFAULT, Profile
from samesense.options import Task
from samesense.result import Comparison

CERTAIN = 9.0  # the logit of what needs no model, such as identical texts
UNLIKELY = -4.0  # the logit of a text that has a sentence more, or is vetoed


class Odds(NamedTuple):
    """The default's logit of a yes, before any veto, and the reading that decided it."""

    value: float
    reading: Reading | None
    vetoed: bool
    in_doubt: bool = False  # something speaks against a yes, though not enough for a veto


class Decision(NamedTuple):
    same: bool
    probability: float  # of a yes
    sure: bool


def decide(
    odds: Odds, task: Task, profile: Profile, min_probability: float | None = None
) -> Decision:
    """Yes or no, and whether it is sure. `min_probability` moves the line between the two."""
    value = odds.value
    if odds.reading and task is profile.task:
        value = profile.adjusted(value, odds.reading.measures, odds.reading.output.vector)
    if odds.vetoed:
        value = min(value, 0.0) + UNLIKELY
    probability = round(chance(value), 4)
    threshold = profile.threshold if task is profile.task else DEFAULT.threshold
    same = not odds.vetoed and (probability >= threshold or odds.value == CERTAIN)
    is_promised = bool(profile.promise) and task is profile.task
    sure = (
        (is_promised or (probability >= 0.9 and not odds.in_doubt)) if same else probability <= 0.1
    )
    if min_probability is not None and same != (probability >= min_probability):
        return Decision(not same, probability, sure=False)
    return Decision(same, probability, sure)


def should_act(decision: Decision, min_probability: float | None) -> bool:
    """Whether a cache may serve the item, or a list drop the row."""
    if min_probability is None:
        return decision.same and decision.sure
    return decision.probability >= min_probability


def is_rewording(comparison: Comparison) -> bool:
    """Whether an edit to a document surely leaves its meaning alone."""
    return bool(comparison.same and comparison.sure)


def check_min_probability(value: float | None) -> None:
    """Raises unless the value is a probability, or left out."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if value is not None and not (is_number and 0 <= value <= 1):
        raise InvalidInputError(
            f"The minimum probability is {str(value)[:40]!a}. Give a number from 0 to 1, "
            "such as 0.9."
        )
