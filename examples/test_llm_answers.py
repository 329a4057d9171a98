"""Checks an LLM's answers against references, whatever their wording.

Run it: pytest examples/test_llm_answers.py
"""

import pytest

from samesense import Engine

REFERENCES = {
    "How long do refunds take?": "Refunds take 5 days.",
    "What is the fuse's rating?": "The fuse is rated 13 amps.",
    "Who signs the contract?": "The tenant signs the contract.",
}


def ask_llm(question: str) -> str:
    """Replace this with a call to your model."""
    return {
        "How long do refunds take?": "A refund takes five days.",
        "What is the fuse's rating?": "The fuse is rated 13 amps. It sits behind the plug cover.",
        "Who signs the contract?": "The contract is signed by the tenant.",
    }[question]


@pytest.fixture(scope="session")
def engine() -> Engine:
    return Engine.load()


def assert_covers(engine: Engine, answer: str, reference: str) -> None:
    """The answer may add detail, but no conflict and no condition."""
    comparison = engine.compare(answer, reference, links=False)
    differences = "; ".join(difference.message for difference in comparison.differences)
    assert comparison.a_covers_b, f"{comparison.verdict} (a: answer, b: reference): {differences}"


@pytest.mark.parametrize(("question", "reference"), REFERENCES.items())
def test_the_answer_states_the_reference(engine: Engine, question: str, reference: str) -> None:
    assert_covers(engine, ask_llm(question), reference)


def test_a_wrong_number_is_caught(engine: Engine) -> None:
    with pytest.raises(AssertionError, match="15 days in a, 5 days in b"):
        assert_covers(engine, "A refund takes 15 days.", "Refunds take 5 days.")
