"""Finds a threshold whose share of wrong passes is bounded with a stated confidence.

This is Learn then Test (Angelopoulos, Bates, Candès, Jordan and Lei 2021): each threshold is a
hypothesis "it errs too often", and exact binomial tests in a fixed order reject them.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr as binomial_cdf
from scipy.special import ndtri as normal_quantile

from samesense.core.messages import Message

CONFIDENCE = 0.95
RISK = 1 - CONFIDENCE
POWER = 0.8  # how often the number of labels that we advise should be enough
LEAST_GROWTH = 1.5  # a test that only just failed must not advise the labels that there are already


def safe_threshold(
    probabilities: NDArray[np.float64], yes: NDArray[np.bool_], max_error: float
) -> float | None:
    """The lowest threshold that can be promised, from held-out rows that pass without one.

    Only the probabilities, and never the labels, decide which thresholds are tried in what order.
    """
    # A series of tests ends at its first failure. One early mistake would end the series that
    # starts at the top, so with enough rows a second starts half way down. They share the risk.
    starts, half = [0], len(probabilities) // 2
    if half >= passes_needed(max_error, 1, RISK / 2):
        starts.append(half)
    risk = RISK / len(starts)
    safe = [
        threshold
        for start in starts
        for threshold in _proven_thresholds(probabilities, yes, max_error, risk, start)
    ]
    return min(safe, default=None)


def passes_needed(max_error: float, mistakes: int, risk: float = RISK) -> int:
    """The fewest passes among which so many mistakes still prove the promise."""
    surely_enough = math.ceil((2 * mistakes + 10 - 2 * math.log(risk)) / max_error)
    return bisect_left(
        range(surely_enough),
        True,
        lo=mistakes + 1,
        key=lambda passes: bool(binomial_cdf(mistakes, passes, max_error) <= risk),
    )


def shortfall(
    probabilities: NDArray[np.float64], yes: NDArray[np.bool_], max_error: float, labels: int
) -> Message:
    """Why `safe_threshold` found none for these rows, and what would help.

    `labels` counts all the labelled rows, of which only some were held out for the test.
    """
    if not len(yes):
        return Message("no_held_out_pass")
    surer_half = yes[np.argsort(-probabilities, kind="stable")][: (len(yes) + 1) // 2]
    wrong, total = int((~surer_half).sum()), len(surer_half)
    error = wrong / total
    fewest = passes_needed(max_error, 0)
    is_evidently_worse = binomial_cdf(total - wrong, total, 1 - max_error) < RISK
    if len(yes) < fewest and not is_evidently_worse:
        advised = _rounded_up(labels * fewest / len(yes))
        return Message(
            "too_few_passes", needed=fewest, passes=len(yes), advised=advised, labels=labels
        )
    if error >= max_error:
        return Message("passes_wrong_too_often", wrong=wrong, total=total, share=error)
    growth = max(LEAST_GROWTH, _sample_size(error, max_error) / total)
    return Message(
        "too_few_labels",
        wrong=wrong,
        total=total,
        share=error,
        labels=labels,
        confidence=CONFIDENCE,
        advised=_rounded_up(labels * growth),
    )


def _proven_thresholds(
    probabilities: NDArray[np.float64],
    yes: NDArray[np.bool_],
    max_error: float,
    risk: float,
    start: int,
) -> Iterator[float]:
    """Tests ever lower thresholds that pass at least `start` rows, up to the first failure."""
    ranked = np.sort(probabilities)[::-1]
    for allowed_mistakes in count():
        size = passes_needed(max_error, allowed_mistakes, risk)
        if size > len(ranked):
            return
        if size >= start:
            threshold = float(ranked[size - 1])
            passed = probabilities >= threshold
            if binomial_cdf(int((~yes[passed]).sum()), int(passed.sum()), max_error) > risk:
                return
            yield threshold


def _sample_size(error: float, max_error: float) -> float:
    """The passes that show a rate of `error` to be below `max_error`, by normal approximation."""
    risk = RISK / 2  # that of each of the two series
    margin = normal_quantile(1 - risk) * math.sqrt(max_error * (1 - max_error))
    margin += normal_quantile(POWER) * math.sqrt(error * (1 - error))
    return float(margin / (max_error - error)) ** 2


def _rounded_up(number: float) -> int:
    """The number, rounded up to two significant digits."""
    step: int = 10 ** max(0, len(str(int(number))) - 2)
    return math.ceil(number / step) * step
