"""The texts, the peer, a real server, and clients light enough to share its cores."""

import json
import math
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

Pair = tuple[str, str]
Row = tuple[str, str]  # of the printed table
CORES = len(os.sched_getaffinity(0))
PATIENCE = 300  # seconds


@dataclass
class Workload:
    data: Path
    pairs: list[Pair]  # STS-B test
    warm_up: list[Pair]  # STS-B dev, so that no measured text has been seen
    peer_python: str

    def peer(self, measure: str, pairs: Sequence[Sequence[str]] = ()) -> dict[str, float]:
        given = json.dumps({"warm_up": self.warm_up, "pairs": pairs or self.pairs})
        command = [self.peer_python, str(Path(__file__).with_name("peer.py")), measure]
        done = subprocess.run(command, input=given, text=True, capture_output=True)
        if done.returncode:
            raise RuntimeError(f"The peer failed:\n{done.stderr[-2000:]}")
        figures: dict[str, float] = json.loads(done.stdout)
        print(f"peer {measure}: {figures}", file=sys.stderr)
        return figures


@dataclass
class Service:
    port: int
    process_id: int
    seconds_to_ready: float

    def post_all(
        self,
        route: str,
        bodies: Sequence[dict[str, Any]],
        clients: int,
        verb: str = "POST",
        until: float = math.inf,  # on `time.perf_counter`; no request starts after it
    ) -> list[float]:
        """Each client sends its next request as soon as it has an answer. Returns their times."""
        waiting = iter([json.dumps(body).encode() for body in bodies])

        def client(_: int) -> list[float]:
            times = []
            with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
                for body in waiting:
                    if (started := time.perf_counter()) > until:
                        break
                    connection.request(verb, route, body, {"Content-Type": "application/json"})
                    response = connection.getresponse()
                    answer = response.read()
                    times.append(time.perf_counter() - started)
                    if response.status != 200 or b'"error_type"' in answer:
                        raise RuntimeError(f"{route} answered {response.status}: {answer[:200]!r}")
            return times

        with ThreadPoolExecutor(clients) as pool:
            return [seconds for times in pool.map(client, range(clients)) for seconds in times]

    def worker_megabytes(self) -> float:
        """The resident memory of the largest worker."""
        tasks = Path(f"/proc/{self.process_id}/task").iterdir()
        workers = [pid for task in tasks for pid in (task / "children").read_text().split()]
        pages = max(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in workers)
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def serving(workers: int, **settings: object) -> Iterator[Service]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    variables = {f"SAMESENSE_{name.upper()}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-m", "samesense", "serve", f"--port={port}", f"--workers={workers}"]
    started = time.perf_counter()
    with subprocess.Popen(
        command, env=os.environ | variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            while not _is_ready(port):
                if process.poll() is not None or time.perf_counter() - started > PATIENCE:
                    raise RuntimeError(
                        "The server did not start. Run `samesense serve` to see why."
                    )
                time.sleep(0.05)
            yield Service(port, process.pid, time.perf_counter() - started)
        finally:
            process.terminate()


def _is_ready(port: int) -> bool:
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
    except OSError:
        return False
