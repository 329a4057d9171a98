"""`samesense fit`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesense.cli.destination import Destination, optional_file
from samesense.cli.flags import with_flags
from samesense.cli.terminal import tell
from samesense.core.wording import counted, printable, quoted
from samesense.errors import InvalidInputError
from samesense.files.source import open_source
from samesense.jobs.options import FitOptions

if TYPE_CHECKING:
    from samesense.jobs.fit.job import FitResult

MOST_DOUBTFUL = 10
LONGEST_TEXT = 200


@with_flags
def fit(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="OUT", help="The profile, or the rows to label."),
    ],
    options: FitOptions,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Labelled rows. A glossary alone needs none."),
    ] = None,
    glossary: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of terms, with the columns a, b and same."),
    ] = None,
) -> None:
    """Learn what "the same" means in your domain, from your labels and your glossary."""
    from samesense.cli.running import terminal_context
    from samesense.jobs.fit import job, suggesting

    with open_source(glossary) if glossary else nullcontext() as terms:
        start = job.starting_profile(options.task, terms)
    if options.suggest:
        if not file:
            raise InvalidInputError("nothing_to_fit")
        destination = Destination.of(output, None, [file, glossary])
        with terminal_context("fit") as context, open_source(file) as source:
            suggestion = suggesting.run(source, start, options, destination, context)
        tell(
            f"Wrote {suggestion.suggested_count:,} of {counted(suggestion.count, 'row')} to "
            f"{output}. Put yes or no into the last column, and run `samesense fit` on it. "
            "For --max-error, label a random sample instead."
        )
        return
    with terminal_context("fit") as context, optional_file(output, [file, glossary]) as written:
        fitted, result = job.run([file] if file else None, start, options, context)
        assert written
        written.write(fitted.profile.to_json())
    lines = [*_doubtful_labels(result), *_figures(result)] if file else []
    terms_count = counted(result.glossary_count, "glossary row")
    lines.append(
        f"Wrote {output}, for the task {options.task}, with {terms_count}. Use it with --profile."
    )
    print("\n".join(map(printable, lines)))


def _doubtful_labels(result: "FitResult") -> list[str]:
    if not result.doubtful:
        return []
    lines = ["These labels look wrong:"]
    for row in result.doubtful[:MOST_DOUBTFUL]:
        label = "yes" if row.label else "no"
        lines.append(
            f"  {row.place}: labelled {label}, but the probability is {row.probability:.2f}"
        )
        lines += [f"    {text[:LONGEST_TEXT]}" for text in (row.a, row.b)]
    if rest := result.doubtful[MOST_DOUBTFUL:]:
        lines.append(f"  Also: {', '.join(row.place for row in rest)}")
    return [*lines, ""]


def _figures(result: "FitResult") -> list[str]:
    used = ", ".join(f"{quoted(name)} as {role}" for role, name in result.columns.items())
    lines = [f"{counted(result.count, 'row')}, {result.positives:,} of them yes. Columns: {used}."]
    if result.same_from is not None:
        lines.append(f"The labels are graded, so {result.same_from:g} or more counts as yes.")
    lines.append("          Balanced accuracy  Wrongly passed  Wrongly failed")
    for name, figures in (("Before", result.before), ("After", result.after)):
        assert figures
        accuracy, wrongly_passed, wrongly_failed = figures
        lines.append(f"  {name:6}  {accuracy:17.3f}  {wrongly_passed:14,}  {wrongly_failed:14,}")
    lines.append(
        "  Before is with no profile, and after with this one. Weights are cross-validated."
    )
    return [*lines, *(f"Warning: {warning}" for warning in result.warnings), *result.notes]
