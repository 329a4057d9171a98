"""Yes/no gold: what the method's own answer gets wrong, and which rule serves best."""

import numpy as np

from samesense.jobs.evaluate.answer import Mistakes, Reliability, Rule, SureFigures
from samesense.jobs.evaluate.scored import Scored
from samesense.jobs.evaluate.statistics import (
    Flags,
    Floats,
    balanced_accuracy,
    bootstrap,
    interval,
    measure,
    share,
)

BINS = 10
LEAST_GAIN = 0.02  # by which a threshold must beat `same`, since it has to be kept up to date


def mistakes(passed: Flags, yes: Flags) -> Mistakes:
    return {
        "wrongly_passed": int((passed & ~yes).sum()),
        "wrongly_failed": int((~passed & yes).sum()),
        "balanced_accuracy": measure(balanced_accuracy(passed, yes), len(yes)),
    }


def sure_figures(scored: Scored) -> SureFigures | None:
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


def best_rule(rules: list[Rule]) -> Rule | None:
    def worth(rule: Rule) -> float:
        return (rule["balanced_accuracy"] or 0) + LEAST_GAIN * (rule["threshold"] is None)

    return max((rule for rule in rules if rule["beats_chance"]), key=worth, default=None)


def beats_chance(passed: Flags, yes: Flags) -> bool:
    """Where there are enough pairs to tell, the whole 95% interval must lie above one half."""
    statistic = balanced_accuracy(passed, yes)
    ends = interval(bootstrap(statistic, len(yes))) if min(yes.sum(), (~yes).sum()) >= 10 else None
    return (ends[0] if ends else measure(statistic, len(yes)) or 0) > 0.5


def reliability(scored: Scored) -> Reliability | None:
    chances, yes = scored.probabilities, scored.yes
    if chances is None or yes.all() or not yes.any():
        return None
    return calibration_gaps(chances, yes)


def calibration_gaps(chances: Floats, yes: Flags) -> Reliability:
    """Probability against the share of yes. Yes and no weigh the same, as they do in the judge."""
    weights = np.where(yes, 0.5 / yes.sum(), 0.5 / (~yes).sum())
    places = np.minimum((chances * BINS).astype(int), BINS - 1)
    mass, said, true = (np.bincount(places, weights * x, BINS) for x in (1, chances, yes))
    counts = np.bincount(places, minlength=BINS)
    return {
        "calibration_error": round(float(np.abs(said - true).sum()), 4),
        "points": [
            [round(float(said[i] / mass[i]), 4), round(float(true[i] / mass[i]), 4), int(counts[i])]
            for i in np.flatnonzero(counts)
        ],
    }
