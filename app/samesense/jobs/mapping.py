"""How a job runs its batches: on one engine, or on a cluster's."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from samesense.engine import Comparer

Thing = TypeVar("Thing")

Work = Callable[[Comparer, list[Any]], list[Any]]  # gives one result for each item
# Yields each batch's results in the batches' order. It may read some batches ahead.
Mapper = Callable[[Work, Iterable[list[Any]]], Iterator[list[Any]]]


def on_engine(engine: Comparer) -> Mapper:
    return lambda work, batches: (work(engine, batch) for batch in batches)


def in_batches(things: Iterable[Thing], size: int) -> Iterator[list[Thing]]:
    rest = iter(things)
    while batch := list(islice(rest, size)):
        yield batch
