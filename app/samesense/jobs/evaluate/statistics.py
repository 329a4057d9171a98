"""Statistics that can be bootstrapped quickly.

Each is prepared once for its data and then takes a weight for each pair. A resample is only a set
of weights, so nothing is sorted again; SciPy's functions would sort a thousand times.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Statistic = Callable[[Floats], float]  # from the pairs' weights; NaN where undefined

SEED = 2012
RESAMPLES = 1000
FEWEST_TO_RESAMPLE = 5
DECIMALS = 6
TINY = 1e-12  # stands in for a divisor of 0


def pearson(x: Floats, y: Floats) -> Statistic:
    """The linear correlation of two columns."""
    return lambda weights: _correlation(x, y, weights)


def spearman(x: Floats, y: Floats) -> Statistic:
    """The correlation of two columns' ranks. Tied values share their mean rank."""
    levels_x, levels_y = _levels(x), _levels(y)

    def ranks(levels: NDArray[np.intp], weights: Floats) -> Floats:
        tied = np.bincount(levels, weights)
        return np.asarray((np.cumsum(tied) - tied / 2)[levels])

    return lambda weights: _correlation(ranks(levels_x, weights), ranks(levels_y, weights), weights)


def average_precision(scores: Floats, yes: Flags) -> Statistic:
    """The area under the curve of precision against recall. It needs both yes and no pairs."""
    levels = _levels(-scores)

    def statistic(weights: Floats) -> float:
        hits = np.bincount(levels, weights * yes)
        passed = np.cumsum(np.bincount(levels, weights))
        if hits.sum() in (0, passed[-1]):
            return np.nan
        return float((hits * np.cumsum(hits) / np.maximum(passed, 1)).sum() / hits.sum())

    return statistic


def balanced_accuracy(passed: Flags, yes: Flags) -> Statistic:
    """The mean of the accuracy on the yes pairs and that on the no pairs."""

    def statistic(weights: Floats) -> float:
        sizes = np.bincount(yes, weights, minlength=2)
        right = np.bincount(yes, weights * (passed == yes), minlength=2)
        return float((right / sizes).mean()) if sizes.all() else np.nan

    return statistic


def measure(statistic: Statistic, count: int) -> float | None:
    """The statistic on the sample itself, where each of the `count` pairs weighs 1."""
    return figure(statistic(np.ones(count)))


def bootstrap(statistic: Statistic, count: int) -> Floats | None:
    """The statistic on seeded resamples, or None if they are too few to tell anything."""
    if count < FEWEST_TO_RESAMPLE or measure(statistic, count) is None:
        return None
    values = np.array([statistic(weights) for weights in _resamples(count)])
    defined = values[np.isfinite(values)]
    return defined if len(defined) >= RESAMPLES / 2 else None


def interval(resampled: Floats | None) -> list[float] | None:
    """The ends of the middle 95% of the resampled values."""
    if resampled is None:
        return None
    return [round(float(end), DECIMALS) for end in np.percentile(resampled, [2.5, 97.5])]


def figure(value: float) -> float | None:
    """The value as it is reported: rounded, or None if it is not finite."""
    return round(float(value), DECIMALS) if np.isfinite(value) else None


def share(part: float, whole: float) -> float | None:
    """The fraction as a figure, or None if the whole is 0."""
    return figure(part / whole) if whole else None


def is_constant(values: Floats) -> bool:
    """Whether all the values are equal."""
    return bool(values.min() == values.max())


def rarer_count(yes: Flags) -> int:
    """How many pairs have the less common of the two labels."""
    return int(min(yes.sum(), (~yes).sum()))


def _levels(values: Floats) -> NDArray[np.intp]:
    """For each value, its index among the sorted distinct values."""
    return np.unique(values, return_inverse=True)[1]


def _resamples(count: int) -> Iterator[Floats]:
    random = np.random.default_rng(SEED)
    for _ in range(RESAMPLES):
        yield np.bincount(random.integers(count, size=count), minlength=count).astype(float)


def _correlation(x: Floats, y: Floats, weights: Floats) -> float:
    total = weights.sum()
    # Subtracting a value of the sample first makes a constant column exactly 0, with no rounding.
    anchor = weights.argmax()
    x, y = x - x[anchor], y - y[anchor]
    x, y = x - (weights * x).sum() / total, y - (weights * y).sum() / total
    spread = np.sqrt((weights * x * x).sum() * (weights * y * y).sum())
    return max(-1.0, min(1.0, float((weights * x * y).sum() / spread))) if spread else np.nan
