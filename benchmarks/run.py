"""Measures SameSense beside sentence-transformers, and prints the table of docs/performance.md.

python -m benchmarks.run DATA PEER_PYTHON [PART ...]

The parts are speed, latency, memory, scaling, limits, sharing, check, sources, cache, dedupe, fit
and diff.
"""

import random
import statistics
import string
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import jobs
from benchmarks.service import CORES, Pair, Row, Service, Workload, serving
from benchmarks.sharing import sharing

from samesense.core.options import MethodName, WordSimilarity

BATCH = 100
RUNS = 3
BATCHED = {  # a method, and whether it explains
    "`hybrid`": ("hybrid", True),
    "`hybrid` with `explain: false`": ("hybrid", False),
    "`chunk-rule`": ("chunk-rule", True),
    "`bipartite-words`": ("bipartite-words", True),
}
SINGLE_PAIRS = 200
MEMORY_REQUESTS = 10_000
LIMIT = 20_000
HYBRIDS = (MethodName.HYBRID, MethodName.HYBRID_NLI)


def send_batches(
    service: Service, pairs: list[Pair], method: str, clients: int, **options: bool
) -> float:
    """Returns the seconds taken."""
    bodies = [
        {
            "method": method,
            **options,
            "pairs": [{"a": a, "b": b} for a, b in pairs[first : first + BATCH]],
        }
        for first in range(0, len(pairs), BATCH)
    ]
    started = time.perf_counter()
    service.post_all("/similarity/batch", bodies, clients)
    return time.perf_counter() - started


def send_singles(service: Service, pairs: list[Pair], clients: int, **options: str) -> list[float]:
    return service.post_all("/similarity", [{"a": a, "b": b, **options} for a, b in pairs], clients)


def on_fresh_server(work: Workload, method: str, measure: Callable[[Service], float]) -> float:
    with serving(CORES, cache_bytes=0) as service:
        send_batches(service, work.warm_up[::4], method, 2 * CORES)
        return measure(service)


def batch_rate(work: Workload, method: str, **options: bool) -> float:
    seconds = on_fresh_server(
        work, method, lambda s: send_batches(s, work.pairs, method, 2 * CORES, **options)
    )
    return len(work.pairs) / seconds


def speed(work: Workload) -> Iterator[Row]:
    """Each run measures the peer again, since the machine's own speed drifts."""
    rates: dict[str, list[float]] = {name: [] for name in BATCHED}
    peers = []
    for _ in range(RUNS):
        peers.append(max(work.peer("cosine").values()))
        for name, (method, explain) in BATCHED.items():
            rates[name].append(batch_rate(work, method, explain=explain))
    for name, own in rates.items():
        ratios = [rate / peer for rate, peer in zip(own, peers, strict=True)]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        medians = f"{statistics.median(own):.0f} and {statistics.median(peers):.0f} pairs/s"
        yield name, f"{statistics.median(ratios):.2f} × the peer ({spread}; {medians})"


def latency(work: Workload) -> Iterator[Row]:
    def crowd(service: Service) -> float:
        started = time.perf_counter()
        send_singles(service, work.pairs, clients=32)
        return len(work.pairs) / (time.perf_counter() - started)

    rate = on_fresh_server(work, "hybrid", crowd)
    yield (
        "`hybrid`, 32 clients with single pairs",
        f"{rate / batch_rate(work, 'hybrid'):.0%} of its batch rate",
    )

    sample = work.pairs[:: len(work.pairs) // SINGLE_PAIRS]
    peer = min(work.peer("latency").values())
    own = on_fresh_server(work, "hybrid", lambda s: statistics.median(send_singles(s, sample, 1)))
    figures = f"{own * 1000:.1f} and {peer * 1000:.1f} ms"
    yield "`hybrid`, one pair over HTTP, median", f"{own / peer:.2f} × the peer's time ({figures})"

    peer, bare = max(work.peer("cross").values()), batch_rate(work, "hybrid", explain=False)
    figures = f"{bare:.0f} and {peer:.0f} pairs/s"
    yield "The judge, against `CrossEncoder` on its base", f"{bare / peer:.2f} × ({figures})"


def memory(work: Workload) -> Iterator[Row]:
    chance = random.Random(0)

    def with_new_words(text: str) -> str:
        word = "".join(chance.choices(string.ascii_lowercase, k=9))
        return f"{text} {word} ticket TK-{chance.randrange(10**9)}"

    with serving(workers=1) as service:
        yield "Start to ready", f"{service.seconds_to_ready:.1f} s"
        sizes = [service.worker_megabytes()]
        for _ in range(5):
            pairs = chance.choices(work.pairs + work.warm_up, k=MEMORY_REQUESTS // 5)
            send_singles(service, [(with_new_words(a), with_new_words(b)) for a, b in pairs], 32)
            sizes.append(service.worker_megabytes())
    name = "One worker's memory, at the start and after each 2,000 requests with new words"
    yield name, ", ".join(f"{size:.0f}" for size in sizes) + " MB"


def prose(pairs: list[Pair], length: int) -> Pair:
    a, b = (
        " ".join(text.rstrip(".") + "." for text in side)[:length]
        for side in zip(*pairs, strict=True)
    )
    return a, b


def scaling(work: Workload) -> Iterator[Row]:
    few, many = work.pairs[5::11][:100], [p for i, p in enumerate(work.pairs) if i % 11 != 5]
    many = random.Random(0).sample(many, 1000)
    with serving(workers=1, cache_bytes=0) as service:
        ratios = {}
        for name in MethodName:
            send_batches(service, work.warm_up[::10], name, 1)
            seconds = send_batches(service, few, name, 1)
            ratios[name] = send_batches(service, many, name, 1) / seconds
        worst = max(ratios, key=ratios.__getitem__)
        yield "Ten times the pairs, worst method", f"{ratios[worst]:.1f} × the time (`{worst}`)"
        short = [prose(many[first:], LIMIT // 10) for first in range(0, 500, 100)]
        seconds = statistics.median(send_singles(service, short, 1))
        [longer] = send_singles(service, [prose(many[500:], LIMIT)], 1)
        yield "Ten times the text length, `hybrid`", f"{longer / seconds:.1f} × the time"


def limits(work: Workload) -> Iterator[Row]:
    chance = random.Random(0)

    def drawn(pieces: str | list[str]) -> Pair:
        a, b = ("".join(chance.choices(pieces, k=LIMIT))[:LIMIT] for _ in "ab")
        return a, b

    a, b = prose(work.pairs[600:], LIMIT)
    inputs = {
        "prose": (a, b),
        "no full stop": (a.replace(".", ","), b.replace(".", ",")),
        "no space": drawn(string.ascii_lowercase),
        "digits": drawn(string.digits),
        "emoji": drawn([chr(point) for point in range(0x1F600, 0x1F640)]),
        "thousands of sentences": drawn([f"{number}! " for number in range(1000)]),
        "one word repeated": ("word " * (LIMIT // 5), "term " * (LIMIT // 5)),
    }
    papers = [{"method": name.value} for name in MethodName if name not in HYBRIDS]
    papers += [{"method": "bipartite-context", "word_similarity": w.value} for w in WordSimilarity]
    groups = {"The papers' methods": papers} | {
        f"`{name}`": [{"method": name.value}] for name in HYBRIDS
    }
    with serving(workers=1, cache_bytes=0) as service:
        for group, choices in groups.items():
            seconds, kind = max(
                (send_singles(service, [pair], 1, **options)[0], kind)
                for kind, pair in inputs.items()
                for options in choices
            )
            yield f"{group}, two texts at the limit, worst input", f"{seconds:.1f} s ({kind})"


def read_pairs(path: Path) -> list[Pair]:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [(row[5], row[6]) for row in rows]


def main(data: str, peer_python: str, *chosen: str) -> None:
    folder = Path(data) / "stsb"
    work = Workload(
        Path(data),
        read_pairs(folder / "sts-test.csv"),
        read_pairs(folder / "sts-dev.csv"),
        peer_python,
    )
    print("| Measure | Result |\n|---|---|")
    of_jobs = jobs.check, jobs.sources, jobs.cache, jobs.dedupe, jobs.fit, jobs.diff
    for part in (speed, latency, memory, scaling, limits, sharing, *of_jobs):
        if not chosen or part.__name__ in chosen:
            for name, result in part(work):
                print(f"| {name} | {result} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
