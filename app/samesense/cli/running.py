"""A command's context: its engine or cluster, its progress bar, and a clean end on a signal."""

import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from tqdm import tqdm

from samesense.core.context import Stage
from samesense.core.options import DEFAULT_METHOD
from samesense.core.wording import printable
from samesense.jobs.cluster import Cluster, on_cluster
from samesense.jobs.context import JobContext, Work
from samesense.library import Engine
from samesense.settings import Settings

MOST_THREADS = 4  # the models' small products gain nothing from more
LOG_SECONDS = 10


def load_engine() -> Engine:
    """A command has the machine to itself, so by default its models use several cores."""
    settings = Settings.load()
    if "threads" not in settings.model_fields_set:
        settings = settings.model_copy(update={"threads": min(MOST_THREADS, os.cpu_count() or 1)})
    return Engine(settings)


class TerminalContext(JobContext):
    """Shows a job's progress and warnings on standard error."""

    def __init__(self, label: str | None, cluster: Cluster | None) -> None:
        super().__init__(load_engine())
        self.label = label  # of the progress bar; without one there is no bar
        self._cluster = cluster
        self._bar: tqdm[Any] | None = None

    def map(self, work: Work, batches: Iterable[list[Any]]) -> Iterator[list[Any]]:
        """On the cluster, if there is one."""
        return self._cluster.map(work, batches) if self._cluster else super().map(work, batches)

    def begin(self, stage: Stage, total: int | None = None, done: int = 0) -> None:
        """Only the comparing takes long enough for a bar."""
        super().begin(stage, total, done)
        self.close_bar()
        if stage is Stage.COMPARING and total and self.label:
            self._bar = _bar(printable(self.label), total, done)

    def advance(self, done: int) -> None:
        """Moves the bar."""
        super().advance(done)
        if self._bar is not None:
            self._bar.update(done - self._bar.n)

    def warn(self, message: str) -> None:
        """Prints a line that does not break the bar."""
        # On a terminal the bar is drawn again below the message. A log needs no such copy.
        write = tqdm.write if sys.stderr.isatty() else print
        write(printable(message), file=sys.stderr)

    def close_bar(self) -> None:
        """Takes the bar off the screen."""
        if self._bar is not None:
            self._bar.close()
            self._bar = None


@contextmanager
def terminal_context(
    label: str | None, scheduler: str | None = None, method: str = DEFAULT_METHOD
) -> Iterator[TerminalContext]:
    """The context for one command. Given a Dask `scheduler`, its batches run on that cluster."""
    with _sigterm_as_interrupt(), ExitStack() as stack:
        cluster = stack.enter_context(on_cluster(scheduler, method)) if scheduler else None
        context = TerminalContext(label, cluster)
        stack.callback(context.close_bar)
        yield context


def _bar(label: str, total: int, done: int) -> "tqdm[Any]":
    if sys.stderr.isatty():
        return tqdm(desc=label, total=total, initial=done, leave=False, unit=" rows", smoothing=0)
    # Into a log, a count now and then. A quick run leaves nothing.
    return tqdm(
        desc=label,
        total=total,
        initial=done,
        bar_format="{desc}: {n} of {total} rows",
        mininterval=LOG_SECONDS,
        delay=LOG_SECONDS,
    )


@contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    """SIGTERM acts as Ctrl-C does, so that a half-written file is removed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
