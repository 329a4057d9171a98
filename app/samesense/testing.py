"""Assertions for test suites."""

from collections.abc import Sequence
from functools import cache

from samesense.core.wording import printable
from samesense.engine import ProfileChoice
from samesense.jobs.check import Check
from samesense.library import Engine

LONGEST_SHOWN = 500


def assert_answer(
    answer: str,
    references: str | Sequence[str] | None = None,
    *,
    question: str | None = None,
    points: Sequence[str] | None = None,
    sources: str | Sequence[str] | None = None,
    profile: ProfileChoice = None,
    min_probability: float | None = None,
) -> Check:
    """Fails with the reason unless the answer passes `Engine.check`.

    A pass that is not sure passes too. For a stricter test give `min_probability`, or assert the
    result's `sure`.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    check = _engine().check(
        answer,
        references,
        question,
        points,
        sources,
        profile=profile,
        min_probability=min_probability,
    )
    if not check.passed:
        shown = answer if len(answer) <= LONGEST_SHOWN else f"{answer[:LONGEST_SHOWN]}..."
        raise AssertionError(f"{printable(check.reason)}\nAnswer: {printable(shown)}")
    return check


@cache
def _engine() -> Engine:
    return Engine.load()
