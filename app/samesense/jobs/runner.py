"""The table runner: reads a sheet's rows, works on them in batches, and writes each one back.

It streams, so a sheet of any length takes constant memory. `score` and `check` are built on it.
"""

from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from more_itertools import constrained_batches

from samesense.core.context import Stage
from samesense.core.messages import Message, joined, line
from samesense.core.result import Similarity
from samesense.core.serialising import Serialisable
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.check.result import Check
from samesense.jobs.context import JobContext, Work
from samesense.tables.journal import run_key
from samesense.tables.output import TableOutput
from samesense.tables.records import Values, cell_text
from samesense.tables.rows import Rows, SheetRow

Row = TypeVar("Row", bound=SheetRow)

BATCH_ROWS = 64
BATCH_CHARS = 200_000
MOST_SHOWN = 100  # rows of each outcome, and of those that are not sure
MOST_WARNINGS = 20  # of one kind, about single rows
LONGEST_NAME = 40
# Without the sources, which are long: each claim quotes its own evidence.
TEXT_ROLES = ("a", "b", "question", "references", "answer")
ERROR = "error"


@dataclass(frozen=True)
class ShownRow(Serialisable):
    """A row of the sheet with its result or its error."""

    line: int
    index: int
    """Its position among the download's rows of data, from 0, as `/corrections` takes it."""
    name: str
    """A pupil's name, or else the first cell that is no compared text, such as an id."""
    outcome: str
    """A key of `outcomes`."""
    texts: dict[str, str | tuple[str, ...] | None]
    """As they were read, by role."""
    result: Similarity | Check | None
    error: str | None


@dataclass
class TableResult(Serialisable):
    """What came of a sheet's rows."""

    columns: dict[str, str]
    """Those that were used, by their role."""
    warnings: list[str]
    count: int = 0
    outcomes: dict[str, int] = field(default_factory=Counter)
    """The rows by verdict, or as `scored`, `passed`, `failed` or `error`."""
    not_sure_count: int = 0
    """The rows whose yes or no needs a look."""
    rows: list[ShownRow] = field(default_factory=list)
    """At least the first 100 of each outcome, and of those that are not sure."""

    @property
    def done_count(self) -> int:
        """The rows that got a result."""
        return self.count - self.error_count

    @property
    def error_count(self) -> int:
        """The rows that could not be worked on."""
        return self.outcomes[ERROR]


class TableJob(ABC, Generic[Row]):
    """What a job tells the runner. A subclass sets the attributes and writes the three methods."""

    work: Work
    sample: Hashable  # any valid item: only a result tells the signature of a cluster's workers
    added_columns: Sequence[str]
    items_per_row = 1  # how often `rows` yields each of the sheet's rows

    def __init__(self, rows: Rows[Row], result: TableResult, context: JobContext) -> None:
        self.rows, self.result, self.context = rows, result, context
        self.position = 0  # of the item that is being recorded, among all that `rows` yields
        self._warned: Counter[str] = Counter()

    @abstractmethod
    def item(self, row: Row) -> Hashable:
        """What `work` is given for a row."""

    @abstractmethod
    def values(self, outcome: Any) -> Values:
        """The cells that are added to a row, from its result or its error."""

    @abstractmethod
    def record(self, row: Row, values: Values, outcome: Any) -> None:
        """Counts a finished row. `outcome` is None for one that an earlier run finished."""

    def is_left_out(self, row: Row) -> bool:
        """Whether the row is only copied to the output. Its outcome is then None."""
        return False

    def is_shown(self, row: Row, is_among_first: bool) -> bool:
        """Whether the result lists the row, given whether it is among the first of its kind."""
        return is_among_first

    def name_of(self, row: Row) -> str:
        """What the row is shown under."""
        spare = next(self.rows.spare_columns(), None)
        return "" if spare is None else cell_text(row.cells[spare])

    def count(self, row: Row, name: str, values: Values, outcome: Any) -> None:
        """Counts a row under the outcome's `name`, and keeps it if it is among the first."""
        result = self.result
        result.count += 1
        result.outcomes[name] += 1
        is_shown = result.outcomes[name] <= MOST_SHOWN
        if values["sure"] is False:
            result.not_sure_count += 1
            is_shown = is_shown or result.not_sure_count <= MOST_SHOWN
        if outcome is not None and self.is_shown(row, is_shown):
            result.rows.append(self._shown(row, name, outcome))

    def warn(self, kind: str, message: Message) -> None:
        """Passes on the first few warnings of each kind, with the file's name."""
        self._warned[kind] += 1
        if self._warned[kind] <= MOST_WARNINGS:
            self.context.warn(message.at(self.rows.source.name))

    def _shown(self, row: Row, name: str, outcome: Any) -> ShownRow:
        index, label = self.position // self.items_per_row, self.name_of(row)[:LONGEST_NAME]
        if isinstance(outcome, SameSenseError):
            return ShownRow(row.line, index, label, name, {}, None, outcome.message)
        texts = {role: getattr(row, role) for role in TEXT_ROLES if hasattr(row, role)}
        return ShownRow(row.line, index, label, name, texts, outcome, None)


def run_table(
    job: TableJob[Row],
    options: object,
    output: TableOutput,
    known: Mapping[Hashable, Any] | None = None,
) -> None:
    """Writes every row with its added cells, and fills `job.result`.

    An interrupted run with the same file and `options` goes on where it stopped. `known` has the
    outcomes of items that need no more work.
    """
    rows, context = job.rows, job.context
    total = rows.count(context)
    job.result.warnings += rows.warnings
    for warning in job.result.warnings:
        context.warn(joined(warning).at(rows.source.name))
    key = None
    if output.can_resume:
        [[sample]] = context.map(job.work, [[job.sample]])
        limit = context.engine.settings.max_text_chars
        key = run_key(rows.source.file, options, sample.signature, limit)
    with output.open(rows.layout, job.added_columns, total, key) as sink:
        remaining = iter(rows)
        for values, row in zip(sink.earlier(), remaining, strict=False):
            sink.write(row.cells, values, row.line)
            job.record(row, values, None)
            job.position += 1
        if done := job.position // job.items_per_row:
            context.warn(Message("resuming", rows=done).at(rows.source.name))
        context.begin(Stage.COMPARING, total * job.items_per_row, job.position)
        for row, outcome in context.track(_outcomes(job, remaining, known or {})):
            all_values = {} if outcome is None else job.values(outcome)
            values = {name: all_values.get(name) for name in job.added_columns}
            sink.remember(values)
            sink.write(row.cells, values, row.line)
            job.record(row, values, outcome)
            job.position += 1
        context.begin(Stage.WRITING)


def _outcomes(
    job: TableJob[Row], rows: Iterable[Row], known: Mapping[Hashable, Any]
) -> Iterator[tuple[Row, Any]]:
    """Every row in order with its outcome. A bad row's is an error that names its line."""
    waiting: deque[Sequence[Row]] = deque()  # `context.map` may read several batches ahead

    def needs_work(row: Row) -> bool:
        return not (row.problem or job.is_left_out(row)) and job.item(row) not in known

    def batches() -> Iterator[list[Hashable]]:
        for batch in constrained_batches(rows, BATCH_CHARS, BATCH_ROWS, _chars, strict=False):
            waiting.append(batch)
            yield [job.item(row) for row in batch if needs_work(row)]

    for results in job.context.map(job.work, batches()):
        outcomes = iter(results)
        for row in waiting.popleft():
            outcome: Any
            if job.is_left_out(row):
                outcome = None
            elif row.problem:
                outcome = InvalidInputError(row.problem)
            else:
                outcome = next(outcomes) if needs_work(row) else known[job.item(row)]
            if isinstance(outcome, SameSenseError):
                outcome = outcome.at(line(row.line))
            yield row, outcome


def _chars(row: SheetRow) -> int:
    return sum(len(cell_text(cell)) for cell in row.cells)
