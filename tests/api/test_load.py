"""Real servers under load and faults. No test here measures time."""

import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from server import PATIENCE, running_server, wait_until

PAIR = {"a": "The bus was late.", "b": "The coach arrived behind schedule."}
ANIMALS = ["otter", "heron", "badger", "falcon", "walrus", "beetle", "salmon", "lizard"]


def metric(server, name, **labels):
    families = text_string_to_metric_families(server.client.get("/metrics").text)
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == f"samesense_{name}" and labels.items() <= sample.labels.items()
    )


def rows(count, tag):
    return [
        {"a": f"Crate {tag}{number} left at noon.", "b": f"Box {number} left.", "gold": number % 6}
        for number in range(count)
    ]


@contextmanager
def unanswered(server, body, path="/evaluate", *, as_form=False):
    """Sends a request and leaves, without its answer, when the block ends."""
    content = (urlencode(body) if as_form else json.dumps(body)).encode()
    head = (
        f"POST {path} HTTP/1.1\r\nhost: localhost\r\ncontent-length: {len(content)}\r\n"
        f"content-type: application/{'x-www-form-urlencoded' if as_form else 'json'}\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(head.encode() + content)
        yield


def test_a_pair_scores_the_same_alone_and_anywhere_in_a_batch(small):
    alone = small.client.post("/similarity", json=PAIR).json()
    sizes = [*range(1, 28), 50]  # the last makes 200 words
    others = [{"a": "Tea is ready now. " * size, "b": "The tea has been made."} for size in sizes]
    batch = small.client.post("/similarity/batch", json={"pairs": [PAIR, *others, PAIR]})
    first, *_, last = batch.json()["results"]
    for result in (first, last):
        assert result["score"] == pytest.approx(alone["score"], abs=0.001)
        assert result["verdict"] == alone["verdict"]


@pytest.fixture(scope="module")
def small():
    with running_server(
        max_queue_requests=2, max_queue_bytes=2_000_000, cache_bytes=0, upload_seconds=2
    ) as server:
        yield server


def test_a_full_queue_refuses_at_once_and_health_still_answers(small):
    slow = {"pairs": rows(9_000, "q")}
    with unanswered(small, slow), unanswered(small, slow):
        wait_until(lambda: metric(small, "queue_depth") == 2)
        refusal = small.client.post("/similarity", json=PAIR)
        assert small.client.get("/health").status_code == 200
    assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "1")
    assert (refusal.json()["error_type"], refusal.json()["code"]) == ("overloaded", "queue_full")
    wait_until(lambda: metric(small, "queue_depth") == 0)
    assert small.client.post("/similarity", json=PAIR).status_code == 200


def test_beside_a_large_evaluation_single_pairs_are_served_and_leaving_drops_it(small):
    before = metric(small, "pairs_total")
    large = {"pairs": rows(20_000, "e")}
    with unanswered(small, large):
        wait_until(lambda: metric(small, "pairs_total") > before)
        assert {small.client.post("/similarity", json=PAIR).status_code for _ in range(5)} == {200}
        assert small.client.post("/evaluate", json=large).status_code == 429  # too many bytes
        assert metric(small, "queue_depth") == 1
    wait_until(lambda: metric(small, "queue_depth") == 0)
    small.client.post("/similarity", json=PAIR)  # lets the slice under way end
    done = metric(small, "pairs_total")
    small.client.post("/similarity", json=PAIR)
    assert metric(small, "pairs_total") == done + 1 < before + 20_000
    assert metric(small, "requests_total", route="/evaluate", status="499") >= 1


@pytest.mark.parametrize(
    ("path", "fields"), [("/align", ("a", "b")), ("/check", ("answer", "references"))]
)
def test_a_single_pair_is_served_in_the_middle_of_a_long_one(small, path, fields):
    texts = (" ".join(row[side] for row in rows(700, "m"))[:20_000] for side in "ab")
    given, scored = metric(small, "pairs_total"), metric(small, "batches_total")
    with unanswered(small, dict(zip(fields, texts, strict=True)), path):
        wait_until(lambda: metric(small, "pairs_total") > given)
        assert small.client.post("/similarity", json=PAIR).status_code == 200
        assert (metric(small, "batches_total"), metric(small, "queue_depth")) == (scored + 1, 1)
    wait_until(lambda: metric(small, "queue_depth") == 0)


def test_many_sheets_at_once_do_not_keep_a_small_one_waiting(server):
    sheets, route = 70, "/similarity/file"
    large = "a,b\n" + "".join(f"{row['a']},{row['b']}\n" for row in rows(2_000, "w"))
    with ExitStack() as clients:
        for _ in range(sheets):
            clients.enter_context(unanswered(server, {"text": large}, route, as_form=True))
        wait_until(lambda: metric(server, "queue_depth") == sheets)
        answer = server.client.post(route, data={"text": f"a,b\n{PAIR['a']},{PAIR['b']}\n"})
        assert answer.json()["count"] == 1
        assert metric(server, "queue_depth") == sheets  # none of them has had to finish first
    wait_until(lambda: metric(server, "queue_depth") == 0)


def test_a_body_that_stalls_is_given_up(small):
    with socket.create_connection(("127.0.0.1", small.port), timeout=PATIENCE) as connection:
        connection.sendall(
            b"POST /align HTTP/1.1\r\nhost: localhost\r\ncontent-length: 99\r\n\r\n{"
        )
        assert connection.recv(4096).startswith(b"HTTP/1.1 422")


WORST_TEXTS = {
    "no space": "abcdefghij" * 2000,
    "no full stop": " ".join(ANIMALS * 400),
    "all digits": "1234567890" * 2000,
    "all emoji": "😀🚀🌍🎉" * 5000,
    "one word": "buffalo " * 2500,
}


@pytest.mark.parametrize("name", WORST_TEXTS)
def test_the_worst_texts_within_the_limit_are_scored(server, name):
    text = WORST_TEXTS[name][:20_000]
    response = server.client.post("/align", json={"a": text, "b": text[:-4] + " yak"})
    assert response.status_code == 200
    assert response.json()["verdict"] != "equivalent"


def test_a_request_that_outlasts_the_shutdown_gets_503():
    with running_server(shutdown_seconds=1) as server, ThreadPoolExecutor() as clients:
        answer = clients.submit(server.client.post, "/evaluate", json={"pairs": rows(20_000, "s")})
        wait_until(lambda: metric(server, "pairs_total"))
        server.process.terminate()
        assert (answer.result().status_code, answer.result().json()["error_type"]) == (
            503,
            "unavailable",
        )
        assert server.process.wait(PATIENCE) == 0


def test_the_life_of_two_workers(engine):
    """One test, because each stage needs the one before and a server takes seconds to start."""
    with running_server(workers=2, wait=False) as server, ThreadPoolExecutor(16) as clients:
        health_says_ready_only_when_it_can_score(server)
        simultaneous_first_requests_equal_serial_ones(server, clients, engine)
        every_worker_serves_and_metrics_add_up(server)
        a_worker_is_replaced(server, signal.SIGKILL)
        a_worker_is_replaced(server, signal.SIGSTOP)
        sigterm_finishes_the_requests_in_flight(server, clients)


def health_says_ready_only_when_it_can_score(server):
    wait_until(server.log)
    early = server.client.post("/similarity", json=PAIR)
    assert (early.status_code, early.json()["error_type"]) == (503, "unavailable")
    assert early.json()["code"] == "models_loading"
    assert server.client.get("/health").status_code == 503
    wait_until(server.is_ready)
    assert len(server.worker_ids()) == 2
    wait_until(lambda: metric(server, "workers") == 2)


def simultaneous_first_requests_equal_serial_ones(server, clients, engine):
    options = {"method": "bipartite-words", "word_similarity": "wordnet"}
    bodies = [
        {"a": f"The {animal} {verb}.", "b": f"An animal {verb} nearby.", **options}
        for animal in ANIMALS
        for verb in ("swims", "sleeps")
    ]
    with httpx.Client(base_url=server.url, timeout=PATIENCE, trust_env=False) as pool:
        answers = list(clients.map(lambda body: pool.post("/align", json=body).json(), bodies))
    assert answers == [engine.compare(**body).to_dict(alignment=True) for body in bodies]


def on_a_new_connection(server, path):
    return httpx.post(server.url + path, json=PAIR, timeout=PATIENCE, trust_env=False).status_code


def every_worker_serves_and_metrics_add_up(server):
    for paused in server.worker_ids():  # so that the other must answer
        os.kill(paused, signal.SIGSTOP)
        statuses = [on_a_new_connection(server, "/similarity") for _ in range(4)]
        os.kill(paused, signal.SIGCONT)
        assert statuses == [200] * 4
    wait_until(lambda: metric(server, "request_duration_seconds_count", route="/similarity") == 8)
    assert metric(server, "requests_total", route="/similarity", status="200") == 8
    assert metric(server, "cache_hits_total") >= 12


def a_worker_is_replaced(server, fault):
    started = server.worker_ids()
    server.client.get("/health", headers={"Connection": "close"})  # it might be that worker's
    os.kill(started[-1], fault)
    assert [on_a_new_connection(server, "/align") for _ in range(3)] == [200] * 3
    [line] = wait_until(lambda: [x for x in server.log() if x.get("ended") == started[-1]])
    assert line["level"] == "error"
    wait_until(lambda: len(server.worker_ids()) > len(started))
    wait_until(lambda: metric(server, "workers") == 2)
    assert metric(server, "requests_total", route="/similarity") == 8  # the dead one's still count


def sigterm_finishes_the_requests_in_flight(server, clients):
    body = {"pairs": rows(400, "t")}
    answer = clients.submit(server.client.post, "/similarity/batch", json=body)
    wait_until(lambda: metric(server, "queue_depth") == 1)
    server.process.terminate()
    assert len(answer.result().json()["results"]) == 400
    assert server.process.wait(PATIENCE) == 0
    for worker in server.worker_ids():
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)


def test_a_signal_while_the_models_load_ends_the_start():
    with running_server(wait=False) as server:
        wait_until(server.log)
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
        assert (server.worker_ids(), server.log()[-1]["message"]) == ([], "Stopped.")


def test_a_hung_worker_cannot_hold_up_the_shutdown():
    with running_server(shutdown_seconds=1) as server:
        os.kill(server.worker_ids()[0], signal.SIGSTOP)
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0


def test_workers_leave_when_their_parent_is_killed():
    def port_is_closed():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", server.port)) != 0

    with running_server() as server:
        server.process.kill()
        assert wait_until(port_is_closed)
