"""Measures sentence-transformers. Runs in the peer's own environment, and prints JSON.

Reads {"warm_up": pairs, "pairs": pairs} from standard input.
"""

import json
import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable
from multiprocessing.queues import Queue
from multiprocessing.synchronize import Barrier

Pairs = list[list[str]]
Scorer = Callable[[Pairs], object]

CORES = len(os.sched_getaffinity(0))
SINGLE_PAIRS = 200
STORED = 100_000
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def embedding_model() -> Scorer:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ENCODER, device="cpu")

    def cosines(pairs: Pairs) -> object:
        vectors = model.encode([text for pair in pairs for text in pair], normalize_embeddings=True)
        return (vectors[::2] * vectors[1::2]).sum(axis=1)

    return cosines


def embedding() -> Scorer:
    """A row is all the sentences of an answer and of its sources."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ENCODER, device="cpu")
    return lambda rows: model.encode(rows[0])


def cross_encoder() -> Scorer:
    from sentence_transformers import CrossEncoder

    return CrossEncoder("cross-encoder/nli-deberta-v3-xsmall", device="cpu").predict


def mining() -> Scorer:
    from sentence_transformers import SentenceTransformer, util

    model = SentenceTransformer(ENCODER, device="cpu")
    return lambda rows: util.paraphrase_mining(model, [row[0] for row in rows])


def searching() -> Scorer:
    """The time of its search does not depend on the vectors, so random ones are stored."""
    import torch
    from sentence_transformers import SentenceTransformer, util

    model, stored = SentenceTransformer(ENCODER, device="cpu"), torch.randn(STORED, 384)
    return lambda rows: util.semantic_search(
        model.encode(rows[0][0], convert_to_tensor=True), stored
    )


def work(
    load: Callable[[], Scorer], threads: int, job: dict[str, Pairs], start: Barrier, done: Queue
) -> None:
    import torch

    torch.set_num_threads(threads)
    score = load()
    score(job["warm_up"][:64])
    start.wait()
    times = []
    for batch in job["batches"]:
        started = time.perf_counter()
        score(batch)
        times.append(time.perf_counter() - started)
    done.put(times)


def timed(load: Callable[[], Scorer], threads: int, warm_up: Pairs, shares: list) -> list[list]:
    """Starts one process for each share of batches, and returns each one's times."""
    context = multiprocessing.get_context("spawn")
    start, done = context.Barrier(len(shares)), context.Queue()
    jobs = [{"warm_up": warm_up, "batches": share} for share in shares]
    processes = [
        context.Process(target=work, args=(load, threads, job, start, done)) for job in jobs
    ]
    for process in processes:
        process.start()
    times = [done.get(timeout=900) for _ in processes]
    for process in processes:
        process.join()
    return times


def rates(load: Callable[[], Scorer], warm_up: Pairs, pairs: Pairs) -> dict[str, float]:
    set_ups = {
        "threads": (CORES, [[pairs]]),
        "processes": (1, [[pairs[core::CORES]] for core in range(CORES)]),
    }
    return {
        name: len(pairs) / max(map(sum, timed(load, threads, warm_up, shares)))
        for name, (threads, shares) in set_ups.items()
    }


def main() -> None:
    given = json.load(sys.stdin)
    warm_up, pairs = given["warm_up"], given["pairs"]
    measure = sys.argv[1]
    if load := {"latency": embedding_model, "search": searching, "embedding": embedding}.get(
        measure
    ):
        singles = [[[pair] for pair in pairs[:: max(1, len(pairs) // SINGLE_PAIRS)]]]
        figures = {
            f"{threads} threads": statistics.median(timed(load, threads, warm_up, singles)[0])
            for threads in {1, CORES}
        }
    elif measure == "mining":
        figures = {"seconds": timed(mining, CORES, warm_up, [[pairs]])[0][0]}
    else:
        figures = rates(
            {"cosine": embedding_model, "cross": cross_encoder}[measure], warm_up, pairs
        )
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
