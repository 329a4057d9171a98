"""Starts a real PostgreSQL with pgvector on a free loopback port, and PgBouncer in front of it."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
from programs import missing, program, require_version, try_program
from server import PATIENCE, free_port, wait_until


class Postgres:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if user:
            shutil.chown(folder, user)
        self.process_options = {"user": user, "cwd": folder}
        settings = ("--auth=trust", "--username=test", "--encoding=UTF8", "--no-locale")
        try_program("initdb", "-D", "data", "--no-sync", *settings, **self.process_options)

    def url(self, database="postgres", user="test"):
        return f"postgresql://{user}@127.0.0.1:{self.port}/{database}"

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k ''"
        self._control("start", "--wait", "-o", options, "--log", "log")

    def stop(self):
        self._control("stop", "--mode=immediate")

    def _control(self, *arguments):
        command = [program("pg_ctl"), "-D", "data", *arguments]
        subprocess.run(command, check=True, capture_output=True, **self.process_options)


def pgvector_version(server):
    """It loads the extension, since one built for another PostgreSQL is listed all the same."""
    with psycopg.connect(server.url()) as connection:
        try:
            connection.execute("CREATE EXTENSION vector")
        except psycopg.Error as error:
            missing(f"PostgreSQL has no working pgvector: {error.diag.message_primary}")
        sql = "SELECT extversion FROM pg_extension WHERE extname = 'vector'"
        [version] = connection.execute(sql).fetchone()
        connection.rollback()
    return version


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(folder))
        try:
            server.start()
        except subprocess.CalledProcessError as error:
            missing(f"PostgreSQL does not start here: {error.stderr.decode().strip()}")
        try:
            require_version("pgvector", "0.8", pgvector_version(server))
            yield server
        finally:
            server.stop()


@contextmanager
def running_pgbouncer(server, url):
    """Gives the URL that leads to the same database through one pooled connection."""
    command = shutil.which("pgbouncer", path="/usr/sbin") or program("pgbouncer")
    port = free_port()
    pooled = url.replace(f":{server.port}/", f":{port}/")
    (server.folder / "users").write_text('"test" ""\n')
    (server.folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={server.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = trust\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 1\n"
    )
    process = subprocess.Popen([command, "--quiet", "pgbouncer.ini"], **server.process_options)

    def is_ready():
        assert process.poll() is None, "PgBouncer has ended"
        with suppress(psycopg.OperationalError), psycopg.connect(pooled):
            return True

    try:
        wait_until(is_ready)
        yield pooled
    finally:
        process.terminate()
        process.wait(PATIENCE)
