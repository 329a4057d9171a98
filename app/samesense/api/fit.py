"""The route that fits a profile on an uploaded sheet. The profile goes back, and is not kept."""

from typing import Annotated

from fastapi import APIRouter, File, Request, Response

from samesense.api.downloads import SheetInMemory, download
from samesense.api.evaluate import EXAMPLE_TABLE
from samesense.api.forms import OtherUpload, SheetForm, other_source, pasted
from samesense.api.responses import documented_errors, result_response, with_files
from samesense.api.running import run_job
from samesense.api.service import service_of
from samesense.jobs.context import JobContext
from samesense.jobs.fit import job as fit_job
from samesense.jobs.fit import suggesting
from samesense.jobs.options import FitOptions

router = APIRouter(tags=["Evaluate"], responses=documented_errors())


class FitForm(FitOptions, SheetForm):
    """A labelled sheet, a glossary, or both."""

    text: str | None = pasted(EXAMPLE_TABLE)
    glossary: OtherUpload = None
    """A table of terms, with the columns a, b and same."""


@router.post(
    "/fit",
    response_model=with_files(fit_job.FitResult) | with_files(suggesting.Suggestion),
    summary="Fit a profile on a labelled sheet",
)
async def fit_file(form: Annotated[FitForm, File()], request: Request) -> Response:
    """As `samesense fit`. The file that comes back is the profile, or the rows to label."""
    limits = service_of(request).upload_limits()

    def job(context: JobContext) -> Response:
        glossary = other_source(form.glossary, "glossary", limits) if form.glossary else None
        start = fit_job.starting_profile(form.task, glossary)
        if form.suggest:
            source, sheet = form.source(limits), SheetInMemory()
            suggestion = suggesting.run(source, start, form, sheet, context)
            return result_response(suggestion, files=[sheet.download(source.name, "to-label")])
        labels = form.source(limits) if form.file or form.text or not glossary else None
        fitted, result = fit_job.run(labels, start, form, context)
        file = download(labels.name if labels else "", "profile.json", fitted.profile.to_json())
        return result_response(result, files=[file])

    return await run_job(request, job, is_long=True)
