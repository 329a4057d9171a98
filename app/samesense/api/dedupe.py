"""The routes that find the duplicates in a list or a sheet."""

from typing import Annotated

from fastapi import APIRouter, File, Request, Response
from pydantic import Field

from samesense.api.downloads import SheetInMemory, download
from samesense.api.forms import OtherUpload, ProfileForm, SheetForm, other_source, pasted
from samesense.api.responses import documented_errors, result_response, with_files
from samesense.api.running import run_job
from samesense.api.schemas import Body, MinProbability, example
from samesense.api.service import service_of
from samesense.jobs.context import JobContext
from samesense.jobs.dedupe import job as dedupe_job
from samesense.jobs.dedupe.groups import DuplicatesSummary, find_groups
from samesense.jobs.dedupe.result import DedupeResult
from samesense.jobs.options import DedupeOptions

EXAMPLE_TEXTS = [
    "How do I cancel my subscription?",
    "Where is my order?",
    "how can i cancel my subscription",
]

router = APIRouter(tags=["Duplicates"], responses=documented_errors())


class DuplicatesRequest(Body):
    """A list of texts."""

    model_config = example(texts=EXAMPLE_TEXTS)

    texts: list[str] = Field(fail_fast=True)
    min_probability: MinProbability = None


class DedupeForm(DedupeOptions, ProfileForm, SheetForm):
    """A sheet of texts."""

    text: str | None = pasted("\n".join(["text", *EXAMPLE_TEXTS]))
    against: OtherUpload = None
    """Find the rows that this other list already has."""


@router.post("/duplicates", response_model=DuplicatesSummary, summary="Find duplicates in a list")
async def duplicates(body: DuplicatesRequest, request: Request) -> Response:
    """Each duplicate is a duplicate of the text that is kept. Nothing is stored."""
    service = service_of(request)
    service.check_count(len(body.texts), "texts", "max_duplicate_texts")
    texts = service.scheduler.engine.validated(body.texts)
    profile = service.profiles.get(body.profile)

    def job(context: JobContext) -> Response:
        return result_response(find_groups(texts, profile, context, body.min_probability).summary())

    return await run_job(request, job, is_long=True)


@router.post(
    "/duplicates/file", response_model=with_files(DedupeResult), summary="Find a sheet's duplicates"
)
async def duplicates_file(form: Annotated[DedupeForm, File()], request: Request) -> Response:
    """As `samesense dedupe`. Every row comes back, with its group and whether to keep it."""
    service = service_of(request)
    profile = await form.load_profile(service)
    limits = service.upload_limits("max_duplicate_texts")

    def job(context: JobContext) -> Response:
        source, sheet = form.source(limits), SheetInMemory()
        against = other_source(form.against, "against", limits) if form.against else None
        result = dedupe_job.run(source, against, form, profile, sheet, context, with_cells=True)
        report = download(source.name, "report.html", result.report())
        return result_response(result, files=[sheet.download(source.name, "groups"), report])

    return await run_job(request, job, is_long=True)
