"""The pairs that a method got most wrong, and the plot on which they are marked."""

from typing import Literal

import numpy as np

from samesense.core.messages import Message, joined
from samesense.core.result import Comparison, Verdict
from samesense.jobs.evaluate.figures import Plot, WorstPair
from samesense.jobs.evaluate.scored import CheckedAnswer, ScoredPairs
from samesense.jobs.evaluate.statistics import Flags, Floats
from samesense.jobs.evaluate.thresholds import PrecisionRecallCurve
from samesense.tables.gold import GoldKind

MOST_POINTS = 1000
MOST_TERMS = 8
MIDDLE_SCORE, MIDDLE_PROBABILITY = 2.5, 0.5
MISTAKE_BY_LABEL: dict[bool, Literal["wrongly passed", "wrongly failed"]] = {
    False: "wrongly passed",
    True: "wrongly failed",
}


def plot(scored: ScoredPairs) -> Plot:
    """Score against gold if the gold is graded, and otherwise precision against recall."""
    if scored.kind is GoldKind.GRADED:
        return {"kind": "scatter", "points": _even_sample(_points(scored))}
    if not scored.yes.any():
        return {"kind": "precision_recall", "points": []}
    _, one_for_each_score = np.unique(-scored.scores, return_index=True)
    return {"kind": "precision_recall", "points": _even_sample(_points(scored)[one_for_each_score])}


def worst_pairs(scored: ScoredPairs, passed: Flags | None, most: int) -> list[WorstPair]:
    """Up to `most` pairs, the worst first. With yes/no gold, only those that `passed` has wrong."""
    points = _points(scored)
    is_plotted = scored.kind is GoldKind.GRADED or scored.yes.any()
    order = np.argsort(-_errors(scored), kind="stable")
    wrong = np.zeros(len(scored), bool) if passed is None else passed != scored.yes
    if scored.kind is GoldKind.BINARY and passed is not None:
        order = order[wrong[order]]
    worst: list[WorstPair] = []
    for index in order[:most]:
        pair, result, is_yes = scored.pairs[index], scored.results[index], bool(scored.yes[index])
        gold = pair.gold.value if isinstance(pair.gold, Verdict) else pair.gold
        worst.append(
            {
                "place": pair.place,
                "dataset": pair.dataset,
                "a": pair.a,
                "b": pair.b,
                "gold": is_yes if scored.kind is GoldKind.BINARY else gold,
                "score": result.score,
                "verdict": result.verdict.value if result.verdict else None,
                "probability": result.probability,
                "sure": result.sure,
                "mistake": MISTAKE_BY_LABEL[is_yes] if wrong[index] else None,
                "differences": [difference.to_dict() for difference in result.differences],
                "explanation": _explanation(result),
                "point": points[index].tolist() if is_plotted else None,
            }
        )
    return worst


def _explanation(result: Comparison) -> Message:
    """Why the method gave this result, and then its warnings."""
    if isinstance(result, CheckedAnswer):
        return joined(result.reason, *result.warnings)
    reason = _reason(result)
    if reason and result.warnings:
        return Message("reason_with_warnings", reason=reason, warnings=result.warnings)
    return joined(reason, *result.warnings)


def _reason(result: Comparison) -> Message | None:
    if result.differences:
        return Message("differences_found", differences=result.describe_differences())
    matched = Message("shares_matched", a=result.coverage.a, b=result.coverage.b)
    if result.verdict:
        return Message("no_difference_named", matched=matched)
    if not result.breakdown:
        return None
    terms = [f"{term.name} {term.value:.3g}" for term in result.breakdown[:MOST_TERMS]]
    if len(result.breakdown) > MOST_TERMS:
        terms.append("...")
    return Message("terms_of_score", matched=matched, terms=terms)


def _points(scored: ScoredPairs) -> Floats:
    """For each pair its gold and score, or the recall and precision when it just passes."""
    if scored.kind is GoldKind.GRADED:
        return np.column_stack([scored.gold, scored.scores])
    curve = PrecisionRecallCurve.of(scored.scores, scored.yes)
    indexes = np.searchsorted(-curve.scores, -scored.scores)
    return np.column_stack([curve.recall[indexes], curve.precision[indexes]]).round(4)


def _even_sample(points: Floats) -> list[list[float]]:
    kept = np.linspace(0, len(points) - 1, min(len(points), MOST_POINTS)).round().astype(int)
    sample: list[list[float]] = points[kept].tolist()
    return sample


def _errors(scored: ScoredPairs) -> Floats:
    """How wrong each result is. Only their order matters."""
    if scored.distances is not None:
        return scored.distances
    if scored.kind is GoldKind.GRADED:
        return np.abs(_standardised(scored.scores) - _standardised(scored.gold))
    if scored.probabilities is None:
        towards_yes = scored.scores - MIDDLE_SCORE
    else:
        towards_yes = scored.probabilities - MIDDLE_PROBABILITY
    errors = np.where(scored.yes, -towards_yes, towards_yes)
    if scored.kind is GoldKind.VERDICT and scored.called_equivalent is not None:
        # Wrong verdicts come first, and among them the costly one: a wrong `equivalent`.
        wrong = np.array([pair.gold != result.verdict for pair, result in scored])
        step = np.ptp(errors) + 1  # puts a pair ahead of all that do not get it
        errors[wrong] += np.where(scored.called_equivalent, 2 * step, step)[wrong]
    return errors


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() or 1))
