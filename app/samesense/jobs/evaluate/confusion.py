"""For verdict gold: the confusion table, and the rates that matter to someone who acts on one."""

from samesense.core.result import Verdict
from samesense.jobs.evaluate.figures import VerdictFigures
from samesense.jobs.evaluate.scored import ScoredPairs
from samesense.jobs.evaluate.statistics import Flags, balanced_accuracy, measure, share

Confusion = dict[str, dict[str, int]]  # gold verdict, then given verdict

NOT_EQUIVALENT: list[Verdict] = [
    verdict for verdict in Verdict if verdict is not Verdict.EQUIVALENT
]
RELATED_OR_MORE = [Verdict.RELATED, Verdict.A_SAYS_MORE, Verdict.B_SAYS_MORE]


def confusion_table(scored: ScoredPairs) -> Confusion:
    """How often each gold verdict got each of the method's verdicts."""
    table = {gold.value: {given.value: 0 for given in Verdict} for gold in Verdict}
    for pair, result in scored:
        table[str(pair.gold)][str(result.verdict)] += 1
    return table


def verdict_figures(
    scored: ScoredPairs, table: Confusion, called_equivalent: Flags
) -> VerdictFigures:
    """The accuracy, each verdict's recall, and the rates of the costly mistakes."""

    def rate(golds: list[Verdict], given: Verdict) -> float | None:
        rows = [table[gold] for gold in golds]
        return share(sum(row[given] for row in rows), sum(sum(row.values()) for row in rows))

    balanced = balanced_accuracy(called_equivalent, scored.yes)
    return {
        "accuracy": share(sum(table[verdict][verdict] for verdict in Verdict), len(scored)),
        "balanced_accuracy": measure(balanced, len(scored)),
        "false_equivalent": rate(NOT_EQUIVALENT, Verdict.EQUIVALENT),
        "recall": {verdict.value: rate([verdict], verdict) for verdict in Verdict},
        "equivalent_called_conflict": rate([Verdict.EQUIVALENT], Verdict.CONFLICT),
        "related_or_more_called_conflict": rate(RELATED_OR_MORE, Verdict.CONFLICT),
        "first_kind": _first_kind(scored),
    }


def _first_kind(scored: ScoredPairs) -> float | None:
    """The share of gold conflicts whose first difference is of the labelled kind.

    A conflict for which no difference was found counts as wrong.
    """
    right = [
        bool(result.differences) and result.differences[0].kind == pair.kind
        for pair, result in scored
        if pair.gold is Verdict.CONFLICT and pair.kind
    ]
    return share(sum(right), len(right))
