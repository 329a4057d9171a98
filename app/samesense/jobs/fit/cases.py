"""What the frozen judge makes of a user's rows, and which of them are worth labelling."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from samesense.analysis.rewriting import Rewritten
from samesense.engine import Comparer, is_blank
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.check.checker import Checker
from samesense.jobs.check.comparand import best
from samesense.jobs.check.result import AnswerCase
from samesense.jobs.mapping import in_batches
from samesense.judge.policy import CERTAIN, Odds, odds_of
from samesense.judge.profile import Profile
from samesense.judge.reader import Reader, reader_of
from samesense.options import Task

NO = Odds(-CERTAIN, None, True)
CASES_AT_ONCE = 64
POOL = 3  # times as many unsure rows as are asked for, among which unlike ones are chosen


class Case(NamedTuple):
    """For the task `answer`, a is the answer and b its reference or references."""

    a: str
    b: str | Sequence[str]
    same: bool | None = None
    question: str | None = None


class Observation(NamedTuple):
    """What fitting needs of one row."""

    odds: Odds  # with the glossary
    default: Odds  # with no profile at all


def observe(engine: Comparer, cases: Sequence[Case], profile: Profile) -> list[Odds]:
    """The default's odds for the profile's task, with its glossary: just as they are in use."""
    assert profile.task
    if profile.task is Task.ANSWER:
        return _observe_answers(engine, cases, profile)
    pairs = []
    for case in cases:
        if problem := engine.text_problem(case.a, "Text a") or engine.text_problem(
            case.b, "Text b"
        ):
            raise InvalidInputError(problem)
        texts = sorted((case.a, str(case.b)))
        pairs.append(tuple(profile.glossary.rewrite(Rewritten.of(text)).text for text in texts))
    filled = [pair for pair in pairs if not any(map(is_blank, pair))]
    with engine.lock:
        found = engine.analyse((text for pair in filled for text in pair), Reader.needs)
        analysed = [(found[a], found[b]) for a, b in filled]
        evidence = reader_of(engine.resources).read(analysed, profile.task, profile.glossary)
    odds = {pair: odds_of(each, profile.task) for pair, each in zip(filled, evidence, strict=True)}
    return [odds.get(pair, NO) for pair in pairs]


def observe_each(
    engine: Comparer, cases: Sequence[Case], profile: Profile, at_once: int = CASES_AT_ONCE
) -> Iterator[Odds]:
    """As `observe`, a batch at a time, so that the caller can count and stop."""
    for batch in in_batches(cases, at_once):
        yield from observe(engine, batch, profile)


def observe_for_fit(
    engine: Comparer, cases: Sequence[Case], start: Profile, at_once: int = CASES_AT_ONCE
) -> Iterator[Observation]:
    """As `observe_each`. With a glossary, each row is also judged without it."""
    for batch in in_batches(cases, at_once):
        odds = observe(engine, batch, start)
        default = observe(engine, batch, Profile(start.task)) if start.glossary.entries else odds
        yield from map(Observation, odds, default)


def _observe_answers(engine: Comparer, cases: Sequence[Case], profile: Profile) -> list[Odds]:
    checker, odds = Checker(engine, profile), []
    with engine.lock:
        for found in checker.compare([AnswerCase(c.a, c.b, c.question) for c in cases]):
            if isinstance(found, SameSenseError):
                raise found
            odds.append(found.references[best(found.references)].odds)
    return odds


def suggest(odds: Sequence[Odds], count: int) -> list[int]:
    """The places of rows that the judge is unsure of, and that are unlike each other."""
    doubt = [
        (each.vetoed or not each.reading, abs(each.value), place) for place, each in enumerate(odds)
    ]
    ranked = [place for *_, place in sorted(doubt)]
    vectors = {
        place: reading.output.vector
        for place in ranked[: POOL * count]
        if (reading := odds[place].reading) and not odds[place].vetoed
    }
    if len(vectors) <= count:
        return sorted(ranked[:count])
    places, points = list(vectors), np.array(list(vectors.values()))
    chosen, distances = [0], np.full(len(places), np.inf)
    while len(chosen) < count:
        distances = np.minimum(distances, np.linalg.norm(points - points[chosen[-1]], axis=1))
        distances[chosen] = -1
        chosen.append(int(distances.argmax()))
    return sorted(places[number] for number in chosen)
