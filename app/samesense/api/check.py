"""The routes that check answers."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field, SkipValidation

from samesense.api.responses import documented_errors, error_fields, json_response
from samesense.api.schemas import (
    BatchFailure,
    Body,
    Closed,
    Difference,
    MinProbability,
    PairId,
    Share,
    Span,
)
from samesense.api.service import check_pair_count, service_of
from samesense.errors import SameSenseError
from samesense.jobs.check import AnswerCase

EXAMPLE: dict[str, Any] = {
    "question": "How long is the trial?",
    "references": ["The trial lasts 14 days."],
    "answer": "Two weeks.",
}

router = APIRouter(tags=["Check answers"], responses=documented_errors())


class Case(BaseModel):
    # The engine checks these, so that one bad item of a batch fails alone.
    answer: SkipValidation[str]
    references: SkipValidation[str | list[str] | None] = Field(
        default=None, description="Any one of them suffices."
    )
    question: SkipValidation[str | None] = None
    points: SkipValidation[list[str] | None] = Field(
        default=None, description="Statements that a full answer makes."
    )
    sources: SkipValidation[str | list[str] | None] = Field(
        default=None, description="Texts that must support every claim, such as retrieved passages."
    )

    def case(self) -> AnswerCase:
        return AnswerCase(self.answer, self.references, self.question, self.points, self.sources)


class CheckOptions(Body):
    min_probability: MinProbability = None


class CheckRequest(CheckOptions, Case):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [EXAMPLE]})


class BatchCase(Case):
    id: PairId = None


class CheckBatchRequest(CheckOptions):
    model_config = ConfigDict(json_schema_extra={"examples": [{"items": [{"id": 1, **EXAMPLE}]}]})

    items: list[BatchCase] = Field(fail_fast=True)


class Point(Closed):
    text: str
    covered: bool
    sure: bool
    probability: Share
    span: Span | None = Field(description="The sentence of the answer that covers it.")


class Evidence(Closed):
    source: int = Field(ge=0, description="Its index among the sources.")
    span: Span


class Claim(Closed):
    span: Span = Field(description="A sentence of the answer that states something.")
    supported: bool
    sure: bool
    probability: Share
    evidence: list[Evidence] = Field(description="The sentences that it was judged against.")


class CheckAnswer(Closed):
    passed: bool
    sure: bool = Field(description="Whether `passed` can be acted on without a look.")
    probability: Share = Field(description="That people would call the answer right.")
    reason: str
    reference: int | None = Field(description="The place of the closest reference.")
    differences: list[Difference] = Field(description="a is the answer, and b that reference.")
    points: list[Point]
    claims: list[Claim] = Field(description="Empty without sources.")
    unchecked: list[Span] = Field(
        description="Without sources, the sentences that a passing answer adds to the references."
    )
    warnings: list[str]
    signature: str


class CheckBatchResult(CheckAnswer):
    id: str | int | None


class CheckBatchAnswer(Closed):
    results: list[CheckBatchResult | BatchFailure] = Field(description="In input order.")


@router.post("/check", response_model=CheckAnswer, summary="Check an answer")
async def check(body: CheckRequest, request: Request) -> Response:
    """Whether the answer agrees with a reference, makes every point and rests on the sources."""
    service = service_of(request)
    [outcome] = await service.scheduler.check_each(
        [body.case()], service.profiles.get(body.profile), body.min_probability
    )
    if isinstance(outcome, SameSenseError):
        raise outcome
    return json_response(outcome.to_dict())


@router.post("/check/batch", response_model=CheckBatchAnswer, summary="Check many answers")
async def check_batch(body: CheckBatchRequest, request: Request) -> Response:
    """Results in input order. An item that cannot be checked gets its error in its place."""
    service = service_of(request)
    limit = service.settings.max_batch_pairs
    check_pair_count(len(body.items), limit, "SAMESENSE_MAX_BATCH_PAIRS", "items")
    outcomes = await service.scheduler.check_each(
        [item.case() for item in body.items],
        service.profiles.get(body.profile),
        body.min_probability,
    )
    results = [
        {"id": item.id}
        | (error_fields(outcome) if isinstance(outcome, SameSenseError) else outcome.to_dict())
        for item, outcome in zip(body.items, outcomes, strict=True)
    ]
    return json_response({"results": results})
