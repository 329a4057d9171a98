"""deploy/nginx.conf in a real nginx, before two real servers. Only its addresses are changed."""

import grp
import json
import os
import pwd
import re
import signal
import socketserver
import struct
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from programs import program, require_version, try_program
from server import PATIENCE, free_port, running_server, wait_until

CONFIGURATION = Path(__file__).parents[2] / "deploy" / "nginx.conf"
CLIENTS, REQUESTS_EACH = 8, 40


class EveryNameIsLoopback(socketserver.BaseRequestHandler):
    """Stands in for Docker's DNS."""

    def handle(self):
        query, channel = self.request
        header = query[:2] + struct.pack(">5H", 0x8180, 1, 1, 0, 0)
        record = struct.pack(">3HIH4B", 0xC00C, 1, 1, 600, 4, 127, 0, 0, 1)
        channel.sendto(header + query[12:] + record, self.client_address)


@pytest.fixture
def nginx():
    require_version("nginx", "1.27.3", try_program("nginx", "-v"))
    return program("nginx")


@pytest.fixture
def dns_port():
    with socketserver.UDPServer(("127.0.0.1", 0), EveryNameIsLoopback) as dns:
        threading.Thread(target=dns.serve_forever, args=[0.05]).start()
        yield dns.server_address[1]
        dns.shutdown()


def local_configuration(folder, port, dns_port, replica_ports):
    text = CONFIGURATION.read_text()
    replica = re.search(r"server samesense:8000 .*", text)[0]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    changes = {
        replica: "\n".join(replica.replace("8000", str(each)) for each in replica_ports),
        "resolver 127.0.0.11": f"resolver 127.0.0.1:{dns_port}",
        "listen 8080": f"listen 127.0.0.1:{port}",
        "/dev/stdout": f"{folder}/log",
        "/tmp/nginx.pid": f"{folder}/nginx.pid",
        "http {": "http {" + "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds),
    }
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    (folder / "nginx.conf").write_text(text)
    return folder / "nginx.conf"


@contextmanager
def running_nginx(nginx, folder, dns_port, replica_ports):
    port = free_port()
    path = local_configuration(folder, port, dns_port, replica_ports)
    directives = "daemon off;"
    if os.geteuid() == 0:  # nginx then changes user, and not every system has its default group
        directives += f"user nobody {grp.getgrgid(pwd.getpwnam('nobody').pw_gid).gr_name};"
    with (folder / "log").open("a") as log:
        command = [nginx, "-e", "stderr", "-c", path, "-g", directives]
        process = subprocess.Popen(command, stdout=log, stderr=log)
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False)

    def is_ready():
        assert process.poll() is None
        with suppress(httpx.TransportError):
            return client.get("/health").status_code == 200

    try:
        wait_until(is_ready)
        yield client
    finally:
        client.close()
        process.terminate()
        process.wait(PATIENCE)


def scored(server):
    return sum(line.get("route") == "/similarity" for line in server.log())


def test_no_request_fails_when_a_replica_is_killed_under_load(nginx, dns_port, tmp_path):
    with (
        running_server(wait=False) as doomed,
        running_server() as survivor,
        running_nginx(nginx, tmp_path, dns_port, [doomed.port, survivor.port]) as proxy,
        ThreadPoolExecutor(CLIENTS) as clients,
    ):
        wait_until(doomed.is_ready)

        def ask(number):
            pair = {"a": f"Order {number} has shipped.", "b": "The order is on its way."}
            return proxy.post("/similarity", json=pair).status_code

        statuses = clients.map(ask, range(CLIENTS * REQUESTS_EACH))
        wait_until(lambda: scored(doomed) >= 10 and scored(survivor) >= 10)
        for process_id in (doomed.process.pid, *doomed.worker_ids()):
            os.kill(process_id, signal.SIGKILL)
        before_the_kill = scored(doomed) + scored(survivor)

        assert set(statuses) == {200}
        assert before_the_kill < CLIENTS * REQUESTS_EACH - CLIENTS

        # The service's errors pass through, and nginx's own have the same shape.
        invalid = proxy.post("/similarity", json={}, headers={"X-Request-ID": "trace-1"})
        assert (invalid.status_code, invalid.headers["x-request-id"]) == (422, "trace-1")
        huge = proxy.post("/similarity?q=zebracorn", content=b" " * (16 * 2**20 + 1))
        assert (huge.status_code, huge.json()["error_type"]) == (413, "too_large")
        for foreign in ({"Host": "other.example"}, {"Origin": "https://other.example"}):
            assert proxy.get("/collections", headers=foreign).status_code == 403
        own = {"Host": "localhost:8000", "Origin": "http://localhost:8000"}
        assert proxy.get("/collections", headers=own).status_code == 200
        survivor.process.terminate()
        survivor.process.wait(PATIENCE)
        nobody = proxy.post("/zebracorn?q=zebracorn", json={"a": "x", "b": "y"})
        assert (nobody.status_code, nobody.json()["error_type"]) == (503, "unavailable")

    log = (tmp_path / "log").read_text()
    assert "zebracorn" not in log
    assert {413, 503} <= {json.loads(line)["status"] for line in re.findall(r"(?m)^{.*", log)}
