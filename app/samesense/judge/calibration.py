"""Linear models from the judge's outputs and a few similarities to the score and each logit."""

import json
import math
import re
from collections.abc import Sequence
from functools import cache

from samesense.core.wordlists import WEIGHTS
from samesense.judge.changes import WordChange
from samesense.judge.outputs import ModelOutput

CALIBRATION = WEIGHTS / "calibration.json"
WORD = re.compile(r"[^\W_]+")

# A pair's features by name. Profiles store these names, so they must not change.
Measures = dict[str, float]


def measure(output: ModelOutput, cosine: float, a: str, b: str) -> Measures:
    """The measures of a pair, from the judge's output and the texts. Training uses them too."""
    words_a, words_b = words_of(a), words_of(b)
    codes_a = {word for word in words_a if not word.isalpha()}
    codes_b = {word for word in words_b if not word.isalpha()}
    trigrams_a, trigrams_b = _trigrams(a), _trigrams(b)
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
        "shared_letter_runs": _overlap(trigrams_a, trigrams_b),
        "length_gap": abs(math.log((1 + len(a)) / (1 + len(b)))),
    }


def measure_changes(changes: Sequence[WordChange]) -> Measures:
    """Measures of the content words that the alignment leaves unexplained, as log counts."""
    counts_a = [sum(phrase.is_content for phrase in change.a) for change in changes]
    counts_b = [sum(phrase.is_content for phrase in change.b) for change in changes]
    in_a, in_b = sum(counts_a), sum(counts_b)
    additions = (abs(a - b) for a, b in zip(counts_a, counts_b, strict=True))
    return {
        "unexplained_words": math.log1p(in_a + in_b),
        "replaced_words": math.log1p(min(in_a, in_b)),
        "longest_addition": math.log1p(max(additions, default=0)),
    }


def words_of(text: str) -> set[str]:
    """The distinct words of a text, in lower case."""
    return set(WORD.findall(text.lower()))


def terms(name: str, measures: Measures) -> dict[str, float]:
    """Each measure times its weight. `name` is "score", a task or "support"."""
    return {each: weight * measures[each] for each, weight in _weights()[name].items()}


def calibrated(name: str, measures: Measures) -> float:
    """The sum of the terms: the score, or the logit of a yes."""
    return sum(terms(name, measures).values())


def sigmoid(logit: float) -> float:
    """The probability for a logit. With tanh, no logit overflows."""
    return 0.5 + 0.5 * math.tanh(logit / 2)


@cache
def _weights() -> dict[str, dict[str, float]]:
    """For the score and for each task, the weight of each measure."""
    found: dict[str, dict[str, float]] = json.loads(CALIBRATION.read_text())
    return found


def _trigrams(text: str) -> set[str]:
    joined = "".join(WORD.findall(text.lower()))
    return {joined[start : start + 3] for start in range(len(joined) - 2)}


def _overlap(a: set[str], b: set[str]) -> float:
    """The cosine of two sets."""
    return len(a & b) / math.sqrt(len(a) * len(b)) if a and b else 0.0
