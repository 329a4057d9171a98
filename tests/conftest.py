import os
from pathlib import Path

import pytest
from hypothesis import settings
from server import running_server

from samesense import Engine
from samesense.analysis.analyser import analyse as analyse_texts
from samesense.errors import UnavailableError

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def engine():
    return Engine.load()


@pytest.fixture(scope="session")
def analyse(engine):
    return lambda text, needs: analyse_texts([text], needs, engine.resources)[0]


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, which are not part of the project."""
    folder = Path(os.environ.get("SAMESENSE_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public data sets are absent; set SAMESENSE_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def server():
    with running_server() as running:
        yield running


@pytest.fixture(scope="session")
def entailment(engine):
    try:
        return engine.resources.entailment
    except UnavailableError as error:
        pytest.skip(str(error))
