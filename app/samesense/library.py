"""The library's entry: the engine, with a method for each job."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samesense.analysis.glossary import Glossary, GlossaryEntry
from samesense.core.options import Task, choose
from samesense.engine import Comparer, ProfileChoice, as_profile
from samesense.errors import InvalidInputError, SameSenseError
from samesense.files.source import open_source
from samesense.jobs.cache import Collection, open_store
from samesense.jobs.cache.store import Store
from samesense.jobs.check import AnswerCase, Check, check_each
from samesense.jobs.context import JobContext
from samesense.jobs.options import FitOptions
from samesense.judge.profile import Profile

# These jobs are imported when they are called, since each brings libraries of its own.
if TYPE_CHECKING:
    from samesense.jobs.dedupe.groups import Duplicates
    from samesense.jobs.diff import Diff
    from samesense.jobs.fit import Fit


class Engine(Comparer):
    """Compares, checks and de-duplicates texts. Threads may share it."""

    def check(
        self,
        answer: str,
        references: str | Sequence[str] | None = None,
        question: str | None = None,
        points: Sequence[str] | None = None,
        sources: str | Sequence[str] | None = None,
        *,
        profile: ProfileChoice = None,
        min_probability: float | None = None,
    ) -> Check:
        """Whether the answer agrees with a reference, makes every point and rests on the sources.

        Args:
            answer: What a person or a model answered.
            references: Right answers. Any one of them suffices.
            question: What was asked. It helps with short answers.
            points: Statements that a full answer makes.
            sources: Texts that must support every claim, such as retrieved passages.
            profile: What `fit` learned, or the path of its file.
            min_probability: The lowest probability at which the answer passes.
        """
        case = answer, references, question, points, sources
        [outcome] = self.check_each([case], profile=profile, min_probability=min_probability)
        if isinstance(outcome, SameSenseError):
            raise outcome
        return outcome

    def check_each(
        self,
        cases: Iterable[tuple[Any, ...]],
        *,
        profile: ProfileChoice = None,
        min_probability: float | None = None,
    ) -> list[Check | SameSenseError]:
        """Checks many answers. Each case is the arguments of `check`; a bad one gets its error."""
        return check_each(self, [AnswerCase(*case) for case in cases], profile, min_probability)

    def duplicates(
        self,
        texts: Iterable[str],
        *,
        profile: ProfileChoice = None,
        min_probability: float | None = None,
    ) -> "Duplicates":
        """The groups of duplicates, by the texts' indexes. The first of a group is kept.

        A duplicate is sure, or reaches `min_probability`. Any other yes is in `possible`.
        """
        from samesense.jobs.dedupe.groups import find_groups

        texts = self.validated(texts)
        return find_groups(texts, as_profile(profile), JobContext(self), min_probability)

    def diff(
        self,
        old: str | os.PathLike[str],
        new: str | os.PathLike[str],
        *,
        profile: ProfileChoice = None,
    ) -> "Diff":
        """What changed between two files: text, Markdown, HTML, .docx or PDF."""
        from samesense.jobs.diff import job

        with open_source(Path(old)) as before, open_source(Path(new)) as after:
            return job.run(before, after, as_profile(profile), JobContext(self))

    def collection(self, name: str) -> Collection:
        """The collection of that name. It is created when the first item is put into it."""
        return Collection(self, self._store, name)

    def collections(self) -> dict[str, int]:
        """Each collection's name, and how many items it has."""
        return self._store.counts()

    def fit(
        self,
        rows: Iterable[tuple[Any, ...]] | str | os.PathLike[str] = (),
        task: str = Task.MEANING,
        *,
        max_error: float | None = None,
        glossary: Iterable[tuple[str, str, bool]] = (),
        **reading: Any,
    ) -> "Fit":
        """Learns a profile from labels and a glossary.

        Args:
            rows: A labelled file's path, or rows of `(a, b, same)`. For the task `answer`, a row
                is `(answer, references, correct, question)`.
            task: The question that the labels answer: `meaning`, `duplicate` or `answer`.
            max_error: Promise that at most this share of passes is wrong, or raise.
            glossary: Rows of two terms and whether they mean the same.
            reading: For a file, the fields of `/fit` that choose its sheet and columns.
        """
        from samesense.jobs.fit import Case, job

        task = choose(Task, task, "task")
        options = FitOptions.of(task=task, max_error=max_error, suggest=None, **reading)
        start = Profile(task, Glossary([GlossaryEntry(*row) for row in glossary]))
        if isinstance(rows, str | os.PathLike):
            fitted, _ = job.run([Path(rows)], start, options, JobContext(self))
            return fitted
        cases = [Case(*row) for row in rows]
        if any(case.same not in (True, False) for case in cases):
            raise InvalidInputError("row_without_label")
        return job.fit_cases(cases, start, options.max_error, JobContext(self))

    def validated(self, texts: Iterable[str]) -> list[str]:
        """The texts as a list. Raises for one that cannot be read."""
        if isinstance(texts, str):
            raise InvalidInputError("one_text_for_a_list")
        if _is_table(texts):
            raise InvalidInputError("table_for_a_list", type=type(texts).__name__)
        texts = list(texts)
        for index, text in enumerate(texts):
            if problem := self.text_problem(text, f"texts[{index}]"):
                raise InvalidInputError(problem)
        return texts

    @cached_property
    def _store(self) -> Store:
        return open_store(self.settings.database)


def _is_table(texts: object) -> bool:
    """Whether it is a DataFrame, a dict or a 2-D array, whose items are not its texts."""
    # Asked of the type, because a pandas Series has an attribute for each label of its index.
    has_columns = hasattr(type(texts), "columns")
    return has_columns or isinstance(texts, Mapping) or getattr(texts, "ndim", 1) > 1
