"""Scoring on a Dask cluster. Each worker process loads one engine, on its own settings."""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from samesense.engine import Engine, Outcome, Pair, check_options
from samesense.errors import InvalidInputError, SameSenseError, UnavailableError
from samesense.files.streaming import BatchScorer
from samesense.version import __version__
from samesense.wording import quoted

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 120  # long enough for a lost worker to be replaced
POLL_SECONDS = 2
BATCHES_FOR_EACH_WORKER = 3

_engines: list[Engine] = []
_loading = threading.Lock()


class Task:
    """A plain object, since Dask searches lists and tuples for keys, and logs a task's repr."""

    def __init__(self, pairs: list[Pair], method: str, word_similarity: str | None) -> None:
        self.pairs, self.method, self.word_similarity = pairs, method, word_similarity


def score_batch(task: Task) -> tuple[str, list[Outcome]] | SameSenseError:
    """Runs on a worker. Gives the signature and the outcomes."""
    try:
        with _loading:
            if not _engines:
                _engines.append(Engine.load())
        engine, options = _engines[0], (task.method, task.word_similarity)
        return engine.signature(*options), engine.compare_each(task.pairs, *options, links=False)
    except SameSenseError as error:
        return error


@contextmanager
def cluster_scorer(address: str, method: str, word_similarity: str | None) -> Iterator[BatchScorer]:
    check_options(method, word_similarity)
    with _connect(address) as client:
        yield _Cluster(client, method, word_similarity).score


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


class _Cluster:
    def __init__(self, client: Any, method: str, word_similarity: str | None) -> None:
        self.client = client
        self.options = method, word_similarity
        self.signature: str | None = None

    def score(self, batches: Iterable[list[Pair]]) -> Iterator[list[Outcome]]:
        """Dask itself runs a lost worker's batches again elsewhere."""
        running: deque[Any] = deque()
        try:
            for batch in batches:
                task = Task(batch, *self.options)
                running.append(self.client.submit(score_batch, task, pure=False))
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

    def _outcomes(self, future: Any) -> list[Outcome]:
        result: tuple[str, list[Outcome]] | SameSenseError = self._wait(future)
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
