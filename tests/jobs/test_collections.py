"""The same tests on SQLite and on a real PostgreSQL."""

import itertools
import json
import resource
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import httpx
import pytest
from documented import as_documented
from server import running_server, wait_until
from sharing import service_in_process

from samesense.api.logs import JsonFormatter
from samesense.errors import InvalidInputError, NotFoundError, UnavailableError
from samesense.jobs.cache import open_store, store

CANCEL, ASKED = "How do I cancel my subscription?", "how can i cancel my subscription"
FAQ = [("q1", CANCEL, {"answer": "In Settings."}), (2, "Where is my order?")]
LOOSE = "Can you tell me where my package is?"


def sql(database, statement):
    with open_store(database).transaction(writes=True) as query:
        return query(statement)


def test_an_item_is_found_replaced_and_deleted_in_every_worker(engine_on, database):
    writer, reader = (engine_on(database).collection("faq") for _ in range(2))
    assert writer.put_many(FAQ) == 2
    found = reader.match(ASKED)
    assert found.match[:3] == FAQ[0] and found.candidates[0] == found.match
    assert reader.match("How do I renew my subscription?", limit=1).to_dict()["match"] is None
    assert writer.put("q1", "Do you ship to Norway?") == 2
    assert not reader.match(ASKED) and reader.match("do you ship to norway").match.id == "q1"
    writer.delete("q1")
    assert [each.id for each in reader.match("do you ship to norway").candidates] == [2]
    writer.drop()
    with pytest.raises(NotFoundError):
        reader.match(ASKED)
    assert sql(database, "SELECT count(*) FROM samesense_keys") == [(0,)]


def test_only_a_sure_yes_is_served_unless_the_user_sets_a_line(engine_on, tmp_path):
    faq = engine_on(tmp_path / "collections.sqlite").collection("faq")
    faq.put_many(FAQ)
    assert faq.match(ASKED).match.sure is True
    doubtful = faq.match(LOOSE)
    best = doubtful.candidates[0]
    assert (doubtful.match, best.id, best.sure, best.probability > 0.5) == (None, 2, False, True)
    assert faq.match(LOOSE, min_probability=0.5).match == best
    assert not faq.match(ASKED, min_probability=0.9995)
    with pytest.raises(InvalidInputError, match="from 0 to 1"):
        faq.match(ASKED, min_probability=95)


def test_text_that_is_not_english_gets_a_warning_also_in_an_empty_collection(engine_on, tmp_path):
    faq = engine_on(tmp_path / "collections.sqlite").collection("faq")
    for items in ([], FAQ):
        faq.put_many(items)
        [warning] = faq.match("Où est ma commande, s'il vous plaît?").warnings
        assert "does not look like English" in warning
    assert faq.match(ASKED).warnings == ()


def test_a_lookup_sees_only_its_own_scope(engine_on, database):
    writer, reader = (engine_on(database).collection("faq") for _ in range(2))
    scopes = [None, "", "ann", "Ann", "ann ", "ann\0", "%", "a long dialogue " * 10_000]
    writer.put_many((n, CANCEL, None, None, scope) for n, scope in enumerate(scopes))
    for n, scope in enumerate(scopes):
        found = reader.match(ASKED, scope=scope)
        assert [found.match] == list(found.candidates) and found.match.id == n
    assert reader.match(ASKED, scope="unknown").candidates == ()
    assert writer.put(2, CANCEL, scope="bob") == len(scopes)  # the id leaves its old scope
    assert reader.match(ASKED, scope="ann").candidates == ()
    assert reader.match(ASKED, scope="bob").match.id == 2


def test_an_expired_item_never_matches_and_is_removed(engine_on, database, monkeypatch):
    engine = engine_on(database)
    faq = engine.collection("faq")
    faq.put_many([(n, f"{CANCEL} {'?' * n}", None, 60) for n in range(30)] + [("lasting", ASKED)])
    assert faq.match(CANCEL).match.id == 0
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert engine.collections() == {"faq": 1}
    assert faq.match(CANCEL).match.id == "lasting"
    assert sql(database, "SELECT count(*) FROM samesense_items") == [(1,)]


def test_a_code_finds_its_own_item_among_look_alikes(engine_on, database):
    orders = engine_on(database).collection("orders")
    orders.put_many([(n, f"Order {770_000 + n} has not arrived.") for n in range(200)])
    assert orders.match("order 770123 hasn't arrived").match.id == 123
    assert not orders.match("order 770999 hasn't arrived")


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ((3, " "), "blank"),
        ((None, "x"), r"items\[1\]\.id"),
        ((3, "x", float("nan")), "not JSON"),
        ((3, "x", "y" * 300_000), "SAMESENSE_MAX_DATA_BYTES"),
        ((3, "x", json.loads('[{"a":' * 50 + "[]" + "}]" * 50)), "100 levels"),
        ((3, "x", None, 0), "expires_in"),
        ((3, "x", None, None, 7), r"items\[1\]\.scope"),
        ((3, "x", None, None, "\ud800"), "surrogates"),
        ((3, "one too many"), "SAMESENSE_MAX_COLLECTION_ITEMS"),
    ],
)
def test_a_batch_is_stored_whole_or_not_at_all(engine_on, database, item, message):
    engine = engine_on(database, max_collection_items=2)
    engine.collection("faq").put_many(FAQ)
    with pytest.raises(InvalidInputError, match=message):
        engine.collection("faq").put_many([("q1", "Replaced"), item])
    assert engine.collection("faq").match(CANCEL).match.text == CANCEL


def test_any_name_id_and_text_stay_text(engine_on, database):
    odd = "'); DROP TABLE samesense_items; -- %s ? \0 ../é"
    engine = engine_on(database)
    engine.collection(odd).put(odd, odd, {odd: "\ud800"})
    assert engine.collections() == {odd: 1}
    assert engine.collection(odd).match(odd).match[:3] == (odd, odd, {odd: "\ud800"})


def test_another_encoders_texts_are_embedded_again(engine_on, database, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(store, "ENCODING", "older")
        engine_on(database).collection("faq").put_many(FAQ, scope="ann")
    faq = engine_on(database).collection("faq")
    assert faq.match(ASKED, scope="ann").match[:3] == FAQ[0] and not faq.match(ASKED)
    assert sql(database, "SELECT DISTINCT encoder FROM samesense_items") == [(store.ENCODING,)]


def test_a_newer_format_is_refused(engine_on, database):
    sql(database, "UPDATE samesense_format SET version = 99")
    with pytest.raises(UnavailableError, match=r"format 99.*Upgrade SameSense"):
        engine_on(database).collection("faq").put_many(FAQ)


def test_nothing_is_written_until_something_is_stored_and_nothing_stays(engine_on, tmp_path):
    engine = engine_on(path := tmp_path / "new" / "collections.sqlite")
    assert engine.collections() == {}
    for use in (lambda faq: faq.match("x"), lambda faq: faq.drop()):
        with pytest.raises(NotFoundError):
            use(engine.collection("faq"))
    assert list(tmp_path.iterdir()) == []
    engine.collection("faq").put(1, "a secret question", "x" * 200_000)
    engine.collection("faq").delete(1)
    assert path.stat().st_size < 100_000 and b"secret" not in path.read_bytes()


def test_a_disk_that_takes_no_more_loses_nothing_and_recovers(engine_on, tmp_path):
    faq = engine_on(path := tmp_path / "collections.sqlite").collection("faq")
    faq.put_many(FAQ)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size, limits[1]))
    try:
        with pytest.raises(UnavailableError, match=r"cannot be written: .*disk"):
            faq.put("q1", "Replaced", "x" * 200_000)
        assert faq.match(CANCEL).match.id == "q1"
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert faq.put(3, "Do you ship to Norway?", "x" * 200_000) == 3


def test_the_route_takes_a_minimum_and_answers_as_documented(server):
    def match(text, **options):
        response = server.client.post("/collections/orders/match", json={"text": text, **options})
        return as_documented(server, response)

    item = {"id": 2, "text": "Where is my order?"}
    server.client.put("/collections/orders/items", json={"items": [item]})
    assert (match(LOOSE)["match"], match(LOOSE)["candidates"][0]["sure"]) == (None, False)
    assert match(LOOSE, min_probability=0.5)["match"]["id"] == 2
    assert "English" in match("Où est ma commande, s'il vous plaît?")["warnings"][0]
    server.client.delete("/collections/orders")


def test_the_routes(server):
    client, item = server.client, {"id": "a/b c", "text": CANCEL, "data": [1], "expires_in": 600}
    assert client.put("/collections/my faq/items", json={"items": [item]}).json() == {"count": 1}
    assert {"name": "my faq", "count": 1} in client.get("/collections").json()["collections"]
    found = client.post("/collections/my faq/match", json={"text": ASKED}).json()
    assert found["match"] == found["candidates"][0] and found["match"]["data"] == [1]
    assert client.delete(f"/collections/my faq/items/{quote('a/b c', '')}").status_code == 204
    assert client.post("/collections/my faq/match", json={"text": ASKED}).json()["match"] is None
    assert client.delete("/collections/my faq").status_code == 204
    gone = client.post("/collections/my faq/match", json={"text": ASKED})
    assert (gone.status_code, gone.json()["error_type"]) == (404, "not_found")
    wait_until(lambda: "/collections/{name}/match" in server.log_file.read_text())
    assert "my faq" not in server.log_file.read_text()


def test_the_routes_take_a_scope(server):
    def match(**scope):
        return server.client.post("/collections/chat/match", json={"text": ASKED, **scope})

    item = {"id": 1, "text": CANCEL, "scope": "ann"}
    server.client.put("/collections/chat/items", json={"items": [item]})
    assert as_documented(server, match(scope="ann"))["match"]["id"] == 1
    assert match().json()["candidates"] == match(scope="bob").json()["candidates"] == []
    assert match(scope=7).status_code == 422
    server.client.delete("/collections/chat")


@pytest.mark.parametrize("odd", ["a\nb", "a\n", "a/b", "a/items/a", "/", "%2F", "é?#+ \0", "../a"])
def test_whatever_is_accepted_can_be_reached(server, odd):
    client, path = server.client, f"/collections/{quote(odd, '')}"
    items = [{"id": odd, "text": CANCEL}, {"id": "a", "text": "Where is my order?"}]
    assert client.put(f"{path}/items", json={"items": items}).json() == {"count": 2}
    assert {"name": odd, "count": 2} in client.get("/collections").json()["collections"]
    assert client.delete(f"{path}/items/{quote(odd, '')}").status_code == 204
    found = client.post(f"{path}/match", json={"text": ASKED}).json()
    assert [each["id"] for each in found["candidates"]] == ["a"]
    assert client.delete(path).status_code == 204
    assert client.post(f"{path}/match", json={"text": ASKED}).status_code == 404


def test_an_id_that_a_url_cannot_hold_is_refused(server):
    refused = server.client.put("/collections/c/items", json={"items": [{"id": "..", "text": "x"}]})
    assert (refused.status_code, refused.json()["code"]) == (422, "id_is_dots")


def test_a_failed_write_is_logged_with_its_cause_and_no_text(engine, tmp_path, caplog):
    item = {"id": "secret", "text": "secret", "data": "secret", "scope": "secret"}
    with service_in_process(engine, database=str(tmp_path)) as server:
        failed = server.client.put("/collections/secret/items", json={"items": [item]})
    [line] = [JsonFormatter().format(each) for each in caplog.records if each.levelname == "ERROR"]
    assert (failed.status_code, json.loads(line)["code"]) == (503, "sqlite_unwritable")
    assert "unable to open" in line and "secret" not in line


@pytest.mark.slow
def test_no_answered_write_is_lost_when_one_of_two_servers_is_killed(engine, database):
    with (
        running_server(database=database) as doomed,
        service_in_process(engine, database=database) as lasting,
    ):
        answered, numbers, killed = [], itertools.count(), threading.Event()

        def client(server):
            for _ in range(12):
                number = next(numbers)
                item = {"id": number, "text": f"Order {880_000 + number} has not arrived."}
                try:
                    server.client.put(
                        "/collections/c/items", json={"items": [item]}
                    ).raise_for_status()
                except httpx.TransportError:
                    assert killed.is_set()
                    server = lasting
                    continue
                answered.append(number)
                found = lasting.client.post("/collections/c/match", json={"text": item["text"]})
                assert found.json()["match"]["id"] == number

        with ThreadPoolExecutor(8) as pool:
            clients = pool.map(client, [doomed, lasting] * 4)
            wait_until(lambda: len(answered) >= 24)
            killed.set()
            doomed.kill()
            list(clients)
    stored = {int(bytes(id)) for (id,) in sql(database, "SELECT id FROM samesense_items")}
    assert stored >= set(answered) and 24 < len(answered) < 96


def test_a_lost_database_is_a_503_and_only_for_the_collections(engine, postgres, postgres_url):
    with service_in_process(engine, database=postgres_url) as server:
        client = server.client
        client.put("/collections/faq/items", json={"items": [{"id": 1, "text": CANCEL}]})
        postgres.stop()
        try:
            lost = client.post("/collections/faq/match", json={"text": ASKED})
            assert (lost.status_code, lost.json()["code"]) == (503, "postgres_failed")
            assert client.post("/similarity", json={"a": "x", "b": "y"}).status_code == 200
        finally:
            postgres.start()
        assert (
            client.post("/collections/faq/match", json={"text": ASKED}).json()["match"]["id"] == 1
        )
