"""The route that puts a person's corrections into a sheet that another route sent back."""

from typing import Annotated

from fastapi import APIRouter, File, Request, Response
from pydantic import Field, FiniteFloat, Json, NonNegativeInt, StrictBool, StrictInt, WithJsonSchema
from typing_extensions import TypedDict

from samesense.api.downloads import Download, SheetInMemory
from samesense.api.forms import SheetForm, pasted
from samesense.api.responses import documented_errors, json_response
from samesense.api.running import run_job
from samesense.api.schemas import one_message
from samesense.api.service import service_of
from samesense.core.messages import Message
from samesense.jobs import corrections
from samesense.jobs.context import JobContext
from samesense.tables.records import MOST_COLUMNS

Cells = Annotated[
    dict[str, StrictBool | StrictInt | str | FiniteFloat | list[str] | None],
    Field(max_length=MOST_COLUMNS),
]

router = APIRouter(tags=["Sheets"], responses=documented_errors())


class CorrectionsForm(SheetForm):
    """A sheet that a job has written, and the cells to change in it."""

    text: str | None = pasted("text,keep\nWhere is my order?,true\nwhere's my order,true\n")
    changes: Annotated[
        Json[dict[NonNegativeInt, Cells]],
        one_message(Message("bad_changes")),
        WithJsonSchema({"type": "string", "examples": ['{"1": {"keep": false}}']}),
    ]
    """JSON: for a row's index, counted from 0 below the header, its new cells by their columns."""


class Corrected(TypedDict):
    """The corrected sheet."""

    files: list[Download]


@router.post("/corrections", response_model=Corrected, summary="Correct cells of a result")
async def correct(form: Annotated[CorrectionsForm, File()], request: Request) -> Response:
    """Nothing is judged again, and nothing is kept."""
    service = service_of(request)
    settings = "max_evaluate_pairs", "max_duplicate_texts"
    limits = service.upload_limits(max(settings, key=lambda name: getattr(service.settings, name)))

    def job(context: JobContext) -> Response:
        source, sheet = form.source(limits), SheetInMemory()
        corrections.run(source, form.changes, sheet, context)
        return json_response({"files": [sheet.download(source.name, "corrected")]})

    return await run_job(request, job)
