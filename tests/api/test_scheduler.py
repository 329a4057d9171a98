"""The scheduler over the real engine, which these tests can hold still."""

import asyncio
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from server import wait_until

from samesense.api.scheduler import Scheduler
from samesense.core.context import Cancelled, checkpoint
from samesense.core.lock import FairLock
from samesense.jobs.check import AnswerCase
from samesense.judge.profile import DEFAULT


class HeldEngine:
    """Scores nothing until released. Records each batch that gets past one checkpoint."""

    def __init__(self, engine):
        self.engine, self.cache, self.lock = engine, engine.cache, FairLock()
        self.batches = []
        self.entered, self.released = threading.Event(), threading.Event()

    def compare_each(self, pairs, **options):
        self.entered.set()
        self.released.wait()
        if ("poison", "pill") in pairs:
            raise MemoryError
        checkpoint()
        self.batches.append(list(pairs))
        return self.engine.compare_each(pairs, **options)


def many(count):
    return [(f"parcel {number} has left the depot", "a parcel has left") for number in range(count)]


def run_behind(first, others, engine, *, cancel=(), waiting=0):
    """Queues the others while the engine is busy with the first. Each is (pairs, method)."""
    held = HeldEngine(engine)

    async def scenario():
        scheduler = Scheduler(held)
        tasks = [asyncio.create_task(scheduler.compare_each(*first))]
        await asyncio.to_thread(held.entered.wait)
        tasks += [asyncio.create_task(scheduler.compare_each(*other)) for other in others]
        await asyncio.sleep(0)
        await asyncio.to_thread(wait_until, lambda: held.lock.waiting >= waiting)
        for place in cancel:
            tasks[place].cancel()
            await asyncio.wait([tasks[place]])
        held.released.set()
        answers = await asyncio.gather(*tasks, return_exceptions=True)
        await scheduler.compare_each([], "overlap")  # a turn in which dropped work would show
        await scheduler.close()
        return answers

    return asyncio.run(scenario()), [batch for batch in held.batches if batch]


FIRST = ([("first", "one")], "overlap")


def test_waiting_requests_are_merged_into_one_batch(engine):
    answers, batches = run_behind(FIRST, [([pair], "overlap") for pair in many(30)], engine)
    assert batches == [FIRST[0], many(30)]
    assert answers[1:] == [engine.compare_each([pair], "overlap", links=False) for pair in many(30)]


def test_requests_for_other_methods_are_kept_apart(engine):
    methods = ["overlap", "greedy", "overlap", "greedy"]
    answers, batches = run_behind(FIRST, [(many(1), method) for method in methods], engine)
    assert [answer.method for [answer] in answers[1:]] == methods
    assert list(map(len, batches)) == [1, 2, 2]


@pytest.mark.parametrize("pairs", [many(1000), [("one " * 2000, "pair " * 2000)]])
def test_a_single_pair_overtakes_large_requests_even_the_one_under_way(engine, pairs):
    large, single = (pairs, "overlap"), ([("single", "pair")], "overlap")
    answers, batches = run_behind(large, [large, large, single], engine, waiting=3)
    assert batches[0] == single[0]
    assert max(map(len, batches)) < 1000
    assert answers[0] == answers[1] == engine.compare_each(*large, links=False)


@pytest.mark.parametrize("count", [1, 1000])
def test_waiting_work_is_dropped_when_its_caller_leaves(engine, count):
    _, batches = run_behind(FIRST, [(many(count), "overlap")], engine, cancel=[1])
    assert batches == [FIRST[0]]


def test_work_under_way_stops_at_its_next_checkpoint(engine):
    _, batches = run_behind((many(1000), "overlap"), [], engine, cancel=[0])
    assert batches == []


@pytest.mark.parametrize("way", ["at_length", "with_database"])
def test_a_job_on_another_thread_gives_way_and_stops_when_its_caller_leaves(engine, way):
    began, ended = threading.Event(), threading.Event()

    def endless(*_):
        with engine.lock:
            began.set()
            try:
                wait_until(checkpoint)  # which is never true
            except Cancelled:
                ended.set()

    async def scenario():
        scheduler = Scheduler(engine)
        job = asyncio.create_task(getattr(scheduler, way)(endless))
        await asyncio.to_thread(began.wait)
        assert (await scheduler.compare("same", "same", "overlap")).score == 5
        assert not job.done()
        job.cancel()
        await asyncio.to_thread(wait_until, ended.is_set)
        await scheduler.close()

    asyncio.run(scenario())


@pytest.mark.parametrize("field", ["points", "sources"])
def test_a_short_answer_with_many_other_texts_is_not_small_work(engine, monkeypatch, field):
    def name_the_thread(*_):
        return [threading.current_thread().name]

    async def thread_of(count):
        scheduler = Scheduler(engine)
        case = AnswerCase("An answer. " * 20, **{field: ["A point."] * count})
        [name] = await scheduler.check_each([case], DEFAULT)
        await scheduler.close()
        return name

    monkeypatch.setattr("samesense.api.scheduler.check_each", name_the_thread)
    assert asyncio.run(thread_of(2)) == "engine" != asyncio.run(thread_of(50))


@pytest.mark.parametrize("others", [0, 1000])
def test_a_failure_reaches_only_its_own_request(engine, others):
    poisoned = ([("poison", "pill"), *many(others)], "overlap")
    answers, _ = run_behind(FIRST, [FIRST, poisoned, FIRST], engine)
    assert isinstance(answers[2], MemoryError)
    assert answers[0] == answers[1] == answers[3]


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 9)), max_size=6))
def test_every_request_gets_its_own_answers_in_order(engine, shapes):
    requests = [(many(count + skip)[skip:], "overlap") for count, skip in shapes]
    answers, _ = run_behind(FIRST, requests, engine)
    assert answers[1:] == [engine.compare_each(*request, links=False) for request in requests]
