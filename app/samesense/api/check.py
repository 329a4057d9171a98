"""The routes that check answers: one, a batch, or a sheet."""

from typing import Annotated, Any

from fastapi import APIRouter, File, Request, Response
from pydantic import BaseModel, Field, SkipValidation

from samesense.api.downloads import SheetInMemory
from samesense.api.forms import Points, ProfileForm, SheetForm, pasted
from samesense.api.responses import (
    batch_of,
    batch_response,
    documented_errors,
    result_response,
    with_files,
)
from samesense.api.running import run_job
from samesense.api.schemas import Body, ItemId, MinProbability, example
from samesense.api.service import service_of
from samesense.jobs.check import AnswerCase, Check
from samesense.jobs.check import job as check_job
from samesense.jobs.context import JobContext
from samesense.jobs.options import CheckOptions

EXAMPLE: dict[str, Any] = {
    "question": "How long is the trial?",
    "references": ["The trial lasts 14 days."],
    "answer": "Two weeks.",
}
EXAMPLE_TABLE = "question,reference,answer\nHow long is the trial?,14 days,Two weeks.\n"

router = APIRouter(tags=["Check answers"], responses=documented_errors())


class CaseFields(BaseModel):
    """An answer, and what it is checked against."""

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
        """As the job takes it."""
        return AnswerCase(self.answer, self.references, self.question, self.points, self.sources)


class CheckRequest(Body, CaseFields):
    """One answer."""

    model_config = example(**EXAMPLE)

    min_probability: MinProbability = None


class BatchCase(CaseFields):
    """An answer, and an id that comes back with its result."""

    id: ItemId | None = None


class CheckBatchRequest(Body):
    """Many answers."""

    model_config = example(items=[{"id": 1, **EXAMPLE}])

    items: list[BatchCase] = Field(fail_fast=True)
    min_probability: MinProbability = None


class CheckForm(CheckOptions, ProfileForm, SheetForm):
    """A sheet of answers."""

    text: str | None = pasted(EXAMPLE_TABLE)
    points: Points = ()


@router.post("/check", response_model=Check, summary="Check an answer")
async def check(body: CheckRequest, request: Request) -> Response:
    """Whether the answer agrees with a reference, makes every point and rests on the sources."""
    service = service_of(request)
    work = check_job.Checking(service.profiles.get(body.profile), body.min_probability)
    return result_response(await service.scheduler.one(work, body.case()))


@router.post("/check/batch", response_model=batch_of(Check), summary="Check many answers")
async def check_batch(body: CheckBatchRequest, request: Request) -> Response:
    """Results in input order. An item that cannot be checked gets its error in its place."""
    service = service_of(request)
    service.check_count(len(body.items), "items", "max_batch_pairs")
    work = check_job.Checking(service.profiles.get(body.profile), body.min_probability)
    outcomes = await service.scheduler.each(work, [item.case() for item in body.items])
    return batch_response([item.id for item in body.items], outcomes, Check)


@router.post(
    "/check/file", response_model=with_files(check_job.CheckResult), summary="Check a sheet"
)
async def check_file(form: Annotated[CheckForm, File()], request: Request) -> Response:
    """As `samesense check`. A row that cannot be checked keeps its place, with the reason."""
    service = service_of(request)
    profile = await form.load_profile(service)

    def job(context: JobContext) -> Response:
        source, sheet = form.source(service.upload_limits()), SheetInMemory()
        result = check_job.run(source, form, profile, sheet, context)
        return result_response(result, files=[sheet.download(source.name, "checked")])

    return await run_job(request, job)
