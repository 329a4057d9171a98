"""A semantic cache that serves a stored answer only to a question that means the same.

Run it: python examples/semantic_cache.py
"""

from collections.abc import Callable

from samesense import Engine, Verdict


class GuardedCache:
    def __init__(self, engine: Engine, ask_model: Callable[[str], str]) -> None:
        self._engine = engine
        self._ask_model = ask_model
        self._answers: dict[str, str] = {}

    def find(self, question: str) -> str | None:
        """The stored question that can stand in for this one."""
        # In a large cache, take only the few nearest questions from your vector index.
        candidates = list(self._answers)
        comparisons = self._engine.compare_many(
            [(question, stored) for stored in candidates], links=False
        )
        # The verdict decides, not the score: a changed number leaves two questions close.
        for stored, comparison in zip(candidates, comparisons, strict=True):
            if comparison.verdict is Verdict.EQUIVALENT:
                return stored
        return None

    def answer(self, question: str) -> str:
        if (stored := self.find(question)) is not None:
            print(f"hit   {question}")
            return self._answers[stored]
        print(f"miss  {question}")
        self._answers[question] = self._ask_model(question)
        return self._answers[question]


def ask_model(question: str) -> str:
    """Replace this with the call that you want to save."""
    return f"The model's answer to: {question}"


if __name__ == "__main__":
    cache = GuardedCache(Engine.load(), ask_model)
    cache.answer("Can I return a jacket after 30 days?")
    cache.answer("can i return a jacket after thirty days")
    cache.answer("Can I return a jacket after 60 days?")
    cache.answer("How do I enable notifications?")
    cache.answer("How do I disable notifications?")
