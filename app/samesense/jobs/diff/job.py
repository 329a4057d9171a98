"""The job `diff`: reads two documents, and finds what changed in meaning."""

from samesense.core.context import Stage
from samesense.documents import read_document
from samesense.files.source import Source
from samesense.jobs.context import JobContext
from samesense.jobs.diff.changes import find_changes
from samesense.jobs.diff.result import Diff
from samesense.judge.profile import Profile


def run(old: Source, new: Source, profile: Profile, context: JobContext) -> Diff:
    """The changes from `old` to `new`. The two may be of different formats."""
    before, after = (
        read_document(source.file, source.label or source.name, context.engine.settings)
        for source in context.track([old, new])
    )
    context.begin(Stage.COMPARING)
    return find_changes(context.engine, before, after, profile)
