"""The job `evaluate`: runs methods on labelled rows, and grades them against the labels."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from more_itertools import chunked, flatten

from samesense.core.context import Stage
from samesense.core.options import DEFAULT_METHOD, Task
from samesense.core.result import Comparison
from samesense.errors import InvalidInputError, SameSenseError
from samesense.files.paths import STANDARD_STREAM
from samesense.files.source import Source
from samesense.jobs import score
from samesense.jobs.check import job as check
from samesense.jobs.check.result import AnswerCase, Check
from samesense.jobs.context import JobContext
from samesense.jobs.evaluate.figures import MethodFigures, MethodGap
from samesense.jobs.evaluate.grading import Evaluation, check_precision, grade
from samesense.jobs.evaluate.report import render_report
from samesense.jobs.evaluate.scored import CheckedAnswer
from samesense.jobs.evaluate.significance import gaps
from samesense.jobs.evaluate.worst import worst_pairs
from samesense.jobs.options import CheckOptions, CompareOptions, EvaluateOptions, ScoreOptions
from samesense.jobs.runner import BATCH_ROWS
from samesense.judge.profile import Profile
from samesense.tables.gold import GoldKind, GoldSet, LabelledPair
from samesense.tables.labelled_files import LabelledData, LabelledFiles, read_labelled
from samesense.tables.output import Layout, TableOutput

MISTAKE_COLUMNS = (
    "place",
    "a",
    "b",
    "gold",
    "mistake",
    "score",
    "probability",
    "explanation",
    "sure",
)

BatchWork = score.Comparing | check.Checking


@dataclass(frozen=True)
class EvaluateResult:
    """Each method's figures."""

    title: str  # names what was evaluated
    evaluations: dict[str, Evaluation]  # by the name of the method or the saved run

    @property
    def figures(self) -> dict[str, MethodFigures]:
        """Each method's figures, as `/evaluate` returns them."""
        return {name: each.answer for name, each in self.evaluations.items()}

    @property
    def of_answers(self) -> bool:
        """Whether the rows were answers to check, and not pairs."""
        return any(each.scored.of_answers for each in self.evaluations.values())

    @cached_property
    def gaps(self) -> list[MethodGap]:
        """Whether the differences between the methods are more than chance."""
        return gaps({name: each.scored for name, each in self.evaluations.items()})

    def to_dict(self) -> dict[str, Any]:
        """One method's figures or, for several, `methods` and the `gaps` between them."""
        if len(self.evaluations) > 1:
            return {"methods": self.figures, "gaps": self.gaps}
        [figures] = self.figures.values()
        return dict(figures)

    @property
    def has_yes_or_no(self) -> bool:
        """Whether the labels say yes or no, so that a result can be a mistake."""
        return any("binary" in figures for figures in self.figures.values())

    def report(self, reword: Callable[[Any], Any] = lambda figures: figures) -> str:
        """An HTML page with the figures and their plots. `reword` may change their messages."""
        return render_report(self.title, reword(self.figures), self.gaps)

    def write_mistakes(self, output: TableOutput) -> None:
        """Writes every row that each method's counted rule gets wrong."""
        rows = [
            [method, *(dict(pair)[name] for name in MISTAKE_COLUMNS)]
            for method, each in self.evaluations.items()
            for pair in worst_pairs(each.scored, each.passed, len(each.scored))
            if pair["mistake"]
        ]
        with output.open(Layout(["method", *MISTAKE_COLUMNS]), (), len(rows)) as sink:
            for row in rows:
                sink.write(row, {})


def run(
    files: LabelledFiles | GoldSet,
    options: EvaluateOptions,
    profile: Profile,
    context: JobContext,
    *,
    mistakes: TableOutput | None = None,
    scored: TableOutput | None = None,
) -> EvaluateResult:
    """Grades each method, and each saved run among the files.

    `mistakes` gets every wrong row. `scored` gets the whole sheet with the first method's results,
    rows without a label included; it needs `files` to be one `Source`.
    """
    # A `GoldSet` already holds pairs, whatever the profile's task is.
    are_answers = (options.task or profile.task) is Task.ANSWER and not isinstance(files, GoldSet)
    works = _works(options, profile, are_answers)
    data = _read(files, options, are_answers, context)
    check_precision(data.gold, options.precision)
    if mistakes and data.gold.kind is GoldKind.GRADED:
        raise InvalidInputError("mistakes_need_yes_or_no")
    if data.runs and not options.method:  # only the saved runs were asked for
        works = []

    items = [_item(pair) for pair in data.gold.pairs]
    outcomes = {work: _outcomes(work, items, context) for work in works}
    context.begin(Stage.WRITING)
    results = {
        work.name: ([_as_comparison(found[item]) for item in items], _signature(work, context))
        for work, found in outcomes.items()
    }
    for name, saved in data.runs.items():
        results[f"{name} (run)" if name in results else name] = saved, f"run:{name}"
    evaluations = {
        name: grade(data.gold, found, signature, precision=options.precision, worst=options.worst)
        for name, (found, signature) in results.items()
    }
    result = EvaluateResult(_title(files), evaluations)
    if mistakes:
        result.write_mistakes(mistakes)
    if scored:
        assert isinstance(files, Source)
        _write_scored(files, options, works[0], outcomes[works[0]], scored, context)
    return result


def _works(options: EvaluateOptions, profile: Profile, are_answers: bool) -> list[BatchWork]:
    methods = list(dict.fromkeys(options.method)) or [DEFAULT_METHOD]
    if are_answers:
        if methods != [DEFAULT_METHOD] or options.word_similarity:
            raise InvalidInputError("answers_have_no_method")
        return [check.Checking(profile)]
    shared = options.model_dump(include={"word_similarity", "explain", "task"})
    return [score.Comparing.of(CompareOptions(method=each, **shared), profile) for each in methods]


def _read(
    files: LabelledFiles | GoldSet, options: EvaluateOptions, are_answers: bool, context: JobContext
) -> LabelledData:
    max_text_chars = context.engine.settings.max_text_chars
    if isinstance(files, GoldSet):
        files.check_lengths(max_text_chars)
        return LabelledData(files, {})
    return read_labelled(
        files,
        options,
        are_answers=are_answers,
        max_text_chars=max_text_chars,
        dataset_column=options.dataset_column,
    )


def _item(pair: LabelledPair) -> Hashable:
    if pair.references:
        return AnswerCase(pair.a, pair.references, pair.question, (), ())
    return pair.a, pair.b


def _outcomes(work: BatchWork, items: list[Hashable], context: JobContext) -> dict[Hashable, Any]:
    distinct = list(dict.fromkeys(items))
    context.begin(Stage.COMPARING, len(distinct))
    outcomes = flatten(context.map(work, chunked(distinct, BATCH_ROWS)))
    return dict(zip(distinct, context.track(outcomes), strict=True))


def _as_comparison(outcome: Check | Comparison | SameSenseError) -> Comparison | SameSenseError:
    return CheckedAnswer.of(outcome) if isinstance(outcome, Check) else outcome


def _signature(work: BatchWork, context: JobContext) -> str:
    if isinstance(work, check.Checking):
        return context.engine.signature(profile=work.profile)
    return context.engine.signature(work.method, work.word_similarity, work.profile)


def _write_scored(
    source: Source,
    options: EvaluateOptions,
    work: BatchWork,
    known: dict[Hashable, Any],
    output: TableOutput,
    context: JobContext,
) -> None:
    if isinstance(work, check.Checking):
        checking = CheckOptions(**options.for_answers().model_dump())
        check.run(source, checking, work.profile, output, context, known)
    else:
        fields = options.model_dump(include=set(ScoreOptions.model_fields))
        scoring = ScoreOptions.of(**fields | {"method": work.method})
        score.run(source, scoring, work.profile, output, context, known)


def _title(files: LabelledFiles | GoldSet) -> str:
    if isinstance(files, GoldSet):
        return "the pairs"
    if isinstance(files, Source):
        return files.name or "the table"
    names = [path.resolve().name for path in files if path != STANDARD_STREAM]
    return ", ".join(names) or "standard input"
