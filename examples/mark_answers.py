"""Marks short answers against a reference, and says why.

Run it: python examples/mark_answers.py
"""

from samesense import Comparison, Engine, Verdict

REFERENCE = "Plants absorb carbon dioxide and release oxygen."
ANSWERS = (
    "Plants release oxygen and absorb carbon dioxide.",
    "Plants absorb carbon dioxide and release oxygen. This happens in the leaves.",
    "Plants absorb carbon dioxide.",
    "Plants absorb carbon dioxide and do not release oxygen.",
    "The bus was late this morning.",
)


def mark(comparison: Comparison) -> str:
    """Text a is the answer, and text b the reference."""
    if comparison.a_covers_b:
        return "correct"
    if comparison.verdict is Verdict.B_SAYS_MORE:
        return "incomplete"
    if comparison.verdict in (Verdict.CONFLICT, Verdict.UNRELATED):
        return "wrong"
    return "review"  # another statement on the topic, or an added condition, may still be right


if __name__ == "__main__":
    comparisons = Engine.load().compare_many([(answer, REFERENCE) for answer in ANSWERS])
    for answer, comparison in zip(ANSWERS, comparisons, strict=True):
        print(f"{mark(comparison):<11}{answer}")
        for difference in comparison.differences:
            print(f"{'':<11}- {difference.message}")
