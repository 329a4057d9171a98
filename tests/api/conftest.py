import os
import sys

import pytest
from server import running_server

# Python runs this at the start of the parent and of each worker.
FORBID_NETWORK = """
import os, pathlib, sys

def watch(event, _):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        pathlib.Path(__file__).with_name("attempt").write_text(event)
        raise OSError("no network")

sys.addaudithook(watch)
pathlib.Path(__file__).with_name(f"watching-{os.getpid()}").touch()
"""


@pytest.fixture(scope="session")
def guarded_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("guarded")


@pytest.fixture(scope="session")
def guarded(guarded_folder):
    """Has a key, a small body limit and no network."""
    folder = guarded_folder
    (folder / "sitecustomize.py").write_text(FORBID_NETWORK)
    environment = {"PYTHONPATH": os.pathsep.join([str(folder), *sys.path])}
    with running_server(
        api_key="correct-horse",
        max_body_bytes=2**20,
        environment=environment,
    ) as server:
        yield server
