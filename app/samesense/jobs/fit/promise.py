"""A threshold whose share of wrong passes is bounded with a stated confidence.

This is Learn then Test (Angelopoulos, Bates, Candès, Jordan and Lei 2021): each threshold is a
hypothesis "it errs too often", and exact binomial tests in a fixed order reject them.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, ndtri

from samesense.core.wording import counted

CONFIDENCE = 0.95
POWER = 0.8  # how often the number of labels that we advise should be enough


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


def shortfall(
    chances: NDArray[np.float64], yes: NDArray[np.bool_], max_error: float, labels: int
) -> str:
    """Why `safe_threshold` found none in these passes, and what would help.

    `labels` counts all the labelled rows, of which only some were held out for the test.
    """
    if not len(yes):
        return "None of the rows held out to test it passes. Check the labels and the task."
    surer = yes[np.argsort(-chances, kind="stable")][: (len(yes) + 1) // 2]
    wrong = int((~surer).sum())
    error = wrong / len(surer)
    found = f"{wrong:,} of {len(surer):,} ({error:.1%})"
    fewest = passes_needed(max_error, 0)
    is_evidently_worse = bdtr(len(surer) - wrong, len(surer), 1 - max_error) < 1 - CONFIDENCE
    if len(yes) < fewest and not is_evidently_worse:
        return (
            f"It takes {fewest:,} passes without a mistake, and the rows held out to test it have "
            f"{len(yes):,}. Label at least {_rounded_up(labels * fewest / len(yes)):,} rows in "
            f"place of {labels:,}, or allow a larger error."
        )
    if error >= max_error:
        return (
            f"Even the surer half of the held-out passes is wrong too often: {found}. Allow a "
            "larger error, or fit without a promise to see which labels look wrong."
        )
    # A test that only just failed is no reason to advise the labels that are there already.
    growth = max(1.5, _sample_size(error, max_error) / len(surer))
    return (
        f"Mistakes in the surer half of the held-out passes: {found}. With "
        f"{counted(labels, 'label')}, that does not prove it with {CONFIDENCE:.0%} confidence. "
        f"Label about {_rounded_up(labels * growth):,} rows, or allow a larger error."
    )


def _sample_size(error: float, max_error: float) -> float:
    """The passes that show a rate of `error` to be below `max_error`, by normal approximation."""
    risk = (1 - CONFIDENCE) / 2  # that of each of the two chains
    margin = ndtri(1 - risk) * math.sqrt(max_error * (1 - max_error))
    margin += ndtri(POWER) * math.sqrt(error * (1 - error))
    return float(margin / (max_error - error)) ** 2


def _rounded_up(number: float) -> int:
    """To two significant digits."""
    step: int = 10 ** max(0, len(str(int(number))) - 2)
    return math.ceil(number / step) * step


def passes_needed(max_error: float, mistakes: int, risk: float = 1 - CONFIDENCE) -> int:
    """The fewest passes among which so many mistakes still prove the promise."""
    low, high = mistakes, math.ceil((2 * mistakes + 10 - 2 * math.log(risk)) / max_error)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if bdtr(mistakes, middle, max_error) <= risk else (middle, high)
    return high
