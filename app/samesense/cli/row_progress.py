"""A progress bar on standard error, and a clean end when the process is told to stop."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from samesense.core.wording import printable

if TYPE_CHECKING:
    from tqdm import tqdm

Item = TypeVar("Item")


def with_progress(
    items: Iterable[Item], total: int, label: str, unit: str = "pairs", done: int = 0
) -> "tqdm[Item]":
    from tqdm import tqdm

    if sys.stderr.isatty():
        return tqdm(items, label, total, leave=False, unit=f" {unit}", smoothing=0, initial=done)
    # Into a log, a count now and then. A quick run leaves nothing.
    count = "{desc}: {n} of {total} " + unit
    return tqdm(items, label, total, bar_format=count, mininterval=10, delay=10, initial=done)


@contextmanager
def counting(total: int, label: str) -> Iterator[Callable[[int], None]]:
    """For work that is no loop. Gives a function that is told how many rows are done."""
    with with_progress(range(total), total, printable(label), "rows") as bar:

        def advance(done: int) -> None:
            bar.update(done - bar.n)

        yield advance


def tell(message: str) -> None:
    """A line on standard error, which does not break the bar."""
    from tqdm import tqdm

    # On a terminal the bar is drawn again below the message. A log needs no such copy.
    write = tqdm.write if sys.stderr.isatty() else print
    write(printable(message), file=sys.stderr)


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """SIGTERM acts as Ctrl-C does, so that a half-written file is removed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
