"""The route that shows how a sheet would be read, before any work is done on it."""

from typing import Annotated

from fastapi import APIRouter, File, Request, Response

from samesense.api.forms import Points, SheetForm, pasted
from samesense.api.responses import documented_errors, result_response
from samesense.api.running import run_job
from samesense.api.service import service_of
from samesense.api.similarity import EXAMPLE_TABLE
from samesense.jobs import preview
from samesense.jobs.options import PreviewOptions

router = APIRouter(tags=["Sheets"], responses=documented_errors())


class PreviewForm(PreviewOptions, SheetForm):
    """Any sheet, with the options of the job that it is meant for."""

    text: str | None = pasted(EXAMPLE_TABLE)
    points: Points = ()


@router.post("/preview", response_model=preview.Preview, summary="See how a sheet is read")
async def preview_file(form: Annotated[PreviewForm, File()], request: Request) -> Response:
    """The first rows and the chosen columns. What is unclear is a `problem`, and no error."""
    setting = "max_duplicate_texts" if form.holds == "texts" else "max_evaluate_pairs"
    limits = service_of(request).upload_limits(setting)
    return await run_job(
        request, lambda context: result_response(preview.run(form.source(limits), form, context))
    )
