"""A sheet's duplicates, by their lines and texts, and the report on them."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import computed_field

from samesense.core.serialising import INTERNAL, Serialisable, Share, first
from samesense.jobs.html import render_page

MOST_MEMBERS = 20
MOST_IN_JSON, MOST_IN_REPORT = 200, 2_000  # groups, and possible duplicates


@dataclass(frozen=True, slots=True)
class NumberedText(Serialisable):
    """A row's text and its line in the sheet."""

    line: int
    text: str


@dataclass(frozen=True, slots=True)
class DuplicateRow(NumberedText):
    """A row that is a duplicate."""

    probability: Share


@dataclass(frozen=True, slots=True)
class PossibleRow(DuplicateRow):
    """A row that is kept, but may be a duplicate."""

    of: NumberedText
    """With `against`, a row of the other list."""


@dataclass(frozen=True, slots=True)
class RowGroup(Serialisable):
    """A row to keep, and its duplicates."""

    group: int
    """Its number in the sheet."""
    keep: NumberedText
    """With `against`, a row of the other list."""
    count: int
    duplicates: Annotated[list[DuplicateRow], first(MOST_MEMBERS)]
    """The 20 least sure."""


@dataclass(frozen=True)
class DedupeResult(Serialisable):
    """What came of a search for a sheet's duplicates."""

    count: int
    columns: dict[str, str]
    groups: Annotated[list[RowGroup], first(MOST_IN_JSON)]
    """The 200 least sure."""
    possible: Annotated[list[PossibleRow], first(MOST_IN_JSON)]
    """The 200 most likely."""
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
        """All the groups, listed or not."""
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
