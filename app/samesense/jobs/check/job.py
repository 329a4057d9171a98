"""The job `check`: checks the answer in each row of a sheet."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Annotated, Any

from samesense.core.messages import Message, joined, line
from samesense.core.options import Task
from samesense.core.serialising import INTERNAL
from samesense.engine import Comparer
from samesense.errors import SameSenseError
from samesense.files.source import Source
from samesense.jobs.check.checker import check_each
from samesense.jobs.check.limits import case_length
from samesense.jobs.check.quiz import QuizOutput, quiz_columns
from samesense.jobs.check.reasons import quote
from samesense.jobs.check.result import AnswerCase, Check
from samesense.jobs.context import JobContext
from samesense.jobs.options import CheckOptions
from samesense.jobs.runner import ERROR, MOST_WARNINGS, TableJob, TableResult, run_table
from samesense.judge.profile import Profile
from samesense.tables.answer_columns import pupil_columns
from samesense.tables.answers import AnswerRow, QuizRows, open_answers
from samesense.tables.options import OutputFormat
from samesense.tables.output import TableOutput
from samesense.tables.records import Values, cell_text
from samesense.tables.rows import Rows

PASSED, FAILED = "passed", "failed"
# So that a class can be reviewed whole, the result lists every row until one of these is reached.
MOST_REVIEWED_ROWS = 1000
MOST_REVIEWED_ANSWERS = 10_000
MOST_REVIEWED_CHARS = 10_000_000


@dataclass(frozen=True)
class Checking:
    """The work of checking a batch of answers. Requests share a batch only if theirs are equal."""

    profile: Profile
    min_probability: float | None = None
    name = "check"  # what metrics and evaluations call this work

    def __call__(self, engine: Comparer, cases: list[AnswerCase]) -> list[Check | SameSenseError]:
        """Each answer's check or error."""
        return check_each(engine, cases, self.profile, self.min_probability)


@dataclass
class CheckResult(TableResult):
    """What came of a sheet's answers. A quiz's row counts once for each question."""

    questions: list[str] = field(default_factory=list)
    """The numbers of a quiz's questions, in the order in which each row's answers are listed."""
    added_columns: list[str] = field(default_factory=list)
    """Those that the download has gained, as `/corrections` takes them."""
    passed_by_question: Annotated[dict[str, int], INTERNAL] = field(default_factory=Counter)
    passed_not_sure_count: Annotated[int, INTERNAL] = 0
    failed_not_sure_count: Annotated[int, INTERNAL] = 0
    unsupported_count: Annotated[int, INTERNAL] = 0  # answers with an unsupported claim
    without_sources_count: Annotated[int, INTERNAL] = 0

    @property
    def passed_count(self) -> int:
        """The answers that passed."""
        return self.outcomes[PASSED]

    @property
    def pass_rate(self) -> float:
        """The share of all answers that passed."""
        return self.passed_count / self.count


def run(
    source: Source,
    options: CheckOptions,
    profile: Profile,
    output: TableOutput,
    context: JobContext,
    known: Mapping[Hashable, Any] | None = None,
) -> CheckResult:
    """Writes each row with its check. A row that cannot be checked gets the reason.

    `known` has the outcomes of cases that the caller has already checked.
    """
    rows = open_answers(source, options, may_be_quiz=True)
    job = _CheckingRows(rows, options, profile, output.format_for(rows.layout), context)
    if job.result.questions:
        output = QuizOutput(output, job.result.questions)
    run_table(job, options, output, known)
    return job.result


class _CheckingRows(TableJob[AnswerRow]):
    result: CheckResult
    sample = AnswerCase("a", "a")

    def __init__(
        self,
        rows: Rows[AnswerRow],
        options: CheckOptions,
        profile: Profile,
        output_format: OutputFormat,
        context: JobContext,
    ) -> None:
        warnings = list(profile.warnings_for(Task.ANSWER))
        super().__init__(rows, CheckResult(rows.used, warnings), context)
        self.work = Checking(profile, options.min_probability)
        self.added_columns = _added_columns(rows, options, output_format)
        self.result.added_columns = self.added_columns
        if isinstance(rows, QuizRows):
            self.items_per_row, self.result.questions = len(rows.questions), list(rows.questions)
            self.result.added_columns = quiz_columns(self.result.questions, self.added_columns)
        self._format = output_format
        self._name_indexes = [i for i in pupil_columns(rows.sheet) if i not in rows.indexes]
        self._is_reviewed, self._reviewed_chars = True, 0

    def is_left_out(self, row: AnswerRow) -> bool:
        return row.is_left_out

    def is_shown(self, row: AnswerRow, is_among_first: bool) -> bool:
        index, question = divmod(self.position, self.items_per_row)
        if question == 0:  # a pupil's mark needs all the answers, so a row is listed whole or not
            self._is_reviewed = (
                index < MOST_REVIEWED_ROWS
                and self.position < MOST_REVIEWED_ANSWERS
                and self._reviewed_chars < MOST_REVIEWED_CHARS
            )
        if self._is_reviewed:
            self._reviewed_chars += case_length(self.item(row))
        return self._is_reviewed or (is_among_first and not self.result.questions)

    def name_of(self, row: AnswerRow) -> str:
        indexes = self._name_indexes or list(islice(self.rows.spare_columns(), 1))
        cells = (row.cells[index] for index in indexes)
        return " ".join(
            cell_text(each) for each in cells if not isinstance(each, list | dict)
        ).strip()

    def item(self, row: AnswerRow) -> AnswerCase:
        return AnswerCase(row.answer, row.references, row.question, row.points, row.sources)

    def values(self, outcome: Check | SameSenseError) -> Values:
        if isinstance(outcome, SameSenseError):
            return {"reason": Message("row_not_checked", problem=outcome.message)}
        missing = [point.text for point in outcome.points if not point.covered]
        unsupported = [claim.span.text for claim in outcome.claims if not claim.supported]
        values = outcome.to_dict() | {"mark": outcome.mark}
        if self._format is OutputFormat.JSONL:
            return values | {"missing_points": missing, "unsupported": unsupported}
        return values | {
            "missing_points": "; ".join(missing),
            "unsupported": " | ".join(unsupported),
            "unchecked": " | ".join(span.text for span in outcome.unchecked),
        }

    def record(self, row: AnswerRow, values: Values, outcome: Any) -> None:
        question = self.position % self.items_per_row
        if row.is_left_out:
            if question == 0:
                self._say_left_out(row)
            return
        if values["passed"] is None:
            self.count(row, ERROR, values, outcome)
            self.warn(ERROR, joined(values["reason"]))
        elif values["passed"]:
            self.count(row, PASSED, values, outcome)
            if self.result.questions:
                self.result.passed_by_question[self.result.questions[question]] += 1
            if not values["sure"]:
                self.result.passed_not_sure_count += 1
        else:
            self.count(row, FAILED, values, outcome)
            if not values["sure"]:
                self.result.failed_not_sure_count += 1
        if not (row.sources or row.problem):
            self.result.without_sources_count += 1
        if sentences := values.get("unsupported"):  # `reason` may be about the reference instead
            self.result.unsupported_count += 1
            said = quote(sentences if isinstance(sentences, str) else " | ".join(sentences))
            self.warn("unsupported", Message("row_unsupported", said=said).at(line(row.line)))

    def _say_left_out(self, row: AnswerRow) -> None:
        warning = Message("row_is_no_pupil", name=self.name_of(row)).at(line(row.line))
        if len(self.result.warnings) < MOST_WARNINGS:
            self.result.warnings.append(warning)
        self.warn("left out", warning)


def _added_columns(
    rows: Rows[AnswerRow], options: CheckOptions, output_format: OutputFormat
) -> list[str]:
    added = ["passed", "probability", "reason"]
    if options.points or "points" in rows.used:
        added += ["mark", "missing_points"]
    added.append("sure")
    if options.sources or "sources" in rows.used:
        added.append("unsupported")
        if output_format is OutputFormat.JSONL:
            added.append("claims")
    elif options.reference or "reference" in rows.used:
        added.append("unchecked")
    return added
