import os
import signal
import socket
import threading

import pytest
from typer.testing import CliRunner

from samesense import SameSenseError
from samesense.cli.commands import app
from samesense.jobs import cluster as dask_scoring
from samesense.jobs.options import CompareOptions
from samesense.jobs.score import Comparing
from samesense.judge.profile import DEFAULT

distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")

OVERLAP = Comparing.of(CompareOptions(method="overlap"), DEFAULT)
LOOPBACK_ONLY = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
# Even without a dashboard the scheduler serves /health, which needs a free port on loopback.
SCHEDULER = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


def local_cluster(workers):
    return distributed.LocalCluster(n_workers=workers, scheduler_kwargs=SCHEDULER, **LOOPBACK_ONLY)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as started:
        yield started


@pytest.fixture(autouse=True)
def loaded_engine(engine, monkeypatch):
    monkeypatch.setattr("samesense.cli.running.load_engine", lambda: engine)


def test_the_output_equals_the_local_one(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("samesense.jobs.runner.BATCH_ROWS", 4)
    source = tmp_path / "in.csv"
    rows = "".join(f"Refunds take {days} days.,Refunds take 15 days.\n" for days in range(30))
    source.write_text(f"a,b\n{rows}a bad row\nx,x\n")
    local = CliRunner().invoke(app, ["score", str(source)])
    spread = CliRunner().invoke(
        app, ["score", str(source), "--scheduler", cluster.scheduler_address]
    )
    assert spread.stdout == local.stdout
    assert spread.stdout.count("conflict") == 29


def test_dedupe_with_a_profile_equals_the_local_one(cluster, engine, tmp_path):
    source, profile = tmp_path / "in.txt", tmp_path / "profile.json"
    engine.fit(task="duplicate", glossary=[("ZQ", "parcel", True)]).profile.save(profile)
    source.write_text("text\nWhere is my ZQ?\nReset my password\nWhere is my parcel?\n")
    command = ["dedupe", str(source), "--profile", str(profile)]
    spread = CliRunner().invoke(app, [*command, "--scheduler", cluster.scheduler_address])
    assert spread.stdout == CliRunner().invoke(app, command).stdout
    assert "Where is my parcel?,1,false" in spread.stdout


@pytest.mark.parametrize(
    ("command", "content", "minimum", "expected"),
    [
        (
            "check",
            "reference,answer\nIt is a big house.,The house is fairly roomy.\n",
            "0.99",
            "roomy.,false",
        ),
        (
            "dedupe",
            "text\nWhere is my order?\nCan you tell me where my package is?\n",
            "0.5",
            "is?,1,false",
        ),
    ],
    ids=["check", "dedupe"],
)
def test_the_minimum_probability_holds_on_a_cluster(cluster, command, content, minimum, expected):
    options = ["--min-probability", minimum, "--scheduler", cluster.scheduler_address]
    assert expected in CliRunner().invoke(app, [command, "-", *options], input=content).stdout


def test_sources_are_checked_on_a_cluster(cluster):
    content = "answer,contexts\nWe open at 9 am. Dogs pay £12.,\"['We open at 9 am.']\"\n"
    command = ["check", "-", "--format", "jsonl"]
    spread = CliRunner().invoke(
        app, [*command, "--scheduler", cluster.scheduler_address], input=content
    )
    assert spread.stdout == CliRunner().invoke(app, command, input=content).stdout
    assert '"unsupported": ["Dogs pay £12."]' in spread.stdout


def test_a_killed_worker_loses_nothing(cluster, engine):
    batches = [[(f"a b {n}", f"a {m}") for m in range(50)] for n in range(40)]
    victim = cluster.workers[0].pid

    def killing_midway():
        for number, batch in enumerate(batches):
            if number == 15:
                os.kill(victim, signal.SIGSTOP)  # so that it dies with batches in hand
                threading.Timer(1, os.kill, [victim, signal.SIGKILL]).start()
            yield batch

    with dask_scoring.on_cluster(cluster.scheduler_address, "overlap") as connection:
        spread = list(connection.map(OVERLAP, killing_midway()))
    assert spread == [OVERLAP(engine, batch) for batch in batches]
    assert victim not in [worker.pid for worker in cluster.workers.values()]


@pytest.mark.slow
def test_a_cluster_without_workers_is_an_error(monkeypatch):
    monkeypatch.setattr(dask_scoring, "NO_WORKER_SECONDS", 0)
    with (
        local_cluster(0) as empty,
        dask_scoring.on_cluster(empty.scheduler_address, "overlap") as connection,
        pytest.raises(SameSenseError, match="no worker"),
    ):
        list(connection.map(OVERLAP, [[("a", "b")]]))


def test_an_absent_scheduler_is_an_error(monkeypatch):
    monkeypatch.setattr(dask_scoring, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(SameSenseError, match="No Dask scheduler answers"):
            dask_scoring.on_cluster(address, "overlap").__enter__()
