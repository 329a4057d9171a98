"""Runs the judge on a user's rows, and gives what fitting needs of each: its assessment."""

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
    """Two texts and their label. For the task `answer`, a is the answer and b its references."""

    a: str
    b: str | Sequence[str]
    same: bool | None = None
    question: str | None = None


class CaseAssessments(NamedTuple):
    """A row's assessment with the glossary, which is fitted on, and without, for comparison."""

    with_glossary: Assessment
    without_glossary: Assessment


def observe_each(engine: Comparer, cases: Sequence[Case], profile: Profile) -> Iterator[Assessment]:
    """Each row's assessment for the profile's task, with its glossary but without its weights."""
    for batch in chunked(cases, CASES_AT_ONCE):
        yield from _assess(engine, batch, profile)


def assess_for_fit(
    engine: Comparer, cases: Sequence[Case], start: Profile
) -> Iterator[CaseAssessments]:
    """Each row's assessments with and without the glossary of `start`."""
    for batch in chunked(cases, CASES_AT_ONCE):
        with_glossary = without_glossary = _assess(engine, batch, start)
        if start.glossary.entries:
            without_glossary = _assess(engine, batch, Profile(start.task))
        yield from map(CaseAssessments, with_glossary, without_glossary)


def _assess(engine: Comparer, cases: Sequence[Case], profile: Profile) -> list[Assessment]:
    assert profile.task
    if profile.task is Task.ANSWER:
        answers = [AnswerCase(case.a, case.b, case.question) for case in cases]
        return assess_answers(engine, answers, profile)
    for case in cases:
        if problem := engine.pair_problem((case.a, case.b)):
            raise InvalidInputError(problem)
    return engine.assess([(case.a, str(case.b)) for case in cases], profile.task, profile.glossary)
