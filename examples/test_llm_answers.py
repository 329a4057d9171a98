"""Checks an LLM's answers against references, whatever their wording.

Run it: pytest examples/test_llm_answers.py
"""

import pytest

from samesense.testing import assert_answer

REFERENCES = {
    "How long do refunds take?": "Refunds take 5 days.",
    "What is the fuse's rating?": "The fuse is rated 13 amps.",
    "Who signs the contract?": ["The tenant", "The renter"],
}


def ask_llm(question: str) -> str:
    """Replace this with a call to your model."""
    return {
        "How long do refunds take?": "Good question! A refund takes **five days**.",
        "What is the fuse's rating?": "The fuse is rated 13 amps. It sits behind the plug cover.",
        "Who signs the contract?": "The contract is signed by the tenant.",
    }[question]


@pytest.mark.parametrize(("question", "references"), REFERENCES.items())
def test_the_answer_gives_the_reference(question: str, references: str | list[str]) -> None:
    assert_answer(ask_llm(question), references, question=question)


def test_a_wrong_number_is_caught() -> None:
    with pytest.raises(AssertionError, match="says 15 days, and the reference 5 days"):
        assert_answer("A refund takes 15 days.", "Refunds take 5 days.")


def test_an_invented_claim_is_caught() -> None:
    retrieved = ["Refunds take 5 days.", "Gift cards cannot be returned."]
    assert_answer("Gift cards cannot be returned.", sources=retrieved)
    with pytest.raises(AssertionError, match="No source says"):
        assert_answer("Refunds take 5 days. Shipping to Norway costs $12.", sources=retrieved)
