"""The score: a fitted sum of features, then the limits that its verdict sets."""

import json
from collections.abc import Sequence
from pathlib import Path

from samesense.result import Term, Verdict

# The meanings of the STS scale: 3 is "important information differs", 4 "minor details differ".
CONFLICT_CAP = 3.0
DIFFERENCE_CAP = 4.5
EQUIVALENT_FLOOR = 3.5
TOPIC_SCALE = 3.0  # what sentences without a counterpart earn at a cosine of 1


class ScoreModel:
    def __init__(self, path: Path) -> None:
        self._weights: dict[str, float] = json.loads(path.read_text())

    def terms(self, features: dict[str, float]) -> list[Term]:
        values = {"base": 1.0, **features}
        return [Term(name, weight * values[name]) for name, weight in self._weights.items()]


def limits(verdict: Verdict, *, word_for_word: bool) -> list[Term]:
    """`word_for_word`: each item of either text stands in the other, however it is written."""
    if verdict is Verdict.EQUIVALENT:
        return [Term("floor", 4.9 if word_for_word else EQUIVALENT_FLOOR), Term("cap", 5.0)]
    cap = CONFLICT_CAP if verdict is Verdict.CONFLICT else DIFFERENCE_CAP
    return [Term("floor", 0.0), Term("cap", cap)]


def total(breakdown: Sequence[Term]) -> float:
    *terms, floor, cap = breakdown
    return min(cap.value, max(floor.value, sum(term.value for term in terms)))
