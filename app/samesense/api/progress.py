"""How far a long request has got, told to a client that asks for it."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any, Literal, TypeVar

from fastapi import Request, Response
from starlette.types import Receive, Scope, Send

from samesense.api.responses import error_response, json_response
from samesense.errors import SameSenseError, UnavailableError

Item = TypeVar("Item")
Result = TypeVar("Result")
Stage = Literal["reading", "comparing", "fitting", "writing"]

LINES = "application/x-ndjson"
TICK_SECONDS = 0.5
STEP_CHARS = 12_000  # a second's work or so, which the scheduler slices further
CHARS_PER_ITEM = 20


class Progress:
    """Any thread may advance it. That raises once the client has left, and so ends the work."""

    def __init__(self) -> None:
        self.is_wanted = True
        self.begin("reading")

    def begin(self, stage: Stage, total: int | None = None) -> None:
        self.state: dict[str, object] = {"stage": stage, "done": 0, "total": total}
        self.advance(0)

    def advance(self, done: int) -> None:
        if not self.is_wanted:
            raise CancelledError
        self.state = self.state | {"done": done}

    def through(self, items: Iterable[Item]) -> Iterator[Item]:
        for done, item in enumerate(items):
            self.advance(done)
            yield item

    async def compare(
        self, items: Sequence[Item], run: Callable[[Sequence[Item]], Awaitable[list[Result]]]
    ) -> list[Result]:
        self.begin("comparing", len(items))
        results: list[Result] = []
        size = 0
        for stop, item in enumerate(items, 1):
            size += CHARS_PER_ITEM + len(str(item))
            if size >= STEP_CHARS or stop == len(items):
                results += await run(items[len(results) : stop])
                self.advance(stop)
                size = 0
        return results


Work = Callable[[Progress], Coroutine[Any, Any, Response]]


async def with_progress(request: Request, work: Work) -> Response:
    if LINES in request.headers.get("accept", ""):
        return _Lines(work)
    return await _while_wanted(work, Progress())


async def _while_wanted(work: Work, progress: Progress) -> Response:
    try:
        return await work(progress)
    except SameSenseError as error:
        return error_response(error)
    finally:
        progress.is_wanted = False


class _Lines(Response):
    """A line of progress at each tick, which also shows that the server lives; then the answer."""

    def __init__(self, work: Work) -> None:
        super().__init__()
        self._work = work

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_line(content: Response, more: bool) -> None:
            line = bytes(content.body) + b"\n"
            await send({"type": "http.response.body", "body": line, "more_body": more})

        # The second header stops nginx from holding the lines back.
        headers = [(b"content-type", LINES.encode()), (b"x-accel-buffering", b"no")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        progress = Progress()
        task = asyncio.create_task(_while_wanted(self._work, progress))
        try:
            while not task.done():
                await send_line(json_response({"progress": progress.state}), more=True)
                await asyncio.wait([task], timeout=TICK_SECONDS)
            answer = task.result()
        except asyncio.CancelledError:  # the status is sent, so only a line can tell of a shutdown
            answer = error_response(
                UnavailableError("The service had to stop before this was done. Send it again.")
            )
        finally:
            task.cancel()
        await send_line(answer, more=False)
