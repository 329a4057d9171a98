"""Finds what changed in meaning between two versions of a document.

`changes.py` leads both versions through these modules:

    units        cuts each into headings, sentences and table rows
    pairing      matches the units of the two, without a model
    versions     holds both with their matches, and with the `structure` of their clauses
    moves        finds text that now stands under another heading or clause
    references   follows cross-references such as "clause 4.2"
    edits        has the judge compare the matched units whose words differ
    raw          compares what is not text, such as pictures and links

`report.py` shows the result.
"""

from samesense.documents.document import Block, Document
from samesense.jobs.diff.changes import find_changes
from samesense.jobs.diff.result import Change, ChangeKind, Diff, Excerpt

__all__ = ["Block", "Change", "ChangeKind", "Diff", "Document", "Excerpt", "find_changes"]
