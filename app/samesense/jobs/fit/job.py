"""The job `fit`: makes a profile from a file of labelled rows, from a glossary, or from both."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from samesense.analysis.glossary import Glossary, GlossaryEntry
from samesense.core.context import Stage
from samesense.core.options import Task
from samesense.core.serialising import Serialisable, Share, first
from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.jobs.context import JobContext
from samesense.jobs.fit.cases import Case, assess_for_fit
from samesense.jobs.fit.fitting import Fit, FitFigures, fit
from samesense.jobs.options import FitOptions
from samesense.judge.profile import Profile
from samesense.tables.glossary import read_glossary
from samesense.tables.gold import GoldKind, GoldSet, is_yes
from samesense.tables.labelled_files import LabelledFiles, read_labelled

SAME_FROM = 0.8  # of a graded scale: 4 of 5 is "mostly equivalent"
MOST_DOUBTFUL = 100


@dataclass(frozen=True)
class DoubtfulLabel(Serialisable):
    """A row whose label the model contradicts."""

    place: str
    a: str
    b: str
    label: bool
    probability: Share


@dataclass(frozen=True)
class FitResult(Serialisable):
    """What came of fitting."""

    count: int
    positives: int
    columns: dict[str, str]
    same_from: float | None
    """Of graded labels, the lowest that is a yes."""
    before: FitFigures | None
    """With no profile. Null without labels."""
    after: FitFigures | None
    """With this profile. Fitted weights are cross-validated."""
    fitted: bool
    """False if the default's weights were kept."""
    glossary_count: int
    doubtful: Annotated[list[DoubtfulLabel], first(MOST_DOUBTFUL)]
    """Up to 100 labels that look wrong."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def starting_profile(task: Task, glossary: Source | None) -> Profile:
    """What fitting starts from: the task, and the terms of a glossary file."""
    entries = read_glossary(glossary) if glossary else []
    return Profile(task, Glossary([GlossaryEntry(*entry) for entry in entries]))


def run(
    files: LabelledFiles | None, start: Profile, options: FitOptions, context: JobContext
) -> tuple[Fit, FitResult]:
    """The fitted profile, and what is reported of it. Without files, only the glossary counts."""
    if not (files or start.glossary.entries):
        raise InvalidInputError("nothing_to_fit")
    gold = GoldSet((), GoldKind.BINARY)
    if files:
        gold = read_labelled(
            files,
            options,
            are_answers=start.task is Task.ANSWER,
            max_text_chars=context.engine.settings.max_text_chars,
        ).gold
    lowest_yes = _lowest_yes(gold)
    cases = [
        Case(
            pair.a,
            pair.references or pair.b,
            is_yes(pair.gold) if lowest_yes is None else float(pair.gold) >= lowest_yes,
            pair.question,
        )
        for pair in gold.pairs
    ]
    fitted = fit_cases(cases, start, options.max_error, context)
    doubtful = []
    for index, probability in fitted.doubtful:
        pair, label = gold.pairs[index], bool(cases[index].same)
        doubtful.append(DoubtfulLabel(pair.place, pair.a, pair.b, label, probability))
    return fitted, FitResult(
        count=len(cases),
        positives=sum(bool(case.same) for case in cases),
        columns=gold.columns,
        same_from=lowest_yes,
        before=fitted.before,
        after=fitted.after,
        fitted=fitted.profile.weights is not None,
        glossary_count=len(start.glossary.entries),
        doubtful=doubtful,
        notes=fitted.notes,
        warnings=gold.warnings,
    )


def fit_cases(
    cases: Sequence[Case], start: Profile, max_error: float | None, context: JobContext
) -> Fit:
    """Fits on rows that are already in memory."""
    context.begin(Stage.COMPARING, len(cases))
    assessed = list(context.track(assess_for_fit(context.engine, cases, start)))
    context.begin(Stage.FITTING)
    return fit(cases, assessed, start, max_error)


def _lowest_yes(gold: GoldSet) -> float | None:
    """For graded labels, the lowest grade that counts as a yes."""
    if gold.kind is not GoldKind.GRADED:
        return None
    grades = [float(pair.gold) for pair in gold.pairs]
    if min(grades) == max(grades):
        raise InvalidInputError("all_grades_equal")
    return round(min(grades) + SAME_FROM * (max(grades) - min(grades)), 6)
