"""Correlations for each dataset, and the aggregates of SemEval-2012 (Agirre et al. 2012)."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from samesense.core.wording import listed, quoted
from samesense.jobs.evaluate.answer import DatasetFigures
from samesense.jobs.evaluate.scored import Scored
from samesense.jobs.evaluate.statistics import (
    Floats,
    figure,
    is_constant,
    measure,
    pearson,
    spearman,
)


class Correlations(NamedTuple):
    overall: DatasetFigures
    datasets: dict[str, DatasetFigures]
    all_normalized: float | None
    weighted_mean: float | None
    warnings: list[str]


def correlate(scored: Scored) -> Correlations:
    members: dict[str, list[int]] = defaultdict(list)
    for index, pair in enumerate(scored.pairs):
        members[pair.dataset].append(index)
    datasets: dict[str, DatasetFigures] = {}
    undefined: dict[str, list[str]] = defaultdict(list)
    fitted = np.empty(len(scored))
    for name, indices in members.items():
        scores, gold = scored.scores[indices], scored.gold[indices]
        datasets[name] = _figures(scores, gold)
        fitted[indices] = _least_squares(scores, gold)
        if datasets[name]["pearson"] is None:
            undefined[_why_undefined(scores, gold)].append(quoted(name))

    overall = _figures(scored.scores, scored.gold)
    if overall["pearson"] is None:
        why = _why_undefined(scored.scores, scored.gold)
        return Correlations(overall, datasets, None, None, [f"No correlation is defined: {why}."])
    warnings = [
        f"No weighted mean, and no correlation for dataset {listed(names)}: {why}."
        for why, names in undefined.items()
    ]
    normalized = measure(pearson(fitted, scored.gold), len(scored))
    if normalized is None:
        warnings.append("No normalized correlation: the scores explain none of the gold.")
    weighted = sum(part["count"] * (part["pearson"] or 0) for part in datasets.values())
    mean = None if undefined else figure(weighted / len(scored))
    return Correlations(overall, datasets, normalized, mean, warnings)


def _figures(scores: Floats, gold: Floats) -> DatasetFigures:
    count = len(scores)
    linear = measure(pearson(scores, gold), count) if count > 1 else None
    ranked = None if linear is None else measure(spearman(scores, gold), count)
    return {"count": count, "pearson": linear, "spearman": ranked}


def _least_squares(scores: Floats, gold: Floats) -> Floats:
    centred = scores - scores.mean()
    spread = 0 if is_constant(scores) else (centred * centred).sum()
    slope = (centred * (gold - gold.mean())).sum() / spread if spread else 0
    return np.asarray(gold.mean() + slope * centred)


def _why_undefined(scores: Floats, gold: Floats) -> str:
    if len(scores) < 2:
        return "it takes at least two pairs"
    return "all predicted scores are equal" if is_constant(scores) else "all gold values are equal"
