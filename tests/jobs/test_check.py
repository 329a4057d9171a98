import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesense.analysis.glossary import Glossary
from samesense.analysis.prepare import ANSWER, prepare
from samesense.core.text import Span
from samesense.errors import InvalidInputError

FILLER = (
    "The museum was founded by a wool merchant. Its garden has several old pear trees. "
    "School parties often come in the spring. The cafe bakes its own bread every morning. "
)
CHOICES = "Which gas do we breathe out? A) Helium B) Carbon dioxide C) Neon"
FRAGMENTS = [
    "**",
    "$",
    r"\frac{1}{2}",
    r"\boxed{7}",
    "<think>",
    "</think>",
    "[1]",
    "Sure! ",
    "word ",
]
FRAGMENTS += ["\n", "| a | b |\n|---|---|\n| 1 | 2 |", "😊", "{", "}", "Yes", ". ", "B)", "5 kg "]


@pytest.mark.parametrize(
    ("answer", "cleaned"),
    [
        ("Sure! It is **Oslo**. Let me know if you need more. 😊", "It is Oslo."),
        ("<think>Bergen?</think>\nOslo", "Oslo"),
        ("Bergen, I guess.</think> Oslo", "Oslo"),
        ("It opened in 1991 (Smith et al., 1989)[2].", "It opened in 1991."),
        ("See [the guide](https://example.com/a).", "See the guide."),
        (r"$\dfrac{x+1}{2}$", "(x+1)/2"),
        ("From $5 to $10.", "From $5 to $10."),
        ("2 * 3 * 4", "2 * 3 * 4"),
        ("Of course!", "Of course!"),
        ("| Plan | Size |\n|---|---|\n| Free | 2 GB |", "Plan: Free, Size: 2 GB."),
    ],
)
def test_markup_and_chat_are_no_part_of_the_answer(answer, cleaned):
    assert prepare(answer, Glossary(), ANSWER).text == cleaned


@pytest.mark.parametrize(
    ("answer", "reference", "passes"),
    [
        ("two weeks", "14 days", True),
        ("15 days", "14 days", False),
        (r"So $3 \cdot 6$ eggs, which is \boxed{18}.", "18", True),
        (r"18 would be too few, so \boxed{19}.", "18", False),
        ("She has 20 - 2 = 18 left.\n#### 18", "18", True),
        ("First 18, then one more. The answer is 19.", "18", False),
        (r"\frac{1}{4}", "25%", True),
        ("March 3rd, 2031", "3 March 2031", True),
        ("Nope.", "No", True),
        ("I do not know.", "No", False),
        ("Sorry, but I can’t help with that.", "No", False),
        ("Yes. Sorry, no.", "Yes", False),
        ("False", "yes", False),
        ("The answer is (B).", "B", True),
        ("b", "B", True),
        ("A is tempting, but the answer is C.", "A", False),
        ("Either A or B.", "B", False),
        ('```json\n{"b": [1, 2.0], "a": null}\n```', '{"a":null,"b":[1,2]}', True),
        ('{"a": 1}', '{"a": true}', False),
        ('{"a": [2, 1]}', '{"a": [1, 2]}', False),
        ('{"answer": "Oslo", "rejected": ["Bergen"]}', "Oslo", True),
        ("Copenhagan", "Copenhagen", True),
    ],
)
def test_a_rule_decides_where_it_can(engine, answer, reference, passes):
    check = engine.check(answer, reference)
    assert (check.passed, round(check.probability, 3)) == (passes, passes)


@pytest.mark.parametrize(
    ("question", "reference", "answer", "passes"),
    [
        ("How long is the trial?", "The trial lasts 14 days.", "Two weeks.", True),
        ("Can I return a sale item?", "No", "Sale items cannot be sent back.", True),
        ("Where was Mozart born?", "Austria", "Australia", False),
        ("Where was Mozart born?", "Salzburg", "Sorry, I don't know.", False),
        ("Where was Mozart born?", "Salzburg", "It was not Salzburg but Vienna.", False),
        ("Where was Mozart born?", "Salzburg", "It was not Vienna but Salzburg.", True),
        (CHOICES, "B", "Carbon dioxide", True),
        (CHOICES, "B", "Neon", False),
        (None, "Der Laden ist heute geöffnet.", "Der Laden ist heute nicht geöffnet.", False),
    ],
)
def test_the_judge_decides_the_rest(engine, question, reference, answer, passes):
    assert engine.check(answer, reference, question).passed is passes


@pytest.mark.parametrize(
    ("ending", "passes"),
    [
        ("", False),
        ("Entry costs 8 pounds for adults.", True),
        ("Entry costs 12 pounds for adults.", False),
        (f"Entry costs 8 pounds for adults. {FILLER}Entry costs 12 pounds for adults.", False),
    ],
)
def test_a_long_answer_is_read_whole(engine, ending, passes):
    answer = "".join(f"Room {n} shows maps of the coast. {FILLER}" for n in range(40)) + ending
    check = engine.check(answer, "Adults pay 8 pounds to enter.", "What does entry cost?")
    assert check.passed is passes


def test_a_failure_names_the_closest_reference_and_points_into_the_answer(engine):
    answer = "Great question! The trial lasts **30 days**."
    check = engine.check(answer, ["Ask our sales team.", "The trial lasts 14 days."])
    assert (check.passed, check.reference) == (False, 1)
    assert check.reason == "The answer says 30 days, and the reference 14 days."
    start = answer.index("30")
    assert check.differences[0].a == Span(start, start + 7, "30 days", "30 days")


def test_any_of_many_references_suffices(engine):
    references = [f"{name} Street" for name in ["Ash", "Elm", "Oak", "Yew", "Fir", "Bay", "Box"]]
    check = engine.check(
        "She lives on Yew Street, near the park.", references, "Where is her home?"
    )
    assert (check.passed, check.reference) == (True, 3)


def test_each_point_is_covered_or_not_with_its_span(engine):
    answer = "Water boils off from the sea. High up, the vapour condenses into clouds."
    points = ["Vapour condenses to form clouds.", "Rain falls back to the ground."]
    check = engine.check(answer, points=points)
    assert [(point.covered, point.span and point.span.text) for point in check.points] == [
        (True, "High up, the vapour condenses into clouds."),
        (False, None),
    ]
    assert (check.passed, check.mark, check.reference) == (False, 0.5, None)
    assert (
        check.reason
        == 'The answer covers 1 of 2 points, and lacks "Rain falls back to the ground".'
    )


@pytest.mark.parametrize("answer", ["", " \n", "<think>Oslo</think>"])
def test_a_blank_answer_fails_with_a_warning(engine, answer):
    check = engine.check(answer, "Oslo")
    assert (check.passed, check.probability) == (False, 0)
    assert [warning.code for warning in check.warnings] == ["blank_answer_fails"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("x", ["y", " "]), r"references\[1\] is blank"),
        (("x", []), "nothing to check against"),
        (("x", ["y"] * 101), "SAMESENSE_MAX_REFERENCES"),
        (("x", None, None, ["y"] * 101), "SAMESENSE_MAX_POINTS"),
        ((None, "y"), "The answer is of type NoneType"),
        (("x", {"y": 1}), "a text or a list of texts"),
        (("x", "y", "q" * 20_001), "The question has 20,001 characters"),
    ],
)
def test_bad_input_is_named(engine, arguments, message):
    with pytest.raises(InvalidInputError, match=message):
        engine.check(*arguments)


texts = st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join)


@given(answer=texts, reference=texts.filter(str.strip))
@pytest.mark.slow
def test_any_text_gives_one_result_whose_spans_quote_it(engine, answer, reference):
    check = engine.check(answer, reference, points=[reference])
    assert (
        engine.check_each([("a cat", "a dog"), (answer, reference, None, [reference])])[1] == check
    )
    spans = [(answer, d.a) for d in check.differences] + [(answer, p.span) for p in check.points]
    spans += [(reference, d.b) for d in check.differences]
    assert all(text[span.start : span.end] == span.text for text, span in spans if span)
    json.dumps(check.to_dict(), allow_nan=False)
    assert pickle.loads(pickle.dumps(check)).reason.code == check.reason.code


def test_the_routes_answer_as_the_library_does(server, engine):
    item = {"answer": "Two weeks.", "references": "14 days", "question": "How long?"}
    expected = engine.check(**item).to_dict()
    assert server.client.post("/check", json=item).json() == expected
    items = [{"id": "x", **item}, {"id": 2, "answer": "a", "references": [""]}]
    good, bad = server.client.post("/check/batch", json={"items": items}).json()["results"]
    assert good == {"id": "x", **expected} and (bad["id"], bad["error_type"]) == (2, "validation")
    assert server.client.post("/check", json=item | {"reference": "x"}).status_code == 422
