"""An evaluation as plain text."""

from collections.abc import Iterator

from samesense.core.wording import printable
from samesense.jobs.evaluate import summary
from samesense.jobs.evaluate.figures import MethodFigures, MethodGap
from samesense.tables.gold import show_gold

LONGEST_TEXT = 300


def render(methods: summary.FiguresByMethod, gaps: list[MethodGap]) -> str:
    """The whole text. The tables come near its end, where the terminal leaves them in view."""
    blocks = [summary.outcome(methods)]
    blocks += [list(_worst(name, figures)) for name, figures in methods.items() if figures["worst"]]
    blocks.append([f"{summary.headline(methods)}."])
    blocks += [list(_table(table)) for table in summary.tables(methods, gaps)]
    blocks.append([f"Warning: {warning}" for warning in summary.warnings(methods)])
    blocks.append([figures["signature"] for figures in methods.values()])
    return "\n\n".join("\n".join(map(printable, lines)) for lines in blocks if lines)


def _table(table: summary.FigureTable) -> Iterator[str]:
    rows = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield table.title
    for row in rows:
        yield "  " + "  ".join(
            cell.ljust(width) if index < table.name_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
    if table.note:
        yield f"  {table.note}"


def _worst(name: str, figures: MethodFigures) -> Iterator[str]:
    yield f"Worst pairs of {name}"
    for pair in figures["worst"]:
        verdict = f", {pair['verdict']}" if pair["verdict"] else ""
        gold = show_gold(pair["gold"])
        mistake = f"{pair['mistake']}, " if pair["mistake"] else ""
        measure = "probability" if figures["method"] == "check" else "score"
        yield f"  {pair['place']}: {mistake}label {gold}, {measure} {pair['score']:.2f}{verdict}"
        for label, text in (("a", pair["a"]), ("b", pair["b"]), ("why", pair["explanation"])):
            if text:
                yield f"    {label}: {_shortened(text)}"


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}..."
