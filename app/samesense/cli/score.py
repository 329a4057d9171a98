"""`samesense score`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from samesense.cli.destination import Destination
from samesense.cli.flags import with_flags
from samesense.cli.options import Format, OutputPath, ProfilePath, SchedulerAddress
from samesense.cli.terminal import tell
from samesense.core.wording import counted, quoted
from samesense.errors import InvalidInputError
from samesense.files.paths import STANDARD_STREAM
from samesense.files.source import open_source
from samesense.jobs.options import ScoreOptions
from samesense.tables import semeval
from samesense.tables.options import OutputFormat


@with_flags
def score(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="CSV, TSV, JSON (Lines), a workbook, a SemEval folder, or - for standard input.",
        ),
    ],
    options: ScoreOptions,
    output: OutputPath = None,
    output_format: Format = None,
    profile: ProfilePath = None,
    scheduler: SchedulerAddress = None,
) -> None:
    """Score every pair in a file.

    Keeps the file's columns and order, and adds score, verdict, differences, same, probability and
    sure. For a SemEval folder, OUT is a folder. To resume an interrupted run, give the command
    again.
    """
    from samesense.cli.running import terminal_context
    from samesense.engine import as_profile
    from samesense.jobs.score import run

    loaded, failed = as_profile(profile), 0
    with terminal_context(None, scheduler, options.method) as context, ExitStack() as outputs:
        if file.is_dir():
            destinations = _semeval_destinations(file, output, output_format, outputs)
        else:
            destinations = {file: Destination.of(output, output_format, [file, profile])}
        for path, destination in destinations.items():
            context.label = None if destination.is_screen else path.name
            with open_source(path) as source:
                result = run(source, options, loaded, destination, context)
            pairs = counted(result.done_count, "pair")
            a, b = quoted(result.columns["a"]), quoted(result.columns["b"])
            tell(f"{path.name}: scored {pairs}, comparing {a} with {b}.")
            failed += result.error_count
    if failed:
        raise InvalidInputError("some_rows_not_scored", rows=failed)


def _semeval_destinations(
    folder: Path, output: Path | None, chosen: OutputFormat | None, together: ExitStack
) -> dict[Path, Destination]:
    """An STS.output file in `output` for each STS.input file in `folder`."""
    if not (inputs := semeval.files_in(folder, semeval.INPUT)):
        raise InvalidInputError("folder_has_nothing_to_score", folder=folder)
    is_other_format = chosen not in (None, OutputFormat.SEMEVAL)
    if output is None or output == STANDARD_STREAM or output.is_file() or is_other_format:
        raise InvalidInputError("semeval_needs_output_folder")
    output.mkdir(parents=True, exist_ok=True)
    return {
        path: Destination(output / f"{semeval.OUTPUT}{name}.txt", OutputFormat.SEMEVAL, together)
        for name, path in inputs.items()
    }
