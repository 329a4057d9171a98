import os
import signal
import socket
import threading

import pytest
from typer.testing import CliRunner

from samesense import SameSenseError
from samesense.cli.commands import app
from samesense.files import cluster as dask_scoring
from samesense.files.streaming import local_scorer

distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")

LOOPBACK_ONLY = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
# Even without a dashboard the scheduler serves /health, which needs a free port on loopback.
SCHEDULER = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


def local_cluster(workers):
    return distributed.LocalCluster(n_workers=workers, scheduler_kwargs=SCHEDULER, **LOOPBACK_ONLY)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as started:
        yield started


def test_the_output_equals_the_local_one(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("samesense.files.streaming.BATCH_ROWS", 4)
    source = tmp_path / "in.csv"
    rows = "".join(f"Refunds take {days} days.,Refunds take 15 days.\n" for days in range(30))
    source.write_text(f"a,b\n{rows}a bad row\nx,x\n")
    local = CliRunner().invoke(app, ["score", str(source)])
    spread = CliRunner().invoke(
        app, ["score", str(source), "--scheduler", cluster.scheduler_address]
    )
    assert spread.stdout == local.stdout
    assert spread.stdout.count("conflict") == 29


def test_a_killed_worker_loses_nothing(cluster, engine):
    batches = [[(f"a b {n}", f"a {m}") for m in range(50)] for n in range(40)]
    victim = cluster.workers[0].pid

    def killing_midway():
        for number, batch in enumerate(batches):
            if number == 15:
                os.kill(victim, signal.SIGSTOP)  # so that it dies with batches in hand
                threading.Timer(1, os.kill, [victim, signal.SIGKILL]).start()
            yield batch

    with dask_scoring.cluster_scorer(cluster.scheduler_address, "overlap", None) as scorer:
        spread = list(scorer(killing_midway()))
    assert spread == list(local_scorer(engine, "overlap", None)(batches))
    assert victim not in [worker.pid for worker in cluster.workers.values()]


def test_a_cluster_without_workers_is_an_error(monkeypatch):
    monkeypatch.setattr(dask_scoring, "NO_WORKER_SECONDS", 0)
    with (
        local_cluster(0) as empty,
        dask_scoring.cluster_scorer(empty.scheduler_address, "overlap", None) as scorer,
        pytest.raises(SameSenseError, match="no worker"),
    ):
        list(scorer([[("a", "b")]]))


def test_an_absent_scheduler_is_an_error(monkeypatch):
    monkeypatch.setattr(dask_scoring, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(SameSenseError, match="No Dask scheduler answers"):
            dask_scoring.cluster_scorer(address, "overlap", None).__enter__()
