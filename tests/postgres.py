"""Starts a real PostgreSQL on a free loopback port."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from programs import program
from server import free_port


class Postgres:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-sync")

    def url(self, database="postgres"):
        return f"postgresql://test@127.0.0.1:{self.port}/{database}"

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k ''"
        self._run("pg_ctl", "start", "--wait", "-o", options, "--log", self.folder / "log")

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _run(self, name, *arguments):
        command = [program(name), "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True, capture_output=True)


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()
