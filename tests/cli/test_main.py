"""The frame around every command, run as a real process."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from samesense import __version__

COMMANDS = [
    "serve",
    "download",
    "compare",
    "score",
    "check",
    "dedupe",
    "diff",
    "fit",
    "evaluate",
    "evaluate-alignment",
]
COMPARE = ["compare", "a bike", "a bicycle", "--method", "overlap"]
HEAVY = {"numpy", "scipy", "spacy", "nltk", "onnxruntime", "fastapi", "requests", "rich", "dask"}


def run(*arguments, python=("-m", "samesense"), stdout=subprocess.PIPE, **variables):
    return subprocess.run(
        [sys.executable, *python, *arguments],
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | variables,
        text=True,
        timeout=120,
    )


def with_command(body):
    """Python's arguments for a `samesense` that has one more command, `trial`."""
    program = f"""
import os, signal, sys
from samesense.cli.commands import app
from samesense.cli.main import main
@app.command()
def trial():
    {body}
main()
"""
    return ("-c", program)


def assert_one_line(result, status, words):
    assert result.returncode == status
    [line] = result.stderr.splitlines()
    assert line.startswith("samesense: ")
    assert words in line
    assert not result.stdout


def test_version():
    assert run("--version").stdout == f"samesense {__version__}\n"


def test_no_arguments_lists_the_commands():
    listing = run().stdout.partition("Commands:\n")[2]
    assert [line.split()[0] for line in listing.splitlines()] == COMMANDS


def test_no_help_imports_anything_heavy():
    program = f"""
import sys
import samesense.cli.main
from samesense.cli.commands import run
for command in {["", *COMMANDS]}:
    assert run([*command.split(), "--help"]) == 0
print(*sys.modules, file=sys.stderr)
"""
    result = run(python=("-c", program))
    assert result.stdout.count("Usage: samesense") == 1 + len(COMMANDS)
    imported = set(result.stderr.split())
    assert "typer" in imported and not imported & HEAVY


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["comapre"], 2, "compare"),
        (["compare", "one"], 2, "samesense compare --help"),
        (["compare", "a", "b", "--method", "best"], 2, "chunk-rule"),
        ([*COMPARE, "--word-similarity", "wordnet"], 1, "does not apply to overlap"),
        (["compare", "a" * 20_001, "b", "-m", "overlap"], 1, "the limit is 20,000"),
        (["compare", "ok", b"caf\xe9"], 1, "Text b is not valid UTF-8 at offset 3"),
        (["compare", b"--\xff\x1b[2J"], 2, r"\x1b[2J"),
    ],
)
def test_bad_input_gets_one_line(arguments, status, words):
    assert_one_line(run(*arguments, PYTHONUTF8="1"), status, words)


def test_a_bad_setting_is_named():
    assert_one_line(run(*COMPARE, SAMESENSE_THREADS="many"), 1, "SAMESENSE_THREADS")


@pytest.mark.parametrize("arguments", [["compare", "a bike", "a car"], ["serve", "--port", "0"]])
def test_missing_models_name_the_command_to_run(arguments, tmp_path):
    result = run(*arguments, SAMESENSE_MODELS=str(tmp_path), SAMESENSE_LOG_LEVEL="warning")
    assert_one_line(result, 1, "Run `samesense download`")


def test_ctrl_c():
    # A background job inherits an ignored SIGINT, which a user's terminal does not.
    body = f"signal.signal(2, signal.default_int_handler); signal.raise_signal({signal.SIGINT})"
    assert_one_line(run("trial", python=with_command(body)), 130, "Interrupted")


def test_a_bug_shows_its_traceback_only_on_request():
    python = with_command("1 / 0")
    assert_one_line(run("trial", python=python), 1, "ZeroDivisionError")
    assert "Traceback" in run("trial", python=python, SAMESENSE_TRACEBACK="1").stderr


@pytest.mark.parametrize("arguments", [COMPARE, [*COMPARE, "--json"], ["--help"], ["--version"]])
def test_a_closed_pipe_ends_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        result = run(*arguments, stdout=pipe)
    assert (result.returncode, result.stderr) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
def test_a_full_disk_is_reported():
    with Path("/dev/full").open("w") as full:
        assert_one_line(run(*COMPARE, stdout=full), 1, "No space left")


def test_an_ascii_terminal_gets_escape_codes():
    result = run("compare", "café", "tea", "-m", "overlap", PYTHONIOENCODING="ascii")
    assert r"caf\xe9" in result.stdout


def test_blas_gets_one_thread(monkeypatch):
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.delenv(variable, raising=False)
    body = "import numpy, threadpoolctl; print(threadpoolctl.threadpool_info()[0]['num_threads'])"
    assert run("trial", python=with_command(body)).stdout == "1\n"
