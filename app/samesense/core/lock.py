"""The lock through which threads share one engine: in order, and with small work first."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from samesense.core.context import Context, running_context

LONG_SHARE = 0.2  # of the engine's time, while both long and small work want it
TIME_SLICE = 0.1  # seconds; after this, work counts as long and gives way to other long work too
MOST_DEBT_SECONDS = 1.0  # an old imbalance must not hold up either kind for long


class FairLock:
    """A re-entrant lock. Python's own are not fair: a busy thread takes one back at once."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._small: deque[int] = deque()  # the threads that wait
        self._long: deque[int] = deque()
        self._holder: int | None = None
        self._holder_is_long = False
        self._depth = 0
        self._held_since = self._counted_until = 0.0
        self._owed_to_long = 0.0  # seconds; negative if they are owed to small work

    @property
    def waiting(self) -> int:
        """How many threads wait for the lock."""
        return len(self._small) + len(self._long)

    def __enter__(self) -> None:
        if not self._is_mine():
            self._acquire()
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        if self._is_mine():  # it is not, if Ctrl+C came inside `released`
            self._depth -= 1
            if not self._depth:
                self._hand_over()

    @contextmanager
    def released(self) -> Iterator[None]:
        """Lets others have the lock for a while, however many times this thread has taken it."""
        if not self._is_mine():
            yield
            return
        depth, self._depth = self._depth, 0
        self._hand_over()
        try:
            yield
        finally:
            self._acquire()
            self._depth = depth

    def give_way(self, context: Context) -> None:
        """If this thread holds the lock for long work, lets the work that is due go first."""
        if not self._is_mine():
            return
        with self._changed:
            self._count_time()
            slice_is_over = self._counted_until - self._held_since >= TIME_SLICE
            context.is_long = self._holder_is_long = context.is_long or slice_is_over
            small_is_due = bool(self._small) and self._owed_to_long <= 0
            long_is_due = bool(self._long) and slice_is_over
        if context.is_long and (small_is_due or long_is_due):
            with self.released():
                pass

    def _is_mine(self) -> bool:
        return self._holder == threading.get_ident()

    def _acquire(self) -> None:
        me, context = threading.get_ident(), running_context()
        queue = self._long if context and context.is_long else self._small
        with self._changed:
            self._count_time()
            queue.append(me)
            if self._holder is None:
                self._hand_over()
            try:
                self._changed.wait_for(self._is_mine)
            except BaseException:  # Ctrl+C
                if self._is_mine():
                    self._hand_over()
                else:
                    queue.remove(me)
                raise

    def _hand_over(self) -> None:
        with self._changed:
            self._count_time()
            self._holder_is_long = bool(self._long) and (self._owed_to_long > 0 or not self._small)
            queue = self._long if self._holder_is_long else self._small
            self._holder = queue.popleft() if queue else None
            self._held_since = self._counted_until
            self._changed.notify_all()

    def _count_time(self) -> None:
        """Charges the holder for its time, but only while the other kind of work waits."""
        now = monotonic()
        seconds, self._counted_until = now - self._counted_until, now
        others = self._small if self._holder_is_long else self._long
        if others:
            earned = seconds * LONG_SHARE
            spent = seconds if self._holder_is_long else 0
            owed = self._owed_to_long + earned - spent
            self._owed_to_long = max(-MOST_DEBT_SECONDS, min(owed, MOST_DEBT_SECONDS))
