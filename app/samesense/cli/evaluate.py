"""`samesense evaluate`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesense.cli import file_options as flags
from samesense.cli.destination import Destination
from samesense.cli.options import (
    ExplainOption,
    JsonOption,
    MethodsOption,
    ProfileOption,
    WordSimilarityOption,
)
from samesense.cli.row_progress import stopping_cleanly, with_progress
from samesense.cli.running import load_engine
from samesense.core.options import DEFAULT_METHOD, MethodName, Task
from samesense.errors import InvalidInputError
from samesense.files.paths import STANDARD_STREAM, check_not_input, replacing
from samesense.tables.options import AnswerOptions, ReadOptions

if TYPE_CHECKING:
    from samesense.engine import Options
    from samesense.jobs.evaluate.grading import Evaluation
    from samesense.tables.gold import GoldSet
    from samesense.tables.labelled_files import Outcomes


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
    a_column: flags.AColumn = None,
    b_column: flags.BColumn = None,
    gold_column: flags.GoldColumn = None,
    dataset_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Also report each value of this column.")
    ] = None,
    no_header: flags.NoHeader = False,
    sheet: flags.Sheet = None,
    encoding: flags.Encoding = None,
    skip_bad_rows: flags.SkipBadRows = False,
    task: Annotated[
        Task | None,
        typer.Option(
            metavar="TASK", help="meaning (the default), duplicate, or answer for the check."
        ),
    ] = None,
    profile: ProfileOption = None,
    explain: ExplainOption = True,
    mistakes: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write every wrong row to this file.")
    ] = None,
    answer_column: flags.AnswerColumn = None,
    reference_columns: flags.ReferenceColumns = None,
    question_column: flags.QuestionColumn = None,
    references: flags.References = None,
    question: flags.Question = None,
) -> None:
    """Find which method and threshold suit your labelled pairs."""
    from samesense.cli.evaluate_view import render
    from samesense.engine import Options, as_profile
    from samesense.jobs.evaluate.grading import check_precision, grade
    from samesense.jobs.evaluate.significance import gaps
    from samesense.settings import Settings
    from samesense.tables.labelled_files import read_sources

    columns = a_column, b_column, gold_column, dataset_column
    options = ReadOptions(*columns, sheet, encoding, not no_header, skip_bad_rows)
    loaded = as_profile(profile)
    given = None
    if (task or loaded.task) is Task.ANSWER:
        if methods or word_similarity:
            raise InvalidInputError("Answers are checked in one way only. Leave out the method.")
        named = answer_column or a_column, tuple(reference_columns or filter(None, [b_column]))
        given = AnswerOptions(*named, question_column, None, tuple(references or ()), question)
    longest = Settings.load().max_text_chars
    sources = read_sources(paths, options, max_text_chars=longest, answers=given)
    check_precision(sources.gold, precision)
    if mistakes and sources.gold.kind == "graded":
        raise InvalidInputError(
            "--mistakes needs yes/no labels, and these are graded. Use --worst."
        )
    wrong_rows = mistakes and Destination.of(mistakes, None, paths)
    if report:
        check_not_input(report, paths)
    # The report is opened first, so that a wrong path does not cost a long run.
    with stopping_cleanly(), replacing(report) if report else nullcontext() as page:
        chosen = methods or ([] if sources.runs else [DEFAULT_METHOD])
        asked = Options(task=task, profile=loaded, explain=explain, links=False)
        results = _score(sources.gold, chosen, word_similarity, asked) if chosen else {}
        for name, run in sources.runs.items():
            results[f"{name} (run)" if name in results else name] = run, f"run:{name}"
        graded = {
            name: grade(sources.gold, outcomes, signature, precision=precision, worst=worst)
            for name, (outcomes, signature) in results.items()
        }
        answers = {name: evaluation.answer for name, evaluation in graded.items()}
        between = gaps({name: evaluation.scored for name, evaluation in graded.items()})
        if wrong_rows:
            _write_mistakes(wrong_rows, graded)
        if page:
            from samesense.jobs.evaluate.report import render_report

            names = [path.resolve().name for path in paths if path != STANDARD_STREAM]
            page.write(render_report(", ".join(names) or "standard input", answers, between))
    if not as_json:
        print(render(answers, between))
    elif len(answers) == 1:
        print(json.dumps(*answers.values(), indent=2))
    else:
        print(json.dumps({"methods": answers, "gaps": between}, indent=2))


def _score(
    gold: "GoldSet", methods: list[MethodName], word_similarity: str | None, asked: "Options"
) -> dict[str, tuple["Outcomes", str]]:
    """Each method's outcomes and signature."""
    from samesense.jobs.evaluate.scored import as_graded
    from samesense.jobs.mapping import in_batches
    from samesense.jobs.runner import BATCH_ROWS
    from samesense.tables.gold import LabelledPair

    engine, profile = load_engine(), asked["profile"]
    signatures = {method: engine.signature(method, word_similarity, profile) for method in methods}

    def outcomes(pairs: list[LabelledPair], method: MethodName) -> "Outcomes":
        if not pairs[0].references:
            return engine.compare_each(
                [(p.a, p.b) for p in pairs], method, word_similarity, **asked
            )
        checks = engine.check_each(
            [(p.a, p.references, p.question) for p in pairs], profile=profile
        )
        return list(map(as_graded, checks))

    results = {}
    for method, signature in signatures.items():
        name = "check" if gold.pairs[0].references else method.value
        found = (o for batch in in_batches(gold.pairs, BATCH_ROWS) for o in outcomes(batch, method))
        results[name] = list(with_progress(found, len(gold.pairs), name)), signature
    return results


def _write_mistakes(destination: Destination, graded: dict[str, "Evaluation"]) -> None:
    from samesense.jobs.evaluate.worst import worst_pairs

    names = ["place", "a", "b", "gold", "mistake", "score", "probability", "explanation", "sure"]
    rows = [
        [method, *(dict(pair)[name] for name in names)]
        for method, each in graded.items()
        for pair in worst_pairs(each.scored, each.passed, len(each.scored))
        if pair["mistake"]
    ]
    with destination.open(["method", *names], (), len(rows)) as output:
        for row in rows:
            output.write(row, {})
