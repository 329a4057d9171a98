"""`samesense check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesense.cli.destination import Destination
from samesense.cli.flags import with_flags
from samesense.cli.options import Format, OutputPath, ProfilePath, SchedulerAddress
from samesense.cli.terminal import tell
from samesense.core.messages import Message
from samesense.core.wording import counted, quoted
from samesense.errors import InvalidInputError
from samesense.files.source import open_source
from samesense.jobs.options import CheckOptions

if TYPE_CHECKING:
    from samesense.jobs.check.job import CheckResult


@with_flags
def check(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="CSV, TSV, JSON, JSON Lines, a workbook, or - for standard input."
        ),
    ],
    options: CheckOptions,
    output: OutputPath = None,
    output_format: Format = None,
    points: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Key points that a full answer makes, one on each line."),
    ] = None,
    min_pass_rate: Annotated[
        float | None,
        typer.Option(metavar="SHARE", min=0, max=1, help="Exit with 1 below this, such as 0.9."),
    ] = None,
    profile: ProfilePath = None,
    scheduler: SchedulerAddress = None,
) -> None:
    """Check every answer in a file against its references, its sources, or both.

    Keeps the file's columns and order, and adds passed, probability, reason, sure, and the
    sentences that are unsupported or unchecked; with key points also a mark. A quiz with numbered
    columns, such as Response 1 and Right answer 1, gets these for each question, and the pupil's
    mark. To resume an interrupted run, give the same command again.
    """
    from samesense.cli.running import terminal_context
    from samesense.engine import as_profile
    from samesense.jobs.check.job import run
    from samesense.tables.lists import read_points

    destination = Destination.of(output, output_format, [file, points, profile])
    if points:
        with open_source(points) as source:
            options = CheckOptions.of(**options.model_dump() | {"points": read_points(source)})
    label = None if destination.is_screen else file.name
    with open_source(file) as source, terminal_context(label, scheduler) as context:
        result = run(source, options, as_profile(profile), destination, context)
    _summarise(file.name, result)
    if result.error_count:
        raise InvalidInputError("some_rows_not_checked", rows=result.error_count)
    if min_pass_rate is not None and result.pass_rate < min_pass_rate:
        tell(Message("pass_rate_too_low", wanted=min_pass_rate))
        raise typer.Exit(1)


def _summarise(name: str, result: "CheckResult") -> None:
    not_sure = f"{result.not_sure_count:,} not sure"
    if result.not_sure_count:
        passed, failed = result.passed_not_sure_count, result.failed_not_sure_count
        not_sure += f" ({passed:,} passed, {failed:,} failed)"
    used = ", ".join(f"{quoted(column)} as the {role}" for role, column in result.columns.items())
    tell(
        f"{name}: {result.passed_count:,} of {counted(result.count, 'answer')} passed "
        f"({result.pass_rate:.1%}). {not_sure}. Read {used}."
    )
    if result.questions:
        each = (f"{number}: {result.passed_by_question[number]:,}" for number in result.questions)
        pupils = counted(result.count // len(result.questions), "row")
        tell(f"{name}: a quiz of {pupils}. Passes by question: {', '.join(each)}.")
    if "sources" in result.columns:
        unsupported = f"{counted(result.unsupported_count, 'answer')} had an unsupported claim"
        if result.without_sources_count:
            unsupported += f", and {result.without_sources_count:,} had no sources to check"
        tell(f"{name}: {unsupported}.")
