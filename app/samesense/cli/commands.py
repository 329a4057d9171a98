"""The subcommands, and the reading of their arguments."""

from typing import Annotated

import typer

from samesense.cli.check import check
from samesense.cli.compare import compare
from samesense.cli.dedupe import dedupe
from samesense.cli.diff import diff
from samesense.cli.download import download
from samesense.cli.evaluate import evaluate
from samesense.cli.evaluate_alignment import evaluate_alignment
from samesense.cli.fit import fit
from samesense.cli.score import score
from samesense.cli.serve import serve
from samesense.cli.terminal import report_error
from samesense.core.version import __version__

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for subcommand in (
    serve,
    download,
    compare,
    score,
    check,
    dedupe,
    diff,
    fit,
    evaluate,
    evaluate_alignment,
):
    app.command()(subcommand)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"samesense {__version__}")
        raise typer.Exit


@app.callback()
def _samesense(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """How close two English texts are in meaning, whether they mean the same, and what differs."""


def run(arguments: list[str]) -> int:
    """Runs a command line and returns its exit status. A usage error takes one line."""
    command = typer.main.get_command(app)
    try:
        with command.make_context("samesense", arguments or ["--help"]) as context:
            command.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    except typer.TyperException as error:
        command_path = getattr(getattr(error, "ctx", None), "command_path", "samesense")
        report_error(f"{error.format_message()} (see `{command_path} --help`)")
        return error.exit_code
    return 0
