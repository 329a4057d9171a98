"""`samesense dedupe`."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesense.cli import file_options as flags
from samesense.cli.destination import Destination
from samesense.cli.options import ProfileOption, SchedulerOption
from samesense.cli.row_progress import counting, stopping_cleanly, tell
from samesense.cli.running import load_engine, mapper_for
from samesense.errors import InvalidInputError
from samesense.files.options import ReadOptions
from samesense.files.output import Values
from samesense.files.paths import check_not_input, naming, open_input, replacing
from samesense.options import Task
from samesense.wording import counted, quoted

if TYPE_CHECKING:
    from samesense.files.sheet import Rows
    from samesense.files.texts import TextRow
    from samesense.jobs.duplicates import Group

ADDED = ("group", "keep", "probability")
EXAMPLES, MOST_ERRORS_SHOWN = 3, 20
LONGEST_EXAMPLE = 100


def dedupe(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A list or a sheet of texts, or - for standard input."),
    ],
    output: flags.OutputPath = None,
    column: flags.TextColumn = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Find the rows that this other list already has."),
    ] = None,
    against_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The other list's column, if it differs.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Also write a page of the groups.")
    ] = None,
    profile: ProfileOption = None,
    output_format: flags.Format = None,
    no_header: flags.NoHeader = False,
    sheet: flags.Sheet = None,
    encoding: flags.Encoding = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Find the groups of duplicates in a list of texts.

    Keeps every row and column in order, and adds group, keep and probability. The first row of a
    group is the one to keep.
    """
    from samesense.engine import as_profile
    from samesense.evaluation.groups_report import render_groups
    from samesense.jobs.duplicates import find_groups

    inputs = [file, *filter(None, [against, profile])]
    destination, loaded = Destination.of(output, output_format, inputs), as_profile(profile)
    if report:
        check_not_input(report, inputs)
    for warning in loaded.warnings_for(Task.DUPLICATE):
        tell(warning)
    with stopping_cleanly(), ExitStack() as stack:
        texts: list[str] = []
        lines: list[int] = []
        options = ReadOptions(sheet=sheet, encoding=encoding, header=not no_header)
        rows, failed = _read(stack, file, options, [column], texts, lines)
        known = 0
        if against:
            own = len(texts)
            other = ReadOptions(header=not no_header)
            choices = [against_column] if against_column else [column, None]
            failed += _read(stack, against, other, choices, texts, lines)[1]
            texts, lines, known = (
                texts[own:] + texts[:own],
                lines[own:] + lines[:own],
                len(texts) - own,
            )
        # The outputs are opened first, so that a wrong path does not cost a long run.
        added = ADDED + ("duplicate_of",) * bool(against)
        written = stack.enter_context(destination.open(rows.names, added, len(texts) - known))
        page = stack.enter_context(replacing(report)) if report else None
        with mapper_for(scheduler) as mapper, counting(len(texts), file.name) as progress:
            groups = find_groups(texts, mapper, loaded, known, progress)
        marks = _marks(groups, texts)
        for place, row in enumerate(rows, known):
            written.write(row.cells, marks.get(place, {"keep": True}))
        if page:
            other_name = against.name if against else None
            page.write(render_groups(file.name, other_name, groups, texts, lines))
    _summarise(file.name, rows.used["text"], len(texts) - known, groups, texts)
    if failed:
        raise InvalidInputError(
            f"{counted(failed, 'row')} could not be compared. The output keeps them all."
        )


def _read(
    stack: ExitStack,
    path: Path,
    options: ReadOptions,
    columns: Sequence[str | None],
    texts: list[str],
    lines: list[int],
) -> tuple["Rows[TextRow]", int]:
    """Adds to `texts` and `lines` from the first column that exists. Counts the bad rows."""
    from samesense.files.texts import open_texts

    opened, engine, failed = stack.enter_context(open_input(path)), load_engine(), 0
    with naming(path):
        for column in columns:
            try:
                rows = open_texts(opened, path.name, options, column)
                break
            except InvalidInputError:
                if column == columns[-1]:
                    raise
        before = len(texts)
        for row in rows:
            problem = row.problem or engine.text_problem(row.text, "The text")
            if problem and (failed := failed + 1) <= MOST_ERRORS_SHOWN:
                tell(f"{path.name}: line {row.line}: {problem}")
            texts.append("" if problem else row.text)
            lines.append(row.line)
        if len(texts) == before:
            rows.count()  # it says that there are no rows
    for warning in rows.warnings:
        tell(f"{path.name}: {warning}")
    return rows, failed


def _marks(groups: list["Group"], texts: list[str]) -> dict[int, Values]:
    marks: dict[int, Values] = {}
    for number, group in enumerate(groups, 1):
        marks[group.keep] = {"group": number, "keep": True}
        shared = {"group": number, "keep": False, "duplicate_of": texts[group.keep]}
        marks |= {index: shared | {"probability": chance} for index, chance in group.duplicates}
    return marks


def _summarise(name: str, column: str, total: int, groups: list["Group"], texts: list[str]) -> None:
    count = sum(len(group.duplicates) for group in groups)
    tell(
        f"{name}: {counted(count, 'duplicate')} in {counted(len(groups), 'group')}, "
        f"among {counted(total, 'row')} of {quoted(column)}."
    )
    pairs = ((texts[g.keep], texts[each.index]) for g in groups for each in g.duplicates[:1])
    for kept, other in sorted(pairs, key=lambda pair: pair[0] == pair[1])[:EXAMPLES]:
        tell(f"  {kept[:LONGEST_EXAMPLE]}  =  {other[:LONGEST_EXAMPLE]}")
