"""The key, the logs, and starting with no network, no model or no port."""

import json
import logging
import os
import socket
import subprocess
import sys

import pytest
from server import PATIENCE, SAMESENSE, wait_until

from samesense.api.logs import JsonFormatter

KEY = "correct-horse"
WITH_KEY = {"Authorization": f"Bearer {KEY}"}
PAIR = {"a": "Refunds take 5 days.", "b": "A refund takes 15 days."}


def test_every_method_answers_with_no_network_attempt(guarded, guarded_folder):
    for method in guarded.client.get("/info").json()["methods"]:
        body = PAIR | {"method": method["name"]}
        response = guarded.client.post("/align", json=body, headers=WITH_KEY)
        assert response.status_code == 200
    assert (guarded_folder / f"watching-{guarded.worker_ids()[0]}").exists()
    assert not (guarded_folder / "attempt").exists()


@pytest.mark.parametrize(
    "header", [None, "Bearer", "Bearer wrong", f"Bearer {KEY}x", KEY, "Basic !", b"Bearer \xff"]
)
def test_a_wrong_key_is_refused(guarded, header):
    headers = {"Authorization": header} if header else {}
    response = guarded.client.post("/similarity", json=PAIR, headers=headers)
    assert (response.status_code, response.json()["error_type"]) == (401, "unauthorized")
    assert response.json()["code"] == "wrong_key"
    assert response.headers["www-authenticate"] == "Bearer"


def test_only_what_a_browser_or_a_probe_needs_is_open(guarded):
    paths = guarded.client.get("/openapi.json").json()["paths"]
    for path, operations in paths.items():
        for method, operation in operations.items():
            is_open = path in ("/health", "/info")
            assert guarded.client.request(method, path).status_code == (200 if is_open else 401)
            assert ("security" not in operation) == is_open
    assert {guarded.client.get(path).status_code for path in ("/", "/docs")} == {200}
    assert guarded.client.get("/info").json()["key_required"]


def test_the_key_also_works_as_a_basic_password(guarded):
    assert guarded.client.post("/similarity", json=PAIR, auth=("any", KEY)).status_code == 200


def test_logs_and_metrics_have_the_request_id_but_no_text_or_key(guarded):
    secret = "zebracorn"
    client = guarded.client
    client.post(f"/align?q={secret}", json={"a": secret, "b": f"a {secret}"}, headers=WITH_KEY)
    client.post("/align", json={"a": [secret], secret: 1}, headers=WITH_KEY)
    client.post("/evaluate/file", files={"file": (f"{secret}.csv", secret)}, headers=WITH_KEY)
    client.get(f"/{secret}", headers={"X-Request-ID": f"not an id: {secret}"})
    last = client.post("/similarity", json=PAIR, headers=WITH_KEY | {"X-Request-ID": "trace-7"})

    [line] = wait_until(lambda: [x for x in guarded.log() if x.get("request_id") == "trace-7"])
    assert last.headers["x-request-id"] == "trace-7"
    assert (line["route"], line["status"]) == ("/similarity", 200)
    written = guarded.log_file.read_text() + client.get("/metrics", headers=WITH_KEY).text
    assert secret not in written
    assert KEY not in written


@pytest.mark.parametrize(("logger", "message"), [("samesense.x", "Failed."), ("x", "zebracorn")])
def test_exceptions_and_other_libraries_cannot_quote_a_text_in_the_log(logger, message):
    with pytest.raises(KeyError) as caught:
        {}["zebracorn"]
    failure = (caught.type, caught.value, caught.tb)
    line = JsonFormatter().format(logging.LogRecord(logger, 40, "x.py", 1, message, (), failure))
    assert json.loads(line)["exception"] == "KeyError"
    assert "zebracorn" not in line


def failed_start(*arguments, **environment):
    result = subprocess.run(
        [SAMESENSE, "serve", *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert result.returncode == 1
    [message] = [line for line in result.stderr.splitlines() if not line.startswith("{")]
    return message


def test_a_missing_model_stops_the_start_and_names_the_command(tmp_path):
    message = failed_start("--port", "0", "--workers", "2", SAMESENSE_MODELS=str(tmp_path))
    assert "samesense download" in message


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"port {port}: Address already in use" in failed_start("--port", port)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SAMESENSE_WORKERS", "0"),
        ("SAMESENSE_API_KEY", " "),
        ("SAMESENSE_ALLOWED_HOSTS", "https://texts.example"),
        ("SAMESENSE_ALLOWED_HOSTS", "texts.example:8000"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    assert name in failed_start("--port", "0", **{name: value})


def test_it_listens_on_loopback_unless_told_otherwise(server):
    assert server.log()[0]["url"] == f"http://127.0.0.1:{server.port}"


def test_the_parent_process_imports_nothing_heavy():
    code = "import sys, samesense.api.supervisor; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "fastapi", "samesense.engine"} & set(modules)
