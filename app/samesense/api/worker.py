"""A worker process: loads the models, then serves the connections that its supervisor hands it."""

import asyncio
import gc
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from samesense.api import channel
from samesense.api.logs import configure_logging
from samesense.api.settings import ServerSettings
from samesense.errors import SameSenseError

KEEP_ALIVE_SECONDS = 75  # above the 60 of common proxies, so that they close first
LAST_REQUEST_SECONDS = 0.2  # for a connection that was accepted but has not yet spoken
# The event loop must win the GIL back from the engine thread after every read and write.
GIL_TURN_SECONDS = 0.001
# Scoring makes many short-lived objects and few cycles.
ALLOCATIONS_PER_COLLECTION = 20_000


class Connection(HttpToolsProtocol):
    def __init__(self, server: "WorkerServer") -> None:
        super().__init__(server.config, server.server_state, server.lifespan.state)
        self._tell = server.tell

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._tell(channel.CONNECTION_CLOSED)


class WorkerServer(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, supervisor: socket.socket) -> None:
        super().__init__(config)
        self._supervisor = supervisor
        self._dismissed = asyncio.Event()
        self._opening: set[asyncio.Task[Any]] = set()

    def tell(self, message: bytes) -> None:
        with suppress(OSError):  # without its supervisor a worker only finishes what it has
            self._supervisor.sendall(message)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets=[])
        asyncio.get_running_loop().add_reader(self._supervisor.fileno(), self._take_connection)
        self._supervisor.setblocking(True)
        self.tell(channel.READY)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.tell(channel.LEAVING)
        await self._dismissed.wait()
        await asyncio.sleep(LAST_REQUEST_SECONDS)
        await super().shutdown()

    def _take_connection(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            message, descriptors, _, _ = socket.recv_fds(self._supervisor, 1, 1)
        except ConnectionError:
            message, descriptors = b"", []
        if descriptors:
            client = socket.socket(fileno=descriptors[0])
            task = loop.create_task(loop.connect_accepted_socket(lambda: Connection(self), client))
            self._opening.add(task)
            task.add_done_callback(self._opening.discard)
        elif message:  # no descriptor was free, so the system closed the connection
            self.tell(channel.CONNECTION_CLOSED)
        else:
            loop.remove_reader(self._supervisor.fileno())
            self._dismissed.set()
            self.should_exit = True


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C while loading is the supervisor's affair
    supervisor = socket.socket(fileno=int(sys.argv[1]))
    settings = ServerSettings.load()
    configure_logging(settings.log_level)
    gc.disable()  # loading makes a million objects, and all of them stay
    try:
        from samesense.api.app import create_app

        app = create_app(settings)
    except SameSenseError as error:
        supervisor.sendall(channel.FAILED + str(error).encode())
        sys.exit(1)
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    gc.enable()
    sys.setswitchinterval(GIL_TURN_SECONDS)
    config = uvicorn.Config(
        app,
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=settings.shutdown_seconds,
    )
    WorkerServer(config, supervisor).run()


if __name__ == "__main__":
    main()
