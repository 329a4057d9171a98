"""Clients whose habits differ from httpx's."""

import json
import socket
import subprocess
from http.client import HTTPConnection

import pytest
from programs import missing, program, try_program
from server import PATIENCE

PAIR = json.dumps({"a": "Tea is ready.", "b": "Tea is ready.", "method": "overlap"})
JAVA_CLIENT = """
import java.net.URI;
import java.net.http.*;

class Client {
    public static void main(String[] arguments) throws Exception {
        var request = HttpRequest.newBuilder(URI.create(arguments[0]))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(arguments[1]))
            .build();
        var client = HttpClient.newHttpClient();
        System.out.print(client.send(request, HttpResponse.BodyHandlers.ofString()).body());
    }
}
"""


def test_curl_offering_http2_is_answered_without_a_warning(server):
    if "HTTP2" not in try_program("curl", "--version"):
        missing("curl was built without HTTP/2")
    logged = len(server.log())
    command = [program("curl"), "-qs", "--http2", "--noproxy", "*", f"{server.url}/similarity"]
    answer = subprocess.check_output([*command, "-H", "Content-Type: application/json", "-d", PAIR])
    assert json.loads(answer)["score"] == 5
    assert {line["level"] for line in server.log()[logged:]} <= {"info"}


def test_javas_default_client_is_answered(server, tmp_path):
    modules = try_program("java", "--list-modules")
    if not ("jdk.compiler" in modules and "java.net.http" in modules):
        missing("running a source file needs a whole JDK, version 11 or later")
    (source := tmp_path / "Client.java").write_text(JAVA_CLIENT)
    answer = subprocess.check_output([program("java"), source, f"{server.url}/similarity", PAIR])
    assert json.loads(answer)["score"] == 5


def send_all_then_read(server, method, path, body=None, **headers):
    """As urllib does."""
    connection = HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
    try:
        connection.request(method, path, body, {"Connection": "close", **headers})
        response = connection.getresponse()
        refusal = json.load(response)
        return response.status, refusal["error_type"], refusal["code"]
    finally:
        connection.close()


@pytest.mark.parametrize(
    ("method", "chunked", "refusal"),
    [
        ("POST", False, (413, "too_large", "body_too_large")),
        ("POST", True, (413, "too_large", "body_too_large")),
        ("PUT", False, (413, "too_large", "body_too_large")),
        ("DELETE", False, (405, "validation", "no_such_http_method")),
    ],
)
def test_an_early_refusal_reaches_a_client_that_is_still_sending(server, method, chunked, refusal):
    parts = [b" " * 2**20] * 24
    body = iter(parts) if chunked else b"".join(parts)
    assert send_all_then_read(server, method, "/similarity", body) == refusal


def test_a_body_announced_as_too_large_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=PATIENCE) as connection:
        connection.sendall(
            b"POST /align HTTP/1.1\r\nhost: localhost\r\nexpect: 100-continue\r\n"
            b"content-length: 99999999\r\n\r\n"
        )
        assert connection.recv(4096).startswith(b"HTTP/1.1 413")


def test_a_huge_header_or_url_is_refused(server):
    huge, refusal = "x" * 20 * 2**20, (431, "too_large", "headers_too_large")
    assert send_all_then_read(server, "GET", "/health", Cookie=huge) == refusal
    assert send_all_then_read(server, "GET", f"/health?{huge}") == refusal
    assert server.client.get("/health", headers={"Cookie": huge[:60_000]}).status_code == 200
