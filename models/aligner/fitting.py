"""Fits the three kinds of trained part."""

from collections import Counter

import numpy as np
from models.trees import export_trees
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from samesense.align.learned import Blend, Cues, CueWeights
from samesense.resources.trees import Trees

FEATURE_SCALE = 0.1  # of standardised features beside cues of 1: they are held back harder
LEAST_CUE_WEIGHT = 0.02


def fit_trees(rows: np.ndarray, targets: np.ndarray, rounds: int, depth: int, rate: float) -> Trees:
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
    rows: np.ndarray, cues: Cues, targets: np.ndarray, freedom: float
) -> tuple[np.ndarray, CueWeights]:
    """Logistic regression over features and cues: the features' slopes and the cues' weights."""
    counts = Counter(cue for own in cues for cue in own)
    names = np.array(sorted(cue for cue, count in counts.items() if count > 1), dtype=object)
    mean, scale = rows.mean(axis=0), FEATURE_SCALE / np.maximum(rows.std(axis=0), 0.05)
    inputs = sparse.hstack([(rows - mean) * scale, _indicators(cues, names)], format="csr")
    model = LogisticRegression(C=freedom, max_iter=500).fit(inputs, targets)
    slopes, table = np.split(model.coef_.T, [rows.shape[1]])
    slopes = slopes * scale[:, None]
    kept = abs(table).max(axis=1) >= LEAST_CUE_WEIGHT
    table = np.vstack([model.intercept_ - mean @ slopes, table[kept]])
    return slopes.astype(np.float32), CueWeights(names[kept], table.astype(np.float32))


def _indicators(cues: Cues, names: np.ndarray) -> sparse.csr_matrix:
    column = {name: number for number, name in enumerate(names)}
    cells = [(row, column[cue]) for row, own in enumerate(cues) for cue in own if cue in column]
    shape = len(cues), len(names)
    return sparse.csr_matrix((np.ones(len(cells), np.float32), np.array(cells).T), shape)


def fit_blend(
    rows: np.ndarray, cues: Cues, targets: np.ndarray, rounds: int, depth: int, freedom: float
) -> Blend:
    trees = fit_trees(rows, targets, rounds, depth, 0.06)
    return Blend(trees, *fit_linear(rows, cues, targets, freedom))
