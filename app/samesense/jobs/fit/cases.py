"""What the frozen judge makes of a user's rows, and which of them are worth labelling."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from more_itertools import chunked

from samesense.core.options import Task
from samesense.engine import Comparer
from samesense.errors import InvalidInputError
from samesense.jobs.check.checker import assess_answers
from samesense.jobs.check.result import AnswerCase
from samesense.judge.policy import Assessment
from samesense.judge.profile import Profile

CASES_AT_ONCE = 64


class Case(NamedTuple):
    """For the task `answer`, a is the answer and b its reference or references."""

    a: str
    b: str | Sequence[str]
    same: bool | None = None
    question: str | None = None


class Observation(NamedTuple):
    """What fitting needs of one row."""

    assessment: Assessment  # with the glossary
    default: Assessment  # with no profile at all


def observe(engine: Comparer, cases: Sequence[Case], profile: Profile) -> list[Assessment]:
    """The default's odds for the profile's task, with its glossary: just as they are in use."""
    assert profile.task
    if profile.task is Task.ANSWER:
        return assess_answers(engine, [AnswerCase(c.a, c.b, c.question) for c in cases], profile)
    pairs = [(case.a, case.b) for case in cases]
    if problem := next(filter(None, map(engine.pair_problem, pairs)), None):
        raise InvalidInputError(problem)
    return engine.assess([(a, str(b)) for a, b in pairs], profile.task, profile.glossary)


def observe_each(engine: Comparer, cases: Sequence[Case], profile: Profile) -> Iterator[Assessment]:
    """As `observe`, a batch at a time, so that the caller can count and stop."""
    for batch in chunked(cases, CASES_AT_ONCE):
        yield from observe(engine, batch, profile)


def observe_for_fit(
    engine: Comparer, cases: Sequence[Case], start: Profile
) -> Iterator[Observation]:
    """As `observe_each`. With a glossary, each row is also judged without it."""
    for batch in chunked(cases, CASES_AT_ONCE):
        assessment = observe(engine, batch, start)
        default = (
            observe(engine, batch, Profile(start.task)) if start.glossary.entries else assessment
        )
        yield from map(Observation, assessment, default)
