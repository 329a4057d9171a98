"""A sheet's duplicates, by their lines and texts, and the report on them."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import computed_field

from samesense.core.serialising import INTERNAL, Serialisable, Share
from samesense.jobs.html import render_page
from samesense.tables.texts import as_one_text

MOST_IN_REPORT = 2_000  # groups, and possible duplicates
MOST_MEMBERS = 20  # of a group in the report


@dataclass(frozen=True, slots=True)
class ListedRow(Serialisable):
    """A row of a sheet."""

    index: int
    """From 0, among the rows of data. `/corrections` takes it."""
    line: int
    texts: tuple[str, ...]
    """One for each column that is compared."""
    cells: dict[str, str]
    """Up to 12 of its other filled cells, by their columns. A long one is cut."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        """Its texts as one."""
        return as_one_text(self.texts)

    def parts(self) -> tuple[int, int, tuple[str, ...], dict[str, str]]:
        """The fields, from which a subclass is made."""
        return self.index, self.line, self.texts, self.cells


@dataclass(frozen=True, slots=True)
class DuplicateRow(ListedRow):
    """A row that is a duplicate."""

    probability: Share


@dataclass(frozen=True, slots=True)
class PossibleRow(DuplicateRow):
    """A row that is kept, but may be a duplicate."""

    of: ListedRow
    """With `against`, a row of the other list."""


@dataclass(frozen=True, slots=True)
class RowGroup(Serialisable):
    """A row to keep, and its duplicates."""

    group: int
    """Its number in the sheet."""
    keep: ListedRow
    """With `against`, a row of the other list."""
    count: int
    duplicates: list[DuplicateRow]
    """The least sure first."""


@dataclass(frozen=True)
class DedupeResult(Serialisable):
    """What came of a search for a sheet's duplicates."""

    count: int
    columns: dict[str, str]
    groups: list[RowGroup]
    """The least sure first."""
    possible: list[PossibleRow]
    """The most likely first."""
    new: list[ListedRow]
    """With `against`, the rows that were compared and are in neither `groups` nor `possible`."""
    warnings: list[str]
    error_count: Annotated[int, INTERNAL]  # the rows that could not be compared
    name: Annotated[str, INTERNAL]  # of the file
    against: Annotated[str | None, INTERNAL]  # the other list's name

    @computed_field  # type: ignore[prop-decorator]
    @property
    def duplicate_count(self) -> int:
        """The rows that are not kept."""
        return sum(group.count for group in self.groups)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def group_count(self) -> int:
        """How many groups there are."""
        return len(self.groups)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def possible_count(self) -> int:
        """The rows that are kept, but may be duplicates."""
        return len(self.possible)

    def report(self) -> str:
        """An HTML page with the possible duplicates and then the groups."""
        return render_page(
            "groups.html.jinja",
            title=f"Duplicates in {self.name or 'the list'}",
            result=self,
            groups=self.groups[:MOST_IN_REPORT],
            possible=self.possible[:MOST_IN_REPORT],
            most_members=MOST_MEMBERS,
        )
