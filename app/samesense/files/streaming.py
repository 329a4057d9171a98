"""Scoring any number of rows in constant memory, a batch at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from samesense.engine import Engine, Outcome, Pair
from samesense.errors import InvalidInputError
from samesense.files.records import cell_text
from samesense.files.table import Row

# Yields each batch's outcomes in the batches' order. It may read some batches ahead.
BatchScorer = Callable[[Iterable[list[Pair]]], Iterator[list[Outcome]]]

BATCH_ROWS = 256
BATCH_CHARS = 200_000


def local_scorer(engine: Engine, method: str, word_similarity: str | None) -> BatchScorer:
    engine.signature(method, word_similarity)  # a wrong option fails before anything is written
    return lambda batches: (
        engine.compare_each(batch, method, word_similarity, links=False) for batch in batches
    )


def score_rows(rows: Iterable[Row], scorer: BatchScorer) -> Iterator[tuple[Row, Outcome]]:
    """Every row in order, a bad one with an error that names its line."""
    waiting: deque[list[Row]] = deque()

    def pairs() -> Iterator[list[Pair]]:
        for batch in _batches(rows):
            waiting.append(batch)
            yield [(row.a, row.b) for row in batch if not row.problem]

    for outcomes in map(iter, scorer(pairs())):
        for row in waiting.popleft():
            outcome = InvalidInputError(row.problem) if row.problem else next(outcomes)
            if isinstance(outcome, InvalidInputError):
                outcome = InvalidInputError(f"line {row.line}: {outcome}")
            yield row, outcome


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += sum(len(cell_text(cell)) for cell in row.cells)
        if len(batch) == BATCH_ROWS or size >= BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
