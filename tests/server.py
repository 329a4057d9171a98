"""Starts a real `samesense serve` on a free loopback port."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

PATIENCE = 180  # seconds; only a failing test waits this long
SAMESENSE = Path(sys.executable).with_name("samesense")


@dataclass
class Server:
    port: int
    process: subprocess.Popen
    log_file: Path
    client: httpx.Client  # has the base URL, and sends no key

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def log(self):
        return [json.loads(line) for line in self.log_file.read_text().split("\n")[:-1]]

    def worker_ids(self):
        """Of every worker that has become ready, the oldest first."""
        return [line["worker"] for line in self.log() if "worker" in line]

    def kill(self):
        for process in (self.process.pid, *self.worker_ids()):
            os.kill(process, signal.SIGKILL)

    def is_ready(self):
        assert self.process.poll() is None, self.log_file.read_text()
        try:
            return self.client.get("/health").status_code == 200
        except httpx.TransportError:
            return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


@contextmanager
def running_server(*, wait=True, environment=None, **settings):
    """Each keyword is a setting: `api_key="k"` sets SAMESENSE_API_KEY."""
    port = free_port()
    variables = {f"SAMESENSE_{name.upper()}": str(value) for name, value in settings.items()}
    with tempfile.TemporaryDirectory() as folder:
        log_file = Path(folder, "server.log")
        with log_file.open("w") as log:
            process = subprocess.Popen(
                [SAMESENSE, "serve", "--port", str(port)],
                env=os.environ | {"TMPDIR": folder} | variables | (environment or {}),
                stdout=log,
                stderr=log,
            )
        client = httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False
        )
        server = Server(port, process, log_file, client)
        try:
            if wait:
                wait_until(server.is_ready)
            yield server
        finally:
            client.close()
            process.terminate()
            process.wait(PATIENCE)
