"""`samesense fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from samesense.cli import file_options as flags
from samesense.cli.destination import Destination
from samesense.cli.row_progress import stopping_cleanly, tell, with_progress
from samesense.cli.running import load_engine
from samesense.core.options import Task
from samesense.core.wording import counted, printable, quoted
from samesense.errors import InvalidInputError
from samesense.files.paths import check_not_input, naming, open_input, replacing
from samesense.tables.options import AnswerOptions, ReadOptions

if TYPE_CHECKING:
    from samesense.jobs.fit import Case, Fit
    from samesense.judge.profile import Profile
    from samesense.tables.gold import GoldSet

MOST_DOUBTFUL = 10
LONGEST_TEXT = 200


def fit(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="OUT", help="The profile, or the rows to label."),
    ],
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Labelled rows. A glossary alone needs none."),
    ] = None,
    task: Annotated[
        Task, typer.Option(metavar="TASK", help="One of: meaning, duplicate, answer.")
    ] = Task.MEANING,
    max_error: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE", help="Promise that at most this share of passes is wrong, or fail."
        ),
    ] = None,
    glossary: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of terms, with the columns a, b and same."),
    ] = None,
    suggest: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Write the N rows of FILE most worth labelling."),
    ] = None,
    a_column: flags.AColumn = None,
    b_column: flags.BColumn = None,
    gold_column: flags.GoldColumn = None,
    answer_column: flags.AnswerColumn = None,
    reference_columns: flags.ReferenceColumns = None,
    question_column: flags.QuestionColumn = None,
    references: flags.References = None,
    question: flags.Question = None,
    no_header: flags.NoHeader = False,
    sheet: flags.Sheet = None,
    encoding: flags.Encoding = None,
    skip_bad_rows: flags.SkipBadRows = False,
) -> None:
    """Learn what "the same" means in your domain, from your labels and your glossary."""
    from samesense.jobs.fit import fit as fit_profile
    from samesense.jobs.fit import observe_for_fit
    from samesense.jobs.fit.fitting import check_max_error
    from samesense.jobs.fit.labels import cases_of, read_labelled
    from samesense.settings import Settings

    if not (file or (glossary and not suggest)):
        raise InvalidInputError(
            "There is nothing to learn from. Give a file of rows, or --glossary."
        )
    check_not_input(output, filter(None, [file, glossary]))
    check_max_error(max_error)
    options = ReadOptions(
        a_column, b_column, gold_column, None, sheet, encoding, not no_header, skip_bad_rows
    )
    columns = answer_column, tuple(reference_columns or ()), question_column, None
    answers = AnswerOptions(*columns, tuple(references or ()), question)
    start = _with_glossary(task, glossary)
    if file and suggest:
        _suggest(file, options, answers, start, suggest, output)
        return
    gold = read_labelled(file, task, Settings.load(), options, answers) if file else None
    cases = cases_of(gold) if gold else []
    with stopping_cleanly(), replacing(output) as written:
        rows = with_progress(
            observe_for_fit(load_engine(), cases, start), len(cases), "fit", "rows"
        )
        fitted = fit_profile(cases, list(rows), start, max_error)
        written.write(fitted.profile.to_json())
    lines = _describe(fitted, gold, cases) if gold else []
    terms = counted(len(start.glossary.entries), "glossary row")
    lines.append(f"Wrote {output}, for the task {task}, with {terms}. Use it with --profile.")
    print("\n".join(map(printable, lines)))


def _with_glossary(task: Task, path: Path | None) -> "Profile":
    from samesense.jobs.fit.labels import glossary_profile
    from samesense.judge.profile import Profile

    if not path:
        return Profile(task)
    with open_input(path) as file, naming(path):
        return glossary_profile(task, file, path.name)


def _describe(fitted: "Fit", gold: "GoldSet", cases: list["Case"]) -> list[str]:
    from samesense.jobs.fit.labels import same_from

    lines = ["These labels look wrong:"] if fitted.doubtful else []
    for place, probability in fitted.doubtful[:MOST_DOUBTFUL]:
        pair, label = gold.pairs[place], "yes" if cases[place].same else "no"
        lines.append(f"  {pair.place}: labelled {label}, but the probability is {probability:.2f}")
        lines += [f"    {text[:LONGEST_TEXT]}" for text in (pair.a, pair.b)]
    if rest := [gold.pairs[place].place for place, _ in fitted.doubtful[MOST_DOUBTFUL:]]:
        lines.append(f"  Also: {', '.join(rest)}")
    used = ", ".join(f"{quoted(name)} as {role}" for role, name in gold.columns.items())
    yes = sum(bool(case.same) for case in cases)
    lines += [""] * bool(lines) + [
        f"{counted(len(cases), 'row')}, {yes:,} of them yes. Columns: {used}."
    ]
    if (lowest := same_from(gold)) is not None:
        lines.append(f"The labels are graded, so {lowest:g} or more counts as yes.")
    lines.append("          Balanced accuracy  Wrongly passed  Wrongly failed")
    for name, figures in (("Before", fitted.before), ("After", fitted.after)):
        assert figures
        lines.append(f"  {name:6}  {figures[0]:17.3f}  {figures[1]:14,}  {figures[2]:14,}")
    lines.append(
        "  Before is with no profile, and after with this one. Weights are cross-validated."
    )
    return [*lines, *(f"Warning: {warning}" for warning in gold.warnings), *fitted.notes]


def _suggest(
    path: Path,
    options: ReadOptions,
    answers: AnswerOptions,
    start: "Profile",
    count: int,
    output: Path,
) -> None:
    from samesense.jobs.fit import Case, observe_each, suggest
    from samesense.tables.answers import open_answers
    from samesense.tables.pairs import open_table

    destination, engine = Destination.of(output, None, [path]), load_engine()
    with stopping_cleanly(), open_input(path) as file:
        with naming(path):
            rows: Any
            if start.task is Task.ANSWER:
                rows = open_answers(file, path.name, options, answers)
                found = {
                    r.line: Case(r.answer, r.references, None, r.question)
                    for r in rows
                    if not r.problem and r.references
                }
            else:
                rows = open_table(file, path.name, options)
                found = {row.line: Case(row.a, row.b) for row in rows if not row.problem}
            total = rows.count()
        readable = {
            (case.a, str(case.b), case.question): (line, case)
            for line, case in reversed(found.items())
            if not any(engine.text_problem(str(text or ""), "") for text in case)
        }
        lines, cases = (
            [line for line, _ in readable.values()],
            [case for _, case in readable.values()],
        )
        with destination.open(rows.names, ["label"], count) as written:
            odds = with_progress(observe_each(engine, cases, start), len(cases), "fit", "rows")
            chosen = {lines[place] for place in suggest(list(odds), count)}
            for row in rows:
                if row.line in chosen:
                    written.write(row.cells, {})
    tell(
        f"Wrote {len(chosen):,} of {counted(total, 'row')} to {output}. "
        "Put yes or no into the last column, and run `samesense fit` on it. "
        "For --max-error, label a random sample instead."
    )
