"""Gets a refusal to a client that is still sending.

Closing a socket with unread input resets it, and a client that writes its whole request before it
reads, as urllib does, then loses the answer. So the rest of the request is read and thrown away.
"""

import asyncio
import json
from contextlib import suppress

import h11
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from samesense.api.failures import failure_content
from samesense.errors import TooLargeError

DISCARD_SECONDS = 30
SILENCE_SECONDS = 5
MAX_HEADER_BYTES = 64 * 1024


class HttpProtocol(H11Protocol):
    """uvicorn's h11 protocol, with our own refusal for headers that are too large.

    Its faster httptools sets no limit on headers, and drops the body after `Upgrade: h2c`.
    """

    def data_received(self, data: bytes) -> None:
        """Throws away whatever follows a malformed request."""
        if self.conn.their_state is not h11.ERROR:
            super().data_received(data)

    def send_400_response(self, msg: str) -> None:
        """Answers 431 instead if the fault is the size of the headers."""
        unparsed, _ = self.conn.trailing_data
        if self.conn.our_state is not h11.IDLE or len(unparsed) <= MAX_HEADER_BYTES:
            super().send_400_response(msg)
            return
        body = json.dumps(
            failure_content(TooLargeError("headers_too_large", limit=MAX_HEADER_BYTES))
        )
        self.transport.write(
            "HTTP/1.1 431 Request Header Fields Too Large\r\ncontent-type: application/json\r\n"
            f"connection: close\r\ncontent-length: {len(body)}\r\n\r\n{body}".encode()
        )
        self.loop.call_later(SILENCE_SECONDS, self.transport.close)

    def _unsupported_upgrade_warning(self) -> None:
        """Java's client offers HTTP/2 with every request. Declining is not worth a log line."""


class DiscardUnreadBody:
    """Middleware that sends an early answer at once, but ends it only after the request."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread = scope["type"] == "http"

        async def read() -> Message:
            nonlocal unread
            message = await receive()
            unread = message.get("more_body", False)
            return message

        async def answer(message: Message) -> None:
            if unread and message["type"] == "http.response.body" and not message.get("more_body"):
                await send({**message, "more_body": True})
                with suppress(TimeoutError):
                    async with asyncio.timeout(DISCARD_SECONDS):
                        while unread:
                            async with asyncio.timeout(SILENCE_SECONDS):
                                await read()
                message = {"type": "http.response.body"}
            await send(message)

        await self.app(scope, read, answer)
