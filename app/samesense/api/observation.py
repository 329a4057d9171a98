"""Gives each request an id, a log line and a count in the metrics."""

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
INTERNAL_ERROR = 500
POLLED_ROUTES = ("/health", "/metrics")  # logged only when they fail


class ObserveRequests:
    """Middleware that records each request, and answers 500 if a route fails unexpectedly."""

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
            if status == CLIENT_LEFT:  # nothing has been sent yet
                error = UnavailableError("internal_error", request_id=request_id.decode())
                await error_response(error, INTERNAL_ERROR)(scope, receive, send_with_id)
        finally:
            self._record(scope, status, time.perf_counter() - started)
            logs.request_id.reset(token)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        route = self._route_of(scope["raw_path"].decode("latin-1"))
        metrics.REQUESTS.labels(route, status).inc()
        metrics.LATENCY.labels(route).observe(seconds)
        if status != 200 or route not in POLLED_ROUTES:
            fields = {"route": route, "status": status, "ms": round(seconds * 1000, 1)}
            logger.info("request", extra={"fields": fields})

    def _route_of(self, path: str) -> str:
        """The route's template, or "other". A path may hold a user's text, and has no bounds."""
        if path in self._routes:
            return path
        matching = (route for pattern, route in self._templates.items() if pattern.match(path))
        return next(matching, "other")
