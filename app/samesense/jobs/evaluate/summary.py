"""An evaluation's figures as tables of text, which the terminal and the report both show."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from samesense.core.wording import counted
from samesense.jobs.evaluate.answer import Answer, SureFigures
from samesense.jobs.evaluate.significance import Gap
from samesense.tables.gold import GoldKind

Answers = Mapping[str, Answer]  # by method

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


class Section(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    labels: int = 1  # how many columns hold names rather than figures


def outcome(answers: Answers) -> list[str]:
    """With yes/no gold: how many pairs are wrong, which rule to use, and how often it was sure."""
    lines = []
    for name, answer in answers.items():
        if "binary" not in answer or not (rules := answer["binary"]["rules"]):
            continue
        passed, failed = rules[0]["wrongly_passed"], rules[0]["wrongly_failed"]
        line = (
            f"{passed + failed:,} of {answer['count']:,} wrong: "
            f"{passed:,} wrongly passed, {failed:,} wrongly failed"
        )
        line += "." if rules[0]["threshold"] is None else f", at {rules[0]['name']}."
        if best := answer["binary"]["recommended"]:
            line += f" Best rule: {best}."
        lead = f"{name}: " if len(answers) > 1 else ""
        lines.append(lead + line)
        if sure := answer["binary"]["sure"]:
            lines.append(lead + _how_often_sure(sure, answer["count"]))
    return lines


def _how_often_sure(sure: SureFigures, total: int) -> str:
    line = f"Sure of {sure['count']:,} of {total:,} ({_percent(sure['share'])})"
    if not sure["count"]:
        return f"{line}."
    return (
        f"{line}, and then right on {_percent(sure['accuracy'])}: "
        f"{sure['wrongly_passed']:,} wrongly passed, {sure['wrongly_failed']:,} wrongly failed."
    )


def headline(answers: Answers) -> str:
    answer = next(iter(answers.values()))
    parts = [f"{counted(answer['count'], 'pair')} with {GOLD_NAMES[answer['gold']]} gold"]
    if len(answer["datasets"]) > 1:
        parts.append(f" in {len(answer['datasets']):,} datasets")
    if "binary" in answer:
        yes = "equivalent" if answer["gold"] == GoldKind.VERDICT else "yes"
        parts.append(f", {answer['binary']['positives']:,} of them {yes}")
    if answer["skipped"]:
        parts.append(f"; {answer['skipped']:,} more skipped")
    if used := [f"'{name}' as {role}" for role, name in answer["columns"].items()]:
        parts.append(f". Columns: {', '.join(used)}")
    return "".join(parts)


def sections(answers: Answers, gaps: list[Gap]) -> list[Section]:
    first = next(iter(answers.values()))
    found = [_correlations(answers) if first["gold"] == GoldKind.GRADED else _decisions(answers)]
    found += [_sure(answers), _for_precision(answers), *_verdicts(answers), _gaps(gaps)]
    if len(first["datasets"]) > 1:
        found.append(_datasets(answers))
    return [section for section in found if section.rows]


def warnings(answers: Answers) -> list[str]:
    """Each once, with the method's name where it does not hold for all."""
    found = (
        text if all(text in other["warnings"] for other in answers.values()) else f"{name}: {text}"
        for name, answer in answers.items()
        for text in answer["warnings"]
    )
    return list(dict.fromkeys(found))


def number(value: float | None, interval: list[float] | None = None) -> str:
    if value is None:
        return UNDEFINED
    return f"{value:.4f}" + (f" [{interval[0]:.3f}, {interval[1]:.3f}]" if interval else "")


def _correlations(answers: Answers) -> Section:
    first = next(iter(answers.values()))
    several, on_scale = len(first["datasets"]) > 1, first["mean_absolute_error"] is not None
    header = ["Method", "Pearson (ALL)" if several else "Pearson", "Spearman"]
    header += ["ALLnorm", "Mean"] * several + ["Mean error"] * on_scale
    rows = [
        [
            name,
            number(answer["pearson"], answer["intervals"]["pearson"]),
            number(answer["spearman"], answer["intervals"]["spearman"]),
            *[number(answer["all_normalized"]), number(answer["weighted_mean"])] * several,
            *[number(answer["mean_absolute_error"])] * on_scale,
        ]
        for name, answer in answers.items()
    ]
    return Section("Agreement with the gold", header, rows, "Brackets hold 95% intervals.")


def _decisions(answers: Answers) -> Section:
    rows = [
        [
            name,
            rule["name"],
            *(number(rule[key]) for key in ("balanced_accuracy", "precision", "recall", "f1")),
        ]
        for name, answer in answers.items()
        for rule in answer["binary"]["rules"]
        if rule["beats_chance"] or rule["threshold"] is None
    ]
    header = ["Method", "Passes if", "Balanced accuracy", "Precision", "Recall", "F1"]
    is_checked = all(answer["binary"]["cross_validated"] for answer in answers.values())
    note = "A threshold's figures are cross-validated." if is_checked else ""
    return Section("Same or not", header, rows, note, labels=2)


def _sure(answers: Answers) -> Section:
    rows = [
        [name, *map(_percent, (sure["share"], sure["accuracy"], sure["precision"], sure["recall"]))]
        for name, answer in answers.items()
        if "binary" in answer and (sure := answer["binary"]["sure"])
    ]
    header = ["Method", "Sure", "Then right", "Precision", "Recall"]
    return Section("When it is sure", header, rows, "Precision and recall are of a sure yes.")


def _for_precision(answers: Answers) -> Section:
    rows = [
        [name, f"{found['requested']:g}"]
        + [number(value) for value in (found["threshold"], found["precision"], found["recall"])]
        for name, answer in answers.items()
        if "binary" in answer and (found := answer["binary"]["for_precision"])
    ]
    header = ["Method", "Requested", "Threshold", "Precision", "Recall"]
    return Section("Threshold for the requested precision", header, rows)


def _verdicts(answers: Answers) -> Iterator[Section]:
    judged = {name: found for name, answer in answers.items() if (found := answer.get("verdicts"))}
    if judged:
        rows = [
            [label, *(_percent(dict(figures)[key]) for figures in judged.values())]
            for key, label in RATES.items()
        ]
        yield Section("Verdicts", ["Measure", *judged], rows)
    for name, figures in judged.items():
        table = answers[name].get("confusion") or {}
        rows = [
            [gold, *map(str, given.values()), _percent(figures["recall"][gold])]
            for gold, given in table.items()
        ]
        note = "Rows are the gold, columns what the method said."
        yield Section(f"Confusion table of {name}", ["Gold", *table, "Recall"], rows, note)


def _gaps(gaps: list[Gap]) -> Section:
    rows = [
        [
            gap["measure"].replace("_", " ").capitalize(),
            gap["best"],
            gap["other"],
            number(gap["difference"], gap["interval"]),
            number(gap["p_value"]).replace("0.0000", "<0.0001"),
            SIGNIFICANT[gap["significant"]],
        ]
        for gap in gaps
    ]
    header = ["Measure", "Best", "Against", "Gap", "p", "Significant"]
    note = "A paired bootstrap; p is corrected for the number of methods."
    return Section("Is the gap real?", header, rows, note, labels=3)


def _datasets(answers: Answers) -> Section:
    rows = [
        [name, dataset, f"{part['count']:,}", number(part["pearson"]), number(part["spearman"])]
        for name, answer in answers.items()
        for dataset, part in answer["datasets"].items()
    ]
    return Section(
        "By dataset", ["Method", "Dataset", "Pairs", "Pearson", "Spearman"], rows, labels=2
    )


def _percent(value: object) -> str:
    return f"{value:.1%}" if isinstance(value, float) else UNDEFINED
