"""The routes that describe the service itself."""

from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from samesense.api.metrics import render
from samesense.api.responses import documented_errors, result_response
from samesense.api.service import service_of
from samesense.core.options import DEFAULT_METHOD, MethodName, WordSimilarity
from samesense.core.serialising import Serialisable
from samesense.core.version import __version__
from samesense.errors import UnavailableError
from samesense.methods.table import METHODS
from samesense.settings import Settings

# The documents' limits are left out: a client cannot tell them from a file's size.
LIMITS = [
    name for name in Settings.model_fields if name.startswith("max_") and "document" not in name
]

router = APIRouter(tags=["Service"], responses=documented_errors(503))


@dataclass(frozen=True)
class Health(Serialisable):
    """The service can score."""

    status: Literal["ok"] = "ok"


@dataclass(frozen=True)
class MethodInfo(Serialisable):
    """One way to score."""

    name: MethodName
    summary: str
    gives_verdict: bool
    takes_word_similarity: bool
    available: bool = True
    """The service answers only once every method can score."""


@dataclass(frozen=True)
class Info(Serialisable):
    """What this server offers."""

    version: str
    default_method: MethodName
    methods: list[MethodInfo]
    word_similarities: list[WordSimilarity]
    limits: dict[str, int]
    """By the name of their setting, such as `max_text_chars`."""
    profiles: list[str]
    key_required: bool


@router.get("/health", response_model=Health, summary="Is the service ready?")
@router.head("/health", include_in_schema=False)
async def health(request: Request) -> Response:
    """200 only when it can score. Needs no key and never waits in the queue."""
    if not service_of(request).scheduler.alive:
        raise UnavailableError("engine_stopped")
    return result_response(Health())


@router.get("/info", response_model=Info, summary="Version, methods and limits")
async def info(request: Request) -> Response:
    """Needs no key, and says whether the other routes do."""
    service = service_of(request)
    methods = [
        MethodInfo(name, method.summary, method.gives_verdict, method.takes_word_similarity)
        for name, method in METHODS.items()
    ]
    return result_response(
        Info(
            version=__version__,
            default_method=DEFAULT_METHOD,
            methods=methods,
            word_similarities=list(WordSimilarity),
            limits={name: getattr(service.settings, name) for name in LIMITS},
            profiles=service.profiles.names(),
            key_required=service.settings.api_key is not None,
        )
    )


@router.get(
    "/metrics",
    responses={200: {"content": {"text/plain": {}}}, **documented_errors(401)},
    summary="Prometheus metrics",
)
async def metrics() -> PlainTextResponse:
    """Requests, latency, queue depth and cache hits, added up over all workers."""
    return PlainTextResponse(render(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
