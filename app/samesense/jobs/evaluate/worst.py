"""The pairs that a method got most wrong, and the plot on which they stand."""

from typing import Literal

import numpy as np

from samesense.core.result import Comparison, Verdict
from samesense.jobs.evaluate.answer import Plot, WorstPair
from samesense.jobs.evaluate.scored import CheckedAnswer, Scored
from samesense.jobs.evaluate.statistics import Flags, Floats
from samesense.jobs.evaluate.thresholds import Curve
from samesense.tables.gold import GoldKind

MOST_POINTS = 1000
MOST_TERMS = 8
MIDDLE_SCORE = 2.5
MISTAKES: dict[bool, Literal["wrongly passed", "wrongly failed"]] = {
    False: "wrongly passed",
    True: "wrongly failed",
}


def plot(scored: Scored) -> Plot:
    points = _points(scored)
    if scored.kind is not GoldKind.GRADED:
        _, one_for_each_score = np.unique(-scored.scores, return_index=True)
        points = points[one_for_each_score] if scored.yes.any() else points[:0]
    kept = np.linspace(0, len(points) - 1, min(len(points), MOST_POINTS)).round().astype(int)
    return {
        "kind": "scatter" if scored.kind is GoldKind.GRADED else "precision_recall",
        "points": points[kept].tolist(),
    }


def worst_pairs(scored: Scored, passed: Flags | None, most: int) -> list[WorstPair]:
    """With yes/no gold, only the pairs that `passed` has wrong."""
    points = _points(scored)
    plotted = scored.kind is GoldKind.GRADED or scored.yes.any()
    worst: list[WorstPair] = []
    order = np.argsort(-_errors(scored), kind="stable")
    wrong = np.zeros(len(scored), bool) if passed is None else passed != scored.yes
    if scored.kind is GoldKind.BINARY and passed is not None:
        order = order[wrong[order]]
    for index in order[:most]:
        pair, result = scored.pairs[index], scored.results[index]
        gold = pair.gold.value if isinstance(pair.gold, Verdict) else pair.gold
        worst.append(
            {
                "place": pair.place,
                "dataset": pair.dataset,
                "a": pair.a,
                "b": pair.b,
                "gold": bool(scored.yes[index]) if scored.kind is GoldKind.BINARY else gold,
                "score": result.score,
                "verdict": result.verdict and result.verdict.value,
                "probability": result.probability,
                "sure": result.sure,
                "mistake": MISTAKES[bool(scored.yes[index])] if wrong[index] else None,
                "differences": [difference.to_dict() for difference in result.differences],
                "explanation": explain(result),
                "point": points[index].tolist() if plotted else None,
            }
        )
    return worst


def explain(result: Comparison) -> str:
    covered = f"{result.coverage.a:.0%} of a and {result.coverage.b:.0%} of b matched"
    if isinstance(result, CheckedAnswer):
        reason = result.reason.rstrip(".")
    elif result.differences:
        reason = result.describe_differences()
    elif result.verdict:
        reason = f"no difference was named; {covered}"
    elif result.breakdown:
        terms = ", ".join(f"{term.name} {term.value:.3g}" for term in result.breakdown[:MOST_TERMS])
        reason = f"{covered}; {terms}{', ...' if len(result.breakdown) > MOST_TERMS else ''}"
    else:
        reason = ""
    return ". ".join(filter(None, [reason, " ".join(result.warnings)]))


def _points(scored: Scored) -> Floats:
    """For each pair its gold and score, or the recall and precision when it just passes."""
    if scored.kind is GoldKind.GRADED:
        return np.column_stack([scored.gold, scored.scores])
    curve = Curve.of(scored.scores, scored.yes)
    places = np.searchsorted(-curve.scores, -scored.scores)
    return np.column_stack([curve.recall[places], curve.precision[places]]).round(4)


def _errors(scored: Scored) -> Floats:
    if scored.on_our_scale:
        return np.abs(scored.scores - scored.gold)
    if scored.kind is GoldKind.GRADED:
        return np.abs(_standardised(scored.scores) - _standardised(scored.gold))
    margin = (
        scored.scores - MIDDLE_SCORE if scored.probabilities is None else scored.probabilities - 0.5
    )
    errors = np.where(scored.yes, -margin, margin)
    if scored.kind is GoldKind.VERDICT and scored.called_equivalent is not None:
        # Wrong verdicts come first, and among them the costly one: a wrong `equivalent`.
        both = zip(scored.pairs, scored.results, strict=True)
        wrong = np.array([pair.gold != result.verdict for pair, result in both])
        errors += (np.ptp(errors) + 1) * wrong * (1 + scored.called_equivalent)
    return errors


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() or 1))
