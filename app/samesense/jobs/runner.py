"""Scoring any number of rows in constant memory, a batch at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeVar

from samesense.engine import Comparer, Options, Outcome, Pair
from samesense.errors import InvalidInputError
from samesense.jobs.mapping import Mapper, Work
from samesense.tables.records import cell_text


class Streamed(Protocol):
    @property
    def line(self) -> int: ...
    @property
    def cells(self) -> list[object]: ...
    @property
    def problem(self) -> str | None: ...


AnyRow = TypeVar("AnyRow", bound=Streamed)

BATCH_ROWS = 64
BATCH_CHARS = 200_000


def compare_batch(
    engine: Comparer, pairs: list[Pair], method: str, word_similarity: str | None, options: Options
) -> list[Outcome]:
    return engine.compare_each(pairs, method, word_similarity, **options | {"links": False})


def map_rows(
    rows: Iterable[AnyRow], mapper: Mapper, work: Work, item: Callable[[AnyRow], object]
) -> Iterator[tuple[AnyRow, Any]]:
    """Every row in order with its outcome, a bad one with an error that names its line."""
    waiting: deque[list[AnyRow]] = deque()

    def items() -> Iterator[list[object]]:
        for batch in _batches(rows):
            waiting.append(batch)
            yield [item(row) for row in batch if not row.problem]

    for outcomes in map(iter, mapper(work, items())):
        for row in waiting.popleft():
            yield row, row_outcome(row, None if row.problem else next(outcomes))


def row_outcome(row: Streamed, outcome: Any) -> Any:
    if row.problem or isinstance(outcome, InvalidInputError):
        return InvalidInputError(f"line {row.line}: {row.problem or outcome}")
    return outcome


def _batches(rows: Iterable[AnyRow]) -> Iterator[list[AnyRow]]:
    batch: list[AnyRow] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += sum(len(cell_text(cell)) for cell in row.cells)
        if len(batch) == BATCH_ROWS or size >= BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
