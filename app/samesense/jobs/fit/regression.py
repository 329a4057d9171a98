"""A logistic regression on what the judge measured, which corrects the default's logit.

A Gaussian prior keeps each weight near 0, so a few labels change little.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from samesense.judge.policy import Assessment
from samesense.judge.profile import Weights

# The prior's standard deviations, for features that are scaled to a standard deviation of 1. They
# were chosen on public data sets, so that fifty labels do no harm and a thousand still count.
BIAS_PRIOR, MEASURE_PRIOR, VECTOR_PRIOR = 0.5, 0.45, 0.05
SMALLEST_SCALE = 0.02  # keeps a feature that barely varies from being blown up
FEWEST_OF_A_LABEL = 3
DECIMALS = 6


def fit_weights(assessments: Sequence[Assessment], labels: Sequence[bool]) -> Weights | None:
    """The weights, or None if either label is too rare. Yes and no count equally in all.

    Rows that a veto or a rule has decided are left out, since no weight would change them.
    """
    rows, row_labels = [], []
    names: list[str] = []
    for assessment, label in zip(assessments, labels, strict=True):
        if assessment.reading and not assessment.vetoed:
            measures = assessment.reading.measures
            names = names or [name for name in measures if name != "base"]
            named = [assessment.logit, *(measures[name] for name in names)]
            rows.append(np.concatenate([named, assessment.reading.output.vector]))
            row_labels.append(label)
    yes = np.array(row_labels, bool)
    if min(yes.sum(), (~yes).sum()) < FEWEST_OF_A_LABEL:
        return None

    # The columns are the default's logit, the named measures, and the judge's vector.
    features, vector_start = np.array(rows), 1 + len(names)
    centre, scale = features.mean(axis=0), features.std(axis=0) + SMALLEST_SCALE
    # One scale for the whole vector, so that a dimension which barely varies stays small.
    scale[vector_start:] = np.sqrt(np.mean(scale[vector_start:] ** 2))
    factors = np.where(np.arange(len(scale)) < vector_start, MEASURE_PRIOR, VECTOR_PRIOR) / scale
    scaled = np.column_stack([(features - centre) * factors, np.full(len(rows), BIAS_PRIOR)])

    solution = _solve(scaled, features[:, 0], yes, share_of_yes=float(np.mean(labels)))
    weights = (solution[:-1] * factors).round(DECIMALS)
    base = round(float(solution[-1] * BIAS_PRIOR - weights @ centre), DECIMALS)
    return Weights(
        default=weights[0],
        measures={"base": base, **dict(zip(names, weights[1:vector_start].tolist(), strict=True))},
        vector=weights[vector_start:].tolist(),
    )


def _solve(
    features: np.ndarray, default_logits: np.ndarray, yes: np.ndarray, share_of_yes: float
) -> np.ndarray:
    """The most probable weights under a standard normal prior."""
    row_weights = np.where(yes, 0.5 / share_of_yes, 0.5 / (1 - share_of_yes))
    # Scaled to the effective sample size, so that a few rows of a rare label do not count as many.
    row_weights *= row_weights.sum() / (row_weights**2).sum()

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = default_logits + features @ weights
        loss = -row_weights @ log_expit(np.where(yes, logits, -logits))
        gradient = features.T @ (row_weights * (expit(logits) - yes))
        return loss + weights @ weights / 2, gradient + weights

    start = np.zeros(features.shape[1])
    return np.asarray(minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x)
