"""`samesense check`."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesense.cli import file_options as flags
from samesense.cli.destination import Destination
from samesense.cli.options import MinProbabilityOption, ProfileOption, SchedulerOption
from samesense.cli.row_progress import stopping_cleanly, tell
from samesense.cli.running import mapper_for
from samesense.core.wording import counted, quoted
from samesense.errors import InvalidInputError
from samesense.files.paths import naming, open_input
from samesense.tables.journal import run_key
from samesense.tables.options import AnswerOptions, Only, ReadOptions
from samesense.tables.output import Values

if TYPE_CHECKING:
    from samesense.tables.answers import AnswerRow

MOST_SHOWN = 20  # of the bad rows, and of the answers with an unsupported claim


def check(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="CSV, TSV, JSON, JSON Lines, xlsx, or - for standard input."
        ),
    ],
    output: flags.OutputPath = None,
    references: flags.References = None,
    question: flags.Question = None,
    points: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Key points that a full answer makes, one on each line."),
    ] = None,
    min_pass_rate: Annotated[
        float | None,
        typer.Option(metavar="SHARE", min=0, max=1, help="Exit with 1 below this, such as 0.9."),
    ] = None,
    min_probability: MinProbabilityOption = None,
    profile: ProfileOption = None,
    output_format: flags.Format = None,
    answer_column: flags.AnswerColumn = None,
    reference_columns: flags.ReferenceColumns = None,
    question_column: flags.QuestionColumn = None,
    points_column: flags.PointsColumn = None,
    sources_column: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The column of passages that must support the answer."),
    ] = None,
    only: Annotated[
        Only | None, typer.Option(help="For a file that has both, what to check against.")
    ] = None,
    no_header: flags.NoHeader = False,
    sheet: flags.Sheet = None,
    encoding: flags.Encoding = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Check every answer in a file against its references, its sources, or both.

    Keeps the file's columns and order, and adds passed, probability, reason, sure, and the
    sentences that are unsupported or unchecked; with key points also a mark. To resume an
    interrupted run, give the same command again.
    """
    from samesense.core.options import check_min_probability
    from samesense.engine import as_profile
    from samesense.jobs.check import AnswerCase, check_each
    from samesense.jobs.check.reasons import quote
    from samesense.jobs.runner import map_rows
    from samesense.jobs.score import answer_case, check_columns, check_values
    from samesense.tables.answers import open_answers

    check_min_probability(min_probability)
    destination = Destination.of(output, output_format, [file, *filter(None, [points, profile])])
    if any(not reference.strip() for reference in references or ()):
        raise InvalidInputError("--reference is blank. Give the model answer.")
    options = ReadOptions(sheet=sheet, encoding=encoding, header=not no_header)
    columns = answer_column, tuple(reference_columns or ()), question_column, points_column
    shared = tuple(references or ()), question, _read_points(points)
    given = AnswerOptions(*columns, *shared, sources_column=sources_column, only=only)
    checking = partial(check_each, profile=as_profile(profile), min_probability=min_probability)

    def work(remaining: Iterator["AnswerRow"]) -> Iterator[tuple["AnswerRow", Values]]:
        for row, outcome in map_rows(remaining, mapper, checking, answer_case):
            yield row, check_values(outcome, destination.format)

    with stopping_cleanly(), open_input(file) as opened, mapper_for(scheduler) as mapper:
        with naming(file):
            rows = open_answers(opened, file.name, options, given)
            total = rows.count()
        [[sample]] = mapper(checking, [[AnswerCase("a", "a")]])
        for warning in (*rows.warnings, *sample.warnings):
            tell(f"{file.name}: {warning}")
        added = check_columns(rows, given, destination.format)
        key = run_key(opened, options, given, added, sample.signature, min_probability)
        tally: Counter[bool | None] = Counter()
        not_sure: Counter[bool] = Counter()
        unsupported = without_sources = 0
        with destination.open(rows.names, added, total, key) as written:
            for row, values in written.fill(rows, work, file.name):
                tally[values["passed"]] += 1
                if values["sure"] is False:
                    not_sure[values["passed"]] += 1
                if values["passed"] is None and tally[None] <= MOST_SHOWN:
                    tell(f"{file.name}: {values['reason']}")
                if sentences := values.get("unsupported"):
                    unsupported += 1
                    if unsupported <= MOST_SHOWN:  # `reason` may be about the reference instead
                        said = sentences if isinstance(sentences, str) else " | ".join(sentences)
                        tell(f"{file.name}: line {row.line}: no source supports {quote(said)}.")
                without_sources += not (row.sources or row.problem)
    used = ", ".join(f"{quoted(name)} as the {role}" for role, name in rows.used.items())
    rate = tally[True] / total
    of_which = f" ({not_sure[True]:,} passed, {not_sure[False]:,} failed)" if not_sure else ""
    tell(
        f"{file.name}: {tally[True]:,} of {counted(total, 'answer')} passed ({rate:.1%}). "
        f"{not_sure.total():,} not sure{of_which}. Read {used}."
    )
    if "sources" in rows.used:
        rest = f", and {without_sources:,} had no sources to check" if without_sources else ""
        tell(f"{file.name}: {counted(unsupported, 'answer')} had an unsupported claim{rest}.")
    if tally[None]:
        raise InvalidInputError(
            f"{counted(tally[None], 'row')} could not be checked. "
            "The output is complete, and has each of them with its reason."
        )
    if min_pass_rate is not None and rate < min_pass_rate:
        tell(f"The pass rate is below the {min_pass_rate:.1%} that was asked for.")
        raise typer.Exit(1)


def _read_points(path: Path | None) -> tuple[str, ...]:
    from samesense.tables.lists import read_points

    if not path:
        return ()
    with open_input(path) as file, naming(path):
        return tuple(read_points(file, path.name))
