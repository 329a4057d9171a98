"""An outside program that is absent or unsuitable skips its tests, and fails them only in CI."""

import pytest
from browser import running_browser
from postgres import running_postgres
from programs import require_version, try_program

Skipped, Failed = pytest.skip.Exception, pytest.fail.Exception


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a shell script on an otherwise empty PATH."""
    monkeypatch.setenv("PATH", str(tmp_path))
    for variable in ("CI", "CHROMIUM"):
        monkeypatch.delenv(variable, raising=False)

    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return write


@pytest.mark.parametrize(("ci", "outcome"), [("", Skipped), ("false", Skipped), ("true", Failed)])
@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (None, "not on the PATH"),
        ("echo 'no such library' >&2; exit 127", "does not run here: no such library"),
        ("echo nginx/1.9.15 >&2", r"1\.27\.3 or later is needed.*1\.9\.15"),
    ],
)
def test_only_ci_fails_without_a_suitable_program(
    install, monkeypatch, ci, outcome, script, reason
):
    monkeypatch.setenv("CI", ci)
    if script:
        install("nginx", script)
    with pytest.raises((Skipped, Failed), match=reason) as caught:
        require_version("nginx", "1.27.3", try_program("nginx", "-v"))
    assert caught.type is outcome


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "start"), [("initdb", running_postgres), ("chromium", running_browser)]
)
def test_a_program_that_does_not_start_skips(install, name, start):
    install(name, "exit 1")
    with pytest.raises(Skipped, match="does not run here"), start():
        pass
