"""A training pair, and what each sort of label tells of the model's outputs."""

from dataclasses import dataclass, replace

from samesense.judge.outputs import VERDICTS

ANY = frozenset(VERDICTS)
EQUIVALENT = frozenset({"equivalent"})
NOT_EQUIVALENT = ANY - EQUIVALENT
A_COVERS_B = frozenset({"equivalent", "a_says_more"})
AGREEING = A_COVERS_B | {"b_says_more"}
DISAGREEING = ANY - AGREEING
MIRRORED = {"a_says_more": "b_says_more", "b_says_more": "a_says_more"}
# What people score such pairs, on the STS scale.
SCORES = {
    "equivalent": (4.5, 5.0),
    "a_says_more": (2.8, 4.4),
    "b_says_more": (2.8, 4.4),
    "conflict": (1.5, 3.5),
    "related": (0.8, 3.4),
    "unrelated": (0.0, 0.6),
}


@dataclass(frozen=True)
class Example:
    """A training pair. It trains only the outputs that it has labels for."""

    a: str
    b: str
    verdicts: frozenset[str] = ANY  # those that the label leaves possible
    duplicate: float | None = None
    answer: float | None = None  # a is then the answer, and b its reference
    question: str = ""
    score: tuple[float, float] = (0.0, 5.0)  # the lowest and the highest that would be right
    weight: float = 1.0

    def mirrored(self) -> "Example":
        """The example with its texts exchanged."""
        verdicts = frozenset(MIRRORED.get(verdict, verdict) for verdict in self.verdicts)
        return replace(self, a=self.b, b=self.a, verdicts=verdicts)


def with_verdict(a: str, b: str, verdict: str) -> Example:
    """An example from a pair that is labelled with a verdict."""
    duplicate = None if verdict in MIRRORED else float(verdict == "equivalent")
    return Example(a, b, frozenset({verdict}), duplicate, score=SCORES[verdict])


def as_duplicates(a: str, b: str, same: bool) -> Example:
    """An example from a pair that is labelled as duplicates or not."""
    if same:
        return Example(a, b, ANY - {"conflict", "unrelated"}, 1.0, score=(3.5, 5.0))
    return Example(a, b, NOT_EQUIVALENT, 0.0, score=(0.0, 3.7))


def as_answer(answer: str, reference: str, question: str, right: bool) -> Example:
    """An example from an answer that is labelled right or wrong."""
    return Example(answer, reference, answer=float(right), question=question)


def graded(a: str, b: str, gold: float) -> Example:
    """An example from a pair with a score from 0 to 5, which also limits its verdicts."""
    verdicts = ANY
    for lowest, allowed in (
        (0.0, {"unrelated"}),
        (0.3, DISAGREEING),
        (1.3, NOT_EQUIVALENT - {"unrelated"}),
        (3.7, ANY - {"unrelated"}),
        (4.3, AGREEING),
        (4.8, EQUIVALENT),
    ):
        if gold >= lowest:
            verdicts = frozenset(allowed)
    duplicate = min(1.0, max(0.0, (gold - 2.8) / 1.4))
    return Example(a, b, verdicts, duplicate, score=(gold, gold))
