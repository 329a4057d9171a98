"""The container's health check. Exits with 0 only if the local service can score."""

import sys
from http.client import HTTPConnection, HTTPException

from samesense.api.settings import ServerSettings


def is_healthy(port: int) -> bool:
    """Whether /health on that port of this machine answers 200."""
    connection = HTTPConnection("127.0.0.1", port, timeout=5)  # unlike urllib, ignores HTTP_PROXY
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


if __name__ == "__main__":
    sys.exit(0 if is_healthy(ServerSettings.load().port) else 1)
