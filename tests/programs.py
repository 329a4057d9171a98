"""Programs that some tests need beside Python. One that is absent or unsuitable skips its tests."""

import os
import re
import shutil
import subprocess

import pytest
from server import PATIENCE


def missing(reason):
    """CI installs every program, so there a skip would hide a test that never runs."""
    (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or missing(f"{name} is not on the PATH")


def try_program(name, *arguments, **options):
    """What a trial run prints. A program that is installed may still not work here."""
    command = [program(name), *arguments]
    try:
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=PATIENCE, **options
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        missing(f"{name} does not run here: {error}")
    output = (result.stdout + result.stderr).strip()
    if result.returncode:
        missing(f"{name} does not run here: {output[-300:] or f'status {result.returncode}'}")
    return output


def require_version(name, oldest, banner):
    """The version is the first dotted number in `banner`."""

    def version(text):
        found = re.search(r"\d+(\.\d+)+", text)
        return [int(part) for part in found[0].split(".")] if found else []

    if version(banner) < version(oldest):
        missing(f"{name} {oldest} or later is needed, and this machine has {banner or 'none'}")
