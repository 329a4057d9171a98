"""Labelled rows as the cases that are fitted on."""

from pathlib import Path
from typing import BinaryIO

from samesense.analysis.glossary import Glossary, GlossaryEntry
from samesense.core.options import Task
from samesense.errors import InvalidInputError
from samesense.jobs.fit import Case
from samesense.judge.profile import Profile
from samesense.settings import Settings
from samesense.tables.glossary import read_glossary
from samesense.tables.gold import GoldKind, GoldSet, is_yes
from samesense.tables.labelled_files import read_sources
from samesense.tables.options import AnswerOptions, ReadOptions

SAME_FROM = 0.8  # of a graded scale: 4 of 5 is "mostly equivalent"


def read_labelled(
    path: Path,
    task: Task,
    settings: Settings,
    options: ReadOptions | None = None,
    answers: AnswerOptions | None = None,
) -> GoldSet:
    return read_sources(
        [path],
        options or ReadOptions(),
        max_text_chars=settings.max_text_chars,
        answers=(answers or AnswerOptions()) if task is Task.ANSWER else None,
    ).gold


def glossary_profile(task: Task, file: BinaryIO, name: str, max_rows: int | None = None) -> Profile:
    """What fitting starts from, given a glossary."""
    entries = read_glossary(file, name, max_rows=max_rows)
    return Profile(task, Glossary([GlossaryEntry(*row) for row in entries]))


def cases_of(gold: GoldSet) -> list[Case]:
    lowest = same_from(gold)
    return [
        Case(
            pair.a,
            pair.references or pair.b,
            is_yes(pair.gold) if lowest is None else float(pair.gold) >= lowest,
            pair.question,
        )
        for pair in gold.pairs
    ]


def same_from(gold: GoldSet) -> float | None:
    """For graded labels, the lowest grade that counts as a yes."""
    if gold.kind is not GoldKind.GRADED:
        return None
    grades = [float(pair.gold) for pair in gold.pairs]
    if min(grades) == max(grades):
        raise InvalidInputError(
            "Every label is the same. Fitting needs some rows of yes and of no."
        )
    return round(min(grades) + SAME_FROM * (max(grades) - min(grades)), 6)
