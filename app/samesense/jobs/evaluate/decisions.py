"""For yes/no gold: how often a method is sure, whether it beats chance, and its calibration."""

import numpy as np

from samesense.jobs.evaluate.figures import Reliability, RuleFigures, SureFigures
from samesense.jobs.evaluate.scored import ScoredPairs
from samesense.jobs.evaluate.statistics import (
    Flags,
    Floats,
    balanced_accuracy,
    bootstrap,
    interval,
    measure,
    rarer_count,
    share,
)

BINS = 10
CHANCE_ACCURACY = 0.5
FEWEST_FOR_INTERVAL = 10  # pairs of each label
LEAST_GAIN = 0.02  # by which a threshold must beat `same`, since a user has to maintain it


def sure_figures(scored: ScoredPairs) -> SureFigures | None:
    """How often the method was sure, and how often it was then right."""
    if scored.same is None:
        return None
    sure = np.array([result.sure for result in scored.results], dtype=bool)
    passed, yes = scored.same[sure], scored.yes[sure]
    rightly_passed = int((passed & yes).sum())
    return {
        "count": len(passed),
        "share": share(len(passed), len(scored)),
        "accuracy": share(int((passed == yes).sum()), len(passed)),
        "wrongly_passed": int((passed & ~yes).sum()),
        "wrongly_failed": int((~passed & yes).sum()),
        "precision": share(rightly_passed, int(passed.sum())),
        "recall": share(rightly_passed, int(scored.yes.sum())),
    }


def best_rule(rules: list[RuleFigures]) -> RuleFigures | None:
    """The rule to recommend, or None if none beats chance."""

    def merit(rule: RuleFigures) -> float:
        accuracy = rule["balanced_accuracy"] or 0
        return accuracy + LEAST_GAIN if rule["threshold"] is None else accuracy

    return max((rule for rule in rules if rule["beats_chance"]), key=merit, default=None)


def beats_chance(passed: Flags, yes: Flags) -> bool:
    """Whether the balanced accuracy is above one half: with enough pairs, its whole interval."""
    accuracy = balanced_accuracy(passed, yes)
    if rarer_count(yes) >= FEWEST_FOR_INTERVAL and (
        ends := interval(bootstrap(accuracy, len(yes)))
    ):
        return ends[0] > CHANCE_ACCURACY
    return (measure(accuracy, len(yes)) or 0) > CHANCE_ACCURACY


def reliability(scored: ScoredPairs) -> Reliability | None:
    """The method's calibration. It needs probabilities, and pairs of both labels."""
    if scored.probabilities is None or not rarer_count(scored.yes):
        return None
    return calibration_gaps(scored.probabilities, scored.yes)


def calibration_gaps(probabilities: Floats, yes: Flags) -> Reliability:
    """In ten bins, the mean probability beside the share of yes.

    Yes and no weigh the same in all, as they did when the judge was calibrated.
    """
    weights = np.where(yes, 0.5 / yes.sum(), 0.5 / (~yes).sum())
    bins = np.minimum((probabilities * BINS).astype(int), BINS - 1)
    counts = np.bincount(bins, minlength=BINS)
    total = np.bincount(bins, weights, BINS)
    predicted = np.bincount(bins, weights * probabilities, BINS)
    observed = np.bincount(bins, weights * yes, BINS)
    return {
        "calibration_error": round(float(np.abs(predicted - observed).sum()), 4),
        "points": [
            [
                round(float(predicted[index] / total[index]), 4),
                round(float(observed[index] / total[index]), 4),
                int(counts[index]),
            ]
            for index in np.flatnonzero(counts)
        ],
    }
