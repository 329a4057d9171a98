"""The entry of the `samesense` command: turns every failure into one line and an exit status."""

import io
import os
import sys
from typing import NoReturn

from samesense.cli.terminal import report_error
from samesense.core.messages import Message
from samesense.errors import SameSenseError

FAILED, INTERRUPTED, PIPE_CLOSED = 1, 130, 141  # the last two as a shell reports those signals
DIFF_FAILED = 2  # as with diff(1), since 1 says that the meaning changed
BLAS_THREADS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def main() -> NoReturn:
    """Runs the command that `sys.argv` names, and exits."""
    try:
        _prepare_process()
        # Imported here, so that an early Ctrl-C is caught too.
        from samesense.cli.commands import run

        status = run(sys.argv[1:])
        sys.stdout.flush()  # a closed pipe or a full disk must show here, not at shutdown
    except BrokenPipeError:
        _discard_output()
        status = PIPE_CLOSED
    except KeyboardInterrupt:
        status = _fail(Message("interrupted"), INTERRUPTED)
    except Exception as error:
        if os.environ.get("SAMESENSE_TRACEBACK"):
            raise
        status = _fail(_explain(error), DIFF_FAILED if sys.argv[1:2] == ["diff"] else FAILED)
    sys.exit(status)


def _prepare_process() -> None:
    # BLAS reads these when NumPy loads. Our matrices are small, so more threads only spin.
    for variable in BLAS_THREADS:
        os.environ.setdefault(variable, "1")
    if sys.stdout is None:  # started with it closed, as some service managers do
        sys.stdout = io.TextIOWrapper(io.FileIO(os.devnull, "w"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _explain(error: Exception) -> str:
    if isinstance(error, SameSenseError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror}."
    return Message("unexpected_error", type=type(error).__name__, detail=str(error))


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
