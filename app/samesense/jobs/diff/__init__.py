"""What changed in meaning between two versions of a document."""

from samesense.documents.document import Block, Document
from samesense.jobs.diff.changes import find_changes
from samesense.jobs.diff.result import Change, ChangeKind, Diff, Excerpt

__all__ = ["Block", "Change", "ChangeKind", "Diff", "Document", "Excerpt", "find_changes"]
