"""The changes between two documents. The route, the command and the report are views of this."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from pydantic import computed_field

from samesense.core.result import Difference, Rewording, Verdict
from samesense.core.serialising import Serialisable, as_object


class ChangeKind(StrEnum):
    """What happened to a passage."""

    CHANGED = "changed"
    ADDED = "added"
    REMOVED = "removed"
    MOVED = "moved"
    REWORDED = "reworded"


@as_object
class Excerpt(NamedTuple):
    """A passage of one version."""

    where: str  # the heading and the clause number
    text: str


@dataclass(frozen=True, slots=True)
class Change(Serialisable):
    """One change. In its verdict and its spans, a is the old text and b the new."""

    change: ChangeKind
    old: Excerpt | None
    new: Excerpt | None
    verdict: Verdict | None = None
    differences: tuple[Difference, ...] = ()
    rewordings: tuple[Rewording, ...] = ()
    other_heading: bool = False
    """Whether the text now stands under another heading, clause or lead-in."""
    sure: bool = True
    """False where a person must decide whether the meaning changed."""
    note: str | None = None
    """Why it is listed, where the two texts do not show it."""

    @property
    def alters_meaning(self) -> bool:
        """Whether the meaning changed or may have. It did not for a rewording or a move."""
        return self.change not in (ChangeKind.MOVED, ChangeKind.REWORDED)


@dataclass(frozen=True, slots=True)
class Diff(Serialisable):
    """What changed between two documents. `/diff` answers with this."""

    changes: tuple[Change, ...]
    """The sure changes of meaning, then those that are not sure, then the rest."""
    warnings: tuple[str, ...]
    signature: str

    @computed_field  # type: ignore[prop-decorator]
    @property
    def same_meaning(self) -> bool:
        """True if every change is a rewording or a move."""
        return not any(change.alters_meaning for change in self.changes)
