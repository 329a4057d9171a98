"""The real conda and Hugging Face clients, against a local server."""

import bz2
import io
import json
import random
import re
import tarfile
from dataclasses import replace

import pytest

from samesense.errors import UnavailableError
from samesense.resources.downloads.conda import CondaExcerpt, CondaPackage
from samesense.resources.downloads.install import install
from samesense.resources.downloads.sources import HubRepository

PACKAGE = "/channel/noarch/tiny-1.0-0.tar.bz2"
HUB_FOLDER = f"/maker/tiny/resolve/{'0' * 40}"


@pytest.fixture
def mirror(site, files):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as members:
        noise = random.Random(0).randbytes  # it fills several of bzip2's blocks
        first, second = files.items()
        filling = [(f"unwanted-{number}", noise(395_000)) for number in range(3)]
        for name, content in (filling[0], first, filling[1], second, filling[2]):
            member = tarfile.TarInfo(f"lib/{name}")
            member.size = len(content)
            members.addfile(member, io.BytesIO(content))
    site.pages[PACKAGE] = bz2.compress(archive.getvalue(), 1)
    record = {"name": "tiny", "version": "1.0", "build": "0", "build_number": 0, "depends": []}
    index = {"info": {"subdir": "noarch"}, "packages": {"tiny-1.0-0.tar.bz2": record}}
    site.pages["/channel/noarch/repodata.json"] = json.dumps(index).encode()
    return CondaPackage("tiny", "1.0", "noarch", "lib/", f"{site.url}/channel", timeout=20)


def test_only_the_wanted_files_leave_a_conda_package(mirror, recipe, files, root, installed):
    tiny = recipe(mirror)
    install(tiny, root)
    assert installed(tiny) == files


@pytest.fixture
def excerpt(mirror, site):
    package = site.pages[PACKAGE]
    bits = f"{int.from_bytes(package):0{8 * len(package)}b}"
    starts = [mark.start() for mark in re.finditer(f"{0x314159265359:048b}", bits)]
    return CondaExcerpt(mirror, ((starts[3], starts[5]), (starts[7], starts[9])))


def test_an_excerpt_fetches_only_its_blocks(excerpt, site, recipe, files, root, installed):
    assert any(start % 8 for start, _ in excerpt.blocks)
    install(recipe(excerpt), root)
    assert installed(recipe(excerpt)) == files
    assert site.bytes_sent < len(site.pages[PACKAGE]) / 2


@pytest.mark.parametrize("fault", ["no parts", "other blocks", "no blocks there"])
def test_an_excerpt_that_fails_gives_way_to_the_whole(
    fault, excerpt, site, recipe, files, root, installed, caplog
):
    site.serves_parts = fault != "no parts"
    blocks = {"other blocks": excerpt.blocks[:1], "no blocks there": ((999, 9999),)}
    tiny = recipe(replace(excerpt, blocks=blocks.get(fault, excerpt.blocks)), excerpt.package)
    with caplog.at_level("INFO", "samesense.resources.downloads"):
        install(tiny, root)
    assert installed(tiny) == files
    assert "in part failed" in caplog.text


def test_a_mirror_without_the_version_says_so(mirror, recipe, root):
    with pytest.raises(UnavailableError, match=r"it has no tiny 2\.0"):
        install(recipe(replace(mirror, version="2.0")), root)


def test_a_refused_package_reports_the_refusal(mirror, site, recipe, root):
    del site.pages[PACKAGE]
    with pytest.raises(UnavailableError, match="404"):
        install(recipe(mirror), root)


@pytest.mark.slow
def test_a_silent_mirror_times_out(mirror, site, recipe, root):
    site.stalled.add(PACKAGE)
    with pytest.raises(UnavailableError, match="timed out"):
        install(recipe(replace(mirror, timeout=1)), root)


@pytest.fixture
def hub(site, files):
    for name, content in files.items():
        site.pages[f"{HUB_FOLDER}/{name}"] = content
    return HubRepository("maker/tiny", "0" * 40, site.url)


def test_a_hub_repository_is_fetched_at_its_revision(hub, recipe, files, root, installed):
    with pytest.raises(UnavailableError, match="404"):
        install(recipe(replace(hub, revision="1" * 40)), root)
    install(recipe(hub), root)
    assert installed(recipe(hub)) == files


@pytest.mark.parametrize("kept_in", ["variable", "file"])
def test_the_users_hub_token_is_not_sent(kept_in, hub, site, recipe, root, tmp_path, monkeypatch):
    token_file = tmp_path / "token"
    monkeypatch.setattr("huggingface_hub.constants.HF_TOKEN_PATH", str(token_file))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    if kept_in == "variable":
        monkeypatch.setenv("HF_TOKEN", "hf_stale")
    else:
        monkeypatch.delenv("HF_TOKEN", raising=False)
        token_file.write_text("hf_stale")
    assert install(recipe(hub), root)
    assert site.authorizations == set()


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize(
    ("source", "method", "path"),
    [
        ("hub", "HEAD", f"{HUB_FOLDER}/config.json"),
        ("hub", "GET", f"{HUB_FOLDER}/config.json"),
        ("mirror", "GET", "/channel/noarch/repodata.json"),
        ("mirror", "GET", PACKAGE),
        ("makers", "GET", "/a.zip"),
    ],
)
@pytest.mark.slow
def test_a_busy_server_is_asked_again(
    source, method, path, status, hub, mirror, site, recipe, files, root, installed
):
    sources = {"hub": hub, "mirror": mirror, "makers": site.zip_source("/a.zip", files)}
    tiny = recipe(sources[source])
    site.busy_once[method, path] = status
    install(tiny, root)
    assert not site.busy_once
    assert installed(tiny) == files


def test_hub_files_with_the_same_content_both_arrive(site, recipe, files, root, installed):
    files["copy.json"] = files["config.json"]
    site.pages |= {f"{HUB_FOLDER}/{name}": content for name, content in files.items()}
    tiny = recipe(HubRepository("maker/tiny", "0" * 40, site.url))
    install(tiny, root)
    assert installed(tiny) == files
