"""Rebuilds the score's weights: python -m models.score.train DATA"""

import json
import sys
from pathlib import Path

import numpy as np
from models.overlap import pair_key, reported_keys
from models.verdict.examples import graded_pairs
from sklearn.linear_model import Ridge

from samesense import Engine
from samesense.analysis.analyser import analyse
from samesense.explain.passages import Passage
from samesense.hybrid.features import length_of, score_features
from samesense.hybrid.method import SCORE_WEIGHTS, Hybrid
from samesense.options import WordSimilarity

OWN_PAIRS = Path(__file__).with_name("graded.jsonl")
OWN_WEIGHT = 0.25
PENALTY = 1.0
SLOPE_SCALE = 0.5  # penalises the slopes more than the weights


def training_pairs(data: Path) -> list[tuple[str, str, float, float]]:
    """Each with its gold score and its weight."""
    public = [
        (a, b, gold, 1.0)
        for split in ("train", "dev")
        for a, b, gold, _ in graded_pairs(data, split)
    ]
    own = map(json.loads, OWN_PAIRS.read_text(encoding="utf-8").splitlines())
    pairs = public + [(row["a"], row["b"], row["gold"], OWN_WEIGHT) for row in own]
    reported = reported_keys(data)
    kept = [pair for pair in pairs if pair_key(*pair[:2]) not in reported]
    print(f"Dropped {len(pairs) - len(kept)} pairs that stand in a set we report on.")
    return kept


def main(data: Path) -> None:
    method = Hybrid(Engine.load().resources, WordSimilarity.VECTORS)
    firsts, seconds, gold, weights = zip(*training_pairs(data), strict=True)
    in_a, in_b = (analyse(texts, method.needs, method.resources) for texts in (firsts, seconds))
    rows, lengths = [], []
    for a, b in zip(in_a, in_b, strict=True):
        study = method.study(a, b, Passage(range(len(a.tokens)), range(len(b.tokens))))
        rows.append(score_features(*study))
        lengths.append([length_of(study.inquiry)])
    features = np.array([list(row.values()) for row in rows], float)
    print(f"Fitting on {len(rows)} pairs.")
    ridge = Ridge(PENALTY).fit(
        np.hstack([features, features * lengths * SLOPE_SCALE]), gold, weights
    )
    levels, slopes = ridge.coef_.reshape(2, -1)
    levels[0] += ridge.intercept_  # the first feature is the constant
    fitted = {
        name: [round(level, 5), round(slope * SLOPE_SCALE, 5)]
        for name, level, slope in zip(rows[0], levels, slopes, strict=True)
    }
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(pair)}" for name, pair in fitted.items())
    SCORE_WEIGHTS.write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
