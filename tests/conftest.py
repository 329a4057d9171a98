import os
import re
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings
from server import running_server

from samesense import Engine
from samesense.analysis.analyser import analyse as analyse_texts

ROOT = Path(__file__).parent.parent
SLOW_FIXTURES = {"server", "guarded", "data", "page", "cluster", "postgres"}
SLOW_FILES = re.compile(
    r"/(api|deploy|page|cli|integrations|align)/|test_(contract|figures|long_texts|\w*commands)"
)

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


@pytest.fixture(scope="session", autouse=True)
def own_database(tmp_path_factory):
    """No test may touch the collections of whoever runs it."""
    path = tmp_path_factory.mktemp("database") / "collections.sqlite"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMESENSE_DATABASE", str(path))
        yield path


def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames) or SLOW_FILES.search(item.nodeid):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(params=["hybrid", pytest.param("hybrid-nli", marks=pytest.mark.slow)])
def method(request):
    return request.param


@pytest.fixture
def hybrid(engine, method):
    return partial(engine.compare, method=method)
