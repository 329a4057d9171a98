"""The text pairs of tests/cases/user-problems.jsonl, each with what its user expected."""

import json
from pathlib import Path

import pytest

LINES = (Path(__file__).parent.parent / "cases" / "user-problems.jsonl").read_text("utf-8")
CASES = [case for case in map(json.loads, LINES.splitlines()) if "a" in case]
EXPECTATIONS = {}


def expect(opening):
    def register(check):
        EXPECTATIONS[opening] = check
        return check

    return register


def first_difference(result):
    difference = result.differences[0]
    return difference.kind, *(span and span.text for span in (difference.a, difference.b))


def relations(result, in_a, in_b):
    return {
        link.relation
        for link in result.links
        if any(in_a in span.text for span in link.a) and any(in_b in span.text for span in link.b)
    }


@expect("negation")
def _(result, against):
    assert result.verdict == "conflict"
    assert first_difference(result) == ("negation", "insured", "wasn’t insured")
    assert result.score < against("The package had insurance.").score


@expect("antonym")
def _(result, against):
    assert first_difference(result) == ("opposite", "lock", "unlock")
    assert relations(result, "lock", "unlock") == {"opposite"}
    assert result.score < against("How can I block my bank card?").score


@expect("a dropped condition")
def _(result, against):
    assert result.verdict == "a_says_more" and not result.a_covers_b
    assert first_difference(result) == ("condition", "only when a lifeguard is present", None)


@expect("swapped roles")
def _(result, against):
    assert (result.verdict, result.differences[0].kind) == ("conflict", "role")
    assert against("The builder was sued by the landlord.").verdict == "equivalent"


@expect("shuffled words")
def _(result, against):
    assert result.verdict != "equivalent" and result.score <= 4


@expect("a shared frame")
def _(result, against):
    assert result.score <= 3 and "equivalent" not in relations(result, "parking", "nurses")


@expect("facts one date digit apart")
def _(result, against):
    [difference] = result.differences
    assert (result.verdict, difference.kind) == ("conflict", "time")
    assert (difference.a.value, difference.b.value) == ("2031-03-03", "2031-03-04")


@expect("an equal amount")
def _(result, against):
    assert result.verdict == "equivalent"
    assert relations(result, "4,500", "4.5 thousand") == {"equivalent"}


@expect("a correct but longer answer")
def _(result, against):
    assert result.coverage.a == 1 and result.mirrored().a_covers_b
    added = "It sits behind the plug cover and can be lifted out with a flat screwdriver."
    assert first_difference(result) == ("addition", None, added)


@expect("uncalibrated")
def _(result, against):
    assert result.score < 1 and result.verdict == "unrelated"


@expect("scores fall outside")
@expect("identical out-of-vocabulary")
def _(result, against):
    assert result.score == 5 and [link.relation for link in result.links] == ["equivalent"]


@expect("the score changes sharply")
def _(result, against):
    assert result.score == against(exchanged=True).score


@expect("long input is cut")
def _(result, against):
    assert first_difference(result) == ("opposite", "approved", "rejected") and result.score <= 3


@expect("an empty candidate")
def _(result, against):
    assert result.score == 0 and "blank" in result.warnings[0]


@expect("one text with no known words")
def _(result, against):
    assert result.score < 1


@expect("emoji")
def _(result, against):
    assert result.score < 5 and "equivalent" not in relations(result, "😍", "🤮")
    [difference] = result.differences
    assert (difference.a.start, difference.a.text, difference.b.text) == (11, "😍", "🤮")


@expect("capitalisation")
def _(result, against):
    assert result.verdict == "equivalent" and result.score >= 4.8


@expect("no explanation")
def _(result, against):
    assert relations(result, "technician", "engineer")
    assert relations(result, "cracked screen", "broken display")
    assert "on Monday" in [link.a[0].text for link in result.links if link.a and not link.b]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["problem"][:30])
def test_user_problem(hybrid, case):
    a, b = case["a"], case["b"]
    [check] = [check for start, check in EXPECTATIONS.items() if case["problem"].startswith(start)]

    def against(other=None, exchanged=False):
        return hybrid(b, a) if exchanged else hybrid(a, other)

    check(hybrid(a, b), against)
