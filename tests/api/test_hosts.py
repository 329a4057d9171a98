"""A server without a key answers only its own hosts. No request leaves this machine."""

import socket

import pytest
from server import PATIENCE, running_server
from sharing import service_in_process

ITEMS = {"items": [{"id": "q1", "text": "Where is my order?"}]}
FOREIGN = [
    {"Host": "other.example"},
    {"Host": "other.example:8000", "Origin": "http://other.example:8000"},
    {"Host": "localhost.other.example"},
    {"Host": "127.0.0.1.other.example"},
    {"Host": "192.0.2.7"},
    {"Host": "[::1"},
    {"Host": ""},
    {"Origin": "https://other.example"},
    {"Origin": "http://192.0.2.7"},
    {"Origin": "null"},
]


def status(server, **headers):
    return server.client.get("/collections", headers=headers).status_code


@pytest.mark.parametrize("headers", FOREIGN, ids=str)
def test_a_foreign_host_or_origin_cannot_list_read_or_drop_collections(server, headers):
    server.client.put("/collections/private/items", json=ITEMS).raise_for_status()
    for method, path, body in (
        ("GET", "/collections", None),
        ("POST", "/collections/private/match", {"text": "Where is my order?"}),
        ("DELETE", "/collections/private", None),
    ):
        response = server.client.request(method, path, json=body, headers=headers)
        assert (response.status_code, response.json()["error_type"]) == (403, "unauthorized")
        assert response.json()["code"] == "foreign_host"
        assert "SAMESENSE_ALLOWED_HOSTS" in response.json()["error"]
    assert server.client.delete("/collections/private").is_success


@pytest.mark.parametrize(
    "host", ["localhost", "LOCALHOST.:8000", "app.localhost", "127.0.0.1:9000", "[::1]:8000"]
)
def test_loopback_is_answered_under_each_of_its_names(server, host):
    assert status(server, Host=host, Origin=f"http://{host}") == 200


def test_a_health_check_without_a_host_is_answered(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=PATIENCE) as connection:
        connection.sendall(b"GET /health HTTP/1.0\r\n\r\n")
        assert connection.recv(4096).startswith(b"HTTP/1.1 200")


def test_the_setting_names_other_hosts():
    # Only the bound address shows that this spelling is loopback.
    with running_server(host="127.1", allowed_hosts="Texts.example, [2001:db8::7]") as server:
        assert status(server, Host="texts.example:443", Origin="https://texts.example") == 200
        assert status(server, Origin="https://texts.example") == 200
        assert status(server, Host="[2001:db8::7]:8000") == 200
        assert status(server, Host="other.example") == status(server, Host="192.0.2.7") == 403


def test_a_container_answers_its_addresses_but_no_foreign_name(engine):
    with service_in_process(engine, host="0.0.0.0", allowed_hosts="localhost") as server:
        assert status(server, Host="127.0.0.1:8000") == 200  # as its health check asks
        assert status(server, Host="192.0.2.7:8000", Origin="http://192.0.2.7:8000") == 200
        assert status(server, Host="other.example") == 403
        assert status(server, Origin="http://192.0.2.7") == 403


@pytest.mark.parametrize("settings", [{"host": "0.0.0.0"}, {"allowed_hosts": "*"}], ids=str)
def test_a_server_that_was_opened_on_purpose_answers_any_host(engine, settings):
    with service_in_process(engine, **settings) as server:
        assert status(server, Host="texts.example", Origin="https://other.example") == 200


def test_a_server_with_a_key_answers_any_host(guarded):
    assert status(guarded, Host="texts.example", Authorization="Bearer correct-horse") == 200
