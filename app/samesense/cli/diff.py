"""`samesense diff`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesense.cli.destination import optional_file
from samesense.cli.options import AsJson, ProfilePath, ReportPath
from samesense.cli.terminal import printable, tell
from samesense.files.source import open_source

if TYPE_CHECKING:
    from samesense.jobs.diff import Diff

MEANING_CHANGED = 1


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="Text, Markdown, HTML, .docx or PDF.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="It may be of another format.")],
    as_json: AsJson = False,
    report: ReportPath = None,
    profile: ProfilePath = None,
) -> None:
    """Show what changed in meaning between two documents.

    Exits with 0 if the meaning is the same, 1 if it changed or may have, and 2 on a failure.
    """
    from samesense.cli.running import terminal_context
    from samesense.engine import as_profile
    from samesense.jobs.diff.job import run
    from samesense.jobs.diff.report import render_diff

    with (
        terminal_context(None) as context,
        optional_file(report, [old, new, profile]) as page,
        open_source(old) as before,
        open_source(new) as after,
    ):
        found = run(before, after, as_profile(profile), context)
        if page:
            page.write(render_diff(found, old.name, new.name))
    if as_json:
        print(json.dumps(found.to_dict(), indent=2))
    else:
        _show(found)
    if not found.same_meaning:
        raise typer.Exit(MEANING_CHANGED)


def _show(found: "Diff") -> None:
    from samesense.jobs.diff.report import marked, notes, summary, title

    for warning in found.warnings:
        tell(warning)
    print(summary(found))
    for change in found.changes:
        places = dict.fromkeys(side.where for side in (change.old, change.new) if side)
        lines = [f"{title(change)}: {' -> '.join(places)}"]
        for sign, parts in zip("-+", marked(change), strict=True):
            if text := "".join(f"[{part}]" if differs else part for part, differs in parts):
                lines.append(f"  {sign} {text}")
        lines += [f"    {note}" for note in notes(change)]
        print("", *map(printable, lines), sep="\n")
