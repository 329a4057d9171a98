"""From the odds of a yes to a yes or a no, to `sure`, and to whether a job acts on it."""

import json
import math
from functools import cache
from typing import NamedTuple

from samesense.core.result import Comparison
from samesense.core.wordlists import WEIGHTS
from samesense.judge.calibration import chance
from samesense.judge.evidence import Reading
from samesense.judge.profile import DEFAULT, Profile

LINES = WEIGHTS / "lines.json"  # set on development data by models/judge/lines.py

SUPPORT = "support"  # it has weights and lines as a task does, but no profile is fitted for it

# Logits.
CERTAIN = 9.0  # of what needs no model, such as identical texts
NEARLY_CERTAIN = 2.2  # a probability of 0.9
LEANING = 0.5  # only says which answer is the better guess
UNLIKELY = -4.0  # of a text that has a sentence more, or is vetoed

COSINE_WEIGHT = 40.0  # in a search, the logits that a whole unit of cosine is worth


class Assessment(NamedTuple):
    """The default's logit of a yes, before any veto, and the reading that decided it."""

    logit: float
    reading: Reading | None
    vetoed: bool
    in_doubt: bool = False  # a yes is not to be trusted or, with a veto, the veto is not


class Decision(NamedTuple):
    same: bool
    probability: float  # of a yes
    sure: bool


@cache
def lines() -> dict[str, dict[str, float]]:
    """For each task, the probability from which a yes is sure, and up to which a no is."""
    found: dict[str, dict[str, float]] = json.loads(LINES.read_text())
    return found


def decide(
    assessment: Assessment, task: str, profile: Profile, min_probability: float | None = None
) -> Decision:
    """Yes or no, and whether it is sure. `min_probability` moves the line between the two."""
    profile = profile if task is profile.task else DEFAULT
    logit = assessment.logit
    if assessment.reading:
        logit = profile.adjusted(
            logit, assessment.reading.measures, assessment.reading.output.vector
        )
    probability = round(chance(min(logit, 0.0) + UNLIKELY if assessment.vetoed else logit), 4)
    same = not assessment.vetoed and (
        probability >= profile.threshold or assessment.logit == CERTAIN
    )
    if min_probability is not None and same != _reaches(probability, min_probability):
        return Decision(not same, probability, sure=False)
    if not same:
        sure = chance(logit) <= lines()[task]["no"] or (
            assessment.vetoed and not assessment.in_doubt
        )
    elif profile.promise:
        sure = True
    else:
        sure = probability >= lines()[task]["yes"] and not assessment.in_doubt
    return Decision(same, probability, sure)


def search_score(probability: float, cosine: float) -> float:
    """The pair's logit, less a penalty for each step that its cosine falls short of 1."""
    return math.log(probability / (1.0001 - probability)) - COSINE_WEIGHT * (1 - cosine)


def decide_in_search(comparison: Comparison, profile: Profile) -> Decision:
    """Stricter than for one pair: among a text's many neighbours, one may pass by chance."""
    pair = Decision(bool(comparison.same), comparison.probability or 0.0, bool(comparison.sure))
    if not (pair.same and pair.sure) or profile.promise:
        return pair
    score = search_score(pair.probability, comparison.cosine)
    return pair._replace(sure=score >= lines()["search"]["yes"])


def should_act(decision: Decision, min_probability: float | None) -> bool:
    """Whether a cache may serve the item, or a list drop the row."""
    if min_probability is None:
        return decision.same and decision.sure
    return _reaches(decision.probability, min_probability)


def _reaches(probability: float, line: float) -> bool:
    """Under any line, what is vetoed fails and what is certain passes."""
    vetoed, certain = round(chance(UNLIKELY), 4), round(chance(CERTAIN), 4)
    return probability > vetoed and probability >= min(line, certain)


def is_rewording(comparison: Comparison) -> bool:
    """Whether an edit to a document surely leaves its meaning alone."""
    return bool(comparison.same and comparison.sure and not comparison.unexplained)
