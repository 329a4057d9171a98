"""The library's entry: the engine, with a method for each job."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samesense.analysis.glossary import Glossary, GlossaryEntry
from samesense.core.frames import as_list, as_rows, frame_columns, is_frame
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
        case = AnswerCase(answer, references, question, points, sources)
        [outcome] = check_each(self, [case], profile, min_probability)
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
        """Checks many answers. Each case is the arguments of `check`; a bad one gets its error.

        The cases may be the rows of an array or a DataFrame. A missing answer is a blank one, and
        any other missing value is left out.
        """
        found = [_as_case(row) for row in as_rows(_in_order(cases) if is_frame(cases) else cases)]
        checks = iter(check_each(self, filter(None, found), profile, min_probability))
        return [next(checks) if case else InvalidInputError("not_a_case") for case in found]

    def duplicates(
        self,
        texts: Iterable[str] | Any,
        *,
        columns: str | Sequence[str] | None = None,
        profile: ProfileChoice = None,
        min_probability: float | None = None,
    ) -> "Duplicates":
        """The groups of duplicates, by their positions from 0. The first of a group is kept.

        Args:
            texts: A list, an array or a Series, or a pandas or Polars DataFrame. A missing value
                is a blank text.
            columns: The DataFrame's columns to compare. Rows are duplicates only if none conflicts.
            profile: What `fit` learned, or the path of its file.
            min_probability: The lowest probability at which a row is a duplicate. Without it, only
                a sure one is. Any other yes is in the result's `possible`.
        """
        from samesense.jobs.dedupe.groups import find_groups

        names = [columns] if isinstance(columns, str) else [] if columns is None else list(columns)
        if names and not is_frame(texts):
            raise InvalidInputError("columns_need_a_frame", type=type(texts).__name__)
        if names:
            named = frame_columns(texts, names).items()
            cells = [self.validated(column, f"texts[{name!r}]") for name, column in named]
        else:
            cells = [self.validated(texts)]
        rows = list(zip(*cells, strict=True))
        return find_groups(rows, as_profile(profile), JobContext(self), min_probability)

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

    def validated(self, texts: Iterable[str], name: str = "texts") -> list[str]:
        """The texts as a list. Raises for one that cannot be read."""
        if isinstance(texts, str):
            raise InvalidInputError("one_text_for_a_list")
        if is_frame(texts) or isinstance(texts, Mapping) or getattr(texts, "ndim", 1) > 1:
            raise InvalidInputError("table_for_a_list", type=type(texts).__name__)
        texts = as_list(texts)
        for index, text in enumerate(texts):
            if problem := self.text_problem(text, f"{name}[{index}]"):
                raise InvalidInputError(problem)
        return texts

    @cached_property
    def _store(self) -> Store:
        return open_store(self.settings.database)


def _in_order(frame: Any) -> Iterable[tuple[Any, ...]]:
    """A DataFrame's rows as the arguments of `check`: by the columns' names, or else in order."""
    columns, fields = frame_columns(frame), AnswerCase._fields
    names = ["references" if name == "reference" else name for name in columns]
    if all(name == field or name not in fields for name, field in zip(names, fields, strict=False)):
        return zip(*columns.values(), strict=True)
    named = dict(zip(names, columns.values(), strict=True))
    if "answer" not in named or len(named.keys() & fields) < len(names):
        raise InvalidInputError("case_columns_unclear", names=[str(name) for name in columns])
    blank = [""] * len(named["answer"])
    return zip(*(named.get(field, blank) for field in fields), strict=True)


def _as_case(row: object) -> AnswerCase | None:
    if not isinstance(row, list) or not 0 < len(row) <= len(AnswerCase._fields):
        return None
    answer, *others = row
    return AnswerCase(answer, *(None if part == "" else part for part in others))
