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

SMALL_BODY_BYTES = 64 * 1024  # large bodies cannot crowd these out
VALUES_PER_PAIR = 25


class Admission:
    """A request holds its bytes as they come, and a place from its body's end to its answer."""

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

    def _check_json_size(self, body: bytearray) -> None:
        """16 MB of `[],` would hold the event loop for seconds and take 400 MB to parse."""
        pairs = max(self._settings.max_evaluate_pairs, self._settings.max_batch_pairs)
        if _has_more_values(body, most := VALUES_PER_PAIR * pairs):
            raise InvalidInputError(
                f"The body has over {most:,} JSON values, or is nested too deeply. "
                "Send fewer pairs, with only the fields that /docs lists."
            )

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
                raise UnavailableError(
                    "The service had to stop before this was done. Send it again."
                ) from None
        finally:
            watcher.cancel()


def _has_more_values(json: bytearray, most: int) -> bool:
    """Counts, without parsing, the marks outside strings that come before a value."""

    def count(text: bytes | bytearray) -> int:
        return sum(text.count(mark) for mark in b",[{")

    if len(json) <= most or count(json) <= most:
        return False
    unescaped = bytes(json.replace(b"\\\\", b"").replace(b'\\"', b""))
    # Every other part is the inside of a string. If the split stops early, the rest counts whole.
    return count(b"".join(unescaped.split(b'"', 2 * most)[::2])) > most
