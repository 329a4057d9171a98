"""Runs a job for a request, and tells its progress to a client that asks for it."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from fastapi import Request, Response
from starlette.types import Receive, Scope, Send

from samesense.api.responses import error_response, json_response
from samesense.api.service import service_of
from samesense.errors import SameSenseError, UnavailableError
from samesense.jobs.context import JobContext

LINES = "application/x-ndjson"
TICK_SECONDS = 0.5


async def run_job(
    request: Request, job: Callable[[JobContext], Response], *, is_long: bool = False
) -> Response:
    """Calls `job` on another thread, and cancels it if the client leaves.

    `is_long` is for a job that holds its whole input in memory. Few of those run at once.
    """
    scheduler = service_of(request).scheduler
    context = scheduler.new_context(is_long=is_long)
    answer = partial(scheduler.run, partial(job, context), context)
    if LINES in request.headers.get("accept", ""):
        return _ProgressResponse(answer, context)
    return await answer()


class _ProgressResponse(Response):
    """A line of progress at each tick, which also shows that the server lives; then the answer."""

    def __init__(self, answer: Callable[[], Awaitable[Response]], context: JobContext) -> None:
        super().__init__()
        self._answer, self._context = answer, context

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_line(content: Response, more: bool) -> None:
            line = bytes(content.body) + b"\n"
            await send({"type": "http.response.body", "body": line, "more_body": more})

        # The second header stops nginx from holding the lines back.
        headers = [(b"content-type", LINES.encode()), (b"x-accel-buffering", b"no")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        task = asyncio.ensure_future(self._answer())
        try:
            while not task.done():
                progress = self._context.progress._asdict()
                await send_line(json_response({"progress": progress}), more=True)
                await asyncio.wait([task], timeout=TICK_SECONDS)
            answer = task.result()
        except SameSenseError as error:  # the status is sent, so only a line can tell of it
            answer = error_response(error)
        except asyncio.CancelledError:
            answer = error_response(UnavailableError("service_stopped"))
        finally:
            task.cancel()
        await send_line(answer, more=False)
