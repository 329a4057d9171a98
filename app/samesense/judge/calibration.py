"""From the model's outputs and a few measures of likeness to a score and each task's odds."""

import json
import math
import re
from collections.abc import Sequence
from functools import cache

from samesense.core.wordlists import WEIGHTS
from samesense.judge.changes import WordChange
from samesense.judge.outputs import Output

CALIBRATION = WEIGHTS / "calibration.json"
WORD = re.compile(r"[^\W_]+")

Measures = dict[str, float]


def measure(output: Output, cosine: float, a: str, b: str) -> Measures:
    """Training and serving share this function."""
    words_a, words_b = words_of(a), words_of(b)
    codes_a, codes_b = ({w for w in words if not w.isalpha()} for words in (words_a, words_b))
    runs_a, runs_b = _letter_runs(a), _letter_runs(b)
    return {
        "base": 1.0,
        "judge_score": output.score,
        "judge_equivalent": output.logit("equivalent"),
        "judge_entails": min(output.entailment, output.mirrored().entailment),
        "judge_conflict": output.logit("conflict"),
        "judge_duplicate": output.logit("duplicate"),
        "judge_answer": output.logit("answer"),
        "cosine": cosine,
        "shared_words": _overlap(words_a, words_b),
        "shared_codes": _overlap(codes_a, codes_b),
        "shared_letter_runs": _overlap(runs_a, runs_b),
        "length_gap": abs(math.log((1 + len(a)) / (1 + len(b)))),
    }


def measure_changes(changes: Sequence[WordChange]) -> Measures:
    """Of the content words that the alignment leaves unexplained, as logarithms of counts."""
    counts = [[sum(p.is_content for p in side) for side in (each.a, each.b)] for each in changes]
    in_a, in_b = (sum(count[side] for count in counts) for side in (0, 1))
    return {
        "unexplained_words": math.log1p(in_a + in_b),
        "replaced_words": math.log1p(min(in_a, in_b)),
        "longest_addition": math.log1p(max((abs(a - b) for a, b in counts), default=0)),
    }


def words_of(text: str) -> set[str]:
    return set(WORD.findall(text.lower()))


def terms(name: str, measures: Measures) -> dict[str, float]:
    """They add up to the `score`, or to the log-odds of the task of that name."""
    return {each: weight * measures[each] for each, weight in _weights()[name].items()}


def calibrated(name: str, measures: Measures) -> float:
    return sum(terms(name, measures).values())


def chance(odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(odds / 2)


@cache
def _weights() -> dict[str, dict[str, float]]:
    """For the score and for each task, the weight of each measure."""
    found: dict[str, dict[str, float]] = json.loads(CALIBRATION.read_text())
    return found


def _letter_runs(text: str) -> set[str]:
    joined = "".join(WORD.findall(text.lower()))
    return {joined[place : place + 3] for place in range(len(joined) - 2)}


def _overlap(x: set[str], y: set[str]) -> float:
    return len(x & y) / math.sqrt(len(x) * len(y)) if x and y else 0.0
