import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samesense.errors import InvalidInputError
from samesense.jobs import duplicates, search
from samesense.jobs.mapping import on_engine
from samesense.judge.profile import DEFAULT

TEXTS = [
    "How do I reset my password?",
    "Where is my order?",
    "how can i reset my password",
    "",
    "How do I change my email address?",
    "   ",
    "Where is my order?",
    "I forgot my password, how do I reset it?",
    "How do I reset my router?",
]


def members(groups):
    return {group.keep: [each.index for each in group.duplicates] for group in groups}


def test_the_first_of_a_group_is_kept_and_blanks_are_no_group(engine):
    assert members(engine.duplicates(TEXTS)) == {0: [2, 7], 1: [6]}


@settings(max_examples=12)
@given(st.lists(st.sampled_from(TEXTS), max_size=12), st.sampled_from([2, 5, 2048]))
def test_each_duplicate_is_one_of_the_text_that_is_kept(engine, texts, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(duplicates, "BLOCK", block)
        groups = engine.duplicates(texts)
    places = [place for keep, own in members(groups).items() for place in (keep, *own)]
    assert len(places) == len(set(places))
    for group in groups:
        for index, probability in group.duplicates:
            direct = engine.compare(
                texts[group.keep], texts[index], task="duplicate", explain=False
            )
            assert group.keep < index and (direct.same, direct.probability) == (True, probability)


def test_a_group_is_reached_through_a_member_and_a_loose_text_must_be_sure():
    """The texts are angles, and the judge a table, so that each case is exact."""

    def groups(angles, chances):
        def entry(text):
            turn = math.radians(int(text))
            vector = np.zeros(search.WIDTH, np.int8)
            vector[:2] = 127 * math.cos(turn), 127 * math.sin(turn)
            return search.Entry(vector, 0, ())

        def mapper(work, batches):
            answer = entry if work.func is search.embed else chances.get
            return ([answer(item) for item in batch] for batch in batches)

        return members(duplicates.find_groups(angles, mapper, DEFAULT))

    assert groups(["0", "35", "70"], {("0", "35"): 0.6, ("0", "70"): 0.6}) == {0: [1, 2]}
    assert groups(["0", "35", "70"], {("0", "35"): 0.6, ("35", "70"): 0.9}) == {0: [1]}
    assert groups(["0", "50"], {("0", "50"): 0.6}) == {}
    assert groups(["0", "50"], {("0", "50"): 0.9}) == {0: [1]}


def test_ten_thousand_copies_are_embedded_once_and_never_judged(engine):
    batches = []

    def recording(work, given):
        batches.extend(given := list(given))
        return on_engine(engine)(work, given)

    [group] = duplicates.find_groups(["The site is down."] * 10_000, recording, DEFAULT)
    assert len(group.duplicates) == 9_999 and batches == [["The site is down."]]


@pytest.mark.slow
def test_texts_from_one_template_find_their_own_twin_and_no_other(engine):
    numbers = random.Random(0).sample(range(100_000, 999_999), 1000)
    texts = [f"Order {number} has not arrived." for number in numbers]
    texts += [f"order {number} hasn't arrived" for number in numbers[::10]]
    assert members(engine.duplicates(texts)) == {10 * n: [1000 + n] for n in range(100)}


def test_against_another_list_only_that_list_counts(engine):
    known, new = TEXTS[:2] * 2, [TEXTS[4], TEXTS[2], TEXTS[4], TEXTS[1]]
    groups = duplicates.find_groups(known + new, on_engine(engine), DEFAULT, known=4)
    assert members(groups) == {0: [5], 1: [7]}


@pytest.mark.parametrize(("texts", "message"), [("one", "a list"), (["a", 5], r"texts\[1\]")])
def test_bad_input_is_named(engine, texts, message):
    with pytest.raises(InvalidInputError, match=message):
        engine.duplicates(texts)


def test_the_route_answers_as_the_library_does(server, engine):
    answer = server.client.post("/duplicates", json={"texts": TEXTS}).json()
    assert answer == {"groups": [group.to_dict() for group in engine.duplicates(TEXTS)]}
    refusal = server.client.post("/duplicates", json={"texts": ["a"] * 20_001})
    assert refusal.status_code == 422 and "SAMESENSE_MAX_DUPLICATE_TEXTS" in refusal.text
