"""Refuses requests that lack the key, on a server that has `SAMESENSE_API_KEY`."""

import base64
import hashlib
import hmac

from starlette.types import ASGIApp, Receive, Scope, Send

from samesense.api.responses import error_response
from samesense.errors import UnauthorizedError


def needs_key(method: str, path: str) -> bool:
    """Whether a route needs the key.

    The page, the docs, /info and /health do not, since a browser must load them to ask for it.
    """
    return method not in ("GET", "HEAD") or path.rstrip("/").endswith(("/metrics", "/collections"))


class RequireKey:
    """Middleware that checks the header Authorization."""

    def __init__(self, app: ASGIApp, key: str) -> None:
        self.app = app
        self._digest = _digest(key.encode())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and needs_key(scope["method"], scope["path"]):
            offered = _offered_key(dict(scope["headers"]).get(b"authorization", b""))
            if not (offered and hmac.compare_digest(_digest(offered), self._digest)):
                await error_response(UnauthorizedError("wrong_key"))(scope, receive, send)
                return
        await self.app(scope, receive, send)


def _digest(key: bytes) -> bytes:
    """Keys are compared by their digests, so that the time taken does not reveal their length."""
    return hashlib.sha256(key).digest()


def _offered_key(authorization: bytes) -> bytes:
    scheme, _, credentials = authorization.partition(b" ")
    if scheme.lower() == b"basic":  # for webhook clients that take a URL and no headers
        try:
            return base64.b64decode(credentials).partition(b":")[2]
        except ValueError:
            return b""
    return credentials.strip() if scheme.lower() == b"bearer" else b""
