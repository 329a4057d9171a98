"""How small requests fare beside long work on the same worker."""

import json
import socket
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks.service import Pair, Row, Service, Workload, serving

CLIENTS = 64
SECONDS = 4
LONG_CHARS, LONG_PAIRS = 8_000, 100
HEAD_START = 0.5  # seconds for the long request to get under way


def sharing(work: Workload) -> Iterator[Row]:
    """One worker without a cache. The long request's client leaves when the small ones are done."""
    texts = [text for pair in work.warm_up for text in pair]
    long_requests = {
        f"a batch of {LONG_CHARS:,}-character texts": _json(
            "/similarity/batch", {"pairs": _long_pairs(work.warm_up)}
        ),
        "`/duplicates`": _json("/duplicates", {"texts": texts}),
        "`/diff`": _upload("/diff", old="\n\n".join(texts[::2]), new="\n\n".join(texts[1::2])),
    }
    with serving(workers=1, cache_bytes=0) as service:
        service.post_all("/similarity", _bodies(work.warm_up[::15]), CLIENTS)
        for name, request in long_requests.items():
            alone = _median(service, work.pairs)
            with _under_way(service, request):
                beside = _median(service, work.pairs)
            yield (
                f"{CLIENTS} small clients beside {name}, median",
                f"{beside / alone:.2f} × their time alone ({beside:.2f} and {alone:.2f} s)",
            )


def _median(service: Service, pairs: list[Pair]) -> float:
    end = time.perf_counter() + SECONDS
    return statistics.median(service.post_all("/similarity", _bodies(pairs), CLIENTS, until=end))


def _bodies(pairs: list[Pair]) -> list[dict[str, str]]:
    return [{"a": a, "b": b} for a, b in pairs]


def _long_pairs(pairs: list[Pair]) -> list[dict[str, str]]:
    """Prose in which every sentence has changed."""
    long_pairs = []
    for first in range(0, 10 * LONG_PAIRS, 10):
        sides = zip(*pairs[first:], strict=True)
        a, b = (" ".join(text.rstrip(".") + "." for text in side)[:LONG_CHARS] for side in sides)
        long_pairs.append({"a": a, "b": b})
    return long_pairs


def _json(route: str, body: dict[str, Any]) -> bytes:
    return _request(route, "application/json", json.dumps(body))


def _upload(route: str, **files: str) -> bytes:
    parts = (
        f'--cut\r\nContent-Disposition: form-data; name="{name}"; filename="{name}.txt"\r\n'
        f"\r\n{text}\r\n"
        for name, text in files.items()
    )
    return _request(route, "multipart/form-data; boundary=cut", "".join(parts) + "--cut--\r\n")


def _request(route: str, kind: str, body: str) -> bytes:
    head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}\r\n"
    return f"{head}Content-Length: {len(body.encode())}\r\n\r\n{body}".encode()


@contextmanager
def _under_way(service: Service, request: bytes) -> Iterator[None]:
    with socket.create_connection(("127.0.0.1", service.port)) as connection:
        connection.sendall(request)
        time.sleep(HEAD_START)
        yield
        connection.setblocking(False)
        try:
            early = connection.recv(400)
        except BlockingIOError:
            return
        raise RuntimeError(f"The long request ended before the small ones: {early!r}")
