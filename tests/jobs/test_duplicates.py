import math
import random

import numpy as np
import pytest
from documented import as_documented
from hypothesis import given, settings
from hypothesis import strategies as st

from samesense.errors import InvalidInputError
from samesense.jobs import search
from samesense.jobs.context import JobContext
from samesense.jobs.dedupe import groups as duplicates
from samesense.judge.policy import Decision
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
ORDER, LOOSE = "Where is my order?", "Can you tell me where my package is?"
FRENCH = "Où est la gare, s'il vous plaît?"


def members(groups):
    return {group.keep: [each.index for each in group.duplicates] for group in groups}


def test_the_first_of_a_group_is_kept_and_blanks_are_no_group(engine):
    assert members(engine.duplicates(TEXTS, min_probability=0.5)) == {0: [2, 7], 1: [6]}


def test_a_yes_that_is_not_sure_is_only_possible_unless_it_reaches_the_users_line(engine):
    texts = [ORDER, LOOSE, "where is my order", LOOSE]
    found = engine.duplicates(texts)
    [(index, of, probability)] = found.possible
    assert (members(found), index, of) == ({0: [2], 1: [3]}, 1, 0)
    assert 0.5 < probability < 0.9
    every_yes = engine.duplicates(texts, min_probability=0.5)
    assert (members(every_yes), every_yes.possible) == ({0: [1, 2, 3]}, ())
    assert members(engine.duplicates(texts[:2], min_probability=probability)) == {0: [1]}
    stricter = engine.duplicates(texts[:2], min_probability=probability + 0.001)
    assert (stricter, stricter.possible) == ([], found.possible)


def test_text_that_is_not_english_is_named_in_a_warning(engine):
    found = engine.duplicates([FRENCH, ORDER, FRENCH])
    [warning] = found.warnings
    assert warning.startswith("texts[0], texts[2]: The text does not look like English")
    assert members(found) == {0: [2]}
    assert engine.duplicates([ORDER]).warnings == ()


@settings(max_examples=12)
@given(st.lists(st.sampled_from(TEXTS), max_size=12), st.sampled_from([2, 5, 2048]))
def test_each_duplicate_is_one_of_the_text_that_is_kept(engine, texts, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(duplicates, "BLOCK", block)
        groups = engine.duplicates(texts)
    indexes = [index for keep, own in members(groups).items() for index in (keep, *own)]
    assert len(indexes) == len(set(indexes))
    for group in groups:
        for index, probability in group.duplicates:
            direct = engine.compare(
                texts[group.keep], texts[index], task="duplicate", explain=False
            )
            assert group.keep < index and (direct.same, direct.probability) == (True, probability)


def test_a_group_is_reached_through_a_member_and_only_a_sure_yes_joins_it():
    """The texts are angles, and the judge a table, so that each case is exact."""

    sure, unsure, no = (
        Decision(True, 0.95, True),
        Decision(True, 0.6, False),
        Decision(False, 0, True),
    )

    def groups(angles, decisions):
        def entry(text):
            turn = math.radians(int(text))
            vector = np.zeros(search.DIMENSIONS, np.int8)
            vector[:2] = 127 * math.cos(turn), 127 * math.sin(turn)
            return search.SearchEntry(vector, 0, ())

        class Scripted(JobContext):
            def map(self, work, batches):
                result = entry if work.func is search.embed else lambda x: decisions.get(x, no)
                return ([result(item) for item in batch] for batch in batches)

        found = duplicates.find_groups(angles, DEFAULT, Scripted(engine=None))
        return members(found), [(each.index, each.of) for each in found.possible]

    assert groups(["0", "35", "70"], {("0", "35"): sure, ("0", "70"): sure}) == ({0: [1, 2]}, [])
    assert groups(["0", "35", "70"], {("0", "35"): sure, ("35", "70"): sure}) == ({0: [1]}, [])
    assert groups(["0", "50"], {("0", "50"): unsure}) == ({}, [(1, 0)])
    assert groups(["0", "50"], {("0", "50"): sure}) == ({0: [1]}, [])
    # A sure yes with the second candidate wins over a possible one with the first.
    assert groups(["0", "30", "10"], {("0", "10"): unsure, ("30", "10"): sure}) == ({1: [2]}, [])


def test_ten_thousand_copies_are_embedded_once_and_never_judged(engine):
    batches = []

    class Recording(JobContext):
        def map(self, work, given):
            given = list(given)
            batches.extend(given)
            return super().map(work, given)

    [group] = duplicates.find_groups(["The site is down."] * 10_000, DEFAULT, Recording(engine))
    assert len(group.duplicates) == 9_999 and batches == [["The site is down."]]


@pytest.mark.slow
def test_texts_from_one_template_find_their_own_twin_and_no_other(engine):
    numbers = random.Random(0).sample(range(100_000, 999_999), 1000)
    texts = [f"Order {number} has not arrived." for number in numbers]
    texts += [f"order {number} hasn't arrived" for number in numbers[::10]]
    assert members(engine.duplicates(texts)) == {10 * n: [1000 + n] for n in range(100)}


def test_against_another_list_only_that_list_counts(engine):
    known, new = TEXTS[:2] * 2, [TEXTS[4], TEXTS[2], TEXTS[4], TEXTS[1]]
    groups = duplicates.find_groups(known + new, DEFAULT, JobContext(engine), known=4)
    assert members(groups) == {0: [5], 1: [7]}


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("one", "a list"),
        (["a", 5], r"texts\[1\]"),
        ({"title": TEXTS}, r"a table \(dict\)"),
        (np.array([TEXTS, TEXTS]), r"a table \(ndarray\)"),
    ],
)
def test_bad_input_is_named(engine, texts, message):
    with pytest.raises(InvalidInputError, match=message):
        engine.duplicates(texts)


def test_any_one_column_of_texts_will_do(engine):
    for texts in (np.array([ORDER, ORDER]), iter([ORDER, ORDER]), {7: ORDER, 9: ORDER}.values()):
        assert members(engine.duplicates(texts)) == {0: [1]}


@pytest.mark.parametrize("value", [-0.1, 90, math.nan, "0.9", True])
def test_a_minimum_that_is_no_probability_is_refused(engine, value):
    with pytest.raises(InvalidInputError, match="from 0 to 1"):
        engine.duplicates([], min_probability=value)


@pytest.mark.parametrize(("options", "possible"), [({}, [1]), ({"min_probability": 0.5}, [])])
def test_the_route_answers_as_the_library_does(server, engine, options, possible):
    texts = [ORDER, LOOSE, FRENCH, "where is my order"]
    response = server.client.post("/duplicates", json={"texts": texts, **options})
    answer = as_documented(server, response)
    assert answer == engine.duplicates(texts, **options).to_dict()
    assert [each["index"] for each in answer["possible"]] == possible


def test_the_route_has_a_limit(server):
    refusal = server.client.post("/duplicates", json={"texts": ["a"] * 20_001})
    assert refusal.status_code == 422 and "SAMESENSE_MAX_DUPLICATE_TEXTS" in refusal.text
