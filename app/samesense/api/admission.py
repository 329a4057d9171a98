"""The bounded queue: which requests get in, and dropping those whose client has left."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samesense.api import metrics
from samesense.api.responses import error_response
from samesense.api.settings import ServerSettings
from samesense.errors import InvalidInputError, OverloadedError, SameSenseError, TooLargeError

SMALL_BODY_BYTES = 64 * 1024  # large bodies cannot crowd these out


class Admission:
    """A POST holds its place from the end of its body to its answer, and its bytes as they come."""

    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self.app = app
        self._settings = settings
        self._requests = 0
        self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            await self.app(scope, receive, send)
            return
        body = bytearray()
        try:
            self._check_room(int(dict(scope["headers"]).get(b"content-length", 0)), held=0)
            await self._read(receive, body)
            with self._place():
                await self._run_while_wanted(scope, bytes(body), receive, send)
        except SameSenseError as refusal:
            await error_response(refusal)(scope, receive, send)
        except ClientDisconnect:
            pass
        finally:
            self._bytes -= len(body)

    def _check_room(self, size: int, held: int) -> None:
        settings = self._settings
        if size > settings.max_body_bytes:
            raise TooLargeError(
                f"The body is over the limit of {settings.max_body_bytes:,} bytes. "
                "Send it in parts, or raise SAMESENSE_MAX_BODY_BYTES."
            )
        others = self._bytes - held
        crowded = size > SMALL_BODY_BYTES and others and others + size > settings.max_queue_bytes
        if crowded or self._requests >= settings.max_queue_requests:
            raise OverloadedError("The queue is full. Try again in a second, or add workers.")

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
            raise InvalidInputError(
                f"The body did not arrive within {seconds} s. "
                "Send it again, or raise SAMESENSE_UPLOAD_SECONDS."
            ) from None

    @contextmanager
    def _place(self) -> Iterator[None]:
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
                raise
        finally:
            watcher.cancel()
