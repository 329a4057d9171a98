"""The score: a fitted sum of features, then the limits that its verdict sets."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from samesense.result import Term, Verdict

# The meanings of the STS scale: 3 is "important information differs", 2 "some shared details".
CONFLICT_FLOOR, CONFLICT_CAP = 2.0, 3.0
DIFFERENCE_CAP = 4.5
EQUIVALENT_FLOOR = 3.5
DOUBTFUL, CONFIDENT = 0.5, 0.85
TOPIC_SCALE = 3.0  # what sentences without a counterpart earn at a cosine of 1


class ScoreModel:
    def __init__(self, path: Path) -> None:
        self._weights: dict[str, list[float]] = json.loads(path.read_text())

    def terms(self, features: dict[str, float], length: float) -> list[Term]:
        """Weights shift with length: one changed word tells more in a short text."""
        return [
            Term(name, (weight + slope * length) * features[name])
            for name, (weight, slope) in self._weights.items()
        ]


def limits(verdict: Verdict, *, word_for_word: bool = False, conflict: float = 1.0) -> list[Term]:
    """`word_for_word`: each item of either text stands in the other, however it is written.

    `conflict`: the chance of a conflict. The cap comes down only as far as that is sure.
    """
    if verdict is Verdict.EQUIVALENT:
        return [Term("floor", 4.9 if word_for_word else EQUIVALENT_FLOOR), Term("cap", 5.0)]
    if verdict is Verdict.CONFLICT:
        cap = float(np.interp(conflict, (DOUBTFUL, CONFIDENT), (DIFFERENCE_CAP, CONFLICT_CAP)))
        return [Term("floor", CONFLICT_FLOOR), Term("cap", cap)]
    return [Term("floor", 0.0), Term("cap", DIFFERENCE_CAP)]


def total(breakdown: Sequence[Term]) -> float:
    *terms, floor, cap = breakdown
    return min(cap.value, max(floor.value, sum(term.value for term in terms)))
