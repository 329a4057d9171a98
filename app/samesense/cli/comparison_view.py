"""Draws a Comparison for the terminal. Colour only repeats what the words say.

Users' text enters as `Text` objects alone, which rich never reads as markup or emoji codes.
"""

from collections.abc import Iterable, Iterator

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from samesense.cli.terminal import printable
from samesense.core.result import Comparison, Relation, Verdict
from samesense.core.text import Span

VERDICTS = {
    Verdict.EQUIVALENT: ("green", "either text can stand in for the other"),
    Verdict.A_SAYS_MORE: ("cyan", "a has all of b's content, and more"),
    Verdict.B_SAYS_MORE: ("cyan", "b has all of a's content, and more"),
    Verdict.CONFLICT: ("red", "the same statement with a decisive part changed"),
    Verdict.RELATED: ("yellow", "the same topic, another statement"),
    Verdict.UNRELATED: ("magenta", "different topics"),
}
RELATION_STYLES = {
    Relation.EQUIVALENT: "green",
    Relation.OPPOSITE: "red",
    Relation.A_MORE_SPECIFIC: "cyan",
    Relation.B_MORE_SPECIFIC: "cyan",
    Relation.SIMILAR: "yellow",
    Relation.RELATED: "yellow",
    Relation.UNMATCHED: "magenta",
}
DIFFERENCE_STYLE = "bold underline red"


def render(a: str, b: str, comparison: Comparison, *, details: bool = False) -> str:
    """The comparison as text: coloured if standard output is a terminal, and wrapped to fit."""
    console = Console(highlight=False)
    with console.capture() as capture:
        for section in _sections(a, b, comparison, details):
            console.print(section)
            console.print()
    lines = capture.get().rstrip().split("\n")
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _sections(a: str, b: str, comparison: Comparison, details: bool) -> Iterator[RenderableType]:
    yield _summary(comparison)
    differences = comparison.differences
    yield _table(
        [
            (Text("a", "bold"), _marked(a, (difference.a for difference in differences))),
            (Text("b", "bold"), _marked(b, (difference.b for difference in differences))),
        ]
    )
    if differences:
        rows = [(Text(each.kind, "red"), Text(printable(each.message))) for each in differences]
        yield _titled("Differences", _table(rows))
    if comparison.rewordings:
        rows = [
            (Text("harmless", "green"), Text(printable(each.message)))
            for each in comparison.rewordings
        ]
        yield _titled("Rewordings", _table(rows))
    if comparison.links:
        yield _titled("Alignment", _links(comparison))
    if details:
        coverage = comparison.coverage
        shares = [(Text("a"), Text(f"{coverage.a:.0%}")), (Text("b"), Text(f"{coverage.b:.0%}"))]
        yield _titled("Coverage", _table(shares))
        terms = [(Text(term.name), Text(f"{term.value: .4f}")) for term in comparison.breakdown]
        yield _titled("Breakdown", _table(terms))


def _summary(comparison: Comparison) -> Table:
    score = Text.assemble((f"{comparison.score:.2f}", "bold"), f" of 5 ({comparison.method})")
    rows = [(Text("Score"), score)]
    if comparison.verdict:
        colour, meaning = VERDICTS[comparison.verdict]
        verdict = Text.assemble((comparison.verdict.value, f"bold {colour}"), f": {meaning}")
        rows.append((Text("Verdict"), verdict))
    if comparison.probability is not None:
        answer = Text.assemble(("yes" if comparison.same else "no", "bold"))
        answer.append(f" (probability {comparison.probability:.2f}), ")
        answer.append(Text("sure") if comparison.sure else Text("not sure", "bold yellow"))
        rows.append((Text("Same"), answer))
    rows += [(Text("Warning", "yellow"), Text(printable(each))) for each in comparison.warnings]
    return _table(rows)


def _marked(text: str, spans: Iterable[Span | None]) -> Text:
    """The text with the spans highlighted. It is cut first, since escaping moves the offsets."""
    marked, done = Text(), 0
    for span in sorted(filter(None, spans), key=lambda span: span.start):
        start, end = max(done, span.start), max(done, span.end)
        marked.append(printable(text[done:start]))
        marked.append(printable(text[start:end]), DIFFERENCE_STYLE)
        done = end
    return marked.append(printable(text[done:]))


def _links(comparison: Comparison) -> Table:
    rows = [tuple(Text(heading, "dim") for heading in ("a", "b", "relation", "score"))]
    for link in comparison.links:
        score = "" if link.relation is Relation.UNMATCHED else f"{link.score:.1f}"
        cells = (_joined(link.a), _joined(link.b), link.relation.value, score)
        rows.append(tuple(Text(cell, RELATION_STYLES[link.relation]) for cell in cells))
    return _table(rows)


def _joined(spans: Iterable[Span]) -> str:
    return printable(" ... ".join(span.text for span in spans))


def _table(rows: Iterable[tuple[Text, ...]]) -> Table:
    rows = list(rows)
    # Folded, because rich would otherwise cut a long word short.
    columns = (Column(overflow="fold") for _ in (rows[0] if rows else ()))
    table = Table(*columns, box=None, show_header=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    return table


def _titled(title: str, table: Table) -> Group:
    return Group(Text(title, "bold"), Padding.indent(table, 2))
