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

from samesense.api.connection import MAX_HEADER_BYTES, DiscardUnreadBody, HttpProtocol
from samesense.api.failures import failure_content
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
    "http": HttpProtocol,
    "h11_max_incomplete_event_size": MAX_HEADER_BYTES,
    "ws": "none",
    "log_config": None,
    "access_log": False,
    "proxy_headers": False,
    "server_header": False,
}
LOADING = JSONResponse(
    failure_content(UnavailableError("models_loading")),
    503,
    {"Retry-After": "1", "Connection": "close"},
)


class Supervisor(Multiprocess):
    """Runs the workers on one listening socket. Its public methods override uvicorn's."""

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
        # uvicorn would handle the other signals too, and restart the workers on a hang-up.
        others = SIGNALS.keys() - {signal.SIGINT, signal.SIGTERM}
        handlers = {number: signal.getsignal(number) for number in others}
        super().__init__(config, [listener])
        for number, handler in handlers.items():
            signal.signal(number, handler)

    def init_processes(self) -> None:
        """Starts the workers, and opens the service once all of them have loaded.

        Otherwise the first to be ready would get all the connections of a client's pool.
        """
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
        """Waits until one more worker has loaded. Returns False if a signal came first."""
        while not self.should_exit.is_set():
            ended = [each.exitcode for each in self.processes if each.exitcode is not None]
            if self._loading_workers.poll(POLL_SECONDS):
                if failure := self._loading_workers.recv():
                    raise failure
                return True
            self.handle_signals()
            if ended and not self.should_exit.is_set():
                raise UnavailableError("worker_ended_while_loading", status=ended[0])
        return False

    def keep_subprocess_alive(self) -> None:
        """Replaces the workers that died or hung, and logs each."""
        before = set(self.processes)
        super().keep_subprocess_alive()
        for gone in before - set(self.processes):
            mark_process_dead(gone.pid)  # type: ignore[no-untyped-call]
            fields = {"ended": gone.pid, "exit_status": gone.exitcode}
            logger.error("A worker died or hung. Starting another.", extra={"fields": fields})

    def terminate_all(self) -> None:
        """Stops accepting connections, and asks the workers to finish."""
        logger.info("Finishing the requests in flight.")
        self._listener.close()
        super().terminate_all()

    def join_all(self) -> None:
        """Waits for the workers to finish, and kills those that take too long."""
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
        cause = error.__context__ or error  # `create_server` adds the address to the first error
        reason = getattr(cause, "strerror", None) or str(cause)
        raise InvalidInputError("cannot_listen", host=host, port=port, reason=reason) from None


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
