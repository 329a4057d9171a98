"""Shares one engine thread between all the requests of a worker.

Small requests that wait together are merged into one batch, and none is ever held back to fill
one. Large requests take turns in slices, and the small ones go first after every slice.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from samesense.api import metrics
from samesense.engine import Engine, Outcome, Pair, check_options
from samesense.errors import SameSenseError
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


class Options(NamedTuple):
    """Pairs can share a batch only if these agree."""

    method: MethodName
    word_similarity: str | None
    links: bool


@dataclass(eq=False)
class Job:
    pairs: Sequence[Pair]
    sizes: list[int]
    options: Options
    answer: asyncio.Future[list[Outcome]]
    outcomes: list[Outcome] = field(default_factory=list)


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
        self._thread = threading.Thread(target=self._run, name="engine", daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    async def compare(
        self,
        a: str,
        b: str,
        method: str = DEFAULT_METHOD,
        word_similarity: str | None = None,
        *,
        links: bool = False,
    ) -> Comparison:
        [outcome] = await self.compare_each([(a, b)], method, word_similarity, links=links)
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
    ) -> list[Outcome]:
        """As `Engine.compare_each`. Cancelling the caller drops the pairs not yet begun."""
        name, _ = check_options(method, word_similarity)
        options = Options(name, word_similarity, links)
        job = Job(pairs, [_size(pair) for pair in pairs], options, self._loop.create_future())
        with self._changed:
            (self._small if sum(job.sizes) <= SMALL_CHARS else self._large).append(job)
            self._changed.notify()
        return await job.answer

    async def beside(self, work: Callable[[], Result]) -> Result:
        """For slow work that needs no engine, such as reading a file."""
        return await self._loop.run_in_executor(self._side_threads, work)

    async def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._side_threads.shutdown(wait=False)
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
            outcomes = self._score([pair for job in jobs for pair in job.pairs], jobs[0].options)
        except Exception as error:
            if len(jobs) == 1:
                self._loop.call_soon_threadsafe(_fail, jobs[0], error)
                return
            for job in jobs:  # one client's failure is not another's
                self._score_small([job])
            return
        rest = iter(outcomes)
        for job in jobs:
            job.outcomes = [next(rest) for _ in job.pairs]
        self._loop.call_soon_threadsafe(_answer, jobs)

    def _score_slice(self, job: Job) -> None:
        if job.answer.cancelled():
            return
        first = stop = len(job.outcomes)
        chars, room = 0, self._slice_chars(job.options)
        while stop < len(job.pairs) and (stop == first or chars < room):
            chars += job.sizes[stop]
            stop += 1
        # CPU time, or a busy machine would shrink the slices and so waste more of itself.
        started = time.process_time()
        try:
            job.outcomes += self._score(job.pairs[first:stop], job.options)
        except Exception as error:
            self._loop.call_soon_threadsafe(_fail, job, error)
            return
        self._chars_per_second[job.options] = chars / max(time.process_time() - started, 1e-6)
        if stop == len(job.pairs):
            self._loop.call_soon_threadsafe(_answer, [job])
        else:
            self._large.append(job)

    def _slice_chars(self, options: Options) -> float:
        quiet = time.monotonic() - self._last_small > QUIET_AFTER_SECONDS
        seconds = LONG_SLICE_SECONDS if quiet else SHORT_SLICE_SECONDS
        speed = self._chars_per_second.get(options, FIRST_CHARS_PER_SECOND)
        return seconds * min(speed, MOST_SLICE_CHARS / LONG_SLICE_SECONDS)

    def _score(self, pairs: Sequence[Pair], options: Options) -> list[Outcome]:
        cache = self.engine.cache
        hits, misses = cache.hits, cache.misses
        outcomes = self.engine.compare_each(
            pairs, options.method, options.word_similarity, links=options.links
        )
        metrics.BATCHES.inc()
        metrics.PAIRS.labels(options.method.value).inc(len(pairs))
        metrics.CACHE_HITS.inc(cache.hits - hits)
        metrics.CACHE_MISSES.inc(cache.misses - misses)
        return outcomes


def _size(pair: Pair) -> int:
    """What is not a text has no length here; the engine gives that pair its error."""
    return CHARS_PER_PAIR + sum(len(text) for text in pair if isinstance(text, str))


def _answer(jobs: list[Job]) -> None:
    for job in jobs:
        if not job.answer.cancelled():
            job.answer.set_result(job.outcomes)


def _fail(job: Job, error: Exception) -> None:
    if not job.answer.cancelled():
        job.answer.set_exception(error)
