"""Whether the gap between two methods is more than the luck of the sample: a paired bootstrap."""

import math
from collections.abc import Iterator, Mapping

from samesense.jobs.evaluate import statistics
from samesense.jobs.evaluate.figures import MethodGap
from samesense.jobs.evaluate.grading import SMALL_SAMPLE
from samesense.jobs.evaluate.scored import ScoredPairs
from samesense.jobs.evaluate.statistics import Statistic
from samesense.tables.gold import GoldKind

SIGNIFICANCE_LEVEL = 0.05


def gaps(methods: Mapping[str, ScoredPairs]) -> list[MethodGap]:
    """For each measure, the best method against every other, on the pairs that all scored."""
    shared = set.intersection(*(set(scored.pairs) for scored in methods.values()))
    if len(methods) < 2 or len(shared) < 2:
        return []
    by_measure: dict[str, dict[str, Statistic]] = {}
    for name, scored in methods.items():
        common = scored.only(shared)
        for measure, statistic in _measures(common):
            if statistics.measure(statistic, len(common)) is not None:
                by_measure.setdefault(measure, {})[name] = statistic
    return [
        gap
        for measure, by_method in by_measure.items()
        for gap in _against_best(measure, by_method, len(shared))
    ]


def _measures(scored: ScoredPairs) -> Iterator[tuple[str, Statistic]]:
    if scored.kind is GoldKind.GRADED:
        yield "pearson", statistics.pearson(scored.scores, scored.gold)
        yield "spearman", statistics.spearman(scored.scores, scored.gold)
        return
    yield "average_precision", statistics.average_precision(scored.scores, scored.yes)
    if (called := scored.called_equivalent) is not None:
        yield "balanced_accuracy", statistics.balanced_accuracy(called, scored.yes)


def _against_best(measure: str, methods: dict[str, Statistic], count: int) -> Iterator[MethodGap]:
    values = {name: statistics.measure(method, count) or 0 for name, method in methods.items()}
    best, *others = sorted(values, key=lambda name: -values[name])
    # Bonferroni over all pairs of methods, since the data chose which one is the best.
    tests = math.comb(len(methods), 2)
    for other in others:
        difference = round(values[best] - values[other], statistics.DECIMALS)
        resampled = statistics.bootstrap(_minus(methods[best], methods[other]), count)
        p_value = None
        if resampled is not None and count >= SMALL_SAMPLE:
            z_score = difference / max(float(resampled.std()), statistics.TINY)
            p_value = statistics.figure(min(1, tests * math.erfc(z_score / math.sqrt(2))))
        yield {
            "measure": measure,
            "best": best,
            "other": other,
            "difference": difference,
            "interval": statistics.interval(resampled),
            "p_value": p_value,
            "significant": None if p_value is None else p_value < SIGNIFICANCE_LEVEL,
        }


def _minus(first: Statistic, second: Statistic) -> Statistic:
    return lambda weights: first(weights) - second(weights)
