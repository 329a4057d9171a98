"""Puts the routes and the middleware together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.formparsers import MultiPartParser

from samesense.api import (
    check,
    collections,
    compat,
    corrections,
    dedupe,
    diff,
    evaluate,
    fit,
    metrics,
    page,
    preview,
    similarity,
    status,
)
from samesense.api.access import RequireKey, needs_key
from samesense.api.admission import Admission
from samesense.api.hosts import RequireKnownHost, is_loopback
from samesense.api.observation import ObserveRequests
from samesense.api.profiles import Profiles
from samesense.api.refusals import add_error_handlers
from samesense.api.scheduler import Scheduler
from samesense.api.service import Service
from samesense.api.settings import ANY_HOST, ServerSettings
from samesense.api.wording import ChooseWording
from samesense.core.version import __version__
from samesense.library import Engine

ROUTERS = (
    similarity.router,
    check.router,
    dedupe.router,
    collections.router,
    diff.router,
    evaluate.router,
    fit.router,
    preview.router,
    corrections.router,
    compat.router,
    status.router,
    page.router,
)
DESCRIPTION = (
    "How close two English texts are in meaning (0-5), whether they mean the same, "
    "and exactly what differs."
)


def create_app(settings: ServerSettings, engine: Engine) -> FastAPI:
    """The service, on an engine that has the same settings."""
    # Starlette would spool an upload over 1 MB to disk, and users' texts are never stored.
    MultiPartParser.spool_max_size = settings.max_body_bytes

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Service]]:
        scheduler = Scheduler(engine, settings.max_queue_requests)
        metrics.WORKERS.inc()
        yield {"service": Service(settings, scheduler, Profiles(settings.profiles))}
        metrics.WORKERS.dec()
        await scheduler.close()

    app = FastAPIOffline(
        title="SameSense",
        description=DESCRIPTION,
        version=__version__,
        lifespan=lifespan,
        redoc_url=None,
        strict_content_type=False,
        # FastAPI's own telemetry would export exceptions' messages, which may quote a text.
        telemetry={"logs": False, "tracing": False, "metrics": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
        swagger_ui_parameters={"validatorUrl": None},  # the validator is an outside service
    )
    for router in ROUTERS:
        app.include_router(router)
    add_error_handlers(app)
    document = app.openapi()

    on_loopback = is_loopback(settings.host)
    # Each middleware wraps those before it, so a request meets the last one first.
    app.add_middleware(Admission, settings)
    if settings.api_key:
        app.add_middleware(RequireKey, settings.api_key.get_secret_value())
        _document_key(document)
    elif (on_loopback or settings.allowed_hosts) and ANY_HOST not in settings.allowed_hosts:
        app.add_middleware(RequireKnownHost, settings.allowed_hosts, on_loopback=on_loopback)
    app.add_middleware(ObserveRequests, frozenset({"/", "/docs", *document["paths"]}))
    app.add_middleware(ChooseWording)
    return app


def _document_key(document: dict[str, Any]) -> None:
    """Gives Swagger UI its Authorize button."""
    document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            if needs_key(method.upper(), path):
                operation["security"] = [{"key": []}]
