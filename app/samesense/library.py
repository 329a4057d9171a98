"""The library's entry: the engine with every job."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samesense.engine import Comparer, ProfileChoice, as_profile
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.check import AnswerCase, Check, check_each
from samesense.jobs.collections import Collection, open_store
from samesense.jobs.collections.store import Store
from samesense.jobs.mapping import in_batches, on_engine
from samesense.judge.glossary import Entry, Glossary
from samesense.judge.profile import Profile
from samesense.options import Task, choose

if TYPE_CHECKING:
    from samesense.jobs.diff import Diff
    from samesense.jobs.duplicates import Group
    from samesense.jobs.fit import Fit

CASES_AT_ONCE = 64


class Engine(Comparer):
    """Compares, checks and de-duplicates texts. Safe to call from threads, which take turns."""

    def check(
        self,
        answer: str,
        references: str | Sequence[str] | None = None,
        question: str | None = None,
        points: Sequence[str] | None = None,
        *,
        profile: ProfileChoice = None,
    ) -> Check:
        """Whether the answer gives what one of the references gives, and makes all the points."""
        [outcome] = self.check_each([(answer, references, question, points)], profile=profile)
        if isinstance(outcome, SameSenseError):
            raise outcome
        return outcome

    def check_each(
        self, cases: Iterable[tuple[Any, ...]], *, profile: ProfileChoice = None
    ) -> list[Check | SameSenseError]:
        """Each case is the arguments of `check`. A bad one gets its error in its place."""
        return check_each(self, [AnswerCase(*case) for case in cases], profile)

    def duplicates(self, texts: Iterable[str], *, profile: ProfileChoice = None) -> list["Group"]:
        """The groups of duplicates, by the texts' places. The first of a group is kept."""
        from samesense.jobs.duplicates import find_groups

        return find_groups(self.checked(texts), on_engine(self), as_profile(profile))

    def diff(
        self,
        old: str | os.PathLike[str],
        new: str | os.PathLike[str],
        *,
        profile: ProfileChoice = None,
    ) -> "Diff":
        """What changed between two files: text, Markdown, HTML, .docx or PDF."""
        from samesense.files.documents import open_document
        from samesense.jobs.diff import find_changes

        before, after = (open_document(path, self.settings) for path in (old, new))
        return find_changes(self, before, after, as_profile(profile))

    def checked(self, texts: Iterable[str]) -> list[str]:
        """The texts as a list. Raises for one that cannot be read."""
        if isinstance(texts, str):
            raise InvalidInputError("That is one text. Give a list of texts.")
        texts = list(texts)
        for place, text in enumerate(texts):
            if problem := self.text_problem(text, f"texts[{place}]"):
                raise InvalidInputError(problem)
        return texts

    def collection(self, name: str) -> Collection:
        """It is created when the first item is put into it."""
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
    ) -> "Fit":
        """A profile from a labelled file, or from rows of a, b and whether they are the same.

        For `answer` a row is the answer, its references, whether it is right, and the question.
        """
        from samesense.files.labelled import cases_of, read_labelled
        from samesense.jobs import fit

        start = Profile(choose(Task, task, "task"), Glossary([Entry(*row) for row in glossary]))
        if isinstance(rows, str | os.PathLike):
            rows = cases_of(read_labelled(Path(rows), Task(task), self.settings))
        cases = [fit.Case(*row) for row in rows]
        if any(case.same not in (True, False) for case in cases):
            raise InvalidInputError("Each row needs its label, True or False, in third place.")
        batches = on_engine(self)(
            partial(fit.observe, profile=start), in_batches(cases, CASES_AT_ONCE)
        )
        return fit.fit(cases, [odds for batch in batches for odds in batch], start, max_error)

    @cached_property
    def _store(self) -> Store:
        return open_store(self.settings.database)
