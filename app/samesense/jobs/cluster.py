"""Work on a Dask cluster. Each worker process loads one engine, on its own settings."""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from samesense.core.version import __version__
from samesense.core.wording import quoted
from samesense.engine import Comparer
from samesense.errors import InvalidInputError, SameSenseError, UnavailableError
from samesense.jobs.context import Work

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 120  # long enough for a lost worker to be replaced
POLL_SECONDS = 2
BATCHES_FOR_EACH_WORKER = 3

_engines: list[Comparer] = []
_loading = threading.Lock()


class Task:
    """A plain object, since Dask searches lists and tuples for keys, and logs a task's repr."""

    def __init__(self, work: Work, items: list[Any], method: str) -> None:
        self.work, self.items, self.method = work, items, method


def run_task(task: Task) -> tuple[str, list[Any]] | SameSenseError:
    """Runs on a worker. Gives the signature and the outcomes."""
    try:
        with _loading:
            if not _engines:
                _engines.append(Comparer.load())
        return _engines[0].signature(task.method), task.work(_engines[0], task.items)
    except SameSenseError as error:
        return error


@contextmanager
def on_cluster(address: str, method: str) -> Iterator["Cluster"]:
    """Connects to a scheduler. Every worker must give `method` the same signature."""
    with _connect(address) as client:
        yield Cluster(client, method)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UnavailableError(
            '--scheduler needs Dask. In the SameSense folder, run: pip install ".[dask]"'
        ) from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError:
        raise UnavailableError(
            f"No Dask scheduler answers at {quoted(address)}. Start one, or correct the address."
        ) from None
    except ValueError:
        raise InvalidInputError(
            f"{quoted(address)} is not a scheduler's address. Give one such as tcp://HOST:8786."
        ) from None


class Cluster:
    """A connection to a Dask scheduler."""

    def __init__(self, client: Any, method: str) -> None:
        self.client, self.method = client, method
        self.signature: str | None = None

    def map(self, work: Work, batches: Iterable[list[Any]]) -> Iterator[list[Any]]:
        """Dask itself runs a lost worker's batches again elsewhere."""
        running: deque[Any] = deque()
        try:
            for batch in batches:
                task = Task(work, batch, self.method)
                running.append(self.client.submit(run_task, task, pure=False))
                while len(running) >= BATCHES_FOR_EACH_WORKER * max(self._workers(), 1):
                    yield self._outcomes(running.popleft())
            while running:
                yield self._outcomes(running.popleft())
        except SameSenseError:
            raise
        except Exception as error:  # Dask has many types for a lost scheduler or a killed task
            raise UnavailableError(
                f"The Dask cluster failed ({type(error).__name__}). See its logs, and check that "
                f"every worker has SameSense {__version__} and enough memory."
            ) from error

    def _workers(self) -> int:
        return len(self.client.nthreads())

    def _outcomes(self, future: Any) -> list[Any]:
        result: tuple[str, list[Any]] | SameSenseError = self._wait(future)
        if isinstance(result, SameSenseError):
            raise type(result)(f"On a Dask worker: {result}")
        signature, outcomes = result
        self.signature = self.signature or signature
        if signature != self.signature or not signature.startswith(f"samesense:{__version__}|"):
            raise UnavailableError(
                f"A Dask worker scored with {signature}, which differs from this machine or "
                f"another worker. Install SameSense {__version__} and the same models on all."
            )
        return outcomes

    def _wait(self, future: Any) -> Any:
        last_staffed = time.monotonic()
        while True:
            try:
                return future.result(timeout=POLL_SECONDS)
            except TimeoutError:
                if self._workers():
                    last_staffed = time.monotonic()
                elif time.monotonic() - last_staffed > NO_WORKER_SECONDS:
                    raise UnavailableError(
                        f"The Dask cluster has had no worker for {NO_WORKER_SECONDS} seconds. "
                        "Start one with `dask worker ADDRESS`."
                    ) from None
