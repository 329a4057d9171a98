"""What a job needs from its caller: an engine, a place to run batches, and someone to report to."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from samesense.core.context import Context
from samesense.core.lock import FairLock
from samesense.engine import Comparer

# Gives one result for each item of a batch. It must be picklable, to run on a cluster.
Work = Callable[[Comparer, list[Any]], list[Any]]


class JobContext(Context):
    """The library's context. The command line and the service each have a subclass."""

    def __init__(
        self, engine: Comparer, lock: FairLock | None = None, *, is_long: bool = False
    ) -> None:
        super().__init__(lock, is_long=is_long)
        self.engine = engine

    def map(self, work: Work, batches: Iterable[list[Any]]) -> Iterator[list[Any]]:
        """Yields each batch's results, in the batches' order. A subclass may read ahead."""
        return (work(self.engine, batch) for batch in batches)

    def warn(self, message: str) -> None:
        """Tells whoever is watching now, so that they need not wait for the result."""
