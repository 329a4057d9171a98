"""The databases behind the collections: migrations, scopes at scale, and reads during writes."""

import random
import resource
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import psycopg
import pytest
from postgres import running_pgbouncer
from server import PATIENCE, wait_until
from sharing import service_in_process

from samesense.api.scheduler import DATABASE_THREADS
from samesense.errors import UnavailableError
from samesense.jobs.cache import collection, open_store, sqlite, store
from samesense.jobs.cache.postgres import EXACT_UP_TO
from samesense.jobs.cache.schema import FORMAT
from samesense.jobs.cache.store import StoredItem
from samesense.jobs.search import DIMENSIONS, NEAREST, SearchEntry

CANCEL, ASKED = "How do I cancel my subscription?", "how can i cancel my subscription"
CASES = Path(__file__).parent.parent / "cases"
ANN, BOB = b"ann".ljust(32), b"bob".ljust(32)
NO_LIMIT = 10**9
KILLED_MIGRATION = """
import os, signal, sys
from samesense.jobs.cache import open_store
store = open_store(sys.argv[1])
migrate = store.migrate
store.migrate = lambda *given: (migrate(*given), os.kill(os.getpid(), signal.SIGKILL))
store.counts()
"""


def restore(database, version):
    """Fills the database with what the release of that format stored."""
    if database.startswith("postgres"):
        with psycopg.connect(database) as connection:
            connection.execute((CASES / f"collections-format-{version}.sql").read_text())
    else:
        Path(database).parent.mkdir(exist_ok=True)
        shutil.copy(CASES / f"collections-format-{version}.sqlite", database)


def read(database, sql):
    """Without migrating."""
    with open_store(database).begin(writes=False) as query:
        return query(sql)


def entry(seed, *keys):
    vector = np.random.default_rng(seed).integers(-100, 100, DIMENSIONS, np.int8)
    return SearchEntry(vector, 0, keys)


def item(id, entry, scope=b"", expires=None):
    return StoredItem(b"%d" % id, b"%d" % id, expires, entry, scope)


def found(store, scope, entry):
    return {int(each.content) for each in store.candidates("c", scope, [entry], None)}


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_every_format_opens_whole_and_takes_scopes(engine_on, database, version):
    restore(database, version)
    [(count,)] = read(database, "SELECT count(*) FROM samesense_items")
    faq = engine_on(database).collection("faq")
    assert faq.match(ASKED).match[:3] == ("q1", CANCEL, {"answer": "In Settings."})
    assert faq.put("new", CANCEL, scope="bob") == count + 1
    assert faq.match(ASKED, scope="bob").match.id == "new" and faq.match(ASKED).match.id == "q1"
    assert read(database, "SELECT version FROM samesense_format") == [(FORMAT,)]
    if version > 1:
        assert faq.match(ASKED, scope="ann").match.data == "Ann's answer"
        entries = faq._embed(["770123"])
        candidates = open_store(database).candidates(
            "faq", collection._digest("ann", ""), entries, None
        )
        assert [b"770123" in each.content for each in candidates if each.shares_key] == [True]


@pytest.mark.parametrize("version", [0, 1])
def test_workers_that_start_together_migrate_once(database, version):
    if version:
        restore(database, version)
    start = threading.Barrier(8)

    def work(n):
        own = open_store(database)
        start.wait()
        if n % 2:
            own.counts()
        own.put("c", [item(n, entry(n))], NO_LIMIT)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    counts = open_store(database).counts()
    assert counts["c"] == 8 and ("faq" in counts) == bool(version)


@pytest.mark.slow
def test_a_killed_migration_changes_nothing(engine_on, database):
    restore(database, 1)
    before = read(database, "SELECT * FROM samesense_items")
    killed = subprocess.run([sys.executable, "-c", KILLED_MIGRATION, database], timeout=PATIENCE)
    assert killed.returncode == -signal.SIGKILL
    assert read(database, "SELECT version FROM samesense_format") == [(1,)]
    assert read(database, "SELECT * FROM samesense_items") == before
    assert engine_on(database).collection("faq").match(ASKED).match.id == "q1"


def test_a_migration_without_write_access_says_so(postgres_url):
    restore(postgres_url, 1)
    with pytest.raises(UnavailableError, match=r"earlier format.*read-only"):
        open_store(f"{postgres_url}?options=-cdefault_transaction_read_only%3Don").counts()


def test_random_writes_never_show_an_item_in_another_scope(database, monkeypatch):
    monkeypatch.setattr(sqlite, "SMALLEST_KEPT_COPY", 0)
    colliding = ANN[:-1] + b"!"  # its keys are stored as Ann's are
    scopes, choose = [b"", ANN, BOB, colliding], random.Random(0)
    writer, reader, expected = open_store(database), open_store(database), {}
    for step in range(50):
        id, scope = choose.randrange(NEAREST), choose.choice(scopes)
        if step % 5 == 4:
            writer.delete("c", b"%d" % id)
            expected.pop(id, None)
        else:
            writer.put("c", [item(id, entry(step, 7), scope)], NO_LIMIT)
            expected[id] = scope
        scope = choose.choice(scopes)
        assert found(reader, scope, entry(0, 7)) == {id for id in expected if expected[id] == scope}


def test_a_key_that_is_common_elsewhere_is_rare_in_its_scope(database):
    own = open_store(database)
    elsewhere = [item(n, entry(n, 7), BOB) for n in range(100, 130)]
    nearer = [item(n, entry(0), ANN) for n in range(1, 30)]
    own.put("c", [*elsewhere, *nearer, item(0, entry(1, 7), ANN)], NO_LIMIT)
    assert 0 in found(own, ANN, entry(0, 7))


@pytest.mark.parametrize("exact_up_to", [EXACT_UP_TO, 0])
def test_a_small_scope_is_found_among_closer_items(postgres_url, monkeypatch, exact_up_to):
    """With 0, it is given to an index that gives up early, as it does among a million items."""
    monkeypatch.setattr("samesense.jobs.cache.postgres.EXACT_UP_TO", exact_up_to)
    own = open_store(f"{postgres_url}?options=-cenable_sort%3Doff%20-chnsw.max_scan_tuples%3D1")
    start, end = entry(0).vector, entry(1).vector
    line = [SearchEntry(each.astype(np.int8), 0, ()) for each in np.linspace(start, end, 300)]
    rows = [item(n, each, BOB if n < 290 else ANN) for n, each in enumerate(line)]
    own.put("c", rows, NO_LIMIT)
    assert found(own, ANN, line[0]) == set(range(290, 300))
    assert 107 in found(own, BOB, line[107])


def test_a_collection_that_is_newer_than_the_statistics_gets_the_right_indexes(postgres_url):
    own = open_store(f"{postgres_url}?options=-cenable_seqscan%3Doff")
    own.put("c", [item(n, entry(n), b"%d" % n) for n in range(100)], NO_LIMIT)
    with own.transaction(writes=True) as query:
        query("ANALYZE samesense_items")
        by_id, by_scope = (
            str(query(f"EXPLAIN SELECT * FROM samesense_items WHERE {condition}", 1, b"7"))
            for condition in ("collection = ? AND id = ?", store.IN_PARTITION)
        )
    assert "collection_id_key" in by_id and "samesense_scopes" in by_scope


def test_a_collection_keeps_its_vectors_however_many_others_are_used(tmp_path, monkeypatch):
    own, names = open_store(str(tmp_path / "c.sqlite")), [str(n) for n in range(40)]
    rows = [item(n, entry(n)) for n in range(sqlite.SMALLEST_KEPT_COPY)]
    for name in names:
        own.put(name, rows, NO_LIMIT)
        own.candidates(name, b"", [entry(0)], None)
    monkeypatch.setattr(sqlite, "VectorCopy", None)  # so that making another one fails
    assert all(own.candidates(name, b"", [entry(0)], None) for name in names)


def test_a_read_never_waits_for_a_writer(database, monkeypatch):
    monkeypatch.setattr(sqlite, "WAIT_SECONDS", 2 * PATIENCE)
    own = open_store(database)
    own.put("c", [item(1, entry(1)), item(2, entry(2), expires=time.time() + 60)], NO_LIMIT)
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    with ThreadPoolExecutor(1) as pool, own.transaction(writes=True) as query:
        query("DELETE FROM samesense_collections")
        # More than SQLite's page cache holds, so that it goes to disk before the commit.
        query("CREATE TABLE filler (content TEXT)")
        query("INSERT INTO filler VALUES (?)", "x" * 5_000_000)
        assert pool.submit(found, own, b"", entry(1)).result(PATIENCE) == {1}
        assert pool.submit(own.counts).result(PATIENCE) == {"c": 1}


def test_waiting_puts_leave_threads_for_a_match(engine, database, monkeypatch):
    monkeypatch.setattr(sqlite, "WAIT_SECONDS", 2 * PATIENCE)
    body, puts = {"items": [{"id": 1, "text": CANCEL}]}, DATABASE_THREADS + 1
    with (
        service_in_process(engine, database=database) as server,
        ThreadPoolExecutor(puts + 1) as pool,
    ):
        client, arrived = server.client, []
        client.put("/collections/c/items", json=body)
        monkeypatch.setattr(
            "samesense.api.service.Service.check_count", lambda *_: arrived.append(1)
        )
        with open_store(database).transaction(writes=True):
            waiting = [
                pool.submit(client.put, "/collections/d/items", json=body) for _ in range(puts)
            ]
            wait_until(lambda: len(arrived) == puts)
            match = pool.submit(client.post, "/collections/c/match", json={"text": ASKED})
            assert match.result(PATIENCE).json()["match"]["id"] == 1
            assert not any(each.done() for each in waiting)
        assert all(each.result().is_success for each in waiting)


def test_a_lookup_removes_only_a_few_expired_items(database, monkeypatch):
    monkeypatch.setattr(store, "TIDIED_BY_A_LOOKUP", 2)
    own = open_store(database)
    own.put("c", [item(n, entry(n), expires=time.time() + 60) for n in range(5)], NO_LIMIT)
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert found(own, b"", entry(0)) == set()
    assert read(database, "SELECT count(*) FROM samesense_items") == [(3,)]


def test_it_works_through_pgbouncer_in_transaction_mode(postgres, postgres_url):
    with running_pgbouncer(postgres, postgres_url) as url:
        own = open_store(url)
        for batch in (range(10), range(10, 20)):  # psycopg would prepare a sixth repeat
            own.put("c", [item(n, entry(n, n)) for n in batch], NO_LIMIT)
        assert 13 in found(own, b"", entry(13, *range(100, 110)))


def test_an_ordinary_owner_is_told_the_administrators_command(postgres, postgres_url):
    name = postgres_url.rpartition("/")[2]
    with psycopg.connect(postgres_url, autocommit=True) as administrator:
        administrator.execute(f"CREATE ROLE {name} LOGIN; ALTER DATABASE {name} OWNER TO {name}")
        own = open_store(postgres.url(name, user=name))
        with pytest.raises(UnavailableError) as raised:
            own.put("c", [], NO_LIMIT)
        administrator.execute(str(raised.value).split("'")[1])
    assert own.put("c", [item(1, entry(1))], NO_LIMIT) == 1


@pytest.mark.parametrize("is_new", [True, False])
def test_sqlites_files_are_private_and_a_commit_is_synced(tmp_path, is_new):
    path = tmp_path / "c.sqlite"
    if not is_new:
        restore(str(path), 1)
        path.chmod(0o644)
    with open_store(str(path)).transaction(writes=True) as query:
        settings = [query(f"PRAGMA {name}") for name in ("journal_mode", "synchronous")]
        modes = {each.name: stat.S_IMODE(each.stat().st_mode) for each in tmp_path.iterdir()}
    assert settings == [[("wal",)], [(3,)]]
    assert modes == {f"c.sqlite{suffix}": 0o600 for suffix in ("", "-wal", "-shm", "-lock")}


def test_a_deleted_text_is_in_no_file_though_another_worker_is_connected(tmp_path):
    own = open_store(str(path := tmp_path / "c.sqlite"))
    own.put("c", [], NO_LIMIT)
    with closing(sqlite3.connect(path)) as other:
        other.execute("SELECT * FROM samesense_format").fetchall()
        own.put("c", [item(1, entry(1))._replace(content=b"secret"), item(2, entry(2))], NO_LIMIT)
        own.delete("c", b"1")
        assert (tmp_path / "c.sqlite-wal").exists()
        assert not any(b"secret" in each.read_bytes() for each in tmp_path.iterdir())


def test_a_lookup_works_on_a_disk_with_no_room_for_the_wal(tmp_path):
    own = open_store(str(tmp_path / "c.sqlite"))
    own.put("c", [item(1, entry(1))], NO_LIMIT)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        assert found(own, b"", entry(1)) == {1}
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert own.put("c", [item(2, entry(2))], NO_LIMIT) == 2


def test_a_write_that_waits_too_long_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "WAIT_SECONDS", 0.01)
    own = open_store(str(tmp_path / "c.sqlite"))
    with own.transaction(writes=True), pytest.raises(UnavailableError, match="busy"):
        own.put("c", [], NO_LIMIT)
