"""The real conda and Hugging Face clients, against a local server."""

import bz2
import io
import json
import random
import tarfile
from dataclasses import replace

import pytest

from samesense.resources.downloads.conda import CondaPackage
from samesense.resources.downloads.install import NotServedError, install
from samesense.resources.downloads.sources import HubRepository

PACKAGE = "/channel/noarch/tiny-1.0-0.tar.bz2"


@pytest.fixture
def mirror(site, files):
    """A package in which a long tail follows the files that we want."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as members:
        for name, content in (files | {"tail": random.Random(0).randbytes(1_000_000)}).items():
            member = tarfile.TarInfo(f"lib/{name}")
            member.size = len(content)
            members.addfile(member, io.BytesIO(content))
    site.pages[PACKAGE] = bz2.compress(archive.getvalue(), 1)
    record = {"name": "tiny", "version": "1.0", "build": "0", "build_number": 0, "depends": []}
    index = {"info": {"subdir": "noarch"}, "packages": {"tiny-1.0-0.tar.bz2": record}}
    site.pages["/channel/noarch/repodata.json"] = json.dumps(index).encode()
    return CondaPackage("tiny", "1.0", "noarch", "lib/", f"{site.url}/channel", timeout=20)


def test_a_conda_package_is_read_only_as_far_as_needed(
    mirror, site, recipe, files, root, installed
):
    site.cut.add(PACKAGE)  # reading to the end would fail
    tiny = recipe(mirror)
    install(tiny, root)
    assert installed(tiny) == files


def test_a_mirror_without_the_version_says_so(mirror, recipe, root):
    with pytest.raises(NotServedError, match=r"it has no tiny 2\.0"):
        install(recipe(replace(mirror, version="2.0")), root)


def test_a_refused_package_reports_the_refusal(mirror, site, recipe, root):
    del site.pages[PACKAGE]
    with pytest.raises(NotServedError, match="404"):
        install(recipe(mirror), root)


def test_a_silent_mirror_times_out(mirror, site, recipe, files, root):
    files["never-reached"] = b""
    site.stalled.add(PACKAGE)
    with pytest.raises(NotServedError, match="timed out"):
        install(recipe(replace(mirror, timeout=1)), root)


def test_a_hub_repository_is_fetched_at_its_revision(site, recipe, files, root, installed):
    hub = HubRepository("maker/tiny", "0" * 40, site.url)
    with pytest.raises(NotServedError, match="404"):
        install(recipe(hub), root)
    for name, content in files.items():
        site.pages[f"/maker/tiny/resolve/{hub.revision}/{name}"] = content
    install(recipe(hub), root)
    assert installed(recipe(hub)) == files
