"""The scheduler over the real engine, which these tests can hold still."""

import asyncio
import threading
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st
from server import wait_until
from sharing import on_same_models

from samesense.api.scheduler import Scheduler
from samesense.core.context import Cancelled, checkpoint
from samesense.core.lock import FairLock
from samesense.jobs.check import AnswerCase
from samesense.jobs.options import CompareOptions
from samesense.jobs.score import Comparing
from samesense.judge.profile import DEFAULT

MOST_REQUESTS = 8


class Gate:
    """Holds all work until it is opened, and records each batch that then passes a checkpoint."""

    def __init__(self):
        self.reached, self.opened, self.batches = threading.Event(), threading.Event(), []


@dataclass(frozen=True)
class HeldWork:
    """Compares pairs by the method `name`, once the gate is open."""

    name: str
    gate: Gate

    def __call__(self, engine, pairs):
        self.gate.reached.set()
        self.gate.opened.wait()
        if ("poison", "pill") in pairs:
            raise MemoryError
        checkpoint()
        self.gate.batches.append(list(pairs))
        return engine.compare_each(pairs, self.name, links=False)


def many(count):
    return [(f"parcel {number} has left the depot", "a parcel has left") for number in range(count)]


def run_behind(first, others, engine, *, cancel=(), waiting=0):
    """Queues the others while the engine is busy with the first. Each is (pairs, method)."""
    gate, engine = Gate(), on_same_models(engine, engine.settings)
    engine.lock = FairLock()  # a used one may owe time to one kind of work

    async def scenario():
        scheduler = Scheduler(engine, MOST_REQUESTS)

        def request(pairs, method):
            return asyncio.create_task(scheduler.each(HeldWork(method, gate), pairs))

        tasks = [request(*first)]
        await asyncio.to_thread(gate.reached.wait)
        tasks += [request(*other) for other in others]
        await asyncio.sleep(0)
        await asyncio.to_thread(wait_until, lambda: engine.lock.waiting >= waiting)
        for index in cancel:
            tasks[index].cancel()
            await asyncio.wait([tasks[index]])
        gate.opened.set()
        answers = await asyncio.gather(*tasks, return_exceptions=True)
        await request([], "overlap")  # work that should have been dropped would run before this
        await scheduler.close()
        return answers

    return asyncio.run(scenario()), [batch for batch in gate.batches if batch]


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


@pytest.mark.parametrize("way", ["long job", "with_database"])
def test_a_job_on_another_thread_gives_way_and_stops_when_its_caller_leaves(engine, way):
    began, ended = threading.Event(), threading.Event()

    def endless():
        with engine.lock:
            began.set()
            try:
                wait_until(checkpoint)  # which is never true
            except Cancelled:
                ended.set()

    async def scenario():
        scheduler = Scheduler(engine, MOST_REQUESTS)
        if way == "with_database":
            job = asyncio.create_task(scheduler.with_database(endless))
        else:
            job = asyncio.create_task(scheduler.run(endless, scheduler.new_context(is_long=True)))
        await asyncio.to_thread(began.wait)
        work = Comparing.of(CompareOptions(method="overlap"), DEFAULT)
        assert (await scheduler.one(work, ("same", "same"))).score == 5
        assert not job.done()
        job.cancel()
        await asyncio.to_thread(wait_until, ended.is_set)
        await scheduler.close()

    asyncio.run(scenario())


@pytest.mark.parametrize("field", ["points", "sources"])
def test_a_short_answer_gives_way_if_it_has_many_other_texts(engine, field):
    few, lots = (AnswerCase("An answer. " * 20, **{field: ["A point."] * n}) for n in (2, 50))
    _, batches = run_behind(([few], "overlap"), [FIRST], engine)
    assert batches == [[few], FIRST[0]]
    _, batches = run_behind(([lots], "overlap"), [FIRST], engine, waiting=1)
    assert batches == [FIRST[0], [lots]]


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
