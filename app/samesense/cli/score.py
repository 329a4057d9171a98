"""`samesense score`."""

import io
import sys
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from samesense.cli.file_options import AColumn, BColumn, Encoding, NoHeader, Sheet
from samesense.cli.options import MethodOption, WordSimilarityOption
from samesense.cli.row_progress import stopping_cleanly, with_progress
from samesense.errors import InvalidInputError, SameSenseError
from samesense.files import semeval
from samesense.files.options import OutputFormat, ReadOptions
from samesense.files.paths import (
    STANDARD_STREAM,
    check_not_input,
    naming,
    open_input,
    replacing,
)
from samesense.options import DEFAULT_METHOD
from samesense.wording import counted, printable, quoted

if TYPE_CHECKING:
    from samesense.files.streaming import BatchScorer
    from samesense.files.table import Table

FORMAT_OF_SUFFIX = {
    ".tsv": OutputFormat.TSV,
    ".jsonl": OutputFormat.JSONL,
    ".ndjson": OutputFormat.JSONL,
    ".json": OutputFormat.JSONL,
}
NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".parquet")
MOST_ERRORS_SHOWN = 20


def score(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="CSV, TSV, JSON, JSON Lines, xlsx, a SemEval folder, or - for standard input.",
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="The file to write, or a folder for a SemEval folder. Default: standard output.",
        ),
    ] = None,
    method: MethodOption = DEFAULT_METHOD,
    word_similarity: WordSimilarityOption = None,
    output_format: Annotated[
        OutputFormat | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help=f"One of: {', '.join(OutputFormat)}. Default: by OUT's name, else csv.",
        ),
    ] = None,
    a_column: AColumn = None,
    b_column: BColumn = None,
    no_header: NoHeader = False,
    sheet: Sheet = None,
    encoding: Encoding = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Spread the work over this Dask cluster."),
    ] = None,
) -> None:
    """Score every pair in a file.

    Keeps the file's columns and order, and adds score, verdict and differences.
    """
    from samesense.files.table import open_table

    options = ReadOptions(a_column, b_column, sheet=sheet, encoding=encoding, header=not no_header)
    failed = 0
    # Every output takes its name when the stack closes, so a folder is also all or nothing.
    with stopping_cleanly(), ExitStack() as stack:
        jobs = _jobs(file, None if output == STANDARD_STREAM else output, output_format)
        scorer = stack.enter_context(_scorer(scheduler, method, word_similarity))
        for source, target, chosen in jobs:
            with open_input(source) as opened:
                with naming(source):
                    table = open_table(opened, source.name, options)
                    total = table.count_rows()
                stream = stack.enter_context(replacing(target)) if target else _standard_output()
                failed += _score_table(table, total, source.name, scorer, stream, chosen)
    if failed:
        raise InvalidInputError(
            f"{counted(failed, 'row')} could not be scored. "
            "The output is complete, and has each of them without a score."
        )


def _jobs(
    source: Path, target: Path | None, chosen: OutputFormat | None
) -> list[tuple[Path, Path | None, OutputFormat]]:
    if not source.is_dir():
        if target:
            check_not_input(target, [source])
        return [(source, target, chosen or _format_of(target))]
    if not (inputs := semeval.files_in(source, semeval.INPUT)):
        raise InvalidInputError(f"{source} has no STS.input.* files. Name a file to score.")
    if not target or target.is_file() or chosen not in (None, OutputFormat.SEMEVAL):
        raise InvalidInputError(
            "A SemEval folder is scored into STS.output.* files. Give -o FOLDER, and no --format."
        )
    target.mkdir(parents=True, exist_ok=True)
    return [
        (path, target / f"{semeval.OUTPUT}{name}.txt", OutputFormat.SEMEVAL)
        for name, path in inputs.items()
    ]


def _format_of(target: Path | None) -> OutputFormat:
    if target is None:
        return OutputFormat.CSV
    if target.suffix.lower() in NOT_WRITTEN:
        raise InvalidInputError(
            f"SameSense does not write {target.suffix} files. Name a .csv or .jsonl file; "
            "for Excel, add --format excel-csv."
        )
    if semeval.has_role(target.name, semeval.OUTPUT):
        return OutputFormat.SEMEVAL
    return FORMAT_OF_SUFFIX.get(target.suffix.lower(), OutputFormat.CSV)


def _scorer(
    scheduler: str | None, method: str, word_similarity: str | None
) -> AbstractContextManager["BatchScorer"]:
    from samesense.engine import Engine
    from samesense.files.cluster import cluster_scorer
    from samesense.files.streaming import local_scorer

    if scheduler:
        return cluster_scorer(scheduler, method, word_similarity)
    return nullcontext(local_scorer(Engine.load(), method, word_similarity))


def _standard_output() -> TextIO:
    if isinstance(sys.stdout, io.TextIOWrapper):  # the same bytes as in a file, in any locale
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    return sys.stdout


def _score_table(
    table: "Table",
    total: int,
    name: str,
    scorer: "BatchScorer",
    stream: TextIO,
    chosen: OutputFormat,
) -> int:
    """Returns how many rows could not be scored."""
    from samesense.files.output import open_writer
    from samesense.files.streaming import score_rows

    layout = table.layout
    for warning in table.warnings:
        _tell(f"{name}: {warning}")
    write = open_writer(stream, layout.names, chosen)
    failed = warned = 0
    scored = score_rows(table.rows(), scorer)
    for row, outcome in (
        scored if stream.isatty() else with_progress(scored, total, printable(name))
    ):
        write(row, outcome)
        if isinstance(outcome, SameSenseError) and (failed := failed + 1) <= MOST_ERRORS_SHOWN:
            _tell(f"{name}: {outcome}")
        for warning in getattr(outcome, "warnings", ()):
            if (warned := warned + 1) <= MOST_ERRORS_SHOWN:
                _tell(f"{name}: line {row.line}: {warning}")
    stream.flush()
    a, b = quoted(layout.names[layout.a]), quoted(layout.names[layout.b])
    _tell(f"{name}: scored {counted(total - failed, 'pair')}, comparing {a} with {b}.")
    return failed


def _tell(message: str) -> None:
    from tqdm import tqdm

    # On a terminal the bar is drawn again below the message. A log needs no such copy.
    write = tqdm.write if sys.stderr.isatty() else print
    write(printable(message), file=sys.stderr)
