"""Shares one engine thread between all the requests of a worker.

Small requests that wait together are merged into one batch, and none is ever held back to fill
one. Large requests take turns in slices, and the small ones go first after every slice.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from samesense.api import metrics
from samesense.engine import Comparer, Outcome, Pair, check_options, pair_task
from samesense.errors import SameSenseError
from samesense.jobs.check import AnswerCase, Check, check_each
from samesense.judge.profile import DEFAULT, Profile
from samesense.library import Engine
from samesense.options import DEFAULT_METHOD, MethodName
from samesense.result import Comparison

SMALL_CHARS = 4_000  # a request up to this size is never sliced
MERGED_CHARS = 16_000
CHARS_PER_PAIR = 20  # even empty texts cost something

# Long slices batch better. They shorten while small requests are about.
LONG_SLICE_SECONDS = 0.4
SHORT_SLICE_SECONDS = 0.05
QUIET_AFTER_SECONDS = 2.0
FIRST_CHARS_PER_SECOND = 10_000.0
MOST_SLICE_CHARS = 30_000  # cached texts make a method look faster than it is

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

    def run(self, engine: Comparer, cases: Sequence[AnswerCase]) -> list[Check | SameSenseError]:
        metrics.PAIRS.labels("check").inc(len(cases))
        return check_each(engine, cases, self.profile)


Options = Comparing | Checking  # requests can share a batch only if these agree


@dataclass(eq=False)
class Job:
    items: Sequence[Any]
    sizes: list[int]
    options: Options
    answer: asyncio.Future[list[Any]]
    outcomes: list[Any] = field(default_factory=list)


class Scheduler:
    """Create and call it on the event loop."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._loop = asyncio.get_running_loop()
        self._small: deque[Job] = deque()
        self._large: deque[Job] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._last_small = -QUIET_AFTER_SECONDS
        self._chars_per_second: dict[Options, float] = {}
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
        """As `Engine.compare_each`. Cancelling the caller drops the pairs not yet begun."""
        name, _ = check_options(method, word_similarity)
        pair_task(task, profile)
        return await self._queue(
            pairs, Comparing(name, word_similarity, links, explain, task, profile)
        )

    async def check_each(
        self, cases: Sequence[AnswerCase], profile: Profile
    ) -> list[Check | SameSenseError]:
        return await self._queue(cases, Checking(profile))

    async def _queue(self, items: Sequence[Any], options: Options) -> list[Any]:
        sizes = [CHARS_PER_PAIR + _size(item) for item in items]
        job = Job(items, sizes, options, self._loop.create_future())
        with self._changed:
            (self._small if sum(job.sizes) <= SMALL_CHARS else self._large).append(job)
            self._changed.notify()
        return await job.answer

    async def at_length(self, work: Callable[[Callable[..., None]], Result]) -> Result:
        """For a long job that takes the engine in short turns, such as de-duplication.

        It is given a function to call between them, which raises once its client has left.
        """
        left = threading.Event()

        def go_on(*_: object) -> None:
            if left.is_set():
                raise CancelledError

        try:
            return await self._loop.run_in_executor(self._long_jobs, work, go_on)
        finally:
            left.set()

    async def with_database(self, work: Callable[[], Result]) -> Result:
        """On threads of its own, so that a lost database holds up nothing else."""
        return await self._loop.run_in_executor(self._database_threads, work)

    async def beside(self, work: Callable[[], Result]) -> Result:
        """For slow work that needs no engine, such as reading a file."""
        return await self._loop.run_in_executor(self._side_threads, work)

    async def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        for pool in (self._side_threads, self._long_jobs, self._database_threads):
            pool.shutdown(wait=False)
        await asyncio.to_thread(self._thread.join)

    def _run(self) -> None:
        while self._wait_for_work():
            if jobs := self._take_small():
                self._last_small = time.monotonic()
                self._score_small(jobs)
            if self._large:
                self._score_slice(self._large.popleft())

    def _wait_for_work(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._small or self._large or self._closed)
            return not self._closed

    def _take_small(self) -> list[Job]:
        """The oldest small job, and those that can share its batch."""
        taken: list[Job] = []
        room = MERGED_CHARS
        with self._changed:
            for _ in range(len(self._small)):
                job = self._small.popleft()
                if job.answer.cancelled():
                    continue
                if room > 0 and (not taken or job.options == taken[0].options):
                    taken.append(job)
                    room -= sum(job.sizes)
                else:
                    self._small.append(job)
        return taken

    def _score_small(self, jobs: list[Job]) -> None:
        try:
            outcomes = self._score([pair for job in jobs for pair in job.items], jobs[0].options)
        except Exception as error:
            if len(jobs) == 1:
                self._loop.call_soon_threadsafe(_fail, jobs[0], error)
                return
            for job in jobs:  # one client's failure is not another's
                self._score_small([job])
            return
        rest = iter(outcomes)
        for job in jobs:
            job.outcomes = [next(rest) for _ in job.items]
        self._loop.call_soon_threadsafe(_answer, jobs)

    def _score_slice(self, job: Job) -> None:
        if job.answer.cancelled():
            return
        first = stop = len(job.outcomes)
        chars, room = 0, self._slice_chars(job.options)
        while stop < len(job.items) and (stop == first or chars < room):
            chars += job.sizes[stop]
            stop += 1
        # CPU time, or a busy machine would shrink the slices and so waste more of itself.
        started = time.process_time()
        try:
            job.outcomes += self._score(job.items[first:stop], job.options)
        except Exception as error:
            self._loop.call_soon_threadsafe(_fail, job, error)
            return
        self._chars_per_second[job.options] = chars / max(time.process_time() - started, 1e-6)
        if stop == len(job.items):
            self._loop.call_soon_threadsafe(_answer, [job])
        else:
            self._large.append(job)

    def _slice_chars(self, options: Options) -> float:
        quiet = time.monotonic() - self._last_small > QUIET_AFTER_SECONDS
        seconds = LONG_SLICE_SECONDS if quiet else SHORT_SLICE_SECONDS
        speed = self._chars_per_second.get(options, FIRST_CHARS_PER_SECOND)
        return seconds * min(speed, MOST_SLICE_CHARS / LONG_SLICE_SECONDS)

    def _score(self, items: Sequence[Any], options: Options) -> list[Any]:
        cache = self.engine.cache
        hits, misses = cache.hits, cache.misses
        outcomes = options.run(self.engine, items)
        metrics.BATCHES.inc()
        metrics.CACHE_HITS.inc(cache.hits - hits)
        metrics.CACHE_MISSES.inc(cache.misses - misses)
        return outcomes


def _size(item: Sequence[object]) -> int:
    """What is not a text has no length here; the engine gives that item its error."""
    texts = [t for part in item for t in (part if isinstance(part, list | tuple) else [part])]
    return sum(len(text) for text in texts if isinstance(text, str))


def _answer(jobs: list[Job]) -> None:
    for job in jobs:
        if not job.answer.cancelled():
            job.answer.set_result(job.outcomes)


def _fail(job: Job, error: Exception) -> None:
    if not job.answer.cancelled():
        job.answer.set_exception(error)
