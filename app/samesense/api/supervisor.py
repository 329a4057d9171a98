"""The parent process of `samesense serve`. It imports nothing heavy and scores nothing.

uvicorn's process manager starts, watches and replaces the workers. Ours adds the 503 while they
load, their reason if they cannot, and a limit on the time to stop.
"""

import logging
import multiprocessing
import os
import signal
import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import uvicorn
from prometheus_client.multiprocess import mark_process_dead
from starlette.responses import JSONResponse
from uvicorn.supervisors.multiprocess import SIGNALS, Multiprocess

from samesense.api.connection import MAX_HEADER_BYTES, Connection, DiscardUnreadBody
from samesense.api.settings import ServerSettings
from samesense.api.worker import load_app
from samesense.errors import InvalidInputError, UnavailableError

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.05
EXIT_SECONDS = 5  # beyond the time allowed for requests
KEEP_ALIVE_SECONDS = 75  # above the 60 of common proxies, so that they close first
# Busy clients then reconnect, so a new worker gets its share of them.
CONNECTION_AGE_SECONDS = 10
THREAD_CAPS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "RAYON_NUM_THREADS",
)
HTTP: dict[str, Any] = {
    "http": Connection,
    "h11_max_incomplete_event_size": MAX_HEADER_BYTES,
    "ws": "none",
    "log_config": None,
    "access_log": False,
    "proxy_headers": False,
    "server_header": False,
}
LOADING = JSONResponse(
    {"error": "The models are loading. Try again in a few seconds.", "error_type": "unavailable"},
    503,
    {"Retry-After": "1", "Connection": "close"},
)


class Supervisor(Multiprocess):
    def __init__(self, settings: ServerSettings, listener: socket.socket) -> None:
        self._settings = settings
        self._listener = listener
        self._loading_workers, their_end = multiprocessing.Pipe()
        # The host may be a name, and the workers must know whether it stands for loopback.
        bound = settings.model_copy(update={"host": listener.getsockname()[0]})
        config = uvicorn.Config(
            partial(load_app, bound, their_end),
            factory=True,
            lifespan="on",
            workers=settings.workers,
            timeout_worker_healthcheck=settings.hung_worker_seconds,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            limit_connection_max_age=CONNECTION_AGE_SECONDS,
            timeout_graceful_shutdown=settings.shutdown_seconds,
            **HTTP,
        )
        # uvicorn takes these too, and would restart the workers when the terminal closes.
        others = SIGNALS.keys() - {signal.SIGINT, signal.SIGTERM}
        handlers = {number: signal.getsignal(number) for number in others}
        super().__init__(config, [listener])
        for number, handler in handlers.items():
            signal.signal(number, handler)

    def init_processes(self) -> None:
        """Opens the service when all have loaded, or the first would get a client's whole pool."""
        try:
            with _answering_503(self._listener):
                super().init_processes()
                loaded = all(self._await_one_worker() for _ in self.processes)
        except BaseException:
            self._kill_all()
            raise
        if loaded:
            self._loading_workers.send("open")
            logger.info("Ready at %s", _url(self._listener))
        else:
            self._kill_all()

    def _await_one_worker(self) -> bool:
        """False if a signal came first."""
        while not self.should_exit.is_set():
            ended = [each.exitcode for each in self.processes if each.exitcode is not None]
            if self._loading_workers.poll(POLL_SECONDS):
                if failure := self._loading_workers.recv():
                    raise UnavailableError(failure)
                return True
            self.handle_signals()
            if ended and not self.should_exit.is_set():
                raise UnavailableError(f"A worker ended with status {ended[0]} while loading.")
        return False

    def keep_subprocess_alive(self) -> None:
        before = set(self.processes)
        super().keep_subprocess_alive()
        for gone in before - set(self.processes):
            mark_process_dead(gone.pid)  # type: ignore[no-untyped-call]
            fields = {"ended": gone.pid, "exit_status": gone.exitcode}
            logger.error("A worker died or hung. Starting another.", extra={"fields": fields})

    def terminate_all(self) -> None:
        logger.info("Finishing the requests in flight.")
        self._listener.close()
        super().terminate_all()

    def join_all(self) -> None:
        deadline = time.monotonic() + self._settings.shutdown_seconds + EXIT_SECONDS
        while (
            any(each.exitcode is None for each in self.processes)
            and time.monotonic() < deadline
            and signal.SIGINT not in self.signal_queue  # a second Ctrl+C does not wait
        ):
            time.sleep(POLL_SECONDS)
        self._kill_all()

    def _kill_all(self) -> None:
        for each in self.processes:
            each.kill()
            each.join()


@contextmanager
def _answering_503(listener: socket.socket) -> Iterator[None]:
    app = DiscardUnreadBody(LOADING)
    server = uvicorn.Server(
        uvicorn.Config(app, lifespan="off", timeout_graceful_shutdown=1, **HTTP)
    )
    thread = threading.Thread(target=server.run, args=([listener.dup()],))
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        reason = str(error).partition(" (while")[0].rpartition("] ")[2]
        raise InvalidInputError(
            f"Cannot listen on {host} port {port}: {reason}. Choose another --host or --port."
        ) from None


def supervise(settings: ServerSettings) -> None:
    """Serves until SIGTERM or Ctrl+C."""
    with (
        _listen(settings.host, settings.port) as listener,
        tempfile.TemporaryDirectory(prefix="samesense-metrics-") as metrics,
    ):
        # Idle BLAS threads spin on the other workers' cores. The encoder has its own setting.
        for variable in THREAD_CAPS:
            os.environ.setdefault(variable, "1")
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics
        os.environ["PYTHONSAFEPATH"] = "1"  # or a worker would import from the current folder
        supervisor = Supervisor(settings, listener)
        logger.info("Loading the models.", extra={"fields": {"url": _url(listener)}})
        supervisor.run()
    logger.info("Stopped.")
