"""The parent process of `samesense serve`. It imports nothing heavy and scores nothing.

It accepts each connection and hands it to the worker that has the fewest. Workers that accept from
a shared socket do not share the load: the first to wake takes a whole pool of keep-alive
connections. uvicorn's own supervisor also kills a worker that holds the GIL for five seconds.
"""

import asyncio
import json
import logging
import os
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass

from prometheus_client.multiprocess import mark_process_dead

from samesense.api import channel
from samesense.api.settings import ServerSettings
from samesense.errors import InvalidInputError, UnavailableError

logger = logging.getLogger(__name__)

BACKLOG = 2048
RETRY_SECONDS = 1
EXIT_SECONDS = 5  # beyond the time allowed for requests
THREAD_CAPS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "RAYON_NUM_THREADS",
)
NOT_READY_BODY = json.dumps(
    {"error": "The models are loading. Try again in a few seconds.", "error_type": "unavailable"}
)
NOT_READY = (
    "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\nconnection: close\r\n"
    f"retry-after: {RETRY_SECONDS}\r\ncontent-length: {len(NOT_READY_BODY)}\r\n\r\n{NOT_READY_BODY}"
).encode()


@dataclass(eq=False)
class Worker:
    process: asyncio.subprocess.Process
    channel: socket.socket
    ready: bool = False
    has_loaded: bool = False
    connections: int = 0
    failure: str = ""

    def dismiss(self) -> None:
        """It finishes the requests that it has, and exits."""
        self.ready = False
        with suppress(OSError):
            self.channel.shutdown(socket.SHUT_WR)

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()


class Supervisor:
    def __init__(self, settings: ServerSettings, listener: socket.socket, metrics: str) -> None:
        self._settings = settings
        self._listener = listener
        self._metrics_folder = metrics
        self._workers: list[Worker] = []  # the one that has waited longest for a connection first
        self._started = False
        self._stopping = asyncio.Event()
        self._failure = ""

    async def run(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self._on_signal, number)
        async with asyncio.TaskGroup() as tasks:
            keepers = [tasks.create_task(self._keep_one()) for _ in range(self._settings.workers)]
            accepting = tasks.create_task(self._accept(tasks))
            await self._stopping.wait()
            accepting.cancel()
            await asyncio.wait([accepting])
            self._listener.close()
            await self._stop_workers(keepers)
        if self._failure:
            raise UnavailableError(self._failure)
        logger.info("Stopped.")

    def _on_signal(self, number: int) -> None:
        if not self._stopping.is_set():
            logger.info("Finishing the requests in flight.")
            self._stopping.set()
        elif number == signal.SIGINT:  # a second Ctrl+C does not wait
            for worker in self._workers:
                worker.kill()

    async def _stop_workers(self, keepers: list[asyncio.Task[None]]) -> None:
        for worker in self._workers:
            worker.dismiss()
            if not worker.has_loaded:
                worker.kill()
        await asyncio.wait(keepers, timeout=self._settings.shutdown_seconds + EXIT_SECONDS)
        for worker in self._workers:
            worker.kill()

    async def _keep_one(self) -> None:
        """Keeps one worker running."""
        while not self._stopping.is_set():
            worker = await self._spawn()
            self._workers.append(worker)
            if self._stopping.is_set():
                worker.kill()
            await self._listen_to(worker)
            status = await worker.process.wait()
            self._workers.remove(worker)
            worker.channel.close()
            mark_process_dead(worker.process.pid, self._metrics_folder)  # type: ignore[no-untyped-call]
            if self._stopping.is_set():
                return
            reason = worker.failure or f"A worker ended with status {status}."
            if not self._started:
                self._failure = reason
                self._stopping.set()
                return
            logger.error("%s Starting another.", reason)
            if not worker.has_loaded:
                await asyncio.sleep(RETRY_SECONDS)

    async def _spawn(self) -> Worker:
        ours, theirs = socket.socketpair()
        ours.setblocking(False)
        # Idle BLAS threads spin on the other workers' cores. The encoder has its own setting.
        environment = dict.fromkeys(THREAD_CAPS, "1") | dict(os.environ)
        environment["PROMETHEUS_MULTIPROC_DIR"] = self._metrics_folder
        with theirs:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "samesense.api.worker", str(theirs.fileno())),
                stdin=asyncio.subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=environment,
            )
        return Worker(process, ours)

    async def _listen_to(self, worker: Worker) -> None:
        with suppress(ConnectionError):
            while heard := await asyncio.get_running_loop().sock_recv(worker.channel, 65536):
                if heard.startswith(channel.FAILED):
                    worker.failure = heard[1:].decode(errors="replace")
                    continue
                worker.connections -= heard.count(channel.CONNECTION_CLOSED)
                if channel.READY in heard:
                    self._on_ready(worker)
                if channel.LEAVING in heard:
                    worker.dismiss()
        worker.ready = False

    def _on_ready(self, worker: Worker) -> None:
        worker.ready = worker.has_loaded = True
        logger.info("A worker is ready.", extra={"fields": {"worker": worker.process.pid}})
        # Waits for them all, or the first would get every connection of a client's pool.
        everyone = sum(other.ready for other in self._workers) == self._settings.workers
        if everyone and not self._started:
            self._started = True
            logger.info("Ready at %s", _url(self._listener))

    async def _accept(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            try:
                client, _ = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError as error:
                logger.error("Cannot accept a connection: %s.", error.strerror)
                await asyncio.sleep(RETRY_SECONDS / 10)
                continue
            if not await self._hand_over(client):
                tasks.create_task(_say_not_ready(client))

    async def _hand_over(self, client: socket.socket) -> bool:
        while self._started and (ready := [worker for worker in self._workers if worker.ready]):
            for worker in sorted(ready, key=lambda worker: worker.connections):
                with suppress(OSError):  # it has just died, or its channel is full
                    socket.send_fds(worker.channel, [b"."], [client.fileno()])
                    worker.connections += 1
                    self._workers.remove(worker)
                    self._workers.append(worker)
                    client.close()
                    return True
            await asyncio.sleep(0.005)
        return False


async def _say_not_ready(client: socket.socket) -> None:
    loop = asyncio.get_running_loop()
    with client, suppress(OSError):
        async with asyncio.timeout(RETRY_SECONDS):
            await loop.sock_recv(client, 65536)
            await loop.sock_sendall(client, NOT_READY)
            # Closing with a body unread would reset the connection, and lose the answer.
            while await loop.sock_recv(client, 65536):
                pass


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, TypeError) as error:
        reason = str(error).partition(" (while")[0].rpartition("] ")[2]
        raise InvalidInputError(
            f"Cannot listen on {host} port {port}: {reason}. Choose another --host or --port."
        ) from None
    listener.setblocking(False)
    return listener


def supervise(settings: ServerSettings) -> None:
    """Serves until SIGTERM or Ctrl+C. Workers read their settings from the environment."""
    if not hasattr(socket, "send_fds"):
        raise UnavailableError("The service needs Linux or macOS. On Windows, use WSL or Docker.")
    with (
        _listen(settings.host, settings.port) as listener,
        tempfile.TemporaryDirectory(prefix="samesense-metrics-") as metrics,
    ):
        logger.info("Loading the models.", extra={"fields": {"url": _url(listener)}})
        asyncio.run(Supervisor(settings, listener, metrics).run())
