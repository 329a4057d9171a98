"""Builds the Dockerfile, and gives the commands that run the image: with Docker, or with buildah.

Containers use the host's network, so that they reach a test's PostgreSQL on loopback.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import uuid
from contextlib import suppress
from pathlib import Path

from programs import program

ROOT = Path(__file__).parents[2]
BASE = re.findall(r"^FROM (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[-1]
IMAGE = "samesense-image-test"
STEP_SECONDS = 900  # only a step that hangs takes this long


def output(*command):
    """What the command prints. Its errors go to the test's report."""
    return subprocess.check_output(command, text=True, timeout=STEP_SECONDS).strip()


def options(flag, variables):
    """The flag before each NAME=value."""
    return [part for name, value in variables.items() for part in (flag, f"{name}={value}")]


def has_docker_engine():
    """The client alone is not enough."""
    with suppress(OSError, subprocess.TimeoutExpired):
        return subprocess.run(["docker", "info"], capture_output=True, timeout=60).returncode == 0
    return False


class Docker:
    """The real base image and a real container."""

    name = "Docker"

    def __init__(self):
        self._label = f"{IMAGE}={uuid.uuid4().hex}"  # marks what `close` may remove

    def build(self):
        output("docker", "pull", BASE)
        output("docker", "build", "--tag", IMAGE, ROOT)

    def size(self, image):
        """The bytes in all its layers, unpacked."""
        sizes = output("docker", "history", "--human=false", "--format={{.Size}}", image)
        return sum(map(int, sizes.split()))

    def config(self):
        return json.loads(output("docker", "image", "inspect", IMAGE))[0]["Config"]

    def new_volume(self):
        return output("docker", "volume", "create", "--label", self._label)

    def command(self, arguments, variables, volume):
        """The command that runs the arguments in a new container, and ends with their status."""
        run = ["docker", "run", "--rm", "--network=host", "--label", self._label]
        return [*run, f"--volume={volume}:/data", *options("--env", variables), IMAGE, *arguments]

    def send_sigterm(self, server):
        server.process.terminate()  # `docker run` passes it on

    def close(self):
        ours = ("--quiet", f"--filter=label={self._label}")
        for container in output("docker", "ps", "--all", *ours).split():
            subprocess.run(["docker", "rm", "--force", container])  # `--rm` may be removing it
        for volume in output("docker", "volume", "ls", *ours).split():
            output("docker", "volume", "rm", volume)


class Buildah:
    """Needs no engine and no registry: the base is Debian with its own Python, run in a chroot.

    The images stay in `folder`, so the stand-in never hides the real base from other builds.
    """

    name = "buildah, on a stand-in base"
    # buildah's default limits are higher than a sandboxed root may set.
    LIMITS = ("--ulimit=nofile=4096:4096", "--ulimit=nproc=4096:4096")
    ISOLATION = ("--isolation=chroot", "--network=host")
    CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"

    def __init__(self, folder):
        self._folder = folder
        self._volumes = []
        self._buildah = [program("buildah"), f"--root={folder}/images", f"--runroot={folder}/run"]

    def _run(self, *arguments):
        return output(*self._buildah, *arguments)

    def _new_container(self, image):
        return self._run("from", "--pull-never", *self.LIMITS, image)

    def _inspect(self, image):
        return json.loads(self._run("inspect", "--type=image", image))

    def build(self):
        if BASE not in self._run("images", "--format={{.Name}}:{{.Tag}}"):
            _twice(self._make_base)
        # Only Docker's format keeps the health check.
        build = ("bud", "--layers", "--pull-never", "--format=docker", f"--tag={IMAGE}")
        _twice(lambda: _show(*self._buildah, *build, *self.ISOLATION, *self.LIMITS, ROOT))

    def _make_base(self):
        files = self._folder / "base"
        shutil.rmtree(files, ignore_errors=True)
        packages = "--include=python3,python3-venv,python-is-python3,ca-certificates"
        debootstrap = (program("debootstrap"), "--variant=minbase", packages, "bookworm", files)
        _show("unshare", "--mount", *debootstrap)  # so that a failure leaves no /proc mounted
        shutil.rmtree(files / "var/cache/apt/archives")
        # The build reaches packages and models as this machine does, perhaps through a proxy.
        shutil.copyfile(self.CERTIFICATES, f"{files}{self.CERTIFICATES}")
        passed = ("HF_HUB_", "HF_ENDPOINT", "PIP_INDEX_URL", "PIP_DEFAULT_TIMEOUT")
        variables = {
            "PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
            "LANG": "C.UTF-8",
            **dict.fromkeys(("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "PIP_CERT"), self.CERTIFICATES),
            **{name: value for name, value in os.environ.items() if name.startswith(passed)},
        }
        container = self._new_container("scratch")
        self._run("add", container, files, "/")
        self._run("config", *options("--env", variables), container)
        self._run("commit", "--rm", "--format=docker", container, BASE)
        shutil.rmtree(files)

    def size(self, image):
        """The bytes in all its layers, unpacked."""
        return sum(each["size"] for each in json.loads(self._inspect(image)["Manifest"])["layers"])

    def config(self):
        return self._inspect(IMAGE)["Docker"]["config"]

    def new_volume(self):
        """As Docker makes one: a copy of the image's /data, with its owner."""
        volume = self._folder / f"volume-{uuid.uuid4().hex}"
        output("cp", "--archive", f"{self._run('mount', self._new_container(IMAGE))}/data", volume)
        self._volumes.append(volume)
        return volume

    def command(self, arguments, variables, volume):
        """The command that runs the arguments in a new container, and ends with their status."""
        container = self._new_container(IMAGE)
        self._run("config", "--volume=/data-", container)  # or an empty volume would hide ours
        run = [*self._buildah, "--log-level=error", "run", *self.ISOLATION]
        given = [f"--volume={volume}:/data", *options("--env", variables)]
        return [*run, *given, container, "--", *arguments]

    def send_sigterm(self, server):
        """To the server itself, whose id a chroot does not hide: buildah would pass on SIGKILL."""
        os.kill(server.log()[0]["pid"], signal.SIGTERM)

    def close(self):
        self._run("rm", "--all")  # of our own folder
        for volume in self._volumes:
            shutil.rmtree(volume)


def _show(*command):
    """Runs it with its output in the test's report."""
    subprocess.run(command, check=True, timeout=STEP_SECONDS)


def _twice(step):
    """Repeats a step that fails, because one broken download says nothing about the image."""
    try:
        step()
    except subprocess.CalledProcessError:
        step()
