"""Yes/no gold: which threshold to use, and what to expect of it on new pairs."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from samesense.jobs.evaluate.answer import BinaryFigures, ForPrecision, Retrieval, Rule
from samesense.jobs.evaluate.decisions import (
    beats_chance,
    best_rule,
    mistakes,
    reliability,
    sure_figures,
)
from samesense.jobs.evaluate.scored import Scored
from samesense.jobs.evaluate.statistics import (
    SEED,
    Flags,
    Floats,
    average_precision,
    figure,
    measure,
    share,
)

FOLDS = 5
STEPS = 10_000  # scores have four decimals


class Curve(NamedTuple):
    """What passes at each distinct score, from the highest down."""

    scores: Floats
    precision: Floats
    recall: Floats

    @classmethod
    def of(cls, scores: Floats, yes: Flags) -> "Curve":
        negated, level = np.unique(-scores, return_inverse=True)
        hits = np.cumsum(np.bincount(level, yes))
        return cls(-negated, hits / np.cumsum(np.bincount(level)), hits / max(hits[-1], 1))

    def threshold(self, place: int) -> float:
        """Halfway to the next score down, which leaves new pairs the widest margin."""
        lowest_passing = float(self.scores[place])
        middle = float(self.scores[place : place + 2].mean())
        return min(lowest_passing, math.ceil(round(middle * STEPS, 3)) / STEPS)


Chooser = Callable[[Curve], float]  # infinity, which nothing passes, where none will do


def binary_figures(
    scored: Scored, precision: float | None
) -> tuple[BinaryFigures, Flags | None, list[str]]:
    """The figures, what the first rule passes, and warnings."""
    scores, yes, called = scored.scores, scored.yes, scored.called_equivalent
    rarer = int(min(yes.sum(), (~yes).sum()))
    threshold, passed = _tune(_best_f1, scores, yes) if rarer else (None, None)
    options = _rules(scored, threshold, passed)
    rules = [rule for rule, _ in options]
    best = best_rule(rules)
    figures: BinaryFigures = {
        "rules": rules,
        "recommended": best and best["name"],
        "reliability": reliability(scored),
        "sure": sure_figures(scored),
        **_retrieval(passed, scores, yes),
        "threshold": threshold,
        "cross_validated": rarer > 1,
        "positives": int(yes.sum()),
        "verdict": None if called is None else _retrieval(called, called.astype(float), yes),
        "for_precision": None,
    }
    warnings = []
    if rarer and not best:
        warnings.append(
            "On these pairs the method is no better than chance, so no rule is recommended. "
            "Check the labels' column and the task, or try `samesense fit`."
        )
    if not rarer:
        warnings.append("No threshold or average precision: they need both yes and no pairs.")
    elif rarer == 1:
        warnings.append(
            "The threshold's figures are not cross-validated, and so too good: "
            "that needs two yes and two no pairs."
        )
    if passed is not None and not passed.any():
        warnings.append("No precision: no held-out pair reached its threshold.")
    if called is not None and not called.any():
        warnings.append("No precision for the verdict: no pair was called equivalent.")
    if precision is not None and rarer:
        figures["for_precision"] = found = _for_precision(precision, scores, yes)
        warnings += _shortfall(found)
    return figures, options[0][1] if options else None, warnings


def _rules(
    scored: Scored, threshold: float | None, passed: Flags | None
) -> list[tuple[Rule, Flags]]:
    yes, chances = scored.yes, scored.probabilities
    found: list[tuple[str, float | None, Flags, Floats]] = []
    if scored.same is not None and chances is not None:
        found.append(("same", None, scored.same, chances))
        if threshold is not None:
            own, passing = _tune(_best_balance(float(yes.mean())), chances, yes)
            found.append((f"probability >= {own:.4f}", own, passing, chances))
    if threshold is not None and passed is not None and not scored.of_answers:
        found.append((f"score >= {threshold:.4f}", threshold, passed, scored.scores))
    return [
        (
            {
                "name": name,
                "threshold": limit,
                **mistakes(passing, yes),
                **_retrieval(passing, ranking, yes),
                "beats_chance": beats_chance(passing, yes),
            },
            passing,
        )
        for name, limit, passing, ranking in found
    ]


def _best_balance(share_of_yes: float) -> Chooser:
    def choose(curve: Curve) -> float:
        # Where nothing right has passed yet, the precision is 0 and tells no count.
        passing = curve.recall * share_of_yes / np.maximum(curve.precision, 1e-12)
        wrong = (passing - curve.recall * share_of_yes) / (1 - share_of_yes)
        return curve.threshold(int((curve.recall - wrong).argmax()))

    return choose


def _for_precision(requested: float, scores: Floats, yes: Flags) -> ForPrecision:
    def most_recall(curve: Curve) -> float:
        recall = np.where(curve.precision >= requested, curve.recall, 0)
        return curve.threshold(int(recall.argmax())) if recall.any() else math.inf

    threshold, passed = _tune(most_recall, scores, yes)
    held_out = _retrieval(None if threshold is None else passed, scores, yes)
    return {
        "requested": requested,
        "threshold": threshold,
        "precision": held_out["precision"],
        "recall": held_out["recall"],
    }


def _shortfall(found: ForPrecision) -> list[str]:
    goal = f"a precision of {found['requested']:g}"
    if found["threshold"] is None:
        return [f"No threshold reaches {goal}. Ask for less, or try another method."]
    if found["precision"] is None:
        return [f"The threshold for {goal} rests on too few pairs: no held-out pair passed."]
    if found["precision"] < found["requested"]:
        return [
            f"The threshold for {goal} gave {found['precision']:.3f} on held-out pairs. "
            "For a promise, use `samesense fit --max-error`."
        ]
    return []


def _best_f1(curve: Curve) -> float:
    f1 = curve.precision * curve.recall / np.maximum(curve.precision + curve.recall, 1e-12)
    return curve.threshold(int(f1.argmax()))


def _tune(choose: Chooser, scores: Floats, yes: Flags) -> tuple[float | None, Flags]:
    """The threshold from all pairs, and whether each pair passes one chosen without it."""
    threshold = choose(Curve.of(scores, yes))
    passed = scores >= threshold
    if min(yes.sum(), (~yes).sum()) > 1:
        folds = _stratified_folds(scores, yes)
        for fold in range(FOLDS):
            held = folds == fold
            passed[held] = scores[held] >= choose(Curve.of(scores[~held], yes[~held]))
    return (None if figure(threshold) is None else threshold), passed


def _stratified_folds(scores: Floats, yes: Flags) -> Floats:
    # Shuffled from the sorted order, so that the order of the file's rows changes nothing.
    order = np.lexsort((scores, yes))[np.random.default_rng(SEED).permutation(len(yes))]
    order = order[np.argsort(yes[order], kind="stable")]
    folds = np.empty(len(yes))
    folds[order] = np.arange(len(yes)) % FOLDS
    return folds


def _retrieval(passed: Flags | None, scores: Floats, yes: Flags) -> Retrieval:
    ranking = measure(average_precision(scores, yes), len(yes))
    if passed is None:
        return {"precision": None, "recall": None, "f1": None, "average_precision": ranking}
    hits, called, wanted = int((passed & yes).sum()), int(passed.sum()), int(yes.sum())
    return {
        "precision": share(hits, called),
        "recall": share(hits, wanted),
        "f1": share(2 * hits, called + wanted),
        "average_precision": ranking,
    }
