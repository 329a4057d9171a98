import logging
from concurrent.futures import ThreadPoolExecutor

import pytest
from server import wait_until
from typer.testing import CliRunner

from samesense.cli.commands import app
from samesense.errors import UnavailableError


@pytest.fixture
def download(site, recipe, files, root, monkeypatch):
    recipes = (
        recipe(site.zip_source("/default.zip", files), name="default"),
        recipe(site.zip_source("/other.zip", files), name="other"),
    )
    monkeypatch.setattr("samesense.resources.downloads.recipes.RECIPES", recipes)
    monkeypatch.setattr(logging.getLogger("samesense.resources.downloads"), "handlers", [])
    monkeypatch.setenv("SAMESENSE_MODELS", str(root))
    return lambda: CliRunner().invoke(app, ["download"])


def test_every_model_is_installed_once(download, root):
    first = download()
    assert first.stdout.splitlines() == [
        f"{name}: installed in {root / f'{name}-1.0'}" for name in ("default", "other")
    ]
    assert "default: fetching from 127.0.0.1" in first.stderr
    assert download().stdout == first.stdout.replace(": installed", ": already installed")


def test_a_later_model_does_not_wait_for_a_slow_one_and_is_fetched_once(download, site, root):
    site.stalled.add("/default.zip")
    with ThreadPoolExecutor(1) as thread:
        command = thread.submit(download)
        wait_until((root / "other-1.0").exists)
        assert not (root / "default-1.0").exists()
        site.resume.set()
    assert command.result().exit_code == 0
    assert sorted(site.requests) == ["/default.zip", "/other.zip"]


def test_a_model_that_is_not_served_or_is_wrong_fails_the_command(download, site, files):
    del site.pages["/other.zip"]
    assert isinstance(download().exception, UnavailableError)
    site.zip_source("/other.zip", files | {"config.json": b"[]"})
    assert "wrong checksum" in str(download().exception)
