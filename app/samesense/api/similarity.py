"""The routes that compare texts."""

from typing import Any

from fastapi import APIRouter, Request, Response

from samesense.api.responses import documented_errors, error_fields, json_response
from samesense.api.schemas import (
    AlignAnswer,
    BatchAnswer,
    BatchRequest,
    PairChoice,
    PairRequest,
    SimilarityAnswer,
)
from samesense.api.service import Service, check_pair_count, service_of
from samesense.errors import SameSenseError

router = APIRouter(tags=["Compare"], responses=documented_errors())


@router.post("/similarity", response_model=SimilarityAnswer, summary="Compare two texts")
async def similarity(body: PairRequest, request: Request) -> Response:
    """How close the texts are in meaning, whether they mean the same, and what differs."""
    service = service_of(request)
    comparison = await service.scheduler.compare(body.a, body.b, **options_of(body, service))
    return json_response(comparison.to_dict())


@router.post("/align", response_model=AlignAnswer, summary="Compare two texts and link their parts")
async def align(body: PairRequest, request: Request) -> Response:
    """The answer of `/similarity`, with the links, the coverage and the terms of the score."""
    service = service_of(request)
    options = options_of(body, service)
    comparison = await service.scheduler.compare(body.a, body.b, links=True, **options)
    return json_response(comparison.to_dict(alignment=True))


@router.post("/similarity/batch", response_model=BatchAnswer, summary="Compare many pairs")
async def similarity_batch(body: BatchRequest, request: Request) -> Response:
    """Results in input order. A pair that cannot be scored gets its error in its place."""
    service = service_of(request)
    check_pair_count(len(body.pairs), service.settings.max_batch_pairs, "SAMESENSE_MAX_BATCH_PAIRS")
    outcomes = await service.scheduler.compare_each(
        [(pair.a, pair.b) for pair in body.pairs], **options_of(body, service)
    )
    results = [
        {"id": pair.id}
        | (error_fields(outcome) if isinstance(outcome, SameSenseError) else outcome.to_dict())
        for pair, outcome in zip(body.pairs, outcomes, strict=True)
    ]
    return json_response({"results": results})


def options_of(body: PairChoice, service: Service) -> dict[str, Any]:
    chosen = {name: getattr(body, name) for name in PairChoice.model_fields}
    return chosen | {"profile": service.profiles.get(body.profile)}
