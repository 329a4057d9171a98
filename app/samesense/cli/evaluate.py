"""`samesense evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from samesense.cli.destination import Destination, optional_file
from samesense.cli.flags import with_flags
from samesense.cli.options import AsJson, ProfilePath, ReportPath
from samesense.jobs.options import EvaluateOptions


@with_flags
def evaluate(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="Labelled files (CSV, TSV, JSON, JSON Lines, a workbook) or SemEval folders. "
            "Add a folder of STS.output.* files to grade that run.",
        ),
    ],
    options: EvaluateOptions,
    as_json: AsJson = False,
    report: ReportPath = None,
    mistakes: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write every wrong row to this file.")
    ] = None,
    profile: ProfilePath = None,
) -> None:
    """Find which method and threshold suit your labelled pairs."""
    from samesense.cli.evaluate_view import render
    from samesense.cli.running import terminal_context
    from samesense.engine import as_profile
    from samesense.jobs.evaluate.job import run

    inputs = [*paths, profile]
    wrong_rows = Destination.of(mistakes, None, inputs) if mistakes else None
    with terminal_context("evaluate") as context, optional_file(report, inputs) as page:
        result = run(paths, options, as_profile(profile), context, mistakes=wrong_rows)
        if page:
            page.write(result.report())
    print(
        json.dumps(result.to_dict(), indent=2) if as_json else render(result.figures, result.gaps)
    )
