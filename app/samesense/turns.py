"""How threads share one engine: in order, and with long work giving way to small work.

Long loops call `checkpoint()`, which does nothing unless the service runs them as a `Job`. Other
work may use the engine during that call. So it has no place inside a spaCy memory zone, between
filling and reading a shared cache, or under another lock (before Python 3.12, `cached_property`
holds one).
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from time import monotonic
from typing import Any, ParamSpec, TypeVar

LONG_SHARE = 0.2  # of the engine's time, while both long and small work want it
TURN_SECONDS = 0.1  # after this, a job is long, and gives way to other long jobs too
MOST_DEBT_SECONDS = 1.0  # an old imbalance must not hold up either kind for long

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Abandoned(BaseException):
    """Nobody waits for the result. No `Exception`, or it would be taken for a pair's failure."""


class Turns:
    """A re-entrant lock. Python's own are not fair: a busy thread takes one back at once."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._small: deque[int] = deque()  # the threads that wait
        self._long: deque[int] = deque()
        self._holder: int | None = None
        self._holder_is_long = False
        self._depth = 0
        self._began = self._counted = 0.0
        self._owed = 0.0  # seconds to long work or, if negative, to small work

    @property
    def waiting(self) -> int:
        return len(self._small) + len(self._long)

    def __enter__(self) -> None:
        if not self._is_mine():
            self._take()
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        if self._is_mine():  # not so if Ctrl+C came while it stood aside
            self._depth -= 1
            if not self._depth:
                self._pass_on()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Lets others have the engine, however many times this thread has taken it."""
        if not self._is_mine():
            yield
            return
        depth, self._depth = self._depth, 0
        self._pass_on()
        try:
            yield
        finally:
            self._take()
            self._depth = depth

    def give_way(self, job: "Job") -> None:
        if not self._is_mine():
            return
        with self._changed:
            self._count()
            is_over = self._counted - self._began >= TURN_SECONDS
            job.is_long = self._holder_is_long = job.is_long or is_over
            is_wanted = (self._small and self._owed <= 0) or (self._long and is_over)
        if job.is_long and is_wanted:
            with self.aside():
                pass

    def _is_mine(self) -> bool:
        return self._holder == threading.get_ident()

    def _take(self) -> None:
        me, job = threading.get_ident(), _job.get()
        queue = self._long if job and job.is_long else self._small
        with self._changed:
            self._count()
            queue.append(me)
            if self._holder is None:
                self._pass_on()
            try:
                self._changed.wait_for(self._is_mine)
            except BaseException:  # Ctrl+C
                if self._is_mine():
                    self._pass_on()
                else:
                    queue.remove(me)
                raise

    def _pass_on(self) -> None:
        with self._changed:
            self._count()
            self._holder_is_long = bool(self._long) and (self._owed > 0 or not self._small)
            queue = self._long if self._holder_is_long else self._small
            self._holder = queue.popleft() if queue else None
            self._began = self._counted
            self._changed.notify_all()

    def _count(self) -> None:
        """Time counts only while the other kind of work waits."""
        last, self._counted = self._counted, monotonic()
        if self._small if self._holder_is_long else self._long:
            owed = self._owed + (self._counted - last) * (LONG_SHARE - self._holder_is_long)
            self._owed = max(-MOST_DEBT_SECONDS, min(owed, MOST_DEBT_SECONDS))


@dataclass
class Job:
    """Work that gives way at its checkpoints, and ends at one once it is abandoned."""

    turns: Turns
    is_long: bool
    is_abandoned: bool = False

    def run(self, work: Callable[[], Result]) -> Result:
        token = _job.set(self)
        try:
            return work()
        finally:
            _job.reset(token)


_job: ContextVar[Job | None] = ContextVar("job", default=None)


def checkpoint() -> None:
    if job := _job.get():
        if not job.is_abandoned:
            job.turns.give_way(job)
        if job.is_abandoned:
            raise Abandoned


class HelperThreads(ThreadPoolExecutor):
    """For parts of a job that need no lock. They end with it, and it waits for them aside."""

    def submit(
        self, work: Callable[Arguments, Result], /, *args: Arguments.args, **kw: Arguments.kwargs
    ) -> Future[Result]:
        context = copy_context()
        return super().submit(lambda: context.run(work, *args, **kw))

    def __exit__(self, *_: Any) -> None:
        if job := _job.get():
            with job.turns.aside():
                self.shutdown()
        self.shutdown()
