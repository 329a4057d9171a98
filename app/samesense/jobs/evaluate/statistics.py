"""Statistics that can be bootstrapped quickly.

Each is prepared once for its data and then takes a weight for each pair. A resample is only a set
of weights, so nothing is sorted again; SciPy's functions would sort a thousand times.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Statistic = Callable[[Floats], float]  # NaN where undefined

SEED = 2012
RESAMPLES = 1000
FEWEST_TO_RESAMPLE = 5
DECIMALS = 6


def pearson(x: Floats, y: Floats) -> Statistic:
    return lambda weights: _correlation(x, y, weights)


def spearman(x: Floats, y: Floats) -> Statistic:
    levels = [np.unique(values, return_inverse=True)[1] for values in (x, y)]

    def statistic(weights: Floats) -> float:
        ranks = []
        for level in levels:
            tied = np.bincount(level, weights)
            ranks.append((np.cumsum(tied) - tied / 2)[level])
        return _correlation(ranks[0], ranks[1], weights)

    return statistic


def average_precision(scores: Floats, yes: Flags) -> Statistic:
    level = np.unique(-scores, return_inverse=True)[1]

    def statistic(weights: Floats) -> float:
        hits = np.bincount(level, weights * yes)
        passed = np.cumsum(np.bincount(level, weights))
        if not 0 < hits.sum() < passed[-1]:
            return np.nan
        return float((hits * np.cumsum(hits) / np.maximum(passed, 1)).sum() / hits.sum())

    return statistic


def balanced_accuracy(passed: Flags, yes: Flags) -> Statistic:
    def statistic(weights: Floats) -> float:
        sizes = np.bincount(yes, weights, 2)
        right = np.bincount(yes, weights * (passed == yes), 2)
        return float((right / sizes).mean()) if sizes.all() else np.nan

    return statistic


def measure(statistic: Statistic, count: int) -> float | None:
    return figure(statistic(np.ones(count)))


def bootstrap(statistic: Statistic, count: int) -> Floats | None:
    """The statistic on seeded resamples, or None if they are too few to tell anything."""
    if count < FEWEST_TO_RESAMPLE or measure(statistic, count) is None:
        return None
    values = np.array([statistic(weights) for weights in _resamples(count)])
    defined = values[np.isfinite(values)]
    return defined if len(defined) >= RESAMPLES / 2 else None


def interval(resampled: Floats | None) -> list[float] | None:
    """The middle 95%."""
    if resampled is None:
        return None
    return [round(float(end), DECIMALS) for end in np.percentile(resampled, [2.5, 97.5])]


def figure(value: float) -> float | None:
    return round(float(value), DECIMALS) if np.isfinite(value) else None


def share(part: float, whole: float) -> float | None:
    return figure(part / whole) if whole else None


def is_constant(values: Floats) -> bool:
    return bool(values.min() == values.max())


def _resamples(count: int) -> Iterator[Floats]:
    random = np.random.default_rng(SEED)
    for _ in range(RESAMPLES):
        yield np.bincount(random.integers(count, size=count), minlength=count).astype(float)


def _correlation(x: Floats, y: Floats, weights: Floats) -> float:
    total = weights.sum()
    # Measured from a value that is in the sample, a constant column is exactly zero.
    anchor = weights.argmax()
    x, y = x - x[anchor], y - y[anchor]
    x, y = x - (weights * x).sum() / total, y - (weights * y).sum() / total
    spread = np.sqrt((weights * x * x).sum() * (weights * y * y).sum())
    return max(-1.0, min(1.0, float((weights * x * y).sum() / spread))) if spread else np.nan
