"""`samesense score`."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesense.cli.destination import Destination, Output
from samesense.cli.file_options import (
    AColumn,
    BColumn,
    Encoding,
    Format,
    NoHeader,
    OutputPath,
    Sheet,
)
from samesense.cli.options import (
    ExplainOption,
    MethodOption,
    ProfileOption,
    SchedulerOption,
    TaskOption,
    WordSimilarityOption,
)
from samesense.cli.row_progress import stopping_cleanly, tell
from samesense.cli.running import mapper_for
from samesense.core.options import DEFAULT_METHOD
from samesense.core.wording import counted, quoted
from samesense.errors import InvalidInputError, SameSenseError
from samesense.files.paths import STANDARD_STREAM, naming, open_input
from samesense.tables import semeval
from samesense.tables.journal import run_key
from samesense.tables.options import OutputFormat, ReadOptions
from samesense.tables.output import Values

if TYPE_CHECKING:
    from samesense.jobs.mapping import Mapper, Work
    from samesense.tables.pairs import Row
    from samesense.tables.sheet import Rows

MOST_ERRORS_SHOWN = 20


def score(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="CSV, TSV, JSON, JSON Lines, xlsx, a SemEval folder, or - for standard input.",
        ),
    ],
    output: OutputPath = None,
    method: MethodOption = DEFAULT_METHOD,
    word_similarity: WordSimilarityOption = None,
    output_format: Format = None,
    a_column: AColumn = None,
    b_column: BColumn = None,
    no_header: NoHeader = False,
    sheet: Sheet = None,
    encoding: Encoding = None,
    scheduler: SchedulerOption = None,
    task: TaskOption = None,
    profile: ProfileOption = None,
    explain: ExplainOption = True,
) -> None:
    """Score every pair in a file.

    Keeps the file's columns and order, and adds score, verdict, differences, same, probability and
    sure. For a SemEval folder, OUT is a folder. To resume an interrupted run, give the command
    again.
    """
    from samesense.engine import Options, as_profile, check_options, pair_task
    from samesense.jobs.runner import compare_batch
    from samesense.jobs.score import SCORE_COLUMNS
    from samesense.settings import Settings
    from samesense.tables.pairs import open_table

    options = ReadOptions(a_column, b_column, sheet=sheet, encoding=encoding, header=not no_header)
    check_options(method, word_similarity)
    loaded = as_profile(profile)
    asked = Options(task=task, profile=loaded, explain=explain)
    work = partial(compare_batch, method=method, word_similarity=word_similarity, options=asked)
    settings = pair_task(task, loaded), explain, Settings.load().max_text_chars
    failed = 0
    # Every output takes its name when the stack closes, so a folder is also all or nothing.
    with stopping_cleanly(), ExitStack() as stack:
        jobs = _jobs(file, None if output == STANDARD_STREAM else output, output_format)
        mapper = stack.enter_context(mapper_for(scheduler, method))
        # Only a result tells the signature of a cluster's workers.
        [[sample]] = mapper(work, [[("a", "b")]])
        for source, destination in jobs:
            with open_input(source) as opened:
                with naming(source):
                    rows = open_table(opened, source.name, options)
                    total = rows.count()
                key = run_key(opened, options, SCORE_COLUMNS, sample.signature, settings)
                written = stack.enter_context(
                    destination.open(rows.names, SCORE_COLUMNS, total, key)
                )
                failed += _score_rows(rows, source.name, mapper, work, written, destination.format)
    if failed:
        raise InvalidInputError(
            f"{counted(failed, 'row')} could not be scored. "
            "The output is complete, and has each of them without a score."
        )


def _jobs(
    source: Path, target: Path | None, chosen: OutputFormat | None
) -> list[tuple[Path, Destination]]:
    if not source.is_dir():
        return [(source, Destination.of(target, chosen, [source]))]
    if not (inputs := semeval.files_in(source, semeval.INPUT)):
        raise InvalidInputError(f"{source} has no STS.input.* files. Name a file to score.")
    if not target or target.is_file() or chosen not in (None, OutputFormat.SEMEVAL):
        raise InvalidInputError(
            "A SemEval folder is scored into STS.output.* files. Give -o FOLDER, and no --format."
        )
    target.mkdir(parents=True, exist_ok=True)
    return [
        (path, Destination(target / f"{semeval.OUTPUT}{name}.txt", OutputFormat.SEMEVAL))
        for name, path in inputs.items()
    ]


def _score_rows(
    rows: "Rows[Row]",
    name: str,
    mapper: "Mapper",
    compare: "Work",
    output: Output,
    output_format: OutputFormat,
) -> int:
    """Returns how many rows could not be scored."""
    from samesense.jobs.runner import map_rows
    from samesense.jobs.score import score_values

    def work(remaining: Iterator["Row"]) -> Iterator[tuple["Row", Values]]:
        warned = 0
        for row, outcome in map_rows(remaining, mapper, compare, lambda row: (row.a, row.b)):
            for warning in () if isinstance(outcome, SameSenseError) else outcome.warnings:
                if (warned := warned + 1) <= MOST_ERRORS_SHOWN:
                    tell(f"{name}: line {row.line}: {warning}")
            yield row, score_values(outcome, output_format)

    for warning in rows.warnings:
        tell(f"{name}: {warning}")
    failed = 0
    for _, values in output.fill(rows, work, name):
        if values["error"] and (failed := failed + 1) <= MOST_ERRORS_SHOWN:
            tell(f"{name}: {values['error']}")
    a, b = quoted(rows.used["a"]), quoted(rows.used["b"])
    tell(f"{name}: scored {counted(output.total - failed, 'pair')}, comparing {a} with {b}.")
    return failed
