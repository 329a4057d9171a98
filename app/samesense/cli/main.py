"""The `samesense` command: registers the subcommands and turns every failure into one line."""

import io
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated, NoReturn

import typer

from samesense.cli.terminal import report_error
from samesense.errors import SameSenseError
from samesense.version import __version__

FAILED, INTERRUPTED, PIPE_CLOSED = 1, 130, 141  # the last two as a shell reports those signals
BLAS_THREADS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for name in ("serve", "download", "compare", "score", "evaluate", "evaluate_alignment"):
    if find_spec(f"samesense.cli.{name}"):
        app.command()(getattr(import_module(f"samesense.cli.{name}"), name))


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


def main() -> NoReturn:
    _prepare_process()
    try:
        status = _run(sys.argv[1:] or ["--help"])
        sys.stdout.flush()  # a closed pipe or a full disk must show here, not at shutdown
    except typer.Exit as stop:
        status = stop.exit_code
    except BrokenPipeError:
        _discard_output()
        status = PIPE_CLOSED
    except (KeyboardInterrupt, typer.Abort):
        status = _fail("Interrupted.", INTERRUPTED)
    except Exception as error:
        if os.environ.get("SAMESENSE_TRACEBACK"):
            raise
        status = _fail(*_explain(error))
    sys.exit(status)


def _prepare_process() -> None:
    # BLAS reads these when NumPy loads. Our matrices are small, so more threads only spin.
    for variable in BLAS_THREADS:
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _run(arguments: list[str]) -> int:
    # Typer's own runner would print usage errors over several lines, and hide Ctrl-C from us.
    command = typer.main.get_command(app)
    with command.make_context("samesense", arguments) as context:
        command.invoke(context)
    return 0


def _explain(error: Exception) -> tuple[str, int]:
    """The message and the exit status."""
    if isinstance(error, SameSenseError):
        return str(error), FAILED
    if isinstance(error, typer.TyperException):
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "samesense"
        return f"{error.format_message()} (see `{command} --help`)", error.exit_code
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror}.", FAILED
    return (
        f"Unexpected {type(error).__name__}: {error}. Run again with SAMESENSE_TRACEBACK=1, "
        "and report it as a bug."
    ), FAILED


def _fail(message: str, status: int) -> int:
    try:
        sys.stdout.flush()
    except OSError:
        _discard_output()
    report_error(message)
    return status


def _discard_output() -> None:
    """Python flushes once more as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
