"""An evaluation as plain text."""

from collections.abc import Iterator

from samesense.core.wording import printable
from samesense.jobs.evaluate import summary
from samesense.jobs.evaluate.answer import Answer
from samesense.jobs.evaluate.significance import Gap
from samesense.tables.gold import show_gold

LONGEST_TEXT = 300


def render(answers: summary.Answers, gaps: list[Gap]) -> str:
    """The outcome comes first, and the tables last, where the terminal leaves them in view."""
    blocks = [summary.outcome(answers)]
    blocks += [list(_worst(name, answer)) for name, answer in answers.items() if answer["worst"]]
    blocks.append([f"{summary.headline(answers)}."])
    blocks += [list(_table(section)) for section in summary.sections(answers, gaps)]
    blocks.append([f"Warning: {warning}" for warning in summary.warnings(answers)])
    blocks.append([answer["signature"] for answer in answers.values()])
    return "\n\n".join("\n".join(map(printable, lines)) for lines in blocks if lines)


def _table(section: summary.Section) -> Iterator[str]:
    rows = [section.header, *section.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield section.title
    for row in rows:
        yield "  " + "  ".join(
            cell.ljust(width) if place < section.labels else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
    if section.note:
        yield f"  {section.note}"


def _worst(name: str, answer: Answer) -> Iterator[str]:
    yield f"Worst pairs of {name}"
    for pair in answer["worst"]:
        verdict = f", {pair['verdict']}" if pair["verdict"] else ""
        gold = show_gold(pair["gold"])
        mistake = f"{pair['mistake']}, " if pair["mistake"] else ""
        figure = "probability" if answer["method"] == "check" else "score"
        yield f"  {pair['place']}: {mistake}gold {gold}, {figure} {pair['score']:.2f}{verdict}"
        for label, text in (("a", pair["a"]), ("b", pair["b"]), ("why", pair["explanation"])):
            if text:
                yield f"    {label}: {text[:LONGEST_TEXT]}{'...' * (len(text) > LONGEST_TEXT)}"
