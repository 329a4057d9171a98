"""The order in which threads get the engine. The clock here moves only when a test moves it."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from server import wait_until

from samesense.core.context import Cancelled, Context, HelperThreads, checkpoint
from samesense.core.lock import LONG_SHARE, TIME_SLICE, FairLock


class Scenario:
    """A lock and its clock. Each piece of work adds its name to `steps` at every step."""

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
            for position, work in enumerate(works, 1):
                threads.submit(work)
                wait_until(lambda position=position: self.lock.waiting == position)
        return self.steps


@pytest.fixture
def scenario(monkeypatch):
    scenario = Scenario()
    monkeypatch.setattr("samesense.core.lock.monotonic", lambda: scenario.now)
    return scenario


def test_a_busy_thread_goes_to_the_back(scenario):
    def busy():
        scenario.work("a", 1)
        scenario.work("a", 1)

    assert scenario.play(busy, scenario.small("b", 1), scenario.small("c", 1)) == "abca"


def test_small_work_goes_first_and_is_never_interrupted(scenario):
    assert (
        scenario.play(scenario.long("L", 2), scenario.small("a", 2), scenario.small("b", 2))
        == "aabbLL"
    )


def test_long_jobs_alternate(scenario):
    step = TIME_SLICE * 0.6
    assert scenario.play(scenario.long("A", 4, step), scenario.long("B", 4, step)) == "AABBAABB"


@pytest.mark.parametrize("long_jobs", [1, 4])
@pytest.mark.parametrize("long_step", [0.01, 0.2])
def test_long_work_gets_its_share_and_no_more(scenario, long_jobs, long_step):
    longs = [scenario.long("L", round(2 / long_step), long_step) for _ in range(long_jobs)]
    steps = scenario.play(*longs, *[scenario.small("s", 1, 0.1)] * 40).rstrip("L")
    long_seconds = steps.count("L") * long_step
    assert long_seconds / (long_seconds + 4) == pytest.approx(LONG_SHARE, abs=0.04)


def test_a_job_that_turns_out_long_gives_way(scenario):
    work = partial(scenario.work, "J", 4, TIME_SLICE * 0.6)
    job = partial(Context(scenario.lock, is_long=False).run, work)
    assert scenario.play(job, scenario.small("s", 1)) == "JJsJJ"


def test_an_abandoned_job_ends_and_frees_the_lock(scenario):
    context = Context(scenario.lock, is_long=True)
    context.cancel()
    with pytest.raises(Cancelled):
        context.run(scenario.small("L", 1))
    assert scenario.play(scenario.small("s", 1)) == "s"


def test_a_job_frees_the_lock_while_it_waits_for_a_helper_which_ends_with_it(scenario):
    job = Context(scenario.lock, is_long=True)

    def help_out():
        scenario.work("h", 1)  # only possible once the job has released the lock
        job.cancel()
        checkpoint()

    def work():
        with scenario.lock, HelperThreads(1) as helpers:
            return helpers.submit(help_out)

    assert isinstance(job.run(work).exception(), Cancelled)
    assert scenario.steps == "h"


def test_a_signal_to_a_waiting_thread_leaves_the_lock_usable(scenario):
    def interrupt(*_):
        raise InterruptedError

    def hold():
        with scenario.lock:
            held.set()
            wait_until(lambda: scenario.lock.waiting)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
            wait_until(lambda: not scenario.lock.waiting)

    held, before = threading.Event(), signal.signal(signal.SIGUSR1, interrupt)
    with ThreadPoolExecutor(1) as threads:
        threads.submit(hold)
        held.wait()
        with pytest.raises(InterruptedError):
            scenario.work("never", 1)
    signal.signal(signal.SIGUSR1, before)
    assert scenario.play(scenario.small("s", 1)) == "s"
