"""An evaluation's figures as tables of text, which the terminal and the report both show."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from samesense.core.wording import counted
from samesense.jobs.evaluate.figures import MethodFigures, MethodGap, SureFigures
from samesense.tables.gold import GoldKind

FiguresByMethod = Mapping[str, MethodFigures]

UNDEFINED = "-"
GOLD_NAMES = {"graded": "graded", "binary": "yes/no", "verdict": "verdict"}
SIGNIFICANT = {True: "yes", False: "no", None: "too few pairs"}
RATES = {
    "accuracy": "Right verdict",
    "balanced_accuracy": "Balanced accuracy, equivalent or not",
    "false_equivalent": "Non-equivalent called equivalent",
    "equivalent_called_conflict": "Equivalent called conflict",
    "related_or_more_called_conflict": "Related or says-more called conflict",
    "first_kind": "Conflicts with the right first kind",
}


class FigureTable(NamedTuple):
    """A table whose cells are already text."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    name_columns: int = 1  # the first so many columns hold names, and the others figures


def outcome(methods: FiguresByMethod, word: Callable[[str], str] = str) -> list[str]:
    """With yes/no labels: how many pairs are wrong, by which rule, and how often it was sure.

    `word` gives what the reader calls a method or a rule.
    """
    lines = []
    for name, figures in methods.items():
        if "binary" not in figures or not (binary := figures["binary"])["rules"]:
            continue
        [rule] = [each for each in binary["rules"] if each["name"] == binary["counted_rule"]]
        passed, failed = rule["wrongly_passed"], rule["wrongly_failed"]
        lead = f"{word(name)}: " if len(methods) > 1 else ""
        lines.append(
            f"{lead}{passed + failed:,} of {figures['count']:,} wrong: "
            f"{passed:,} wrongly passed, {failed:,} wrongly failed. "
            f"{'Best rule' if binary['recommended'] else 'Rule'}: {word(rule['name'])}."
        )
        if binary["sure"]:
            lines.append(lead + _how_often_sure(binary["sure"], figures["count"]))
    return lines


def _how_often_sure(sure: SureFigures, total: int) -> str:
    line = f"Sure of {sure['count']:,} of {total:,} ({_percent(sure['share'])})"
    if not sure["count"]:
        return f"{line}."
    return (
        f"{line}, and then right on {_percent(sure['accuracy'])}: "
        f"{sure['wrongly_passed']:,} wrongly passed, {sure['wrongly_failed']:,} wrongly failed."
    )


def headline(methods: FiguresByMethod) -> str:
    """What was evaluated: how many pairs, what sort of gold, and which columns."""
    figures = next(iter(methods.values()))
    parts = [f"{counted(figures['count'], 'pair')} with {GOLD_NAMES[figures['gold']]} labels"]
    if len(figures["datasets"]) > 1:
        parts.append(f" in {len(figures['datasets']):,} datasets")
    if "binary" in figures:
        yes = "equivalent" if figures["gold"] == GoldKind.VERDICT else "yes"
        parts.append(f", {figures['binary']['positives']:,} of them {yes}")
    if figures["skipped"]:
        parts.append(f"; {figures['skipped']:,} more skipped")
    if used := [
        f"'{name}' as {'label' if role == 'gold' else role}"
        for role, name in figures["columns"].items()
    ]:
        parts.append(f". Columns: {', '.join(used)}")
    return "".join(parts)


def tables(
    methods: FiguresByMethod, gaps: list[MethodGap], word: Callable[[str], str] = str
) -> list[FigureTable]:
    """The tables that apply to this sort of label, the main one first. `word` is as above."""
    first = next(iter(methods.values()))
    found = [_correlations(methods) if first["gold"] == GoldKind.GRADED else _decisions(methods)]
    found += [_sure(methods), _for_precision(methods), *_verdicts(methods, word), _gaps(gaps)]
    if len(first["datasets"]) > 1:
        found.append(_datasets(methods))
    return [_with_words(table, word) for table in found if table.rows]


def _with_words(table: FigureTable, word: Callable[[str], str]) -> FigureTable:
    rows = [[word(cell) for cell in row] for row in table.rows]
    return table._replace(header=[word(cell) for cell in table.header], rows=rows)


def warnings(methods: FiguresByMethod, word: Callable[[str], str] = str) -> list[str]:
    """Each warning once, with the method's name where not all methods have it."""
    shared = set.intersection(*(set(figures["warnings"]) for figures in methods.values()))
    found = (
        warning if warning in shared else f"{word(name)}: {warning}"
        for name, figures in methods.items()
        for warning in figures["warnings"]
    )
    return list(dict.fromkeys(found))


def _number(value: float | None, interval: list[float] | None = None) -> str:
    if value is None:
        return UNDEFINED
    return f"{value:.4f}" + (f" [{interval[0]:.3f}, {interval[1]:.3f}]" if interval else "")


def _p_value(value: float | None) -> str:
    return "<0.0001" if value is not None and round(value, 4) == 0 else _number(value)


def _correlations(methods: FiguresByMethod) -> FigureTable:
    first = next(iter(methods.values()))
    has_datasets, has_error = len(first["datasets"]) > 1, first["scale"] is not None
    header = ["Method", "Pearson", "Spearman"]
    if has_datasets:
        header = ["Method", "Pearson (ALL)", "Spearman", "ALLnorm", "Mean"]
    if first["scale"]:
        header.append("Mean error on {:g}-{:g}".format(*first["scale"]))
    rows = []
    for name, figures in methods.items():
        row = [
            name,
            _number(figures["pearson"], figures["intervals"]["pearson"]),
            _number(figures["spearman"], figures["intervals"]["spearman"]),
        ]
        if has_datasets:
            row += [_number(figures["all_normalized"]), _number(figures["weighted_mean"])]
        if has_error:
            row.append(_number(figures["mean_absolute_error"]))
        rows.append(row)
    return FigureTable("Agreement with the labels", header, rows, "Brackets hold 95% intervals.")


def _decisions(methods: FiguresByMethod) -> FigureTable:
    rows = [
        [
            name,
            rule["name"],
            *(_number(rule[key]) for key in ("balanced_accuracy", "precision", "recall", "f1")),
        ]
        for name, figures in methods.items()
        for rule in figures["binary"]["rules"]
        if rule["beats_chance"] or rule["threshold"] is None
    ]
    header = ["Method", "Passes if", "Balanced accuracy", "Precision", "Recall", "F1"]
    is_validated = all(figures["binary"]["cross_validated"] for figures in methods.values())
    note = "A threshold's figures are cross-validated." if is_validated else ""
    return FigureTable("Same or not", header, rows, note, name_columns=2)


def _sure(methods: FiguresByMethod) -> FigureTable:
    rows = []
    for name, figures in methods.items():
        if "binary" in figures and (sure := figures["binary"]["sure"]):
            shares = sure["share"], sure["accuracy"], sure["precision"], sure["recall"]
            rows.append([name, *map(_percent, shares)])
    header = ["Method", "Sure", "Then right", "Precision", "Recall"]
    return FigureTable("When it is sure", header, rows, "Precision and recall are of a sure yes.")


def _for_precision(methods: FiguresByMethod) -> FigureTable:
    rows = []
    for name, figures in methods.items():
        if "binary" in figures and (found := figures["binary"]["for_precision"]):
            values = found["threshold"], found["precision"], found["recall"]
            rows.append([name, f"{found['requested']:g}", *map(_number, values)])
    header = ["Method", "Requested", "Threshold", "Precision", "Recall"]
    return FigureTable("Threshold for the requested precision", header, rows)


def _verdicts(methods: FiguresByMethod, word: Callable[[str], str]) -> Iterator[FigureTable]:
    judged = {}
    for name, figures in methods.items():
        if verdicts := figures.get("verdicts"):
            judged[name] = verdicts
    if judged:
        rows = [
            [label, *(_percent(dict(verdicts)[key]) for verdicts in judged.values())]
            for key, label in RATES.items()
        ]
        yield FigureTable("Verdicts", ["Measure", *judged], rows)
    for name, verdicts in judged.items():
        table = methods[name].get("confusion") or {}
        rows = [
            [gold, *map(str, given.values()), _percent(verdicts["recall"][gold])]
            for gold, given in table.items()
        ]
        note = "Rows are the labels, columns what the method said."
        yield FigureTable(
            f"Confusion table of {word(name)}", ["Label", *table, "Recall"], rows, note
        )


def _gaps(gaps: list[MethodGap]) -> FigureTable:
    rows = [
        [
            gap["measure"].replace("_", " ").capitalize(),
            gap["best"],
            gap["other"],
            _number(gap["difference"], gap["interval"]),
            _p_value(gap["p_value"]),
            SIGNIFICANT[gap["significant"]],
        ]
        for gap in gaps
    ]
    header = ["Measure", "Best", "Against", "Gap", "p", "Significant"]
    note = "A paired bootstrap; p is corrected for the number of methods."
    return FigureTable("Is the gap real?", header, rows, note, name_columns=3)


def _datasets(methods: FiguresByMethod) -> FigureTable:
    rows = [
        [name, dataset, f"{part['count']:,}", _number(part["pearson"]), _number(part["spearman"])]
        for name, figures in methods.items()
        for dataset, part in figures["datasets"].items()
    ]
    return FigureTable(
        "By dataset", ["Method", "Dataset", "Pairs", "Pearson", "Spearman"], rows, name_columns=2
    )


def _percent(value: object) -> str:
    return f"{value:.1%}" if isinstance(value, float) else UNDEFINED
