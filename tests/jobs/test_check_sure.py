import pytest

from samesense.errors import InvalidInputError
from samesense.jobs.check import AnswerCase, check_each

TRIAL = AnswerCase("You get a fortnight to try it.", "The trial lasts 14 days.", "How long is it?")
VAGUE = AnswerCase("Vapour gathers.", "The vapour cools and condenses.", "Why do clouds form?")
CLOUDS = "Water boils off from the sea. High up, the vapour condenses into clouds."
CONDENSES = "Vapour condenses to form clouds."


def check(engine, case, min_probability=None):
    [outcome] = check_each(engine, [case], min_probability=min_probability)
    return outcome


@pytest.mark.parametrize(
    ("answer", "passes"), [("two weeks", True), ("15 days", False), ("", False)]
)
def test_what_code_decides_is_sure(engine, answer, passes):
    outcome = engine.check(answer, "14 days")
    assert (outcome.passed, outcome.sure) == (passes, True)


def test_a_higher_minimum_fails_an_answer_and_the_reason_says_so(engine):
    assert check(engine, TRIAL).passed
    outcome = check(engine, TRIAL, 0.9999)
    assert (outcome.passed, outcome.sure, outcome.differences) == (False, False, ())
    assert outcome.reason.endswith("is below your minimum of 0.9999.")


def test_a_lower_minimum_passes_an_answer_but_not_surely(engine):
    assert not check(engine, VAGUE).passed
    outcome = check(engine, VAGUE, 0)
    assert (outcome.passed, outcome.sure) == (True, False)
    assert outcome.reason.endswith("reaches your minimum of 0.")


def test_a_wrong_answer_keeps_its_own_reason_under_a_minimum(engine):
    outcome = check(engine, AnswerCase("15 days", "14 days"), 0.9)
    assert (outcome.sure, outcome.reason) == (
        True,
        "The answer says 15 days, and the reference 14 days.",
    )


def test_the_minimum_holds_for_points(engine):
    outcome = check(engine, AnswerCase(CLOUDS, points=[CONDENSES]), 0.9999)
    assert (outcome.passed, outcome.sure, outcome.points[0].covered) == (False, False, False)
    assert "below your minimum" in outcome.reason and CONDENSES[:-1] in outcome.reason


def test_a_pass_with_points_is_sure_if_they_all_are(engine):
    outcome = check(engine, AnswerCase("14 days", points=["two weeks"]))
    assert (outcome.passed, outcome.sure) == (True, True)
    assert outcome.to_dict()["points"][0]["sure"] is True
    outcome = check(engine, AnswerCase("14 days", "14 days", points=["two weeks", "15 days"]), 0)
    assert [point.covered for point in outcome.points] == [True, False]  # no line lifts a veto
    outcome = check(engine, VAGUE._replace(points=[VAGUE.answer, VAGUE.references]), 0)
    assert (outcome.passed, outcome.sure) == (True, False)
    assert [point.sure for point in outcome.points] == [True, False]


def test_one_sure_failure_makes_a_failure_sure(engine):
    outcome = check(engine, AnswerCase("14 days", "two weeks", points=["15 days"]), 1)
    assert (outcome.passed, outcome.sure) == (False, True)


@pytest.mark.parametrize("minimum", [-0.1, 90, "high", float("nan")])
def test_a_minimum_must_be_a_probability(engine, minimum):
    with pytest.raises(InvalidInputError, match="from 0 to 1"):
        check(engine, TRIAL, minimum)
