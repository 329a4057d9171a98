"""Runs the examples of the README and the manual on the files in examples/files."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from programs import program
from server import PATIENCE, SAMESENSE

from samesense import Engine

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n", re.MULTILINE | re.DOTALL)
# These install something, start a server, or need the public data. Other tests cover them.
NOT_RUN = re.compile(
    r"^(make|pip|docker|dask|\.venv)\b|samesense (serve|download)|\$SAMESENSE_DATA", re.MULTILINE
)
COMMAND_START = re.compile(r"^(?=samesense|curl)", re.MULTILINE)


def pages_with(language):
    found = (page for page in PAGES if f"```{language}\n" in page.read_text("utf-8"))
    return pytest.mark.parametrize("path", found, ids=lambda page: page.name)


def blocks(path, server):
    """Each block's language and code, which names the test's own server."""
    text = re.sub(r"(localhost|127\.0\.0\.1):8000", f"127.0.0.1:{server.port}", path.read_text())
    return BLOCK.findall(text)


@pytest.fixture(autouse=True)
def in_a_copy_of_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/files", tmp_path / "files"))
    monkeypatch.setenv("PATH", str(SAMESENSE.parent), prepend=os.pathsep)


def run(command):
    strict = 'set -o pipefail; curl() { command curl --noproxy "*" --fail-with-body "$@"; }\n'
    done = subprocess.run(
        ["bash", "-c", strict + command], capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == int("# exits with 1" in command), (command, done.stderr, done.stdout)
    return done.stdout


def shown_part(answer, shown):
    """The part of an answer that a page shows, with each number as near as the page needs it."""
    if isinstance(shown, dict):
        return {key: shown_part(answer[key], value) for key, value in shown.items()}
    if isinstance(shown, list):
        return [shown_part(*both) for both in zip(answer, shown, strict=True)]
    if isinstance(shown, str) and shown.endswith("..."):
        return shown if answer.startswith(shown[:-3]) else answer
    return pytest.approx(answer, abs=0.03) if isinstance(shown, float) else answer


@pages_with("sh")
def test_the_commands_work_and_answer_as_shown(path, server):
    program("curl"), program("jq")
    found = blocks(path, server)
    for (language, code), (next_language, shown) in zip(found, [*found[1:], ("", "")], strict=True):
        if language != "sh" or NOT_RUN.search(code):
            continue
        outputs = [run(command) for command in COMMAND_START.split(code) if command]
        if next_language == "json" and f"```\n\n```json\n{shown}" in path.read_text():
            assert shown_part(json.loads(outputs[-1]), json.loads(shown)) == json.loads(shown)


@pages_with("python")
def test_the_python_examples_work(path, server, engine, monkeypatch):
    monkeypatch.setattr(Engine, "load", lambda: engine)  # loading again would take seconds a page
    names = {}
    for language, code in blocks(path, server):
        if language == "python":
            exec(compile(code, path.name, "exec"), names)


@pytest.mark.parametrize("path", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_page_and_a_heading(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{target}#{anchor}"
