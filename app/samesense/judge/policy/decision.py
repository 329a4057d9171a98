"""Turns the logit of a yes into a yes or a no, into `sure`, and into whether a job acts on it."""

import json
import math
from functools import cache
from typing import NamedTuple

from samesense.core.result import Comparison
from samesense.core.wordlists import WEIGHTS
from samesense.judge.calibration import sigmoid
from samesense.judge.evidence import JudgeReading
from samesense.judge.profile import DEFAULT, Profile

LINES = WEIGHTS / "lines.json"  # set on development data by models/judge/lines.py

SUPPORT = "support"  # like a task, it has weights and thresholds, but it takes no profile

# Logits.
CERTAIN = 9.0  # of what needs no model, such as identical texts
NEARLY_CERTAIN = 2.2  # a probability of 0.9
LEANING = 0.5  # only says which answer is the better guess
UNLIKELY = -4.0  # of a passage that only one text has; a veto also adds it

COSINE_WEIGHT = 40.0  # in a search, the logits that a whole unit of cosine is worth


class Assessment(NamedTuple):
    """The logit of a yes before any profile or veto applies, with the reading that it came from."""

    logit: float
    reading: JudgeReading | None
    vetoed: bool
    in_doubt: bool = False  # the outcome is not sure: the yes or, if it is vetoed, the no


class Decision(NamedTuple):
    """A yes or a no, and whether it can be acted on without a person looking."""

    same: bool
    probability: float  # of a yes
    sure: bool


@cache
def sure_thresholds() -> dict[str, dict[str, float]]:
    """For each task, the probability from which a yes is sure, and up to which a no is."""
    found: dict[str, dict[str, float]] = json.loads(LINES.read_text())
    return found


def decide(
    assessment: Assessment, task: str, profile: Profile, min_probability: float | None = None
) -> Decision:
    """Yes or no, and whether it is sure. `min_probability` replaces the profile's threshold."""
    profile = profile if task is profile.task else DEFAULT
    logit, reading, vetoed, in_doubt = assessment
    is_certain = logit == CERTAIN
    if reading:
        logit = profile.adjusted(logit, reading.measures, reading.output.vector)
    probability = _probability(min(logit, 0.0) + UNLIKELY if vetoed else logit)
    same = not vetoed and (probability >= profile.threshold or is_certain)
    if min_probability is not None and same != _reaches(probability, min_probability):
        return Decision(not same, probability, sure=False)
    if not same:
        sure = sigmoid(logit) <= sure_thresholds()[task]["no"] or (vetoed and not in_doubt)
    elif profile.promise:
        sure = True
    else:
        sure = probability >= sure_thresholds()[task]["yes"] and not in_doubt
    return Decision(same, probability, sure)


def _probability(logit: float) -> float:
    """The probability as results show it. Thresholds apply to this rounded figure."""
    return round(sigmoid(logit), 4)


def search_score(probability: float, cosine: float) -> float:
    """The pair's logit, less a penalty that grows as its cosine falls below 1."""
    logit = math.log(probability / (1.0001 - probability))  # finite even at a probability of 1
    return logit - COSINE_WEIGHT * (1 - cosine)


def decide_in_search(comparison: Comparison, profile: Profile) -> Decision:
    """The decision on a search's hit. It is less often sure: of many hits, one may pass by luck."""
    pair = Decision(bool(comparison.same), comparison.probability or 0.0, bool(comparison.sure))
    if not (pair.same and pair.sure) or profile.promise:
        return pair
    score = search_score(pair.probability, comparison.cosine)
    return pair._replace(sure=score >= sure_thresholds()["search"]["yes"])


def should_act(decision: Decision, min_probability: float | None) -> bool:
    """Whether a cache may serve the item, or a list drop the row."""
    if min_probability is None:
        return decision.same and decision.sure
    return _reaches(decision.probability, min_probability)


def _reaches(probability: float, threshold: float) -> bool:
    """Whether a probability reaches a threshold. A veto never does, and a certainty always."""
    vetoed, certain = _probability(UNLIKELY), _probability(CERTAIN)
    return probability > vetoed and probability >= min(threshold, certain)


def is_rewording(comparison: Comparison) -> bool:
    """Whether an edit to a document surely leaves its meaning alone."""
    return bool(comparison.same and comparison.sure and not comparison.unexplained)
