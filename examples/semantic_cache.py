"""A semantic cache that serves a stored answer only to the same question.

Run it: python examples/semantic_cache.py
"""

import uuid

from samesense import Engine

DAY = 24 * 60 * 60


def ask_model(question: str) -> str:
    """Replace this with the call that you want to save."""
    return f"The model's answer to: {question}"


def answer(question: str) -> str:
    # Only a sure yes is a match. For a line of your own, pass min_probability.
    if hit := cache.match(question).match:
        print(f"hit   {question}")
        return hit.data
    print(f"miss  {question}")
    fresh = ask_model(question)
    cache.put(question, question, data=fresh, expires_in=DAY)
    return fresh


if __name__ == "__main__":
    cache = Engine.load().collection(f"example-{uuid.uuid4()}")
    cache.put_many([])  # creates it
    try:
        answer("Can I return a jacket after 30 days?")
        answer("can i return a jacket after thirty days")
        answer("Can I return a jacket after 60 days?")
        answer("How do I enable notifications?")
        answer("How do I disable notifications?")
    finally:
        cache.drop()  # a real cache keeps its name, and so its items, from run to run
