import logging

import pytest
from typer.testing import CliRunner

from samesense.cli.commands import app
from samesense.errors import UnavailableError


@pytest.fixture
def download(site, recipe, files, root, monkeypatch):
    recipes = (
        recipe(site.zip_source("/default.zip", files), name="default"),
        recipe(site.zip_source("/optional.zip", files), name="optional", optional=True),
    )
    monkeypatch.setattr("samesense.resources.downloads.recipes.RECIPES", recipes)
    monkeypatch.setattr(logging.getLogger("samesense.resources.downloads"), "handlers", [])
    monkeypatch.setenv("SAMESENSE_MODELS", str(root))
    return lambda *options: CliRunner().invoke(app, ["download", *options])


def test_the_optional_model_comes_only_with_all(download, root):
    first = download()
    assert first.stdout == f"default: installed in {root / 'default-1.0'}\n"
    assert "default: fetching from 127.0.0.1" in first.stderr
    assert download("--all").stdout.splitlines() == [
        f"default: already installed in {root / 'default-1.0'}",
        f"optional: installed in {root / 'optional-1.0'}",
    ]


def test_an_unserved_optional_model_has_its_own_status(download, site):
    del site.pages["/optional.zip"]
    result = download("--all")
    assert result.exit_code == 3
    assert "Only hybrid-nli needs this model" in result.stderr


def test_no_other_failure_has_that_status(download, site, files):
    page = site.pages.pop("/default.zip")
    assert isinstance(download("--all").exception, UnavailableError)
    site.pages["/default.zip"] = page
    site.zip_source("/optional.zip", files | {"config.json": b"[]"})
    assert "wrong checksum" in str(download("--all").exception)
