"""What can be checked of the image and the compose file without a Docker engine."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from programs import missing
from server import free_port

from samesense.api.settings import ServerSettings

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def compose_command():
    """Found by a trial, because some builds give no version."""
    for command in (["docker", "compose"], ["docker-compose"]):
        trial = [*command, "--project-name", "trial", "--file", "-", "config", "--format", "json"]
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run(
                trial, input=b"services: {a: {image: a}}", capture_output=True, check=True
            )
            return command
    return missing("no working Docker Compose 2 or later is on the PATH")


@pytest.fixture(scope="module")
def services():
    """As they are by default: without the user's variables or .env file."""
    command = [*compose_command(), "--env-file", os.devnull, "config", "--format", "json"]
    environment = {name: value for name, value in os.environ.items() if "SAMESENSE" not in name}
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=environment))["services"]


def test_the_image_and_the_compose_file_check_the_host_by_default(services):
    assert services["samesense"]["environment"]["SAMESENSE_ALLOWED_HOSTS"] == "localhost"
    assert "\nENV SAMESENSE_ALLOWED_HOSTS=localhost\n" in DOCKERFILE


def test_the_compose_file_is_valid_and_publishes_only_nginx_on_loopback(services):
    [port] = services["nginx"]["ports"]
    assert (port["host_ip"], str(port["published"])) == ("127.0.0.1", "8000")
    [mount] = services["nginx"]["volumes"]
    assert f"listen {port['target']};" in Path(mount["source"]).read_text()
    assert not {"ports", "container_name"} & set(services["samesense"])  # either stops scaling


def test_every_file_that_the_image_copies_is_in_its_context():
    allowed = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    copied = " ".join(re.findall(r"^COPY (?!--from)(.+) \S+$", DOCKERFILE, re.MULTILINE)).split()
    assert sorted(copied) == sorted(allowed)
    assert [name for name in copied if not (ROOT / name).exists()] == []


def test_the_images_health_check_tells_a_live_server_from_none(server):
    _, *arguments = json.loads(re.search(r"^HEALTHCHECK .* CMD (.+)", DOCKERFILE, re.MULTILINE)[1])

    def check(port):
        environment = os.environ | {"SAMESENSE_PORT": str(port)}
        return subprocess.run([sys.executable, *arguments], env=environment).returncode

    assert (check(server.port), check(free_port())) == (0, 1)


def test_the_port_variable_that_kubernetes_injects_is_ignored(monkeypatch):
    monkeypatch.setenv("SAMESENSE_PORT", "tcp://192.0.2.7:80")
    assert ServerSettings().port == 8000


def test_the_deployment_page_lists_every_setting():
    page = (ROOT / "docs" / "deployment.md").read_text()
    names = (f"`SAMESENSE_{name.upper()}`" for name in ServerSettings.model_fields)
    assert [name for name in names if name not in page] == []
