"""Boosted decision trees as plain arrays. `models/trees.py` exports them from scikit-learn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Trees(NamedTuple):
    """Complete binary trees of one depth: the children of node n are 2n + 1 and 2n + 2."""

    features: NDArray[np.int16]  # (trees, inner nodes)
    thresholds: NDArray[np.float32]  # a row goes right if its feature is larger
    leaves: NDArray[np.float32]  # (trees, leaves); tree t adds to output t modulo the outputs
    baseline: NDArray[np.float32]  # one for each output

    def predict(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """The raw outputs (logits, for a classifier), one row for each row of features."""
        count, inner = self.features.shape
        trees = np.arange(count, dtype=np.int32)
        roots = trees * inner
        row_starts = np.arange(len(rows), dtype=np.int32)[:, None] * rows.shape[1]
        cells = rows.ravel()
        nodes = np.zeros((len(rows), count), dtype=np.int32)
        depth = inner.bit_length()
        for _ in range(depth):  # every row walks down every tree at once
            flat_nodes = nodes + roots
            tested = cells.take(row_starts + self.features.take(flat_nodes))
            goes_right = tested > self.thresholds.take(flat_nodes)
            nodes = 2 * nodes + 1 + goes_right  # the right child follows the left one
        first_leaves = trees * (inner + 1)
        values = self.leaves.take(nodes + (first_leaves - inner))
        outputs = len(self.baseline)
        total: NDArray[np.float32] = values.reshape(-1, count // outputs, outputs).sum(axis=1)
        return total + self.baseline
