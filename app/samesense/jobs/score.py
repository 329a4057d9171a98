"""The job `score`: compares the two texts in each row of a sheet."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from samesense.core.messages import joined, line
from samesense.core.options import MethodName
from samesense.core.result import Comparison
from samesense.engine import Comparer, Outcome, Pair, check_options, pair_task
from samesense.errors import SameSenseError
from samesense.files.source import Source
from samesense.jobs.context import JobContext
from samesense.jobs.options import CompareOptions, ScoreOptions
from samesense.jobs.runner import ERROR, TableJob, TableResult, run_table
from samesense.judge.profile import Profile
from samesense.tables.options import OutputFormat
from samesense.tables.output import TableOutput
from samesense.tables.pairs import PairRow, open_pairs
from samesense.tables.records import Values
from samesense.tables.rows import Rows

# Each is a field of the result, or "error".
ADDED_COLUMNS = (
    "score",
    "verdict",
    "differences",
    "warnings",
    "error",
    "same",
    "probability",
    "rewordings",
    "sure",
)


@dataclass(frozen=True)
class Comparing:
    """The work of comparing a batch of pairs. Requests share a batch only if theirs are equal."""

    method: MethodName
    word_similarity: str | None
    explain: bool
    task: str | None
    profile: Profile
    links: bool = False

    @classmethod
    def of(cls, options: CompareOptions, profile: Profile, *, links: bool = False) -> "Comparing":
        """Raises for options that do not go together, before any work is done."""
        check_options(options.method, options.word_similarity)
        pair_task(options.task, profile)
        return cls(
            options.method, options.word_similarity, options.explain, options.task, profile, links
        )

    @property
    def name(self) -> str:
        """What metrics and evaluations call this work."""
        return self.method.value

    def __call__(self, engine: Comparer, pairs: list[Pair]) -> list[Outcome]:
        """Each pair's result or error."""
        return engine.compare_each(pairs, strict=True, **vars(self))


def run(
    source: Source,
    options: ScoreOptions,
    profile: Profile,
    output: TableOutput,
    context: JobContext,
    known: Mapping[Hashable, Any] | None = None,
) -> TableResult:
    """Writes each row with its score. A row that cannot be scored gets its error.

    `known` has the outcomes of pairs that the caller has already compared.
    """
    work = Comparing.of(options, profile)
    rows = open_pairs(source, options)
    job = _ScoringRows(rows, work, output.format_for(rows.layout), context)
    run_table(job, options, output, known)
    return job.result


class _ScoringRows(TableJob[PairRow]):
    sample = ("a", "b")
    added_columns = ADDED_COLUMNS

    def __init__(
        self, rows: Rows[PairRow], work: Comparing, output_format: OutputFormat, context: JobContext
    ) -> None:
        super().__init__(rows, TableResult(rows.used, []), context)
        self.work, self._format = work, output_format

    def item(self, row: PairRow) -> Pair:
        return row.a, row.b

    def values(self, outcome: Outcome) -> Values:
        if isinstance(outcome, SameSenseError):
            return {"error": str(outcome)}
        if self._format is OutputFormat.JSONL:
            return outcome.to_dict()
        return outcome.to_dict() | {
            "differences": outcome.describe_differences(),
            "rewordings": "; ".join(each.message for each in outcome.rewordings),
            "warnings": " ".join(outcome.warnings),
        }

    def record(self, row: PairRow, values: Values, outcome: Outcome | None) -> None:
        if values["error"]:
            self.count(row, ERROR, values, outcome)
            self.warn(ERROR, joined(values["error"]))
            return
        self.count(row, values["verdict"] or "scored", values, outcome)
        if isinstance(outcome, Comparison):
            for warning in outcome.warnings:
                self.warn("warning", joined(warning).at(line(row.line)))
