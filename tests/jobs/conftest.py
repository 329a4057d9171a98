import uuid

import psycopg
import pytest
from postgres import running_postgres
from sharing import on_same_models


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(postgres.url(), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return postgres.url(name)


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def database(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "new" / "collections.sqlite")
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def engine_on(engine):
    """Another engine, as in another worker. It shares the loaded models to save time."""

    def make(database, **settings):
        changes = {"database": str(database), **settings}
        return on_same_models(engine, engine.settings.model_copy(update=changes))

    return make
