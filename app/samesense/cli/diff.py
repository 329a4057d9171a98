"""`samesense diff`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesense.cli.options import JsonOption, ProfileOption
from samesense.cli.row_progress import stopping_cleanly, tell
from samesense.cli.running import load_engine
from samesense.cli.terminal import printable
from samesense.files.paths import check_not_input, replacing

if TYPE_CHECKING:
    from samesense.jobs.diff import Diff

MEANING_CHANGED = 1


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="Text, Markdown, HTML, .docx or PDF.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="It may be of another format.")],
    as_json: JsonOption = False,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Also write a side-by-side page.")
    ] = None,
    profile: ProfileOption = None,
) -> None:
    """Show what changed in meaning between two documents.

    Exits with 0 if the meaning is the same, 1 if it changed or may have, and 2 on a failure.
    """
    from samesense.jobs.diff.report import render_diff

    if report:
        check_not_input(report, [old, new, *filter(None, [profile])])
    with stopping_cleanly(), replacing(report) if report else nullcontext() as page:
        found = load_engine().diff(old, new, profile=profile)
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
        for sign, pieces in zip("-+", marked(change), strict=True):
            if text := "".join(f"[{text}]" if is_marked else text for text, is_marked in pieces):
                lines.append(f"  {sign} {text}")
        lines += [f"    {note}" for note in notes(change)]
        print("", *map(printable, lines), sep="\n")
