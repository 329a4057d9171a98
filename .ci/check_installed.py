"""Checks the installed package: `compare` and `serve` work, and give the same answer.

Run it with the Python of the environment to check. It needs the default models.
"""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import requests

import samesense

COMMAND = Path(sys.executable).with_name("samesense")
PAIR = {"a": "Refunds take 5 days.", "b": "A refund takes 15 days."}
SECONDS_TO_START = 120


def compare(*options):
    return subprocess.check_output([COMMAND, "compare", *PAIR.values(), *options], text=True)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until_ready(server, client, url):
    deadline = time.monotonic() + SECONDS_TO_START
    while server.poll() is None and time.monotonic() < deadline:
        try:
            if client.get(f"{url}/health", timeout=10).ok:
                return
        except (requests.ConnectionError, requests.Timeout):
            pass
        time.sleep(0.25)
    sys.exit("The server did not become ready.")


def check_server(expected):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    client = requests.Session()
    client.trust_env = False  # no proxy for loopback
    with subprocess.Popen([COMMAND, "serve", "--port", str(port)]) as server:
        try:
            wait_until_ready(server, client, url)
            answer = client.post(f"{url}/similarity", json=PAIR, timeout=60).json()
            assert answer == expected, answer
            for page in ("/", "/docs"):
                client.get(url + page, timeout=10).raise_for_status()
        finally:
            server.terminate()


def main():
    assert Path(samesense.__file__).is_relative_to(sys.prefix), "this is not an installed copy"
    print(compare())
    answer = json.loads(compare("--json"))
    assert (answer["verdict"], answer["sure"]) == ("conflict", True), answer
    check_server(answer)
    print("The installed package compares and serves.")


if __name__ == "__main__":
    main()
