"""The entailment model: whether one text contradicts, entails or leaves open another."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from samesense.resources.encoder import Transformer

START_MARKER, END_MARKER = 0, 2
LONGEST_PAIR = 508  # pieces; the model has 512 positions, and the markers take four


class Entailment:
    def __init__(self, folder: Path, threads: int) -> None:
        self._transformer = Transformer(folder, threads)
        with np.load(folder / "classifier.npz") as head:
            self._head = {name: head[name] for name in head}

    def both_ways(self, pairs: Sequence[tuple[str, str]]) -> list[NDArray[np.float32] | None]:
        """For each pair, a row for a to b and one for b to a.

        A row holds the log-probabilities of contradiction, entailment and neutral. A pair that
        does not fit into the model gets None: it is never cut.
        """
        pieces = [(self._transformer.ids(a), self._transformer.ids(b)) for a, b in pairs]
        fits = [len(a) + len(b) <= LONGEST_PAIR for a, b in pieces]
        inputs = [
            [START_MARKER, *premise, END_MARKER, END_MARKER, *hypothesis, END_MARKER]
            for (a, b), fitting in zip(pieces, fits, strict=True)
            if fitting
            for premise, hypothesis in ((a, b), (b, a))
        ]
        rows = (self._classify(states[0]) for states in self._transformer.run(inputs))
        return [np.array([next(rows), next(rows)]) if fitting else None for fitting in fits]

    def _classify(self, state: NDArray[np.float32]) -> NDArray[np.float32]:
        hidden = np.tanh(self._head["dense.weight"] @ state + self._head["dense.bias"])
        logits = self._head["out_proj.weight"] @ hidden + self._head["out_proj.bias"]
        normalised: NDArray[np.float32] = logits - np.logaddexp.reduce(logits)
        return normalised
