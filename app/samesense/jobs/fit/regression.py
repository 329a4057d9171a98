"""A logistic regression on the frozen judge's features, drawn towards the default."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from samesense.judge.policy import Assessment
from samesense.judge.profile import Weights

# How far each weight may be expected to move, per standard deviation of its feature. They were
# chosen on public sets, so that fifty labels do no harm and a thousand still count.
BIAS_SPREAD, MEASURE_SPREAD, VECTOR_SPREAD = 0.5, 0.45, 0.05
FEWEST_OF_A_LABEL = 3


def fit_weights(assessment: Sequence[Assessment], labels: Sequence[bool]) -> Weights | None:
    """Yes and no count equally, as in the default. Rows that code decides teach nothing."""
    rows = [
        (o.logit, o.reading, yes)
        for o, yes in zip(assessment, labels, strict=True)
        if o.reading and not o.vetoed
    ]
    yes = np.array([label for *_, label in rows], bool)
    if min(yes.sum(), (~yes).sum()) < FEWEST_OF_A_LABEL:
        return None
    names = [name for name in rows[0][1].measures if name != "base"]
    features = np.column_stack(
        [
            [[value, *(reading.measures[name] for name in names)] for value, reading, _ in rows],
            np.array([reading.output.vector for _, reading, _ in rows]),
        ]
    )
    default, named = features[:, 0], 1 + len(names)
    centre, scale = features.mean(axis=0), features.std(axis=0) + 0.02
    scale[named:] = np.sqrt(np.mean(scale[named:] ** 2))  # a part that barely moves stays small
    spread = np.where(np.arange(len(scale)) < named, MEASURE_SPREAD, VECTOR_SPREAD) / scale
    x = np.column_stack([(features - centre) * spread, np.full(len(rows), BIAS_SPREAD)])
    share = np.mean(labels)
    worth = np.where(yes, 0.5 / share, 0.5 / (1 - share))
    worth *= worth.sum() / (worth**2).sum()  # a rare label must not count as many

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        z = default + x @ w
        misfit = -worth @ log_expit(np.where(yes, z, -z))
        return misfit + w @ w / 2, x.T @ (worth * (expit(z) - yes)) + w

    best = minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
    weights = (best[:-1] * spread).round(6)
    base = round(float(best[-1] * BIAS_SPREAD - weights @ centre), 6)
    return Weights(
        default=weights[0],
        measures={"base": base, **dict(zip(names, weights[1:named].tolist(), strict=True))},
        vector=weights[named:].tolist(),
    )
