"""The bounded queue: which requests get in, and dropping those whose client has left."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samesense.api import metrics
from samesense.api.responses import error_response
from samesense.api.settings import ServerSettings
from samesense.errors import (
    InvalidInputError,
    OverloadedError,
    SameSenseError,
    TooLargeError,
    UnavailableError,
)

SMALL_BODY_BYTES = 64 * 1024  # such a body gets in however many bytes are queued
VALUES_PER_PAIR = 25  # of JSON, with room for the extra fields of a table's row


class Admission:
    """Middleware that reads each body, and refuses it if the queue has no room.

    A body counts against the queue's bytes as it arrives. Once it is complete, the request also
    counts against the queue's length, until it is answered.
    """

    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self.app = app
        self._settings = settings
        self._requests = 0
        self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] not in ("POST", "PUT"):
            await self.app(scope, receive, send)
            return
        headers = dict(scope["headers"])
        body = bytearray()
        try:
            self._check_room(int(headers.get(b"content-length", 0)), held=0)
            await self._read(receive, body)
            if not headers.get(b"content-type", b"").lower().startswith(b"multipart/"):
                self._check_json_size(body)
            with self._in_queue():
                await self._run_while_wanted(scope, bytes(body), receive, send)
        except SameSenseError as refusal:
            await error_response(refusal)(scope, receive, send)
        except ClientDisconnect:
            pass
        finally:
            self._bytes -= len(body)

    def _check_room(self, size: int, held: int) -> None:
        """Raises unless a body of that size fits. `held` of its bytes are already counted."""
        settings = self._settings
        if size > settings.max_body_bytes:
            raise TooLargeError("body_too_large", limit=settings.max_body_bytes)
        others = self._bytes - held
        is_large = size > SMALL_BODY_BYTES
        lacks_room = is_large and others > 0 and others + size > settings.max_queue_bytes
        if lacks_room or self._requests >= settings.max_queue_requests:
            raise OverloadedError("queue_full")

    def _check_json_size(self, body: bytearray) -> None:
        """Raises for too many values: 16 MB of `[],` takes seconds and 400 MB to parse."""
        pairs = max(self._settings.max_evaluate_pairs, self._settings.max_batch_pairs)
        most = VALUES_PER_PAIR * pairs
        if _has_more_values(body, most):
            raise InvalidInputError("too_many_json_values", limit=most)

    async def _read(self, receive: Receive, body: bytearray) -> None:
        seconds = self._settings.upload_seconds
        try:
            async with asyncio.timeout(seconds):
                while True:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise ClientDisconnect
                    chunk = message.get("body", b"")
                    self._check_room(len(body) + len(chunk), held=len(body))
                    body += chunk
                    self._bytes += len(chunk)
                    if not message.get("more_body"):
                        return
        except TimeoutError:
            raise InvalidInputError("body_too_slow", seconds=seconds) from None

    @contextmanager
    def _in_queue(self) -> Iterator[None]:
        self._requests += 1
        metrics.QUEUE_DEPTH.inc()
        try:
            yield
        finally:
            self._requests -= 1
            metrics.QUEUE_DEPTH.dec()

    async def _run_while_wanted(
        self, scope: Scope, body: bytes, receive: Receive, send: Send
    ) -> None:
        """Passes the request on, and cancels it if its client disconnects."""
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def cancel_when_client_leaves() -> None:
            await receive()  # after the body, the only message is the disconnection
            work.cancel()

        work = asyncio.ensure_future(self.app(scope, replay, send))
        watcher = asyncio.create_task(cancel_when_client_leaves())
        try:
            await work
        except asyncio.CancelledError:
            if not watcher.done():  # cancelled from outside, by a shutdown that ran out of time
                raise UnavailableError("service_stopped") from None
        finally:
            watcher.cancel()


def _has_more_values(json: bytearray, most: int) -> bool:
    """Whether the JSON has over `most` values, by its commas and brackets outside strings."""

    def count(text: bytes | bytearray) -> int:
        return sum(text.count(mark) for mark in b",[{")

    if len(json) <= most or count(json) <= most:
        return False
    unescaped = bytes(json.replace(b"\\\\", b"").replace(b'\\"', b""))
    # Every other part is the inside of a string. If the split stops early, the rest counts whole.
    return count(b"".join(unescaped.split(b'"', 2 * most)[::2])) > most
