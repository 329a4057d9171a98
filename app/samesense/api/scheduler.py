"""Shares one engine between all the requests of a worker.

Small requests that wait together are merged into one batch, and none is ever held back to fill
one. All else runs as a job on another thread, and gives way to them at its checkpoints.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

from samesense.api import metrics
from samesense.core.context import Context, checkpoint
from samesense.core.options import DEFAULT_METHOD, MethodName
from samesense.core.result import Comparison
from samesense.engine import BATCH_CHARS, Comparer, Outcome, Pair, check_options, pair_task
from samesense.errors import SameSenseError
from samesense.jobs.check import AnswerCase, Check, check_each
from samesense.judge.profile import DEFAULT, Profile
from samesense.library import Engine

SMALL_CHARS = 2_000  # a request up to this size never gives way
MERGED_CHARS = 16_000
CHARS_PER_PAIR = 20  # even empty texts cost something
SLICES_AT_ONCE = 4  # each holds its analyses in memory while it waits for a turn

Result = TypeVar("Result")


class Comparing(NamedTuple):
    method: MethodName
    word_similarity: str | None
    links: bool
    explain: bool
    task: str | None
    profile: Profile

    def run(self, engine: Comparer, pairs: Sequence[Pair]) -> list[Outcome]:
        metrics.PAIRS.labels(self.method.value).inc(len(pairs))
        return engine.compare_each(pairs, **self._asdict())


class Checking(NamedTuple):
    profile: Profile
    min_probability: float | None

    def run(self, engine: Comparer, cases: Sequence[AnswerCase]) -> list[Check | SameSenseError]:
        metrics.PAIRS.labels("check").inc(len(cases))
        return check_each(engine, cases, self.profile, self.min_probability)


Options = Comparing | Checking  # requests can share a batch only if these agree


@dataclass(eq=False)
class Small:
    items: Sequence[Any]
    size: int
    options: Options
    answer: asyncio.Future[list[Any]]
    outcomes: list[Any] = field(default_factory=list)


class Scheduler:
    """Create and call it on the event loop."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._loop = asyncio.get_running_loop()
        self._small: deque[Small] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._cache_counts = engine.cache.hits, engine.cache.misses
        self._slice_threads = ThreadPoolExecutor(SLICES_AT_ONCE, "slice")
        self._side_threads = ThreadPoolExecutor(2, "beside")
        self._long_jobs = ThreadPoolExecutor(2, "long")
        self._database_threads = ThreadPoolExecutor(8, "database")
        self._thread = threading.Thread(target=self._run, name="engine", daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    async def compare(self, a: str, b: str, *arguments: Any, **options: Any) -> Comparison:
        [outcome] = await self.compare_each([(a, b)], *arguments, **options)
        if isinstance(outcome, SameSenseError):
            raise outcome
        return outcome

    async def compare_each(
        self,
        pairs: Sequence[Pair],
        method: str = DEFAULT_METHOD,
        word_similarity: str | None = None,
        *,
        links: bool = False,
        explain: bool = True,
        task: str | None = None,
        profile: Profile = DEFAULT,
    ) -> list[Outcome]:
        """As `Engine.compare_each`. Cancelling the caller stops the work."""
        name, _ = check_options(method, word_similarity)
        pair_task(task, profile)
        return await self._queue(
            pairs, Comparing(name, word_similarity, links, explain, task, profile)
        )

    async def check_each(
        self, cases: Sequence[AnswerCase], profile: Profile, min_probability: float | None = None
    ) -> list[Check | SameSenseError]:
        return await self._queue(cases, Checking(profile, min_probability))

    async def _queue(self, items: Sequence[Any], options: Options) -> list[Any]:
        sizes = [_size(item) for item in items]
        if sum(sizes) > SMALL_CHARS:
            outcomes = []
            for part in _slices(sizes):  # one at a time, so that large requests share the threads
                work = partial(self._score, items[part], options)
                outcomes += await self._as_job(self._slice_threads, work, is_long=True)
            return outcomes
        request = Small(items, sum(sizes), options, self._loop.create_future())
        with self._changed:
            self._small.append(request)
            self._changed.notify()
        return await request.answer

    async def at_length(self, work: Callable[[Callable[..., None]], Result]) -> Result:
        """For a long job that takes the engine in turns, such as de-duplication.

        It is given a function to call between them, which raises once its client has left.
        """
        going_on = partial(work, lambda *_: checkpoint())
        return await self._as_job(self._long_jobs, going_on, is_long=True)

    async def with_database(self, work: Callable[[], Result]) -> Result:
        """On threads of its own, so that a lost database holds up nothing else."""
        return await self._as_job(self._database_threads, work, is_long=False)

    async def beside(self, work: Callable[[], Result]) -> Result:
        """For slow work that needs no engine, such as reading a file."""
        return await self._loop.run_in_executor(self._side_threads, work)

    async def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        pools = self._slice_threads, self._side_threads, self._long_jobs, self._database_threads
        for pool in pools:
            pool.shutdown(wait=False)
        await asyncio.to_thread(self._thread.join)

    async def _as_job(
        self, threads: ThreadPoolExecutor, work: Callable[[], Result], *, is_long: bool
    ) -> Result:
        job = Context(self.engine.lock, is_long=is_long)
        try:
            return await self._loop.run_in_executor(threads, job.run, work)
        finally:
            job.cancel()

    def _run(self) -> None:
        while self._wait_for_small():
            with self.engine.lock:  # first, so that those who come meanwhile join the batch
                if requests := self._take_small():
                    self._score_small(requests)

    def _wait_for_small(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._small or self._closed)
            return not self._closed

    def _take_small(self) -> list[Small]:
        """The oldest small request, and those that can share its batch."""
        taken: list[Small] = []
        room = MERGED_CHARS
        with self._changed:
            for _ in range(len(self._small)):
                request = self._small.popleft()
                if request.answer.cancelled():
                    continue
                if room > 0 and (not taken or request.options == taken[0].options):
                    taken.append(request)
                    room -= request.size
                else:
                    self._small.append(request)
        return taken

    def _score_small(self, requests: list[Small]) -> None:
        items = [item for request in requests for item in request.items]
        try:
            outcomes = self._score(items, requests[0].options)
        except Exception as error:
            if len(requests) == 1:
                self._loop.call_soon_threadsafe(_fail, requests[0], error)
                return
            for request in requests:  # one client's failure is not another's
                self._score_small([request])
            return
        rest = iter(outcomes)
        for request in requests:
            request.outcomes = [next(rest) for _ in request.items]
        self._loop.call_soon_threadsafe(_answer, requests)

    def _score(self, items: Sequence[Any], options: Options) -> list[Any]:
        with self.engine.lock:
            checkpoint()  # its client may have left while it waited
            outcomes = options.run(self.engine, items)
            hits, misses = self._cache_counts
            self._cache_counts = self.engine.cache.hits, self.engine.cache.misses
            metrics.CACHE_HITS.inc(self._cache_counts[0] - hits)
            metrics.CACHE_MISSES.inc(self._cache_counts[1] - misses)
        metrics.BATCHES.inc()
        return outcomes


def _slices(sizes: list[int]) -> Iterator[slice]:
    first = chars = 0
    for stop, size in enumerate(sizes, 1):
        chars += size
        if chars >= BATCH_CHARS or stop == len(sizes):
            yield slice(first, stop)
            first, chars = stop, 0


def _size(item: Sequence[object]) -> int:
    """The first text is read beside each of the others, as an answer is with its points."""
    parts = [t for part in item for t in (part if isinstance(part, list | tuple) else [part])]
    lengths = [len(part) for part in parts if isinstance(part, str)]  # the engine refuses the rest
    return max(1, len(lengths) - 1) * (CHARS_PER_PAIR + sum(lengths[:1])) + sum(lengths[1:])


def _answer(requests: list[Small]) -> None:
    for request in requests:
        if not request.answer.cancelled():
            request.answer.set_result(request.outcomes)


def _fail(request: Small, error: Exception) -> None:
    if not request.answer.cancelled():
        request.answer.set_exception(error)
