"""Keeps web pages from other sites away from a server that has no key.

A browser lets any page send requests to localhost. If the page's own name is then made to resolve
to 127.0.0.1 (DNS rebinding), it can read the answers too. The Origin and Host headers reveal both.
"""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from samesense.api.responses import error_response
from samesense.errors import UnauthorizedError

FORBIDDEN = 403


class RequireKnownHost:
    """Middleware that refuses a request whose Host or Origin is not this server's."""

    def __init__(self, app: ASGIApp, names: Collection[str], *, on_loopback: bool) -> None:
        self.app = app
        self._names = names
        self._on_loopback = on_loopback

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (header := self._foreign_header(Headers(scope=scope))):
            refusal = UnauthorizedError("foreign_host", header=header)
            await error_response(refusal, FORBIDDEN)(scope, receive, send)
            return
        await self.app(scope, receive, send)

    def _foreign_header(self, headers: Headers) -> str | None:
        """The name of the header that shows another site, if one does."""
        # Only an HTTP/1.0 client, such as a proxy's health check, can leave the header out.
        host = _hostname("//" + headers.get("host", "localhost"))
        # An address cannot be rebound, and orchestrators reach a container by its address.
        is_own_address = not self._on_loopback and _is_address(host)
        if not (is_own_address or self._is_known(host)):
            return "Host"
        if "origin" in headers:
            origin = _hostname(headers["origin"])
            if not (origin == host or self._is_known(origin)):
                return "Origin"
        return None

    def _is_known(self, host: str) -> bool:
        return host in self._names or is_loopback(host)


def is_loopback(host: str) -> bool:
    """Whether a name or an address can only mean this machine."""
    if _is_address(host):
        return ip_address(host).is_loopback
    return host == "localhost" or host.endswith(".localhost")


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _hostname(url: str) -> str:
    """A URL's host in lower case, without the port. Empty for a malformed URL, and for `null`."""
    try:
        return (urlsplit(url).hostname or "").removesuffix(".")
    except ValueError:
        return ""
