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
from samesense.files.paths import check_not_input, naming, open_input, replacing
from samesense.options import Task
from samesense.wording import counted, quoted

if TYPE_CHECKING:
    from samesense.files.duplicates import TextList
    from samesense.files.sheet import Rows
    from samesense.files.texts import TextRow
    from samesense.jobs.duplicates import Group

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
    from samesense.files.duplicates import Search
    from samesense.jobs.duplicates import find_groups

    inputs = [file, *filter(None, [against, profile])]
    destination, loaded = Destination.of(output, output_format, inputs), as_profile(profile)
    if report:
        check_not_input(report, inputs)
    for warning in loaded.warnings_for(Task.DUPLICATE):
        tell(warning)
    with stopping_cleanly(), ExitStack() as stack:
        options = ReadOptions(sheet=sheet, encoding=encoding, header=not no_header)
        rows, own = _read(stack, file, options, [column])
        other = None
        if against:
            choices = [against_column] if against_column else [column, None]
            _, other = _read(stack, against, ReadOptions(header=not no_header), choices)
        search = Search(own, other)
        texts = search.texts
        # The outputs are opened first, so that a wrong path does not cost a long run.
        written = stack.enter_context(destination.open(rows.names, search.columns, len(own.texts)))
        page = stack.enter_context(replacing(report)) if report else None
        with mapper_for(scheduler) as mapper, counting(len(texts), file.name) as progress:
            groups = find_groups(texts, mapper, loaded, search.known, progress)
        for row, values in zip(rows, search.values(groups), strict=True):
            written.write(row.cells, values)
        if page:
            other_name = against.name if against else None
            page.write(render_groups(file.name, other_name, groups, texts, search.lines))
    _summarise(file.name, rows.used["text"], len(own.texts), groups, texts)
    if failed := sum(len(each.problems) for each in (own, other) if each):
        raise InvalidInputError(
            f"{counted(failed, 'row')} could not be compared. The output keeps them all."
        )


def _read(
    stack: ExitStack, path: Path, options: ReadOptions, columns: Sequence[str | None]
) -> tuple["Rows[TextRow]", "TextList"]:
    """From the first of the columns that exists."""
    from samesense.files.duplicates import TextList
    from samesense.files.texts import open_texts

    opened = stack.enter_context(open_input(path))
    with naming(path):
        for column in columns:
            try:
                rows = open_texts(opened, path.name, options, column)
                break
            except InvalidInputError:
                if column == columns[-1]:
                    raise
        found = TextList.of(rows, load_engine())
    for message in found.problems[:MOST_ERRORS_SHOWN] + rows.warnings:
        tell(f"{path.name}: {message}")
    return rows, found


def _summarise(name: str, column: str, total: int, groups: list["Group"], texts: list[str]) -> None:
    count = sum(len(group.duplicates) for group in groups)
    tell(
        f"{name}: {counted(count, 'duplicate')} in {counted(len(groups), 'group')}, "
        f"among {counted(total, 'row')} of {quoted(column)}."
    )
    pairs = ((texts[g.keep], texts[each.index]) for g in groups for each in g.duplicates[:1])
    for kept, other in sorted(pairs, key=lambda pair: pair[0] == pair[1])[:EXAMPLES]:
        tell(f"  {kept[:LONGEST_EXAMPLE]}  =  {other[:LONGEST_EXAMPLE]}")
