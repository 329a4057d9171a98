"""The reason of a failed answer names the fault, or says only that the reference is not given."""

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
    assert check.reason.startswith("The answer does not give what the reference gives")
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
    assert not check.passed and "leaves out" not in check.reason


def test_long_sentences_are_quoted_where_they_part():
    opening = "The committee that met in the old town hall on the first day of the spring term"
    spans = (Span(0, 0, f"{opening} at last {verb} it.") for verb in ("passed", "dropped"))
    assert reasons.says_otherwise(Difference(Kind.SUBSTITUTION, *spans)) == (
        'The answer says "... at last passed it", and the reference "... at last dropped it".'
    )
