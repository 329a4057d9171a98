"""The routes that compare texts: a pair, a batch, or a sheet."""

from typing import Annotated

from fastapi import APIRouter, File, Request, Response
from pydantic import BaseModel, Field, SkipValidation

from samesense.api.downloads import SheetInMemory
from samesense.api.forms import ProfileForm, SheetForm, chosen_profile, pasted
from samesense.api.responses import (
    batch_of,
    batch_response,
    documented_errors,
    result_response,
    with_files,
)
from samesense.api.running import run_job
from samesense.api.schemas import EXAMPLE_PAIR, Body, ItemId, example
from samesense.api.service import Service, service_of
from samesense.core.result import Comparison, Similarity
from samesense.jobs import score
from samesense.jobs.context import JobContext
from samesense.jobs.options import CompareOptions, ScoreOptions
from samesense.jobs.runner import TableResult
from samesense.judge.profile import Profile

EXAMPLE_TABLE = (
    "a,b\nRefunds take 5 days.,A refund takes 15 days.\nIt opens at 3 pm.,It opens at 15:00.\n"
)

router = APIRouter(tags=["Compare"], responses=documented_errors())


class PairRequest(CompareOptions, Body):
    """Two texts."""

    model_config = example(**EXAMPLE_PAIR, method="hybrid")

    a: str
    b: str
    profile_file: str | None = None
    """The content of a profile's file, in place of a named profile."""

    async def load_profile(self, service: Service) -> Profile:
        """The profile that was sent, the named one, or the default."""
        content = None if self.profile_file is None else self.profile_file.encode(errors="replace")
        return await chosen_profile(service, self.profile, content)


class BatchPair(BaseModel):
    """Two texts, and an id that comes back with their result."""

    id: ItemId | None = None
    # The engine checks these, so that one null from a table's empty cell fails only its own pair.
    a: SkipValidation[str]
    b: SkipValidation[str]


class BatchRequest(CompareOptions, Body):
    """Many pairs."""

    model_config = example(
        pairs=[
            {"id": "refund", **EXAMPLE_PAIR},
            {"id": "bike", "a": "She bought a bike.", "b": "She bought a bicycle."},
        ],
        method="hybrid",
    )

    pairs: list[BatchPair] = Field(fail_fast=True)


class ScoreForm(ScoreOptions, ProfileForm, SheetForm):
    """A sheet of pairs."""

    text: str | None = pasted(EXAMPLE_TABLE)


@router.post("/similarity", response_model=Similarity, summary="Compare two texts")
async def similarity(body: PairRequest, request: Request) -> Response:
    """How close the texts are in meaning, whether they mean the same, and what differs."""
    service = service_of(request)
    work = score.Comparing.of(body, await body.load_profile(service))
    return result_response(await service.scheduler.one(work, (body.a, body.b)), Similarity)


@router.post("/align", response_model=Comparison, summary="Compare two texts and link their parts")
async def align(body: PairRequest, request: Request) -> Response:
    """The answer of `/similarity`, with the links, the coverage and the terms of the score."""
    service = service_of(request)
    work = score.Comparing.of(body, await body.load_profile(service), links=True)
    return result_response(await service.scheduler.one(work, (body.a, body.b)))


@router.post("/similarity/batch", response_model=batch_of(Similarity), summary="Compare many pairs")
async def similarity_batch(body: BatchRequest, request: Request) -> Response:
    """Results in input order. A pair that cannot be scored gets its error in its place."""
    service = service_of(request)
    service.check_count(len(body.pairs), "pairs", "max_batch_pairs")
    work = score.Comparing.of(body, service.profiles.get(body.profile))
    outcomes = await service.scheduler.each(work, [(pair.a, pair.b) for pair in body.pairs])
    return batch_response([pair.id for pair in body.pairs], outcomes, Similarity)


@router.post("/similarity/file", response_model=with_files(TableResult), summary="Score a sheet")
async def score_file(form: Annotated[ScoreForm, File()], request: Request) -> Response:
    """As `samesense score`. A row that cannot be scored keeps its place, with its error."""
    service = service_of(request)
    profile = await form.load_profile(service)

    def job(context: JobContext) -> Response:
        source, sheet = form.source(service.upload_limits()), SheetInMemory()
        result = score.run(source, form, profile, sheet, context)
        return result_response(result, files=[sheet.download(source.name, "scored")])

    return await run_job(request, job)
