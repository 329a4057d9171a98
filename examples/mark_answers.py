"""Marks short answers by their key points, and says why.

Run it: python examples/mark_answers.py
"""

from samesense import Engine

QUESTION = "Which gases do plants exchange in photosynthesis?"
POINTS = ("Plants absorb carbon dioxide.", "Plants release oxygen.")
ANSWERS = (
    "Plants release oxygen and absorb carbon dioxide.",
    "They take in carbon dioxide through their leaves. Then they give off oxygen.",
    "Plants absorb carbon dioxide.",
    "Plants absorb carbon dioxide and do not release oxygen.",
    "The bus was late this morning.",
)

if __name__ == "__main__":
    engine = Engine.load()
    for answer in ANSWERS:
        check = engine.check(answer, question=QUESTION, points=POINTS)
        doubt = "" if check.sure else " Not sure: have a look."
        print(f"{check.mark:<6.0%}{answer}\n{'':<6}{check.reason}{doubt}")
