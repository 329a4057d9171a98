"""Fits the aligner's three kinds of model: boosted trees, a linear model, and their blend."""

from collections import Counter

import numpy as np
from models.trees import export_trees
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from samesense.align.model import Blend, IndicatorModel, Indicators
from samesense.resources.trees import Trees

FEATURE_SCALE = 0.1  # shrinks the numeric features, so that they are regularised more
LEAST_INDICATOR_WEIGHT = 0.02


def fit_trees(rows: np.ndarray, targets: np.ndarray, rounds: int, depth: int, rate: float) -> Trees:
    """A boosted classifier over the numeric features, as plain arrays."""
    model = HistGradientBoostingClassifier(
        max_iter=rounds,
        max_depth=depth,
        learning_rate=rate,
        max_features=0.2,
        max_bins=63,
        l2_regularization=5,
        early_stopping=False,
        random_state=0,
    )
    return export_trees(model.fit(rows, targets), rows[:500])


def fit_linear(
    rows: np.ndarray, indicators: Indicators, targets: np.ndarray, inverse_penalty: float
) -> tuple[np.ndarray, IndicatorModel]:
    """A logistic regression: the numeric features' slopes, and the indicators' weights.

    `inverse_penalty` is scikit-learn's C. Indicators seen once, or of little weight, are dropped.
    """
    counts = Counter(indicator for own in indicators for indicator in own)
    names = np.array(
        sorted(indicator for indicator, count in counts.items() if count > 1), dtype=object
    )
    mean, scale = rows.mean(axis=0), FEATURE_SCALE / np.maximum(rows.std(axis=0), 0.05)
    inputs = sparse.hstack([(rows - mean) * scale, _one_hot(indicators, names)], format="csr")
    model = LogisticRegression(C=inverse_penalty, max_iter=500).fit(inputs, targets)
    slopes, table = np.split(model.coef_.T, [rows.shape[1]])
    slopes = slopes * scale[:, None]
    kept = abs(table).max(axis=1) >= LEAST_INDICATOR_WEIGHT
    table = np.vstack([model.intercept_ - mean @ slopes, table[kept]])
    return slopes.astype(np.float32), IndicatorModel(names[kept], table.astype(np.float32))


def _one_hot(indicators: Indicators, names: np.ndarray) -> sparse.csr_matrix:
    column = {name: number for number, name in enumerate(names)}
    cells = [
        (row, column[indicator])
        for row, own in enumerate(indicators)
        for indicator in own
        if indicator in column
    ]
    shape = len(indicators), len(names)
    return sparse.csr_matrix((np.ones(len(cells), np.float32), np.array(cells).T), shape)


def fit_blend(
    rows: np.ndarray,
    indicators: Indicators,
    targets: np.ndarray,
    rounds: int,
    depth: int,
    inverse_penalty: float,
) -> Blend:
    """Trees and a linear model, each fitted on its own to the same targets."""
    trees = fit_trees(rows, targets, rounds, depth, 0.06)
    return Blend(trees, *fit_linear(rows, indicators, targets, inverse_penalty))
