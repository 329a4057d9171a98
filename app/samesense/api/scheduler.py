"""Shares one engine between all the requests of a worker.

There are four kinds of work, each with threads of its own:

- Small requests go to one thread. Those that wait together are merged into one batch, and none is
  ever held back to fill one. All other work gives way to them at its checkpoints.
- Large requests are cut into batches, which queue one at a time.
- A table job, such as scoring a sheet, sends each of its batches as a request of those two kinds.
- A long job, such as a diff, uses the engine itself. Few run at once.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from more_itertools import constrained_batches

from samesense.api import metrics
from samesense.core.context import Cancelled, Context, checkpoint
from samesense.engine import BATCH_CHARS
from samesense.errors import SameSenseError
from samesense.jobs.check.job import Checking
from samesense.jobs.context import JobContext, Work
from samesense.jobs.score import Comparing
from samesense.library import Engine

SMALL_CHARS = 2_000  # a request up to this size never gives way
MERGED_CHARS = 16_000
CHARS_PER_PAIR = 20  # even empty texts cost something
LARGE_BATCHES_AT_ONCE = 4  # each holds its analyses in memory while it waits for the lock
LONG_JOBS_AT_ONCE = 2
READERS_AT_ONCE = 2  # of the table jobs: reading a file holds the GIL, and unpacks it in memory
SIDE_THREADS, DATABASE_THREADS, WRITES_AT_ONCE = 2, 8, 4

Result = TypeVar("Result")
BatchWork = Comparing | Checking


@dataclass(eq=False)
class SmallRequest:
    """A request that waits to be merged with others."""

    items: Sequence[Any]
    size: int
    work: BatchWork
    answer: asyncio.Future[list[Any]]
    outcomes: list[Any] = field(default_factory=list)


class Scheduler:
    """Runs the requests' work on threads. Create and call it on the event loop."""

    def __init__(self, engine: Engine, most_requests: int) -> None:
        self.engine = engine
        self.loop = asyncio.get_running_loop()
        self.reader_slots = threading.Semaphore(READERS_AT_ONCE)
        self._small: deque[SmallRequest] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._cache_counts = engine.cache.hits, engine.cache.misses
        self._batch_threads = ThreadPoolExecutor(LARGE_BATCHES_AT_ONCE, "batch")
        # A thread for each request that can get in, so that no sheet waits for others to end.
        self._table_threads = ThreadPoolExecutor(most_requests, "table")
        self._long_threads = ThreadPoolExecutor(LONG_JOBS_AT_ONCE, "long")
        self._side_threads = ThreadPoolExecutor(SIDE_THREADS, "side")
        self._database_threads = ThreadPoolExecutor(DATABASE_THREADS, "database")
        self._write_threads = ThreadPoolExecutor(WRITES_AT_ONCE, "write")
        self._thread = threading.Thread(target=self._serve_small, name="engine", daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        """Whether small requests are still being served."""
        return self._thread.is_alive()

    async def one(self, work: BatchWork, item: object) -> Any:
        """The result for one pair or answer. Raises its error."""
        [outcome] = await self.each(work, [item])
        if isinstance(outcome, SameSenseError):
            raise outcome
        return outcome

    async def each(self, work: BatchWork, items: Sequence[Any]) -> list[Any]:
        """Each item's result or error. Cancelling the caller stops the work."""
        size = sum(map(_size, items))
        if size > SMALL_CHARS:
            outcomes = []
            # One at a time, so that large requests share the threads.
            for batch in constrained_batches(items, BATCH_CHARS, get_len=_size, strict=False):
                context = Context(self.engine.lock, is_long=True)
                scoring = partial(self._score, work, batch)
                outcomes += await self._on_thread(self._batch_threads, scoring, context)
            return outcomes
        request = SmallRequest(items, size, work, self.loop.create_future())
        with self._changed:
            self._small.append(request)
            self._changed.notify()
        return await request.answer

    def new_context(self, *, is_long: bool) -> JobContext:
        """The context to give `run`, for a long job or else for a table job."""
        if is_long:
            return JobContext(self.engine, self.engine.lock, is_long=True)
        return TableContext(self)

    async def run(self, job: Callable[[], Result], context: JobContext) -> Result:
        """Calls a job on another thread. Cancelling the caller stops it."""
        threads = self._long_threads if context.is_long else self._table_threads
        return await self._on_thread(threads, job, context)

    async def with_database(self, work: Callable[[], Result]) -> Result:
        """Calls `work` on threads of its own, so that a lost database holds up nothing else."""
        return await self._on_thread(self._database_threads, work, Context(self.engine.lock))

    async def writing(self, work: Callable[[], Result]) -> Result:
        """Calls a write on other threads than lookups, since writes wait for each other."""
        return await self._on_thread(self._write_threads, work, Context(self.engine.lock))

    async def without_engine(self, work: Callable[[], Result]) -> Result:
        """Calls slow work that needs no engine, away from the event loop."""
        return await self._on_thread(self._side_threads, work, Context())

    async def close(self) -> None:
        """Stops the threads."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        for pool in (
            self._batch_threads,
            self._table_threads,
            self._long_threads,
            self._side_threads,
            self._database_threads,
            self._write_threads,
        ):
            pool.shutdown(wait=False)
        await asyncio.to_thread(self._thread.join)

    async def _on_thread(
        self, threads: ThreadPoolExecutor, work: Callable[[], Result], context: Context
    ) -> Result:
        variables = copy_context()  # the request's id and wording
        try:
            return await self.loop.run_in_executor(threads, variables.run, context.run, work)
        finally:
            context.cancel()

    def _serve_small(self) -> None:
        while self._wait_for_small():
            with self.engine.lock:  # taken first, so that later requests can still join the batch
                if requests := self._take_small():
                    self._score_small(requests)

    def _wait_for_small(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._small or self._closed)
            return not self._closed

    def _take_small(self) -> list[SmallRequest]:
        """The oldest small request, and those that can share its batch."""
        taken: list[SmallRequest] = []
        room = MERGED_CHARS
        with self._changed:
            for _ in range(len(self._small)):
                request = self._small.popleft()
                if request.answer.cancelled():
                    continue
                if room > 0 and (not taken or request.work == taken[0].work):
                    taken.append(request)
                    room -= request.size
                else:
                    self._small.append(request)
        return taken

    def _score_small(self, requests: list[SmallRequest]) -> None:
        items = [item for request in requests for item in request.items]
        try:
            outcomes = self._score(requests[0].work, items)
        except Exception as error:
            if len(requests) == 1:
                self.loop.call_soon_threadsafe(_fail, requests[0], error)
                return
            for request in requests:  # one client's failure is not another's
                self._score_small([request])
            return
        rest = iter(outcomes)
        for request in requests:
            request.outcomes = [next(rest) for _ in request.items]
        self.loop.call_soon_threadsafe(_answer, requests)

    def _score(self, work: BatchWork, items: Sequence[Any]) -> list[Any]:
        with self.engine.lock:
            checkpoint()  # its client may have left while it waited
            metrics.PAIRS.labels(work.name).inc(len(items))
            outcomes = work(self.engine, list(items))
            hits, misses = self._cache_counts
            self._cache_counts = self.engine.cache.hits, self.engine.cache.misses
            metrics.CACHE_HITS.inc(self._cache_counts[0] - hits)
            metrics.CACHE_MISSES.inc(self._cache_counts[1] - misses)
        metrics.BATCHES.inc()
        return outcomes


class TableContext(JobContext):
    """Sends a job's batches through the scheduler's queue, like any other request's."""

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler.engine)
        self._scheduler = scheduler
        self._batch: Future[list[Any]] = Future()

    def run(self, work: Callable[[], Result]) -> Result:
        """Calls `work` once one of the readers' slots is free."""
        with self._scheduler.reader_slots:
            self.checkpoint()  # its client may have left while it waited
            return super().run(work)

    def map(self, work: Work, batches: Iterable[list[Any]]) -> Iterator[list[Any]]:
        """Yields each batch's results. Meanwhile another job may have this one's slot."""
        assert isinstance(work, Comparing | Checking)
        scheduler = self._scheduler
        for batch in batches:
            self._batch = asyncio.run_coroutine_threadsafe(
                scheduler.each(work, batch), scheduler.loop
            )
            if self.is_cancelled:  # `cancel` came too early to see this batch
                self._batch.cancel()
            scheduler.reader_slots.release()
            try:
                outcomes = self._batch.result()
            except CancelledError:
                raise Cancelled from None
            finally:
                scheduler.reader_slots.acquire()
            yield outcomes

    def cancel(self) -> None:
        """Also drops the batch that is waiting or being scored."""
        super().cancel()
        self._batch.cancel()


def _size(item: Sequence[object]) -> int:
    """The work in a pair or an answer's case, in characters.

    The first text is read beside each of the others, as an answer is with its points.
    """
    texts = [text for part in item for text in (part if isinstance(part, list | tuple) else [part])]
    lengths = [len(text) for text in texts if isinstance(text, str)]  # the engine refuses the rest
    first, *others = lengths or [0]
    return max(1, len(others)) * (CHARS_PER_PAIR + first) + sum(others)


def _answer(requests: list[SmallRequest]) -> None:
    for request in requests:
        if not request.answer.cancelled():
            request.answer.set_result(request.outcomes)


def _fail(request: SmallRequest, error: Exception) -> None:
    if not request.answer.cancelled():
        request.answer.set_exception(error)
