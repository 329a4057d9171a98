"""The score: a fitted sum of features, then the limits that its verdict sets."""

import json
from collections.abc import Sequence
from pathlib import Path

from samesense.result import Term, Verdict

# The meanings of the STS scale: 3 is "important information differs", 2 "some shared details".
CONFLICT_FLOOR, CONFLICT_CAP = 2.0, 3.0
DIFFERENCE_CAP = 4.5
EQUIVALENT_FLOOR, WORD_FOR_WORD_FLOOR = 3.5, 4.9
DOUBTFUL, CONFIDENT = 0.55, 0.88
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


def limits(verdict: Verdict, chance: float = 1.0, *, word_for_word: bool = False) -> list[Term]:
    """The floor and the cap. They close in on the score only as far as the verdict is sure.

    `word_for_word`: each item of either text stands in the other, however it is written.
    """
    sureness = min(1.0, max(0.0, (chance - DOUBTFUL) / (CONFIDENT - DOUBTFUL)))
    floor, cap = 0.0, DIFFERENCE_CAP
    if verdict is Verdict.EQUIVALENT:
        floor, cap = WORD_FOR_WORD_FLOOR if word_for_word else sureness * EQUIVALENT_FLOOR, 5.0
    elif verdict is Verdict.CONFLICT:
        floor, cap = sureness * CONFLICT_FLOOR, cap - sureness * (cap - CONFLICT_CAP)
    return [Term("floor", floor), Term("cap", cap)]


def total(breakdown: Sequence[Term]) -> float:
    *terms, floor, cap = breakdown
    return min(cap.value, max(floor.value, sum(term.value for term in terms)))
