"""A threshold whose share of wrong passes is bounded with a stated confidence.

This is Learn then Test (Angelopoulos, Bates, Candès, Jordan and Lei 2021): each threshold is a
hypothesis "it errs too often", and exact binomial tests in a fixed order reject them.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr

CONFIDENCE = 0.95


def safe_threshold(
    chances: NDArray[np.float64], yes: NDArray[np.bool_], max_error: float
) -> float | None:
    """The lowest threshold that can be promised, from rows that the model has not seen.

    `chances` are those of the rows that could pass at all. Only they, and never the labels,
    decide which thresholds are tried and in what order.
    """
    ranked = np.sort(chances)[::-1]
    # A chain that starts at the top ends at one early mistake, so a second starts half way down.
    has_two = len(ranked) // 2 >= passes_needed(max_error, 1, (1 - CONFIDENCE) / 2)
    starts = [0, len(ranked) // 2] if has_two else [0]
    risk = (1 - CONFIDENCE) / len(starts)
    safe = []
    for start in starts:
        mistakes = 0
        while (size := passes_needed(max_error, mistakes, risk)) <= len(ranked):
            mistakes += 1
            if size < start:
                continue
            passed = chances >= ranked[size - 1]
            if bdtr(int((~yes[passed]).sum()), int(passed.sum()), max_error) > risk:
                break
            safe.append(float(ranked[size - 1]))
    return min(safe, default=None)


def passes_needed(max_error: float, mistakes: int, risk: float = 1 - CONFIDENCE) -> int:
    """The fewest passes among which so many mistakes still prove the promise."""
    low, high = mistakes, math.ceil((2 * mistakes + 10 - 2 * math.log(risk)) / max_error)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if bdtr(mistakes, middle, max_error) <= risk else (middle, high)
    return high
