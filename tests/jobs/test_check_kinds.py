"""Answers of the kinds that the judge alone gets wrong. The cases are model-labelled."""

import json
from pathlib import Path

import pytest

from samesense.errors import InvalidInputError
from samesense.jobs.check import AnswerCase, non_answers
from samesense.jobs.check.limits import batches

FILE = Path(__file__).parents[1] / "cases" / "answer-kinds.jsonl"
CASES = [json.loads(line) for line in FILE.read_text("utf-8").splitlines()]


def as_parameter(number, case):
    marks = [pytest.mark.xfail(reason=case["hard"], strict=True)] if "hard" in case else []
    return pytest.param(case, id=f"{number}-{case['problem']}", marks=marks)


def check(engine, case):
    return engine.check(case["answer"], case["references"], case["question"])


@pytest.mark.parametrize("case", [as_parameter(*each) for each in enumerate(CASES, 1)])
def test_each_kind_is_marked_rightly(engine, case):
    assert check(engine, case).passed is case["correct"]


def test_no_wrong_answer_surely_passes(engine):
    checks = [check(engine, case) for case in CASES if "hard" in case and not case["correct"]]
    assert checks and not any(each.passed and each.sure for each in checks)


@pytest.mark.parametrize(
    ("answer", "reference", "reason"),
    [
        ("N/A", "Paris", 'The answer is a placeholder, where the reference is "Paris".'),
        ("It is " * 20, "Paris", "The answer says the same words over and over."),
        ("Paris. Scratch that.", "Paris", "The answer takes back what it says."),
        ("Red and blue", "Red, green and blue", 'The answer leaves out "green".'),
        (
            "Ada",
            "Unanswerable",
            "The answer gives an answer, and the reference says there is none.",
        ),
    ],
)
def test_the_reason_names_the_kind(engine, answer, reference, reason):
    assert engine.check(answer, reference).reason == reason


def test_a_right_answer_that_ends_in_a_loop_is_no_sure_pass(engine):
    answer = "The capital of France is Paris, which lies on the Seine. " + "Thank you. " * 8
    outcome = engine.check(answer, "Paris", "What is the capital of France?")
    assert (outcome.passed, outcome.sure) == (True, False)


def test_a_loop_is_found_with_its_offsets():
    text = "So: " + "and then " * 7 + "stop"
    loop = non_answers.find_loop(text)
    assert text[loop.start : loop.second_copy] == "and then " and text[loop.end :] == " stop"


@pytest.mark.parametrize(
    "case",
    [
        ("x", ["y" * 20_000] * 100),
        ("x" * 20_000, None, "q" * 20_000, ["y" * 20_000, "z"]),
        ("ﷺ" * 4_000, "y"),  # each is read as 18 characters
    ],
)
def test_too_large_a_check_is_refused_before_any_analysis(engine, case):
    misses = engine.cache.misses
    with pytest.raises(InvalidInputError, match=r"limit is 60,000.*SAMESENSE_MAX_CHECK_CHARS"):
        engine.check(*case)
    assert engine.cache.misses == misses


def test_a_large_case_is_checked_alone():
    small, large = AnswerCase("a", "b"), AnswerCase("a" * 20_000, "b" * 20_000)
    sizes = [len(batch) for batch in batches([small, large, large, *[small] * 40])]
    assert sizes == [1, 1, 1, 32, 8]


def test_many_points_do_not_each_quote_a_long_answer(engine):
    answer = "".join(f"step {number} holds, " for number in range(300)) + "so the answer is B."
    outcome = engine.check(answer, points=["B"] * 100)
    assert outcome.passed and {point.span.text for point in outcome.points} == {answer[:200]}
