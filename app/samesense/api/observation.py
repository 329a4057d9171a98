"""Gives each request an id, a log line and its place in the metrics."""

import logging
import os
import re
import time

from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samesense.api import logs, metrics
from samesense.api.responses import error_response
from samesense.errors import UnavailableError

logger = logging.getLogger(__name__)

USABLE_ID = re.compile(rb"[\w.:-]{1,64}")
CLIENT_LEFT = 499  # nginx's status for it
POLLED_ROUTES = ("/health", "/metrics")


class Observation:
    def __init__(self, app: ASGIApp, routes: frozenset[str]) -> None:
        self.app = app
        self._routes = routes
        self._templates = {
            compile_path(route.replace("{id}", "{id:path}"))[0]: route
            for route in routes
            if "{" in route
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        started = time.perf_counter()
        request_id = dict(scope["headers"]).get(b"x-request-id", b"")
        if not USABLE_ID.fullmatch(request_id):
            request_id = os.urandom(8).hex().encode()
        token = logs.request_id.set(request_id.decode())
        status = CLIENT_LEFT

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [
                    *message.get("headers", ()),
                    (b"x-request-id", request_id),
                    (b"x-content-type-options", b"nosniff"),
                ]
            await send(message)

        try:
            await self.app(scope, receive, send_with_id)
        except Exception:
            logger.exception("A request failed unexpectedly.")
            if status == CLIENT_LEFT:
                await _internal_error(request_id.decode())(scope, receive, send_with_id)
        finally:
            self._record(scope, status, time.perf_counter() - started)
            logs.request_id.reset(token)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # An unknown path is the user's text, and as a label it would grow without bound.
        named = (
            route for pattern, route in self._templates.items() if pattern.match(scope["path"])
        )
        route = scope["path"] if scope["path"] in self._routes else next(named, "other")
        metrics.REQUESTS.labels(route, status).inc()
        metrics.LATENCY.labels(route).observe(seconds)
        if status != 200 or route not in POLLED_ROUTES:
            fields = {"route": route, "status": status, "ms": round(seconds * 1000, 1)}
            logger.info("request", extra={"fields": fields})


def _internal_error(request_id: str) -> ASGIApp:
    """A bug of ours. It keeps the error shape, and the status that says so."""
    response = error_response(
        UnavailableError(f"The service failed. Report it with the log of request {request_id}.")
    )
    response.status_code = 500
    return response
