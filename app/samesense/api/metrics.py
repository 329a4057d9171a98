"""Prometheus metrics. Under `samesense serve` they add up over all workers."""

import os

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

REGISTRY = CollectorRegistry()

REQUESTS = Counter(
    "samesense_requests", "Requests answered.", ["route", "status"], registry=REGISTRY
)
LATENCY = Histogram(
    "samesense_request_duration_seconds",
    "Time from a request's headers to its answer.",
    ["route"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120),
    registry=REGISTRY,
)
QUEUE_DEPTH = Gauge(
    "samesense_queue_depth",
    "Requests that are waiting or being scored.",
    multiprocess_mode="livesum",
    registry=REGISTRY,
)
WORKERS = Gauge(
    "samesense_workers", "Workers that can score.", multiprocess_mode="livesum", registry=REGISTRY
)
PAIRS = Counter("samesense_pairs", "Pairs given to the engine.", ["method"], registry=REGISTRY)
BATCHES = Counter("samesense_batches", "Batches given to the engine.", registry=REGISTRY)
CACHE_HITS = Counter("samesense_cache_hits", "Texts found in the cache.", registry=REGISTRY)
CACHE_MISSES = Counter("samesense_cache_misses", "Texts that were analysed.", registry=REGISTRY)


def render() -> bytes:
    """All the metrics in Prometheus' text format."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    every_worker = CollectorRegistry()
    MultiProcessCollector(every_worker)  # type: ignore[no-untyped-call]
    return generate_latest(every_worker)
