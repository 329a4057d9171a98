"""The verdict model: a few small networks, averaged. `models/verdict` trains them.

The first stage gives each unrepeated item the probability that the other text does not state it.
The second weighs those, pooled for each side, with the checks' findings.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from samesense.explain.kinds.evidence import Evidence, Floats, Side
from samesense.result import Verdict

MUTUAL_VERDICTS = (Verdict.EQUIVALENT, Verdict.CONFLICT, Verdict.RELATED, Verdict.UNRELATED)
VERDICTS = (*MUTUAL_VERDICTS, Verdict.A_SAYS_MORE, Verdict.B_SAYS_MORE)


class Opinion(NamedTuple):
    chances: dict[Verdict, float]
    unstated_a: list[float]  # for each item of the evidence's side
    unstated_b: list[float]


class Network:
    """Every weight has the members of the ensemble on its first axis."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            self._weights: dict[str, Floats] = {name: arrays[name] for name in arrays}

    def weigh(self, evidence: Evidence) -> Opinion:
        unstated_a, pooled_a = self._pool(evidence.a)
        unstated_b, pooled_b = self._pool(evidence.b)
        sides = np.stack([pooled_a, pooled_b], axis=1)
        both = np.concatenate([sides, sides[:, ::-1]], axis=2)  # a with b, then b with a
        hidden = self._layer("sides", both) + self._layer("shared", evidence.shared[None])
        outputs = self._layer("verdict", np.maximum(hidden, 0))
        logits = np.concatenate([outputs[:, :, :-1].sum(axis=1), outputs[:, :, -1]], axis=1)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances = (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0)
        return Opinion(dict(zip(VERDICTS, chances.tolist(), strict=True)), unstated_a, unstated_b)

    def _pool(self, side: Side) -> tuple[list[float], Floats]:
        hidden = np.maximum(self._layer("item", side.item_features), 0)
        outputs = 0.5 + 0.5 * np.tanh(0.5 * self._layer("unstated", hidden))  # a safe sigmoid
        features = np.broadcast_to(side.features, (len(outputs), len(side.features)))
        pooled = [features, outputs.max(axis=1, initial=0), np.log1p(outputs.sum(axis=1))]
        return outputs[:, :, 0].mean(axis=0).tolist(), np.concatenate(pooled, axis=1)

    def _layer(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[f"{name}_weight"] + self._weights[f"{name}_bias"]
