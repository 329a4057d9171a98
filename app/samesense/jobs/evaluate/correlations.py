"""Correlations for each dataset, and the aggregates of SemEval-2012 (Agirre et al. 2012)."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from samesense.core.messages import Message
from samesense.jobs.evaluate.figures import DatasetFigures
from samesense.jobs.evaluate.scored import ScoredPairs
from samesense.jobs.evaluate.statistics import (
    Floats,
    figure,
    is_constant,
    measure,
    pearson,
    spearman,
)


class Correlations(NamedTuple):
    """How well the scores follow the gold. SemEval calls the aggregates ALL, ALLnorm, Mean."""

    overall: DatasetFigures
    datasets: dict[str, DatasetFigures]
    all_normalized: float | None  # after a linear fit within each dataset
    weighted_mean: float | None  # of the datasets' Pearson correlations, by their sizes
    warnings: list[Message]


def correlate(scored: ScoredPairs) -> Correlations:
    """The correlations, with a warning for each that is undefined."""
    members: dict[str, list[int]] = defaultdict(list)
    for index, pair in enumerate(scored.pairs):
        members[pair.dataset].append(index)
    datasets: dict[str, DatasetFigures] = {}
    undefined: dict[Message, list[str]] = defaultdict(list)  # the datasets, by the cause
    fitted = np.empty(len(scored))
    for name, indexes in members.items():
        scores, gold = scored.scores[indexes], scored.gold[indexes]
        datasets[name] = _figures(scores, gold)
        fitted[indexes] = _least_squares(scores, gold)
        if datasets[name]["pearson"] is None:
            undefined[_why_undefined(scores, gold)].append(name)

    overall = _figures(scored.scores, scored.gold)
    if overall["pearson"] is None:
        why = _why_undefined(scored.scores, scored.gold)
        return Correlations(overall, datasets, None, None, [Message("no_correlation", why=why)])
    warnings = [
        Message("no_correlation_for_datasets", datasets=names, why=why)
        for why, names in undefined.items()
    ]
    normalized = measure(pearson(fitted, scored.gold), len(scored))
    if normalized is None:
        warnings.append(Message("no_normalized_correlation"))
    weighted = sum(part["count"] * (part["pearson"] or 0) for part in datasets.values())
    mean = None if undefined else figure(weighted / len(scored))
    return Correlations(overall, datasets, normalized, mean, warnings)


def _figures(scores: Floats, gold: Floats) -> DatasetFigures:
    count = len(scores)
    linear = measure(pearson(scores, gold), count) if count > 1 else None
    ranked = None if linear is None else measure(spearman(scores, gold), count)
    return {"count": count, "pearson": linear, "spearman": ranked}


def _least_squares(scores: Floats, gold: Floats) -> Floats:
    """The gold as the best straight line predicts it from the scores."""
    centred = scores - scores.mean()
    spread = 0 if is_constant(scores) else (centred * centred).sum()
    slope = (centred * (gold - gold.mean())).sum() / spread if spread else 0
    return np.asarray(gold.mean() + slope * centred)


def _why_undefined(scores: Floats, gold: Floats) -> Message:
    if len(scores) < 2:
        return Message("fewer_than_two_pairs")
    return Message("all_scores_equal") if is_constant(scores) else Message("all_gold_equal")
