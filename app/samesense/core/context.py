"""The context of a piece of work: how far it has got, and whether it is still wanted.

Long loops call `checkpoint()`. It raises if the running context was cancelled, and in the service
it lets small requests use the engine. Other work may therefore run during that call. So do not
call it inside a spaCy memory zone, between filling and reading a shared cache, or under another
lock (before Python 3.12, `cached_property` holds one).
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeVar

if TYPE_CHECKING:
    from samesense.core.lock import FairLock

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Item = TypeVar("Item")


class Stage(StrEnum):
    """What a job is doing."""

    READING = "reading"
    COMPARING = "comparing"
    FITTING = "fitting"
    WRITING = "writing"


class Progress(NamedTuple):
    """How many of a stage's rows are done."""

    stage: Stage
    done: int = 0
    total: int | None = None


class Cancelled(BaseException):
    """Nobody waits for the result. As an `Exception` it would be taken for one pair's failure."""


class Context:
    """Progress and cancellation. Any thread may read its progress, or cancel it."""

    def __init__(self, lock: "FairLock | None" = None, *, is_long: bool = False) -> None:
        """Given the engine's `lock`, the work gives way to other work at its checkpoints."""
        self.lock = lock
        self.is_long = is_long
        self.is_cancelled = False
        self.progress = Progress(Stage.READING)

    def run(self, work: Callable[[], Result]) -> Result:
        """Calls `work`, and makes this the context that its checkpoints use."""
        token = _running.set(self)
        try:
            return work()
        finally:
            _running.reset(token)

    def begin(self, stage: Stage, total: int | None = None, done: int = 0) -> None:
        """Starts a stage. `done` counts the rows that an earlier run has finished."""
        self.progress = Progress(stage, done, total)
        self.checkpoint()

    def advance(self, done: int) -> None:
        """Records that so many of the stage's rows are done."""
        self.progress = self.progress._replace(done=done)
        self.checkpoint()

    def track(self, items: Iterable[Item]) -> Iterator[Item]:
        """Yields the items, and counts each as done."""
        for item in items:
            self.advance(self.progress.done + 1)
            yield item

    def cancel(self) -> None:
        """Ends the work at its next checkpoint."""
        self.is_cancelled = True

    def checkpoint(self) -> None:
        """Lets waiting work use the engine, and raises `Cancelled` after `cancel`."""
        if self.lock and not self.is_cancelled:
            self.lock.give_way(self)
        if self.is_cancelled:
            raise Cancelled


_running: ContextVar[Context | None] = ContextVar("context", default=None)


def running_context() -> Context | None:
    """The context whose `run` this thread is in."""
    return _running.get()


def checkpoint() -> None:
    """`Context.checkpoint` of the running context, for code that is not handed one."""
    if context := _running.get():
        context.checkpoint()


class HelperThreads(ThreadPoolExecutor):
    """Threads that share their caller's context. While it waits for them, the engine is free."""

    def submit(
        self, work: Callable[Arguments, Result], /, *args: Arguments.args, **kw: Arguments.kwargs
    ) -> Future[Result]:
        variables = copy_context()
        return super().submit(lambda: variables.run(work, *args, **kw))

    def __exit__(self, *_: Any) -> None:
        context = _running.get()
        if context and context.lock:
            with context.lock.released():
                self.shutdown()
        self.shutdown()
