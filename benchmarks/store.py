"""Whether a lookup's cost depends on other scopes, other collections or a running write.

    python -m benchmarks.store [the URLs of two empty PostgreSQL databases]

It times the database's part of a `match`, on random embeddings, so it needs no model and no data.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from itertools import chain, count

import numpy as np

from samesense.jobs.cache import open_store
from samesense.jobs.cache.store import Store, StoredItem
from samesense.jobs.search import DIMENSIONS, SearchEntry

SCOPES, ITEMS_A_SCOPE = 10_000, 2
COLLECTIONS, ITEMS_A_COLLECTION = 33, 15_000
DROPPED = 300_000
ROUNDS, NO_LIMIT = 10, 10**9

Target = tuple[Store, str, bytes]  # with a collection's name and a scope
_random, _ids = np.random.default_rng(0), count()


def entry() -> SearchEntry:
    vector = _random.integers(-100, 100, DIMENSIONS, np.int8)
    return SearchEntry(vector, 0, (int(_random.integers(2**62)),))


def items(scopes: Sequence[bytes], each: int, expires: float | None = None) -> list[StoredItem]:
    return [
        StoredItem(b"%d" % next(_ids), b"x" * 100, expires, entry(), scope)
        for _ in range(each)
        for scope in scopes
    ]


def lookup(target: Target) -> float:
    (store, name, scope), entries, started = target, [entry()], time.perf_counter()
    assert store.candidates(name, scope, entries, lambda _: [])
    return time.perf_counter() - started


def compare(targets: Sequence[Target], others: Sequence[Target]) -> str:
    """The ratio of the median lookups. The two lists take turns, so both meet the same noise."""
    times: tuple[list[float], list[float]] = [], []
    for _ in range(ROUNDS):
        times[0].extend(map(lookup, targets))
        times[1].extend(map(lookup, others))
    own, base = map(statistics.median, times)
    return f"{own / base:.2f} × ({own * 1000:.1f} and {base * 1000:.1f} ms)"


def during(write: Callable[[], object], target: Target) -> str:
    times, started = [], time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        while not writing.done():
            times.append(lookup(target))
            time.sleep(0.05)
        writing.result()
    seconds = time.perf_counter() - started
    return f"At worst {max(times) / seconds:.1%} of its time ({max(times):.2f} of {seconds:.0f} s)"


def scopes(store: Store, quiet: Store) -> Iterator[tuple[str, str]]:
    digests = [sha256(b"%d" % number).digest() for number in range(SCOPES)]
    for each in (store, quiet):
        each.put("c", items(digests[:1], ITEMS_A_SCOPE), NO_LIMIT)
    rest = items(digests[1:], ITEMS_A_SCOPE)
    store.put("expiring", items([b""], 1, time.time() + 1), NO_LIMIT)
    yield (
        f"During a put of {SCOPES * ITEMS_A_SCOPE:,} items",
        during(lambda: store.put("c", rest, NO_LIMIT), (store, "c", digests[0])),
    )
    among = [(store, "c", digest) for digest in digests[:: SCOPES // 20]]
    alone = [(quiet, "c", digests[0])] * len(among)
    yield f"Among {SCOPES:,} scopes, against one", compare(among, alone)


def collections(store: Store) -> Iterator[tuple[str, str]]:
    targets = [(store, str(number), b"") for number in range(COLLECTIONS)]
    for _, name, _ in targets:
        store.put(name, items([b""], ITEMS_A_COLLECTION), NO_LIMIT)
    yield (
        f"In {COLLECTIONS} collections of {ITEMS_A_COLLECTION:,} in turn, against one fewer",
        compare(targets, targets[1:]),
    )
    store.put("large", items([b""], DROPPED), NO_LIMIT)
    yield f"During a drop of {DROPPED:,} items", during(lambda: store.delete("large"), targets[0])


def main(*urls: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        store, quiet = map(open_store, urls or (f"{folder}/1.sqlite", f"{folder}/2.sqlite"))
        print("| A lookup | Time |\n|---|---|")
        # Only on SQLite does a worker keep copies of the collections.
        for name, result in chain(scopes(store, quiet), () if urls else collections(store)):
            print(f"| {name} | {result} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
