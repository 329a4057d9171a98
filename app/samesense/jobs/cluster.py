"""Runs batches on a Dask cluster. Each worker process loads one engine, on its own settings."""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from samesense.core.messages import Message
from samesense.core.version import __version__
from samesense.engine import Comparer
from samesense.errors import InvalidInputError, SameSenseError, UnavailableError
from samesense.jobs.context import Work

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 120  # long enough for a lost worker to be replaced
POLL_SECONDS = 2
BATCHES_FOR_EACH_WORKER = 3

_loading = threading.Lock()  # a worker's threads must not each load an engine


class RemoteBatch:
    """A batch for a worker.

    It is no tuple or dataclass, since Dask would search those for keys, and log their texts.
    """

    def __init__(self, work: Work, items: list[Any], method: str) -> None:
        self.work, self.items, self.method = work, items, method


def run_on_worker(batch: RemoteBatch) -> tuple[str, list[Any]] | SameSenseError:
    """The worker's signature and the batch's outcomes, or the error that stopped it."""
    try:
        with _loading:
            engine = _worker_engine()
        return engine.signature(batch.method), batch.work(engine, batch.items)
    except SameSenseError as error:
        return error


@cache
def _worker_engine() -> Comparer:
    return Comparer.load()


@contextmanager
def on_cluster(address: str, method: str) -> Iterator["Cluster"]:
    """Connects to a scheduler. Every worker must give `method` the same signature."""
    with _connect(address) as client:
        yield Cluster(client, method)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UnavailableError("dask_missing") from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError:
        raise UnavailableError("scheduler_unreachable", address=address) from None
    except ValueError:
        raise InvalidInputError("bad_scheduler_address", address=address) from None


class Cluster:
    """A connection to a Dask scheduler."""

    def __init__(self, client: Any, method: str) -> None:
        self.client, self.method = client, method
        self.signature: str | None = None

    def map(self, work: Work, batches: Iterable[list[Any]]) -> Iterator[list[Any]]:
        """Yields each batch's outcomes in order. Dask runs a lost worker's batches again."""
        running: deque[Any] = deque()
        try:
            for batch in batches:
                remote = RemoteBatch(work, batch, self.method)
                running.append(self.client.submit(run_on_worker, remote, pure=False))
                while len(running) >= BATCHES_FOR_EACH_WORKER * max(self._worker_count(), 1):
                    yield self._outcomes(running.popleft())
            while running:
                yield self._outcomes(running.popleft())
        except SameSenseError:
            raise
        except Exception as error:  # Dask has many types for a lost scheduler or a killed task
            raise UnavailableError(
                "cluster_failed", cause=type(error).__name__, version=__version__
            ) from error

    def _worker_count(self) -> int:
        return len(self.client.nthreads())

    def _outcomes(self, future: Any) -> list[Any]:
        result: tuple[str, list[Any]] | SameSenseError = self._wait(future)
        if isinstance(result, SameSenseError):
            raise result.at(Message("on_dask_worker"))
        signature, outcomes = result
        self.signature = self.signature or signature
        if signature != self.signature or not signature.startswith(f"samesense:{__version__}|"):
            raise UnavailableError("dask_worker_differs", signature=signature, version=__version__)
        return outcomes

    def _wait(self, future: Any) -> Any:
        last_had_workers = time.monotonic()
        while True:
            try:
                return future.result(timeout=POLL_SECONDS)
            except TimeoutError:
                if self._worker_count():
                    last_had_workers = time.monotonic()
                elif time.monotonic() - last_had_workers > NO_WORKER_SECONDS:
                    raise UnavailableError(
                        "cluster_has_no_worker", seconds=NO_WORKER_SECONDS
                    ) from None
