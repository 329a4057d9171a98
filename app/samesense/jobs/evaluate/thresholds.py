"""For yes/no gold: which threshold to use, and what to expect of it on new pairs."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from samesense.core.messages import Message
from samesense.jobs.evaluate.decisions import beats_chance, best_rule, reliability, sure_figures
from samesense.jobs.evaluate.figures import (
    BinaryFigures,
    PrecisionThreshold,
    RetrievalFigures,
    RuleFigures,
)
from samesense.jobs.evaluate.scored import ScoredPairs
from samesense.jobs.evaluate.statistics import (
    SEED,
    TINY,
    Flags,
    Floats,
    average_precision,
    balanced_accuracy,
    measure,
    rarer_count,
    share,
)

FOLDS = 5
FEWEST_TO_CROSS_VALIDATE = 2  # pairs of each label
STEPS = 10_000  # scores have four decimals


class PrecisionRecallCurve(NamedTuple):
    """The precision and recall with each distinct score as the threshold, from the highest down."""

    scores: Floats
    precision: Floats
    recall: Floats

    @classmethod
    def of(cls, scores: Floats, yes: Flags) -> "PrecisionRecallCurve":
        """The curve of these pairs."""
        negated, levels = np.unique(-scores, return_inverse=True)
        hits = np.cumsum(np.bincount(levels, yes))
        return cls(-negated, hits / np.cumsum(np.bincount(levels)), hits / max(hits[-1], 1))

    def threshold(self, index: int) -> float:
        """A threshold that the score at `index` just passes.

        It lies halfway to the next score down, which leaves new pairs the widest margin.
        """
        lowest_passing = float(self.scores[index])
        middle = float(self.scores[index : index + 2].mean())
        return min(lowest_passing, math.ceil(round(middle * STEPS, 3)) / STEPS)


# Picks a threshold. If none will do it gives infinity, which nothing passes.
ChooseThreshold = Callable[[PrecisionRecallCurve], float]


class _PassRule(NamedTuple):
    """A way to turn a result into a yes or a no."""

    name: str
    threshold: float | None  # None for the result's own `same`
    passed: Flags  # by a threshold that was chosen without the pair
    ranking: Floats  # the scores or probabilities behind it

    @property
    def passed_as_stated(self) -> Flags:
        """What a user gets who applies this rule to these pairs."""
        return self.passed if self.threshold is None else self.ranking >= self.threshold


def binary_figures(
    scored: ScoredPairs, precision: float | None
) -> tuple[BinaryFigures, Flags | None, list[Message]]:
    """The figures, which pairs the counted rule passes, and the warnings."""
    scores, yes, called = scored.scores, scored.yes, scored.called_equivalent
    rarer = rarer_count(yes)
    threshold, passed = _tune(_best_f1, scores, yes) if rarer else (None, None)
    rules = _rules(scored, threshold, passed)
    rule_figures = [_rule_figures(rule, yes) for rule in rules]
    best = best_rule(rule_figures)
    counted = rules[rule_figures.index(best)] if best else next(iter(rules), None)
    figures: BinaryFigures = {
        "rules": rule_figures,
        "recommended": best["name"] if best else None,
        "counted_rule": counted.name if counted else None,
        "reliability": reliability(scored),
        "sure": sure_figures(scored),
        **_retrieval(passed, scores, yes),
        "threshold": threshold,
        "cross_validated": rarer >= FEWEST_TO_CROSS_VALIDATE,
        "positives": int(yes.sum()),
        "verdict": None if called is None else _retrieval(called, called.astype(float), yes),
        "for_precision": None,
    }
    warnings = []
    if rarer and not best:
        warnings.append(Message("no_better_than_chance"))
    if not rarer:
        warnings.append(Message("threshold_needs_both_labels"))
    elif rarer < FEWEST_TO_CROSS_VALIDATE:
        warnings.append(Message("threshold_not_cross_validated"))
    if passed is not None and not passed.any():
        warnings.append(Message("no_pair_reached_threshold"))
    if called is not None and not called.any():
        warnings.append(Message("no_pair_called_equivalent"))
    if precision is not None and rarer:
        figures["for_precision"] = found = _for_precision(precision, scores, yes)
        warnings += _precision_warnings(found)
    return figures, counted.passed_as_stated if counted else None, warnings


def _rules(scored: ScoredPairs, threshold: float | None, passed: Flags | None) -> list[_PassRule]:
    """The method's own `same`, a threshold on its probability, and the one on its score."""
    yes, probabilities = scored.yes, scored.probabilities
    rules = []
    if scored.same is not None and probabilities is not None:
        rules.append(_PassRule("same", None, scored.same, probabilities))
        if threshold is not None:
            choose = partial(_best_balanced_accuracy, share_of_yes=float(yes.mean()))
            lowest, passing = _tune(choose, probabilities, yes)
            rules.append(_PassRule(f"probability >= {lowest:.4f}", lowest, passing, probabilities))
    if threshold is not None and passed is not None and not scored.of_answers:
        rules.append(_PassRule(f"score >= {threshold:.4f}", threshold, passed, scored.scores))
    return rules


def _rule_figures(rule: _PassRule, yes: Flags) -> RuleFigures:
    return {
        "name": rule.name,
        "threshold": rule.threshold,
        "wrongly_passed": int((rule.passed_as_stated & ~yes).sum()),
        "wrongly_failed": int((~rule.passed_as_stated & yes).sum()),
        "balanced_accuracy": measure(balanced_accuracy(rule.passed, yes), len(yes)),
        **_retrieval(rule.passed, rule.ranking, yes),
        "beats_chance": beats_chance(rule.passed, yes),
    }


def _best_f1(curve: PrecisionRecallCurve) -> float:
    half_f1 = curve.precision * curve.recall / np.maximum(curve.precision + curve.recall, TINY)
    return curve.threshold(int(half_f1.argmax()))


def _best_balanced_accuracy(curve: PrecisionRecallCurve, share_of_yes: float) -> float:
    share_rightly_passed = curve.recall * share_of_yes
    share_passed = share_rightly_passed / np.maximum(curve.precision, TINY)
    false_positive_rate = (share_passed - share_rightly_passed) / (1 - share_of_yes)
    return curve.threshold(int((curve.recall - false_positive_rate).argmax()))


def _most_recall(curve: PrecisionRecallCurve, precision: float) -> float:
    recall = np.where(curve.precision >= precision, curve.recall, 0)
    return curve.threshold(int(recall.argmax())) if recall.any() else math.inf


def _for_precision(requested: float, scores: Floats, yes: Flags) -> PrecisionThreshold:
    threshold, passed = _tune(partial(_most_recall, precision=requested), scores, yes)
    held_out = _retrieval(None if threshold is None else passed, scores, yes)
    return {
        "requested": requested,
        "threshold": threshold,
        "precision": held_out["precision"],
        "recall": held_out["recall"],
    }


def _precision_warnings(found: PrecisionThreshold) -> list[Message]:
    requested, reached = found["requested"], found["precision"]
    if found["threshold"] is None:
        return [Message("precision_out_of_reach", requested=requested)]
    if reached is None:
        return [Message("precision_untested", requested=requested)]
    if reached < requested:
        return [Message("precision_fell_short", requested=requested, reached=reached)]
    return []


def _tune(choose: ChooseThreshold, scores: Floats, yes: Flags) -> tuple[float | None, Flags]:
    """The threshold chosen on all pairs, and whether each pair passes one chosen without it."""
    threshold = choose(PrecisionRecallCurve.of(scores, yes))
    passed = scores >= threshold
    if rarer_count(yes) >= FEWEST_TO_CROSS_VALIDATE:
        folds = _stratified_folds(scores, yes)
        for fold in range(FOLDS):
            held_out = folds == fold
            curve = PrecisionRecallCurve.of(scores[~held_out], yes[~held_out])
            passed[held_out] = scores[held_out] >= choose(curve)
    return (threshold if math.isfinite(threshold) else None), passed


def _stratified_folds(scores: Floats, yes: Flags) -> Floats:
    """Each pair's fold. Every fold gets its share of each label."""
    # Shuffled from the sorted order, so that the order of the file's rows changes nothing.
    order = np.lexsort((scores, yes))[np.random.default_rng(SEED).permutation(len(yes))]
    order = order[np.argsort(yes[order], kind="stable")]
    folds = np.empty(len(yes))
    folds[order] = np.arange(len(yes)) % FOLDS
    return folds


def _retrieval(passed: Flags | None, scores: Floats, yes: Flags) -> RetrievalFigures:
    ranking = measure(average_precision(scores, yes), len(yes))
    if passed is None:
        return {"precision": None, "recall": None, "f1": None, "average_precision": ranking}
    hits, passes, positives = int((passed & yes).sum()), int(passed.sum()), int(yes.sum())
    return {
        "precision": share(hits, passes),
        "recall": share(hits, positives),
        "f1": share(2 * hits, passes + positives),
        "average_precision": ranking,
    }
