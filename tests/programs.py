"""Programs that some tests need beside Python."""

import os
import shutil

import pytest


def missing(reason):
    """CI installs every program, so there a skip would hide a test that never runs."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or missing(f"{name} is not on the PATH")
