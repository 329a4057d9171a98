"""Turns scikit-learn's boosted trees into plain arrays, so that serving needs only NumPy."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from samesense.resources.trees import Trees


def export_trees(model: HistGradientBoostingClassifier, sample: np.ndarray) -> Trees:
    """The model's trees as arrays. Its features must be numeric and never NaN.

    Raises unless both give the same outputs for the rows of `sample`.
    """
    trees = [predictor.nodes for step in model._predictors for predictor in step]
    inner = 2 ** max(int(nodes["depth"].max()) for nodes in trees) - 1
    exported = Trees(
        np.zeros((len(trees), inner), np.int16),
        np.full((len(trees), inner), np.inf, np.float32),
        np.zeros((len(trees), inner + 1), np.float32),
        model._baseline_prediction.ravel().astype(np.float32),
    )
    for number, nodes in enumerate(trees):
        _copy_tree(nodes, exported, number)
    # scikit-learn keeps its trees in private fields, which a new release may change.
    expected = model.decision_function(sample).reshape(len(sample), -1)
    np.testing.assert_allclose(exported.predict(sample), expected, atol=1e-3)
    return exported


def _copy_tree(nodes: np.ndarray, exported: Trees, number: int) -> None:
    """Writes one tree into `exported`, filled out to the full depth."""
    inner = exported.features.shape[1]
    waiting = [(nodes[0], 0)]
    while waiting:
        node, index = waiting.pop()
        if index >= inner:
            exported.leaves[number, index - inner] = node["value"]
        elif node["is_leaf"]:
            waiting.append((node, 2 * index + 1))  # an infinite threshold sends every row left
        else:
            exported.features[number, index] = node["feature_idx"]
            exported.thresholds[number, index] = _round_down(node["num_threshold"])
            waiting += [(nodes[node["left"]], 2 * index + 1), (nodes[node["right"]], 2 * index + 2)]


def _round_down(threshold: np.float64) -> np.float32:
    """The threshold in 32 bits. Rounding up could send a feature that equals it the wrong way."""
    rounded = np.float32(threshold)
    return rounded if rounded <= threshold else np.nextafter(rounded, np.float32(-np.inf))
