"""The judge's outputs for one pair."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samesense.core.result import Verdict

VERDICTS = tuple(Verdict(name) for name in (
    "equivalent", "a_says_more", "b_says_more", "conflict", "related", "unrelated"
))  # fmt: skip
OUTPUTS = (*VERDICTS, "duplicate", "answer", "score")  # in the order of the last layer
# The order of the outputs with the texts exchanged: a_says_more and b_says_more swap.
MIRRORED = [0, 2, 1, *range(3, len(OUTPUTS))]
MIDDLE_SCORE = 2.5  # the model gives the score as its distance from this


@dataclass(frozen=True, slots=True, eq=False)
class ModelOutput:
    """The raw result of one pass of the judge over a pair."""

    values: NDArray[np.float32]  # one for each of OUTPUTS
    vector: NDArray[np.float32]  # the last hidden layer, on which a profile is fitted

    def logit(self, name: str) -> float:
        """The logit of "duplicate" or "answer", or of one verdict against all the others."""
        index = OUTPUTS.index(name)
        if index >= len(VERDICTS):
            return float(self.values[index])
        others = np.delete(self.values[: len(VERDICTS)], index)
        return float(self.values[index] - np.logaddexp.reduce(others))

    @property
    def entailment(self) -> float:
        """The logit that a says all that b says: it is equivalent, or it says more."""
        verdicts = self.values[: len(VERDICTS)]
        return float(np.logaddexp(*verdicts[:2]) - np.logaddexp.reduce(verdicts[2:]))

    @property
    def score(self) -> float:
        """The judge's own estimate of the score, before calibration."""
        return MIDDLE_SCORE + float(self.values[-1])

    def mirrored(self) -> "ModelOutput":
        """The output with the texts exchanged."""
        return ModelOutput(self.values[MIRRORED], self.vector)
