"""Every kind of long work has checkpoints all along, and other work there changes nothing."""

import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from server import PATIENCE
from sharing import without_cache

from samesense.core.context import Cancelled, Context
from samesense.core.options import MethodName
from samesense.resources.runtime import LENGTH_STEP

RANDOM = random.Random(0)
PEOPLE = ["The nurse", "A driver", "Our tenant", "The judge", "My cousin", "That farmer"]
DEEDS = ["bought", "painted", "lost", "counted", "delivered", "never sold", "repaired"]
THINGS = ["chairs", "old maps", "lamps", "green bottles", "tickets", "ladders", "violins"]


def prose(count):
    parts = PEOPLE, DEEDS, range(2, 90), THINGS
    return " ".join("{} {} {} {}.".format(*map(RANDOM.choice, parts)) for _ in range(count))


def drawn(parts, count):
    return "".join(RANDOM.choices(parts, k=count))


PAIRS = {
    "prose": (prose(20), prose(20)),
    "emoji": tuple(drawn([*"😀🚀🌍🎉🐟🍋", "🔔\n"], 300) for _ in "ab"),
    "numbers": tuple(drawn([f"{n} {n + 7}\n" for n in range(99)], 30) for _ in "ab"),
}


class Watching(Context):
    """Calls `visit` at each checkpoint of the thread that created it."""

    def __init__(self, visit):
        super().__init__(is_long=True)
        self.visit, self.thread = visit, threading.current_thread()

    def checkpoint(self):
        if threading.current_thread() is self.thread:
            self.visit(self)
        super().checkpoint()


@pytest.fixture(scope="module")
def uncached(engine):
    return without_cache(engine)


def do(engine, way, a, b):
    if way == "check":
        return engine.check(a, b, points=[b[:40]])
    return engine.compare(a, b, way, links=True)


@pytest.mark.parametrize("way", [*(name for name in MethodName if name != "overlap"), "check"])
def test_other_work_at_the_checkpoints_changes_no_result(uncached, way, monkeypatch):
    monkeypatch.setattr(uncached.resources.language, "_most_lexemes", 0)  # memory zones always
    pair, small = (prose(3), prose(3)), ("Tea is ready.", "Snow fell.")
    expected, expected_small = do(uncached, way, *pair), do(uncached, way, *small)
    interruptions = []

    def interrupt(_):
        with uncached.lock.released():
            interruptions.append(other.submit(do, uncached, way, *small).result(PATIENCE))

    with ThreadPoolExecutor(1) as other:
        assert Watching(interrupt).run(partial(do, uncached, way, *pair)) == expected
    assert interruptions and all(result == expected_small for result in interruptions)


@pytest.mark.parametrize(
    ("way", "kind"),
    [
        *((way, kind) for way in ("hybrid", "check") for kind in PAIRS),
        *((way, "prose") for way in ("chunk-rule", "bipartite-context")),
    ],
)
def test_no_stretch_without_a_checkpoint_has_much_of_the_work(uncached, way, kind):
    """Counted in calls of functions. A text that fits one of the parser's batches is one step."""
    do(uncached, way, *PAIRS[kind])  # loads what it needs
    calls = [0]

    def count(frame, event, _):
        calls[-1] += event == "call"

    sys.setprofile(count)
    try:
        Watching(lambda _: calls.append(0)).run(partial(do, uncached, way, *PAIRS[kind]))
    finally:
        sys.setprofile(None)
    assert max(calls) < sum(calls) / 2


def test_each_call_of_a_model_follows_a_checkpoint(uncached):
    visits, inputs = [], [[1] * length for length in range(3, 50, LENGTH_STEP)]
    marks = [[0] * len(ids) for ids in inputs]
    Watching(visits.append).run(partial(uncached.resources.cross_encoder.run, inputs, marks))
    assert len(visits) >= len(inputs)


@pytest.mark.parametrize("way", ["hybrid", "chunk-rule", "bipartite-context", "check"])
def test_a_job_that_is_cancelled_stops_there_and_harms_nothing(uncached, way):
    pair, visits = (prose(3), prose(3)), []
    work = partial(do, uncached, way, *pair)
    expected = Watching(visits.append).run(work)

    def leave_half_way(context):
        later.append(context)
        if len(later) == len(visits) // 2:
            context.cancel()

    later = []
    with pytest.raises(Cancelled):
        Watching(leave_half_way).run(work)
    assert len(later) == len(visits) // 2
    assert work() == expected
