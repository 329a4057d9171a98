"""From labelled pairs and a method's results to the figures. It reads and scores nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samesense.core.result import Comparison
from samesense.core.wording import counted, listed
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.evaluate import statistics
from samesense.jobs.evaluate.answer import Answer
from samesense.jobs.evaluate.confusion import confusion_table, verdict_figures
from samesense.jobs.evaluate.correlations import correlate
from samesense.jobs.evaluate.scored import Scored
from samesense.jobs.evaluate.thresholds import binary_figures
from samesense.jobs.evaluate.worst import plot, worst_pairs
from samesense.tables.gold import GoldKind, GoldSet

SMALL_SAMPLE = 30
MOST_PAIR_WARNINGS = 20


@dataclass(frozen=True)
class Evaluation:
    answer: Answer
    scored: Scored
    passed: statistics.Flags | None  # by the first rule, with gold that is not graded


def grade(
    gold: GoldSet,
    outcomes: Sequence[Comparison | SameSenseError],
    signature: str,
    *,
    precision: float | None = None,
    worst: int = 10,
) -> Evaluation:
    """`outcomes` has one entry for each pair. `precision` asks for a threshold that reaches it."""
    check_precision(gold, precision)
    scored = _without_failures(gold, outcomes)
    correlations = correlate(scored)
    error = float(np.abs(scored.scores - scored.gold).mean())
    answer: Answer = {
        "count": len(scored),
        "skipped": gold.skipped + len(gold.pairs) - len(scored),
        "gold": gold.kind.value,
        "columns": gold.columns,
        "pearson": correlations.overall["pearson"],
        "spearman": correlations.overall["spearman"],
        "all_normalized": correlations.all_normalized,
        "weighted_mean": correlations.weighted_mean,
        "mean_absolute_error": statistics.figure(error) if scored.on_our_scale else None,
        "intervals": _intervals(scored),
        "datasets": correlations.datasets,
        "plot": plot(scored),
        "worst": [],
        "warnings": [*gold.warnings, *_pair_warnings(gold, outcomes), *correlations.warnings],
        "method": scored.results[0].method,
        "signature": signature,
    }
    passed = None
    if gold.kind is not GoldKind.GRADED:
        answer["binary"], passed, warnings = binary_figures(scored, precision)
        answer["warnings"] += warnings
    if gold.kind is GoldKind.VERDICT:
        _add_verdicts(answer, scored)
    answer["worst"] = worst_pairs(scored, passed, worst)
    answer["warnings"] += _sample_warnings(scored)
    return Evaluation(answer, scored, passed)


def check_precision(gold: GoldSet, precision: float | None) -> None:
    """Raises if a precision is asked for and the labels are not yes or no."""
    if precision is not None and gold.kind is GoldKind.GRADED:
        raise InvalidInputError(
            "A requested precision needs yes/no or verdict gold, and this gold is graded. "
            "Leave it out, or choose another gold column."
        )


def _without_failures(gold: GoldSet, outcomes: Sequence[Comparison | SameSenseError]) -> Scored:
    both = zip(gold.pairs, outcomes, strict=True)
    kept = [(pair, outcome) for pair, outcome in both if isinstance(outcome, Comparison)]
    if not kept:
        raise InvalidInputError(f"No pair could be scored. {gold.pairs[0].place}: {outcomes[0]}")
    pairs, results = zip(*kept, strict=True)
    return Scored(gold.kind, pairs, results)


def _intervals(scored: Scored) -> dict[str, list[float] | None]:
    measures = {
        "pearson": statistics.pearson(scored.scores, scored.gold),
        "spearman": statistics.spearman(scored.scores, scored.gold),
    }
    if scored.kind is not GoldKind.GRADED:
        measures["average_precision"] = statistics.average_precision(scored.scores, scored.yes)
    return {
        name: statistics.interval(statistics.bootstrap(statistic, len(scored)))
        for name, statistic in measures.items()
    }


def _add_verdicts(answer: Answer, scored: Scored) -> None:
    if scored.called_equivalent is None:
        answer["confusion"] = answer["verdicts"] = None
        answer["warnings"].append(
            f"No confusion table: {answer['method']} gives no verdicts. Use hybrid for one."
        )
        return
    answer["confusion"] = table = confusion_table(scored)
    answer["verdicts"] = figures = verdict_figures(scored, table, scored.called_equivalent)
    if absent := [verdict for verdict, recall in figures["recall"].items() if recall is None]:
        answer["warnings"].append(f"No recall for {listed(absent)}: no pair has that gold.")


def _pair_warnings(gold: GoldSet, outcomes: Sequence[Comparison | SameSenseError]) -> list[str]:
    places: dict[str, list[str]] = defaultdict(list)
    for pair, outcome in zip(gold.pairs, outcomes, strict=True):
        failed = isinstance(outcome, SameSenseError)
        for message in [f"Left out. {outcome}"] if failed else getattr(outcome, "warnings", ()):
            places[message].append(pair.place)
    warnings = [f"{listed(where)}: {message}" for message, where in places.items()]
    if (rest := len(warnings) - MOST_PAIR_WARNINGS) > 0:
        warnings[MOST_PAIR_WARNINGS:] = [f"{counted(rest, 'more warning')} about single pairs."]
    return warnings


def _sample_warnings(scored: Scored) -> list[str]:
    if len(scored) < SMALL_SAMPLE:
        no_intervals = len(scored) < statistics.FEWEST_TO_RESAMPLE
        return [
            f"The sample is tiny ({counted(len(scored), 'pair')}), so the figures are rough"
            f"{' and have no intervals' if no_intervals else ''}. Label 100 pairs or more."
        ]
    rarer = int(min(scored.yes.sum(), (~scored.yes).sum()))
    if scored.kind is not GoldKind.GRADED and 0 < rarer < SMALL_SAMPLE / 3:
        return [f"The rarer label has only {counted(rarer, 'pair')}, so the figures are rough."]
    return []
