"""What the pair model puts out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samesense.core.result import Verdict

VERDICTS = tuple(Verdict(name) for name in (
    "equivalent", "a_says_more", "b_says_more", "conflict", "related", "unrelated"
))  # fmt: skip
OUTPUTS = (*VERDICTS, "duplicate", "answer", "score")  # in the order of the last layer
MIRRORED = [0, 2, 1, *range(3, len(OUTPUTS))]
MIDDLE_SCORE = 2.5


@dataclass(frozen=True, slots=True, eq=False)
class Output:
    """Of one pass over a pair. The odds are logarithms."""

    values: NDArray[np.float32]  # one for each of OUTPUTS
    vector: NDArray[np.float32]  # the layer before, on which a profile is fitted

    def logit(self, name: str) -> float:
        place = OUTPUTS.index(name)
        if place >= len(VERDICTS):
            return float(self.values[place])
        others = np.delete(self.values[: len(VERDICTS)], place)
        return float(self.values[place] - np.logaddexp.reduce(others))

    @property
    def entailment(self) -> float:
        """The logit that a says all that b says."""
        verdicts = self.values[: len(VERDICTS)]
        return float(np.logaddexp(*verdicts[:2]) - np.logaddexp.reduce(verdicts[2:]))

    @property
    def score(self) -> float:
        return MIDDLE_SCORE + float(self.values[-1])

    def mirrored(self) -> "Output":
        return Output(self.values[MIRRORED], self.vector)
