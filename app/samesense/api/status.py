"""The routes that describe the service itself."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from samesense.api.metrics import render
from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import HealthAnswer, InfoAnswer, Limits
from samesense.api.service import service_of
from samesense.core.options import DEFAULT_METHOD, WordSimilarity
from samesense.core.version import __version__
from samesense.errors import UnavailableError
from samesense.methods.table import METHODS

router = APIRouter(tags=["Service"], responses=documented_errors(503))


@router.get("/health", response_model=HealthAnswer, summary="Is the service ready?")
@router.head("/health", include_in_schema=False)
async def health(request: Request) -> Response:
    """200 only when it can score. Needs no key and never waits in the queue."""
    if not service_of(request).scheduler.alive:
        raise UnavailableError("The engine has stopped. Restart the service.")
    return json_response({"status": "ok"})


@router.get("/info", response_model=InfoAnswer, summary="Version, methods and limits")
async def info(request: Request) -> Response:
    """Needs no key, and says whether the other routes do."""
    service = service_of(request)
    methods = [
        {
            "name": name,
            "summary": method.summary,
            "available": name in service.available,
            "gives_verdict": method.gives_verdict,
            "takes_word_similarity": method.takes_word_similarity,
        }
        for name, method in METHODS.items()
    ]
    return json_response(
        {
            "version": __version__,
            "default_method": DEFAULT_METHOD,
            "methods": methods,
            "word_similarities": list(WordSimilarity),
            "limits": {name: getattr(service.settings, name) for name in Limits.model_fields},
            "profiles": service.profiles.names(),
            "key_required": service.settings.api_key is not None,
        }
    )


@router.get(
    "/metrics",
    responses={200: {"content": {"text/plain": {}}}, **documented_errors(401)},
    summary="Prometheus metrics",
)
async def metrics() -> PlainTextResponse:
    """Requests, latency, queue depth and cache hits, added up over all workers."""
    return PlainTextResponse(render(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
