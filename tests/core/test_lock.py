"""The order in which threads get the engine. The clock here moves only when a test moves it."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from server import wait_until

from samesense.core import lock as turns
from samesense.core.context import Cancelled, Context, HelperThreads, checkpoint
from samesense.core.lock import FairLock


class Stage:
    def __init__(self):
        self.lock, self.now, self.steps = FairLock(), 0.0, ""

    def work(self, name, count, seconds=0.0):
        with self.lock, self.lock:
            for _ in range(count):
                checkpoint()
                self.steps += name
                self.now += seconds

    def long(self, *arguments):
        return partial(Context(self.lock, is_long=True).run, partial(self.work, *arguments))

    def small(self, *arguments):
        return partial(self.work, *arguments)

    def play(self, *works):
        """Lines the works up in this order, and returns their steps."""
        with ThreadPoolExecutor(len(works)) as threads, self.lock:
            for place, work in enumerate(works, 1):
                threads.submit(work)
                wait_until(lambda place=place: self.lock.waiting == place)
        return self.steps


@pytest.fixture
def stage(monkeypatch):
    stage = Stage()
    monkeypatch.setattr(turns, "monotonic", lambda: stage.now)
    return stage


def test_a_busy_thread_goes_to_the_back(stage):
    def busy():
        stage.work("a", 1)
        stage.work("a", 1)

    assert stage.play(busy, stage.small("b", 1), stage.small("c", 1)) == "abca"


def test_small_work_goes_first_and_is_never_interrupted(stage):
    assert stage.play(stage.long("L", 2), stage.small("a", 2), stage.small("b", 2)) == "aabbLL"


def test_long_jobs_take_turns(stage):
    step = turns.TIME_SLICE * 0.6
    assert stage.play(stage.long("A", 4, step), stage.long("B", 4, step)) == "AABBAABB"


@pytest.mark.parametrize("long_jobs", [1, 4])
@pytest.mark.parametrize("long_step", [0.01, 0.2])
def test_long_work_gets_its_share_and_no_more(stage, long_jobs, long_step):
    longs = [stage.long("L", round(2 / long_step), long_step) for _ in range(long_jobs)]
    steps = stage.play(*longs, *[stage.small("s", 1, 0.1)] * 40).rstrip("L")
    long_seconds = steps.count("L") * long_step
    assert long_seconds / (long_seconds + 4) == pytest.approx(turns.LONG_SHARE, abs=0.04)


def test_a_job_that_turns_out_long_gives_way(stage):
    work = partial(stage.work, "J", 4, turns.TIME_SLICE * 0.6)
    job = partial(Context(stage.lock, is_long=False).run, work)
    assert stage.play(job, stage.small("s", 1)) == "JJsJJ"


def test_an_abandoned_job_ends_and_frees_the_lock(stage):
    context = Context(stage.lock, is_long=True)
    context.cancel()
    with pytest.raises(Cancelled):
        context.run(stage.small("L", 1))
    assert stage.play(stage.small("s", 1)) == "s"


def test_a_job_frees_the_lock_while_it_waits_for_a_helper_which_ends_with_it(stage):
    job = Context(stage.lock, is_long=True)

    def help_out():
        stage.work("h", 1)  # only possible once the job has stood aside
        job.is_cancelled = True
        checkpoint()

    def work():
        with stage.lock, HelperThreads(1) as helpers:
            return helpers.submit(help_out)

    assert isinstance(job.run(work).exception(), Cancelled)
    assert stage.steps == "h"


def test_a_signal_to_a_waiting_thread_leaves_the_lock_usable(stage):
    def interrupt(*_):
        raise InterruptedError

    def hold():
        with stage.lock:
            held.set()
            wait_until(lambda: stage.lock.waiting)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
            wait_until(lambda: not stage.lock.waiting)

    held, before = threading.Event(), signal.signal(signal.SIGUSR1, interrupt)
    with ThreadPoolExecutor(1) as threads:
        threads.submit(hold)
        held.wait()
        with pytest.raises(InterruptedError):
            stage.work("never", 1)
    signal.signal(signal.SIGUSR1, before)
    assert stage.play(stage.small("s", 1)) == "s"
