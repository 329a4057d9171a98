"""The job `check`: checks the answer in each row of a sheet."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from samesense.core.messages import Message, joined, line
from samesense.core.options import Task
from samesense.core.serialising import INTERNAL
from samesense.engine import Comparer
from samesense.errors import SameSenseError
from samesense.files.source import Source
from samesense.jobs.check.checker import check_each
from samesense.jobs.check.reasons import quote
from samesense.jobs.check.result import AnswerCase, Check
from samesense.jobs.context import JobContext
from samesense.jobs.options import CheckOptions
from samesense.jobs.runner import ERROR, TableJob, TableResult, run_table
from samesense.judge.profile import Profile
from samesense.tables.answers import AnswerRow, open_answers
from samesense.tables.options import OutputFormat
from samesense.tables.output import TableOutput
from samesense.tables.records import Values
from samesense.tables.rows import Rows

PASSED, FAILED = "passed", "failed"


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
    """What came of a sheet's answers."""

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
        """The share of all rows that passed."""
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
    rows = open_answers(source, options)
    job = _CheckingRows(rows, options, profile, output.format_for(rows.layout), context)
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
        self._format = output_format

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
        if values["passed"] is None:
            self.count(row, ERROR, values, outcome)
            self.warn(ERROR, joined(values["reason"]))
        elif values["passed"]:
            self.count(row, PASSED, values, outcome)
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
