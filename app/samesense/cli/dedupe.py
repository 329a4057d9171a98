"""`samesense dedupe`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesense.cli.destination import Destination, optional_file
from samesense.cli.flags import with_flags
from samesense.cli.options import Format, OutputPath, ProfilePath, ReportPath, SchedulerAddress
from samesense.cli.terminal import tell
from samesense.core.wording import counted, quoted
from samesense.errors import InvalidInputError
from samesense.files.source import open_source
from samesense.jobs.options import DedupeOptions

if TYPE_CHECKING:
    from samesense.jobs.dedupe.result import DedupeResult

EXAMPLES = 3
LONGEST_EXAMPLE = 100


@with_flags
def dedupe(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A list or a sheet of texts, or - for standard input."),
    ],
    options: DedupeOptions,
    output: OutputPath = None,
    output_format: Format = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Find the rows that this other list already has."),
    ] = None,
    report: ReportPath = None,
    profile: ProfilePath = None,
    scheduler: SchedulerAddress = None,
) -> None:
    """Find the groups of duplicates in a list of texts.

    Keeps every row and column in order, and adds group, keep, probability and
    possible_duplicate_of. The first row of a group is the one to keep. A row is a duplicate only
    if that is sure, or reaches --min-probability. One that only may be is kept. With several
    --column flags, rows are duplicates only if none of those columns conflicts.
    """
    from samesense.cli.running import terminal_context
    from samesense.engine import as_profile
    from samesense.jobs.dedupe.job import run

    inputs = [file, against, profile]
    destination = Destination.of(output, output_format, inputs)
    with (
        terminal_context(file.name, scheduler) as context,
        optional_file(report, inputs) as page,
        open_source(file) as source,
        open_source(against) if against else nullcontext() as other,
    ):
        result = run(source, other, options, as_profile(profile), destination, context)
        if page:
            page.write(result.report())
    _summarise_groups(result)
    _summarise_possible(result)
    if result.error_count:
        raise InvalidInputError("some_rows_not_compared", rows=result.error_count)


def _summarise_groups(result: "DedupeResult") -> None:
    tell(
        f"{result.name}: {counted(result.duplicate_count, 'duplicate')} in "
        f"{counted(result.group_count, 'group')}, among {counted(result.count, 'row')} of "
        f"{quoted(result.columns['text'])}."
    )
    for group in result.groups[:EXAMPLES]:
        kept = group.keep.text
        other = next((row.text for row in group.duplicates if row.text != kept), kept)
        tell(f"  {kept[:LONGEST_EXAMPLE]}  =  {other[:LONGEST_EXAMPLE]}")


def _summarise_possible(result: "DedupeResult") -> None:
    if result.possible:
        count = counted(result.possible_count, "possible duplicate")
        tell(f"{result.name}: {count} kept, for a person to decide.")
    of_list = f" of {result.against}" if result.against else ""
    for row in result.possible[:EXAMPLES]:
        tell(
            f"  {row.of.text[:LONGEST_EXAMPLE]} (line {row.of.line}{of_list})  ?  "
            f"{row.text[:LONGEST_EXAMPLE]} (line {row.line})"
        )
