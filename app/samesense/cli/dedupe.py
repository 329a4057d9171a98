"""`samesense dedupe`."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesense.cli import file_options as flags
from samesense.cli.destination import Destination
from samesense.cli.options import MinProbabilityOption, ProfileOption, SchedulerOption
from samesense.cli.row_progress import counting, stopping_cleanly, tell
from samesense.cli.running import load_engine, mapper_for
from samesense.core.options import Task
from samesense.core.wording import counted, quoted
from samesense.errors import InvalidInputError
from samesense.files.paths import check_not_input, naming, open_input, replacing
from samesense.tables.options import ReadOptions

if TYPE_CHECKING:
    from samesense.jobs.dedupe.groups import Duplicates
    from samesense.jobs.dedupe.job import Search, TextList
    from samesense.tables.sheet import Rows
    from samesense.tables.texts import TextRow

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
        list[str] | None,
        typer.Option(metavar="COLUMN", help="The other list's column, if it differs."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Also write a page of the groups.")
    ] = None,
    min_probability: MinProbabilityOption = None,
    profile: ProfileOption = None,
    output_format: flags.Format = None,
    no_header: flags.NoHeader = False,
    sheet: flags.Sheet = None,
    encoding: flags.Encoding = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Find the groups of duplicates in a list of texts.

    Keeps every row and column in order, and adds group, keep, probability and
    possible_duplicate_of. The first row of a group is the one to keep. A row is a duplicate only
    if that is sure, or reaches --min-probability. One that only may be is kept.
    """
    from samesense.core.options import check_min_probability
    from samesense.engine import as_profile
    from samesense.jobs.dedupe.groups import find_groups
    from samesense.jobs.dedupe.job import Search
    from samesense.jobs.dedupe.report import render_groups
    from samesense.tables.texts import only_column

    check_min_probability(min_probability)
    own_column = only_column(column, "column")
    other_column = only_column(against_column, "against_column")
    other_name = against.name if against else None
    inputs = [file, *filter(None, [against, profile])]
    destination, loaded = Destination.of(output, output_format, inputs), as_profile(profile)
    if report:
        check_not_input(report, inputs)
    for warning in loaded.warnings_for(Task.DUPLICATE):
        tell(warning)
    with stopping_cleanly(), ExitStack() as stack:
        options = ReadOptions(sheet=sheet, encoding=encoding, header=not no_header)
        rows, own = _read(stack, file, options, [own_column])
        other = None
        if against:
            choices = [other_column] if other_column else [own_column, None]
            _, other = _read(stack, against, ReadOptions(header=not no_header), choices)
        search = Search(own, other)
        texts = search.texts
        # The outputs are opened first, so that a wrong path does not cost a long run.
        written = stack.enter_context(destination.open(rows.names, search.columns, len(own.texts)))
        page = stack.enter_context(replacing(report)) if report else None
        with mapper_for(scheduler) as mapper, counting(len(texts), file.name) as progress:
            groups = find_groups(texts, mapper, loaded, search.known, progress, min_probability)
        warnings = [f"{file.name}: {each}" for each in search.warnings(groups)]
        warnings += [f"{other_name}: {each}" for each in search.warnings(groups, of_other=True)]
        for row, values in zip(rows, search.values(groups), strict=True):
            written.write(row.cells, values)
        if page:
            page.write(render_groups(file.name, other_name, groups, texts, search.lines, warnings))
    for warning in warnings:
        tell(warning)
    _summarise(file.name, rows.used["text"], len(own.texts), groups, texts)
    _summarise_possible(file.name, other_name, groups, search)
    if failed := sum(len(each.problems) for each in (own, other) if each):
        raise InvalidInputError(
            f"{counted(failed, 'row')} could not be compared. The output keeps them all."
        )


def _read(
    stack: ExitStack, path: Path, options: ReadOptions, columns: Sequence[str | None]
) -> tuple["Rows[TextRow]", "TextList"]:
    """From the first of the columns that exists."""
    from samesense.jobs.dedupe.job import TextList
    from samesense.tables.texts import open_texts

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


def _summarise(name: str, column: str, total: int, groups: "Duplicates", texts: list[str]) -> None:
    count = sum(len(group.duplicates) for group in groups)
    tell(
        f"{name}: {counted(count, 'duplicate')} in {counted(len(groups), 'group')}, "
        f"among {counted(total, 'row')} of {quoted(column)}."
    )
    pairs = ((texts[g.keep], texts[each.index]) for g in groups for each in g.duplicates[:1])
    for kept, other in sorted(pairs, key=lambda pair: pair[0] == pair[1])[:EXAMPLES]:
        tell(f"  {kept[:LONGEST_EXAMPLE]}  =  {other[:LONGEST_EXAMPLE]}")


def _summarise_possible(
    name: str, other_name: str | None, groups: "Duplicates", search: "Search"
) -> None:
    from samesense.jobs.dedupe.report import likeliest_first

    def row(index: int) -> str:
        of_list = f" of {other_name}" if index < search.known else ""
        return f"{search.texts[index][:LONGEST_EXAMPLE]} (line {search.lines[index]}{of_list})"

    if groups.possible:
        count = counted(len(groups.possible), "possible duplicate")
        tell(f"{name}: {count} kept, for a person to decide.")
    for each in likeliest_first(groups.possible)[:EXAMPLES]:
        tell(f"  {row(each.of)}  ?  {row(each.index)}")
