"""The library's entry: the engine with every job."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samesense.analysis.glossary import Glossary, GlossaryEntry
from samesense.core.options import Task, choose
from samesense.engine import Comparer, ProfileChoice, as_profile
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.cache import Collection, open_store
from samesense.jobs.cache.store import Store
from samesense.jobs.check import AnswerCase, Check, check_each
from samesense.jobs.mapping import on_engine
from samesense.judge.profile import Profile

if TYPE_CHECKING:
    from samesense.jobs.dedupe.groups import Duplicates
    from samesense.jobs.diff import Diff
    from samesense.jobs.fit import Fit


class Engine(Comparer):
    """Compares, checks and de-duplicates texts. Safe to call from threads, which take turns."""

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

        With `min_probability`, it passes only from that probability on.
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
        """Each case is the arguments of `check`. A bad one gets its error in its place."""
        return check_each(self, [AnswerCase(*case) for case in cases], profile, min_probability)

    def duplicates(
        self,
        texts: Iterable[str],
        *,
        profile: ProfileChoice = None,
        min_probability: float | None = None,
    ) -> "Duplicates":
        """The groups of duplicates, by the texts' positions. The first of a group is kept.

        A duplicate is sure, or reaches `min_probability`. Any other yes is in `possible`.
        """
        from samesense.jobs.dedupe.groups import find_groups

        return find_groups(
            self.checked(texts),
            on_engine(self),
            as_profile(profile),
            min_probability=min_probability,
        )

    def diff(
        self,
        old: str | os.PathLike[str],
        new: str | os.PathLike[str],
        *,
        profile: ProfileChoice = None,
    ) -> "Diff":
        """What changed between two files: text, Markdown, HTML, .docx or PDF."""
        from samesense.documents import open_document
        from samesense.jobs.diff import find_changes

        before, after = (open_document(path, self.settings) for path in (old, new))
        return find_changes(self, before, after, as_profile(profile))

    def checked(self, texts: Iterable[str]) -> list[str]:
        """The texts as a list. Raises for one that cannot be read."""
        if isinstance(texts, str):
            raise InvalidInputError("That is one text. Give a list of texts.")
        if _is_table(texts):
            raise InvalidInputError(
                f"That is a table ({type(texts).__name__}), and only one list of texts can be "
                "searched. Give one of its columns, such as table['title'], or a dict's values()."
            )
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
        from samesense.jobs import fit
        from samesense.jobs.fit.labels import cases_of, read_labelled

        start = Profile(
            choose(Task, task, "task"), Glossary([GlossaryEntry(*row) for row in glossary])
        )
        if isinstance(rows, str | os.PathLike):
            rows = cases_of(read_labelled(Path(rows), Task(task), self.settings))
        cases = [fit.Case(*row) for row in rows]
        if any(case.same not in (True, False) for case in cases):
            raise InvalidInputError("Each row needs its label, True or False, in third place.")
        return fit.fit(cases, list(fit.observe_for_fit(self, cases, start)), start, max_error)

    @cached_property
    def _store(self) -> Store:
        return open_store(self.settings.database)


def _is_table(texts: object) -> bool:
    """Iterating over a table gives its column names, columns or rows, and never its texts."""
    # Asked of the type, because a pandas Series has an attribute for each label of its index.
    has_columns = hasattr(type(texts), "columns")
    return has_columns or isinstance(texts, Mapping) or getattr(texts, "ndim", 1) > 1
