"""The scheduler over the real engine, which these tests can hold still."""

import asyncio
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesense.api.scheduler import Scheduler


class HeldEngine:
    """Records each batch, and scores none until released."""

    def __init__(self, engine):
        self.engine, self.cache = engine, engine.cache
        self.batches = []
        self.entered, self.released = threading.Event(), threading.Event()

    def compare_each(self, pairs, **options):
        self.batches.append(list(pairs))
        self.entered.set()
        self.released.wait()
        if ("poison", "pill") in pairs:
            raise MemoryError
        return self.engine.compare_each(pairs, **options)


def many(count):
    return [(f"parcel {number} has left the depot", "a parcel has left") for number in range(count)]


def run_behind(first, others, engine, *, cancel=()):
    """Queues the others while the engine is busy with the first. Each is (pairs, method)."""
    held = HeldEngine(engine)

    async def scenario():
        scheduler = Scheduler(held)
        tasks = [asyncio.create_task(scheduler.compare_each(*first))]
        await asyncio.to_thread(held.entered.wait)
        tasks += [asyncio.create_task(scheduler.compare_each(*other)) for other in others]
        await asyncio.sleep(0)
        for place in cancel:
            tasks[place].cancel()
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


def test_a_single_pair_goes_after_one_slice_however_many_large_requests_wait(engine):
    large, single = (many(1000), "overlap"), ([("single", "pair")], "overlap")
    answers, batches = run_behind(large, [large, large, single], engine)
    assert len(batches[0]) < 1000
    assert batches[1] == single[0]
    assert answers[0] == answers[1] == engine.compare_each(*large, links=False)


@pytest.mark.parametrize("count", [1, 1000])
def test_waiting_work_is_dropped_when_its_caller_leaves(engine, count):
    _, batches = run_behind(FIRST, [(many(count), "overlap")], engine, cancel=[1])
    assert batches == [FIRST[0]]


def test_work_under_way_stops_after_its_slice(engine):
    _, batches = run_behind((many(1000), "overlap"), [], engine, cancel=[0])
    assert sum(map(len, batches)) == len(batches[0]) < 1000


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
