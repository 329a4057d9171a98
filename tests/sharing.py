"""Further engines and services on the session's loaded models, since loading takes seconds."""

from contextlib import contextmanager
from types import SimpleNamespace

from starlette.testclient import TestClient

from samesense import Engine
from samesense.api.app import create_app
from samesense.api.settings import ServerSettings


def on_same_models(engine, settings):
    """An engine with other limits or another database."""
    other = Engine(settings)
    other.resources, other.cache, other.lock = engine.resources, engine.cache, engine.lock
    return other


def without_cache(engine):
    """An engine that analyses every text anew."""
    other = Engine(engine.settings.model_copy(update={"cache_bytes": 0}))
    engine.warm_up()
    vars(other.resources).update(vars(engine.resources), settings=other.settings)
    return other


@contextmanager
def service_in_process(engine, **settings):
    """The whole app with these settings, but no socket. Like a `Server`, it has a `client`."""
    settings = ServerSettings(**settings)
    app = create_app(settings, on_same_models(engine, settings))
    with TestClient(app, base_url="http://127.0.0.1") as client:
        yield SimpleNamespace(client=client)
