"""`samesense evaluate`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesense.cli.file_options import AColumn, BColumn, Encoding, NoHeader, Sheet
from samesense.cli.options import JsonOption, MethodsOption, WordSimilarityOption
from samesense.cli.row_progress import stopping_cleanly, with_progress
from samesense.files.options import ReadOptions
from samesense.files.paths import STANDARD_STREAM, check_not_input, replacing
from samesense.options import DEFAULT_METHOD, MethodName

if TYPE_CHECKING:
    from samesense.files.gold import GoldSet
    from samesense.files.sources import Outcomes


def evaluate(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="Labelled files (CSV, TSV, JSON, JSON Lines, xlsx) or SemEval folders. "
            "Add a folder of STS.output.* files to grade that run.",
        ),
    ],
    methods: MethodsOption = None,
    word_similarity: WordSimilarityOption = None,
    as_json: JsonOption = False,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Also write a page with plots.")
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Find the threshold for this precision, such as 0.95."),
    ] = None,
    worst: Annotated[
        int, typer.Option(min=0, max=1000, metavar="N", help="How many worst pairs to show.")
    ] = 10,
    a_column: AColumn = None,
    b_column: BColumn = None,
    gold_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column of grades or labels.")
    ] = None,
    dataset_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Also report each value of this column.")
    ] = None,
    no_header: NoHeader = False,
    sheet: Sheet = None,
    encoding: Encoding = None,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Warn of bad rows instead of stopping.")
    ] = False,
) -> None:
    """Find which method and threshold suit your labelled pairs."""
    from samesense.cli.evaluate_view import render
    from samesense.evaluation.grading import check_precision, grade
    from samesense.evaluation.significance import gaps
    from samesense.files.sources import read_sources
    from samesense.settings import Settings

    columns = a_column, b_column, gold_column, dataset_column
    options = ReadOptions(*columns, sheet, encoding, not no_header, skip_bad_rows)
    sources = read_sources(paths, options, max_text_chars=Settings.load().max_text_chars)
    check_precision(sources.gold, precision)
    if report:
        check_not_input(report, paths)
    # The report is opened first, so that a wrong path does not cost a long run.
    with stopping_cleanly(), replacing(report) if report else nullcontext() as page:
        chosen = methods or ([] if sources.runs else [DEFAULT_METHOD])
        results = _score(sources.gold, chosen, word_similarity) if chosen else {}
        for name, run in sources.runs.items():
            results[f"{name} (run)" if name in results else name] = run, f"run:{name}"
        graded = {
            name: grade(sources.gold, outcomes, signature, precision=precision, worst=worst)
            for name, (outcomes, signature) in results.items()
        }
        answers = {name: evaluation.answer for name, evaluation in graded.items()}
        between = gaps({name: evaluation.scored for name, evaluation in graded.items()})
        if page:
            from samesense.evaluation.report import render_report

            names = [path.resolve().name for path in paths if path != STANDARD_STREAM]
            page.write(render_report(", ".join(names) or "standard input", answers, between))
    if not as_json:
        print(render(answers, between))
    elif len(answers) == 1:
        print(json.dumps(*answers.values(), indent=2))
    else:
        print(json.dumps({"methods": answers, "gaps": between}, indent=2))


def _score(
    gold: "GoldSet", methods: list[MethodName], word_similarity: str | None
) -> dict[str, tuple["Outcomes", str]]:
    """Each method's outcomes and signature."""
    from samesense.engine import Engine
    from samesense.files.streaming import BATCH_ROWS, local_scorer

    engine = Engine.load()
    scorers = {method: local_scorer(engine, method, word_similarity) for method in methods}
    texts = gold.texts
    batches = [texts[start : start + BATCH_ROWS] for start in range(0, len(texts), BATCH_ROWS)]
    results = {}
    for method, scorer in scorers.items():
        outcomes = (outcome for batch in scorer(batches) for outcome in batch)
        signature = engine.signature(method, word_similarity)
        results[method.value] = list(with_progress(outcomes, len(texts), method)), signature
    return results
