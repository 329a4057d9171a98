"""A reason has a code. It names the fault, or says only that the reference is not given."""

import pickle

import pytest

from samesense.core.result import Difference, Kind
from samesense.core.text import Span
from samesense.jobs.check import reasons

# The answer, the reference, and the words of each that the reason quotes.
NAMED = """
Yale University Theatre | Yale Cabaret | Yale University Theatre | Yale Cabaret
Cervical cancer kills the most women. | Lung cancer kills the most women. | Cervical | Lung
The terminals are connected. | The terminals are not connected. | connected | not connected
It would be lower. | When the string is tighter, the pitch will be higher. | lower | higher
Bring a passport or a visa. | Bring a passport and a visa. | or | and
"""
# No words of these answers stand in the place of the reference's.
GENERAL = """
It is hosted on GitHub. | The documentation is at the back of the printed manual.
The motor will burn out also. | The motor will continue to run because it still has a pathway.
Waking a sleepwalker will put them in a coma. | Nothing happens if you wake a sleepwalker.
The United States flag was carried by skier David Chodounsky in Sochi. | Julie Chu
My favourite colour is blue. | I do not have a favourite colour.
"""


def table(text):
    return [line.split(" | ") for line in text.strip().split("\n")]


@pytest.mark.parametrize(("answer", "reference", "said", "wanted"), table(NAMED))
def test_a_plain_fault_is_named(engine, answer, reference, said, wanted):
    check = engine.check(answer, reference)
    assert check.reason == f'The answer says "{said}", and the reference "{wanted}".'


@pytest.mark.parametrize(("answer", "reference"), table(GENERAL))
def test_no_fault_is_made_up(engine, answer, reference):
    check = engine.check(answer, reference)
    assert check.reason.code == "answer_lacks_reference"
    assert not check.differences


def test_a_name_from_the_question_is_not_the_fault(engine):
    answer, question = "In Frozen, Elsa is voiced by Kristen Bell.", "Who voices Elsa in Frozen?"
    assert "Frozen" not in engine.check(answer, "Idina Menzel", question).reason


@pytest.mark.parametrize(
    ("answer", "reference"),
    [
        ("Shipping starts at 80.", "Shipping is free from $50."),
        ("You get 3 returns.", "You get 5 free returns."),
        ("There was mass panic.", "There was no mass panic, but a few listeners called in."),
    ],
)
def test_a_wrong_claim_is_not_called_an_omission(engine, answer, reference):
    check = engine.check(answer, reference)
    assert not check.passed and check.reason.code != "answer_leaves_out"


def test_long_sentences_are_quoted_where_they_part():
    opening = "The committee that met in the old town hall on the first day of the spring term"
    spans = (Span(0, 0, f"{opening} at last {verb} it.") for verb in ("passed", "dropped"))
    assert reasons.says_otherwise(Difference(Kind.SUBSTITUTION, *spans)) == (
        'The answer says "... at last passed it", and the reference "... at last dropped it".'
    )


@pytest.mark.parametrize(
    ("answer", "reference", "code"),
    [
        ("Oslo", "Oslo", "answer_agrees"),
        ("", "Oslo", "answer_is_blank"),
        ("TODO", "Oslo", "placeholder_for_answer"),
        ("I do not know.", "Oslo", "refusal_for_answer"),
        ("Error: rate limit", "Oslo", "error_message_for_answer"),
        ("Which city do you mean?", "Oslo", "question_for_answer"),
        ("A or B", "B", "answer_names_several_choices"),
        ('{"a": 1', '{"a": 1}', "cut_off_json_for_answer"),
        ('{"a": 1}', '{"a": 1}', "answer_json_equal"),
        ('{"a": 1}', '{"a": 2}', "answer_json_differs_at"),
        ('{"a": 1}', '{"a": 1, "b": 2}', "answer_json_lacks_key"),
        ('{"a": 1, "b": 2}', '{"a": 1}', "answer_json_adds_key"),
        ("[1, 2]", "[1]", "answer_json_differs"),
    ],
)
def test_each_rule_gives_its_own_code(engine, answer, reference, code):
    assert engine.check(answer, reference).reason.code == code


def test_a_joined_reason_keeps_the_codes_of_its_parts_through_pickle(engine):
    check = engine.check("A swim costs £6. The cafe sells 40 kinds of cake.", "A swim costs £6.")
    copy = pickle.loads(pickle.dumps(check))
    assert copy == check
    codes = [part.code for part in copy.reason.params["parts"]]
    assert codes == ["answer_agrees", "answer_adds_unchecked"]
