"""No telemetry leaves the machine, and no other account can read a user's texts."""

import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from programs import missing, try_program
from server import PATIENCE

from samesense import SameSenseError
from samesense.files.paths import replacing
from samesense.jobs.cache.sqlite import SqliteStore
from samesense.settings import Settings
from samesense.tables.journal import SUFFIX, open_journal

RELEASED_DATABASE = Path(__file__).parent / "cases" / "collections-format-1.sqlite"

# strace sees native code, which Python's audit hooks do not. It also makes each of these calls
# fail, so nothing leaves the machine even when a test fails.
SENDING = "connect,sendto,sendmsg,sendmmsg"
STRACE = ("-fqq", "--seccomp-bpf", "--signal=none", f"--trace={SENDING}")
BLOCK = f"--inject={SENDING}:error=ENETUNREACH"
CONNECT = "import socket; socket.socket(socket.AF_UNIX).connect_ex('nothing')"
COMPARE = "from samesense import Engine; Engine.load().compare('It rains.', 'It is raining.')"
# ONNX Runtime first uploads nine seconds after its import.
WAIT_FOR_UPLOAD = "import time; time.sleep(12)"
# It reports about one session in a hundred.
OPEN_MANY_SESSIONS = """
from onnxruntime.datasets import get_example
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
for _ in range(2000):
    onnxruntime.InferenceSession(get_example("sigmoid.onnx"), options)
"""


@pytest.fixture
def run_offline(tmp_path):
    """Runs Python code as a new user, and gives its attempts to send and the files it leaves."""
    home, log = tmp_path / "home", tmp_path / "calls"
    home.mkdir()
    trial = try_program("strace", *STRACE, BLOCK, sys.executable, "-c", CONNECT, cwd=home)
    if "INJECTED" not in trial:
        missing("strace cannot block a connection here")
    # Not our own environment: it has the switch, and under CI ONNX Runtime is silent by itself.
    environment = {
        "HOME": str(home),
        "TMPDIR": str(home),
        "SAMESENSE_MODELS": str(Settings.load().models),
        "PYTHONPATH": os.pathsep.join(sys.path),
    }

    def run(*statements):
        tracer = [shutil.which("strace"), *STRACE, BLOCK, "-o", log]
        command = [*tracer, sys.executable, "-c", "\n".join(statements)]
        subprocess.run(command, env=environment, cwd=home, check=True, timeout=PATIENCE)
        attempts = [line for line in log.read_text().splitlines() if "INJECTED" in line]
        return attempts, [path for path in home.rglob("*") if path.is_file()]

    return run


@pytest.mark.slow
def test_a_comparison_opens_no_connection_and_leaves_no_file(run_offline):
    assert run_offline(COMPARE, WAIT_FOR_UPLOAD) == ([], [])


@pytest.mark.slow
@pytest.mark.parametrize("modules", ["samesense.resources.graphs", "samesense, onnxruntime"])
def test_the_conversion_and_a_later_import_start_no_telemetry(run_offline, modules):
    assert run_offline(f"import {modules}") == ([], [])


@pytest.mark.slow
def test_no_session_is_reported_when_onnxruntime_was_imported_first(run_offline):
    _, files = run_offline("import onnxruntime", COMPARE, OPEN_MANY_SESSIONS)
    for queue in (path for path in files if path.name == "onnxruntime.db"):
        with closing(sqlite3.connect(queue)) as database:
            events = [row[0] for row in database.execute("SELECT payload FROM events")]
        # That one event is queued by the import itself.
        assert [event for event in events if b"ProcessInfo" not in event] == []


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def released_database(folder):
    path = Path(shutil.copy(RELEASED_DATABASE, folder / "collections.sqlite"))
    path.chmod(0o644)
    return path


def test_reading_a_released_database_makes_it_private(tmp_path):
    path = released_database(tmp_path)
    with SqliteStore(path).transaction(writes=False) as query:
        assert query("SELECT count(*) FROM samesense_items") != [(0,)]
    assert mode(path) == 0o600


def test_a_folder_named_as_the_database_keeps_its_mode(tmp_path):
    tmp_path.chmod(0o755)
    with (
        pytest.raises(SameSenseError, match="cannot be written"),
        SqliteStore(tmp_path).transaction(writes=True),
    ):
        pass
    assert mode(tmp_path) == 0o755


@pytest.mark.parametrize(("before", "after"), [(None, 0o644), (0o664, 0o664), (0o600, 0o600)])
def test_an_output_is_private_until_it_is_complete(tmp_path, usual_umask, before, after):
    output = tmp_path / "out.csv"
    if before:
        output.touch()
        output.chmod(before)
    with replacing(output):
        assert [mode(path) for path in tmp_path.iterdir() if path != output] == [0o600]
    assert mode(output) == after


@pytest.mark.parametrize("is_new", [True, False])
def test_a_resume_journal_is_private(tmp_path, usual_umask, is_new):
    journal = tmp_path / f"out.csv{SUFFIX}"
    if not is_new:
        journal.touch(0o644)
    with open_journal(tmp_path / "out.csv", "key"):
        assert mode(journal) == 0o600
