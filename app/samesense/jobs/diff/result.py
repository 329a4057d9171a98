"""The changes between two documents. The route, the command and the report are views of this."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from samesense.result import Difference, Rewording, Verdict


class ChangeKind(StrEnum):
    CHANGED = "changed"
    ADDED = "added"
    REMOVED = "removed"
    MOVED = "moved"
    REWORDED = "reworded"


class Excerpt(NamedTuple):
    where: str
    text: str


@dataclass(frozen=True, slots=True)
class Change:
    """In the verdict and the spans, a is the old text and b the new."""

    change: ChangeKind
    old: Excerpt | None
    new: Excerpt | None
    verdict: Verdict | None = None
    differences: tuple[Difference, ...] = ()
    rewordings: tuple[Rewording, ...] = ()
    other_heading: bool = False  # it now stands under another heading, clause or lead-in
    sure: bool = True  # false where a person must decide whether the meaning changed
    note: str | None = None  # why it is listed, where the two texts do not show it

    @property
    def alters_meaning(self) -> bool:
        return self.change not in (ChangeKind.MOVED, ChangeKind.REWORDED)

    def to_dict(self) -> dict[str, Any]:
        return {
            "change": self.change.value,
            "sure": self.sure,
            "old": self.old and self.old._asdict(),
            "new": self.new and self.new._asdict(),
            "verdict": self.verdict and self.verdict.value,
            "differences": [difference.to_dict() for difference in self.differences],
            "rewordings": [rewording.to_dict() for rewording in self.rewordings],
            "other_heading": self.other_heading,
            "note": self.note,
        }


@dataclass(frozen=True, slots=True)
class Diff:
    changes: tuple[Change, ...]  # the sure changes of meaning, then the unsure, then the rest
    warnings: tuple[str, ...]
    signature: str

    @property
    def same_meaning(self) -> bool:
        return not any(change.alters_meaning for change in self.changes)

    def to_dict(self) -> dict[str, Any]:
        return {
            "same_meaning": self.same_meaning,
            "changes": [change.to_dict() for change in self.changes],
            "warnings": list(self.warnings),
            "signature": self.signature,
        }
