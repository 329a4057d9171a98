"""From labelled pairs and a method's results to the figures. It reads and scores nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from samesense.core.messages import Message, joined
from samesense.core.result import Comparison
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.evaluate import statistics
from samesense.jobs.evaluate.confusion import confusion_table, verdict_figures
from samesense.jobs.evaluate.correlations import correlate
from samesense.jobs.evaluate.figures import MethodFigures
from samesense.jobs.evaluate.scored import ScoredPairs
from samesense.jobs.evaluate.thresholds import binary_figures
from samesense.jobs.evaluate.worst import plot, worst_pairs
from samesense.tables.gold import GoldKind, GoldSet

SMALL_SAMPLE = 30  # with fewer pairs, the figures are rough
FEWEST_OF_A_LABEL = 10
MOST_PAIR_WARNINGS = 20


@dataclass(frozen=True)
class Evaluation:
    """One method's figures, and the results that they were computed from."""

    answer: MethodFigures
    scored: ScoredPairs
    passed: statistics.Flags | None  # by `binary.counted_rule`; None for graded gold


def grade(
    gold: GoldSet,
    outcomes: Sequence[Comparison | SameSenseError],
    signature: str,
    *,
    precision: float | None = None,
    worst: int = 10,
) -> Evaluation:
    """Grades `outcomes`, which has a result or an error for each of the gold's pairs.

    `precision` asks for a threshold that reaches it, and `worst` for so many of the worst pairs.
    """
    check_precision(gold, precision)
    scored = _without_failures(gold, outcomes)
    correlations = correlate(scored)
    error = None if scored.distances is None else statistics.figure(float(scored.distances.mean()))
    figures: MethodFigures = {
        "count": len(scored),
        "skipped": gold.skipped + len(gold.pairs) - len(scored),
        "gold": gold.kind.value,
        "columns": gold.columns,
        "pearson": correlations.overall["pearson"],
        "spearman": correlations.overall["spearman"],
        "all_normalized": correlations.all_normalized,
        "weighted_mean": correlations.weighted_mean,
        "mean_absolute_error": error,
        "scale": list(scored.scale) if scored.scale else None,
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
        figures["binary"], passed, warnings = binary_figures(scored, precision)
        figures["warnings"] += warnings
    if gold.kind is GoldKind.VERDICT:
        _add_verdicts(figures, scored)
    figures["worst"] = worst_pairs(scored, passed, worst)
    figures["warnings"] += _sample_warnings(scored)
    return Evaluation(figures, scored, passed)


def check_precision(gold: GoldSet, precision: float | None) -> None:
    """Raises if a precision is asked for and the labels are not yes or no."""
    if precision is not None and gold.kind is GoldKind.GRADED:
        raise InvalidInputError("precision_needs_yes_or_no")


def _without_failures(
    gold: GoldSet, outcomes: Sequence[Comparison | SameSenseError]
) -> ScoredPairs:
    both = zip(gold.pairs, outcomes, strict=True)
    kept = [(pair, outcome) for pair, outcome in both if isinstance(outcome, Comparison)]
    if not kept:
        first = outcomes[0]
        assert isinstance(first, SameSenseError)
        raise InvalidInputError("no_pair_scored", problem=first.message.at(gold.pairs[0].place))
    pairs, results = zip(*kept, strict=True)
    return ScoredPairs(gold.kind, pairs, results, gold.scale)


def _intervals(scored: ScoredPairs) -> dict[str, list[float] | None]:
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


def _add_verdicts(figures: MethodFigures, scored: ScoredPairs) -> None:
    if scored.called_equivalent is None:
        figures["confusion"] = figures["verdicts"] = None
        figures["warnings"].append(Message("no_confusion_table", method=figures["method"]))
        return
    figures["confusion"] = table = confusion_table(scored)
    figures["verdicts"] = verdicts = verdict_figures(scored, table, scored.called_equivalent)
    if absent := [verdict for verdict, recall in verdicts["recall"].items() if recall is None]:
        figures["warnings"].append(Message("no_recall", verdicts=absent))


def _pair_warnings(gold: GoldSet, outcomes: Sequence[Comparison | SameSenseError]) -> list[Message]:
    """Each distinct warning once, opened by the places of all the pairs that it is about."""
    places: dict[Message, list[str]] = defaultdict(list)
    for pair, outcome in zip(gold.pairs, outcomes, strict=True):
        if isinstance(outcome, SameSenseError):
            places[Message("pair_left_out", problem=outcome.message)].append(pair.place)
        else:
            for warning in outcome.warnings:
                places[joined(warning)].append(pair.place)
    warnings = [
        warning.at(Message("pair_places", where=where)) for warning, where in places.items()
    ]
    shown, rest = warnings[:MOST_PAIR_WARNINGS], warnings[MOST_PAIR_WARNINGS:]
    return [*shown, Message("more_pair_warnings", count=len(rest))] if rest else shown


def _sample_warnings(scored: ScoredPairs) -> list[Message]:
    if len(scored) < statistics.FEWEST_TO_RESAMPLE:
        return [Message("sample_too_small_for_intervals", pairs=len(scored))]
    if len(scored) < SMALL_SAMPLE:
        return [Message("sample_is_tiny", pairs=len(scored))]
    rarer = statistics.rarer_count(scored.yes)
    if scored.kind is not GoldKind.GRADED and 0 < rarer < FEWEST_OF_A_LABEL:
        return [Message("label_is_rare", pairs=rarer)]
    return []
