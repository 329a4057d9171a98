"""The route that shows how a sheet would be read, before any work is done on it."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, File, Request, Response
from pydantic import Field

from samesense.api.forms import (
    CheckFields,
    LabelFields,
    PairFields,
    SheetForm,
    pasted,
    single_column,
)
from samesense.api.progress import Progress, with_progress
from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import Closed
from samesense.api.service import service_of
from samesense.api.settings import ServerSettings
from samesense.api.sheets import EXAMPLE_PAIRS
from samesense.api.uploads import bounded
from samesense.errors import SameSenseError
from samesense.tables import columns
from samesense.tables.answers import open_answers
from samesense.tables.pairs import open_table
from samesense.tables.preview import Preview, preview
from samesense.tables.records import cell_text
from samesense.tables.texts import only_column, open_texts

ROWS_SHOWN = 5
LONGEST_CELL = 200

router = APIRouter(tags=["Sheets"], responses=documented_errors())


class PreviewForm(SheetForm, PairFields, CheckFields, LabelFields):
    text: str | None = pasted(EXAMPLE_PAIRS)
    holds: Literal["pairs", "answers", "texts"] = Field(
        default="pairs", description="What a row is."
    )
    labelled: bool = Field(default=False, description="Also look for a column of labels.")
    column: list[str] = single_column("For `texts`, their column.")


class Column(Closed):
    name: str = Field(description="Blank if the sheet gives it none.")
    value: str = Field(description="What a field such as `a_column` takes to choose it.")


class PreviewAnswer(Closed):
    problem: str | None = Field(description="What the job would be refused for.")
    sheets: list[str] = Field(description="Those of a workbook.")
    sheet: str | None
    columns: list[Column]
    chosen: dict[str, list[str]] = Field(description="For each role, its columns' values.")
    rows: list[list[str]] = Field(description=f"The first {ROWS_SHOWN}, with long cells cut.")
    count: int | None
    warnings: list[str]


@router.post("/preview", response_model=PreviewAnswer, summary="See how a sheet is read")
async def preview_file(form: Annotated[PreviewForm, File()], request: Request) -> Response:
    """The first rows and the chosen columns. What is unclear is a `problem`, and no error."""
    service = service_of(request)

    async def work(progress: Progress) -> Response:
        return await service.scheduler.beside(lambda: _answer(form, service.settings, progress))

    return await with_progress(request, work)


def _answer(form: PreviewForm, settings: ServerSettings, progress: Progress) -> Response:
    found, count = _preview(form, settings), None
    if form.labelled:
        found.choose_labels(form.gold_column, prefer_yes_no=form.holds == "answers")
    if found.rows:
        try:
            count = sum(1 for _ in bounded(found.rows, settings, progress))
        except SameSenseError as error:
            found.problem = str(error)
    sheet = found.sheet
    names, sample = (sheet.names, sheet.sample[:ROWS_SHOWN]) if sheet else ([], [])
    is_named = sheet and sheet.header.written
    return json_response(
        {
            "problem": found.problem,
            "sheets": found.tabs,
            "sheet": sheet and sheet.tab,
            "columns": [
                {"name": _cut(name) if is_named else "", "value": value}
                for name, value in zip(names, columns.handles(names), strict=True)
            ],
            "chosen": found.chosen,
            "rows": [
                [_cut(cell) for cell in (row.cells + [None] * len(names))[: len(names)]]
                for row in sample
            ],
            "count": count,
            "warnings": sheet.warnings if sheet else [],
        }
    )


def _preview(form: PreviewForm, settings: ServerSettings) -> Preview:
    (file, name), options, limit = form.source(), form.read_options(), settings.max_evaluate_pairs
    readers: list[Any]
    if form.holds == "pairs":
        readers = [partial(open_table, file, name, options, limit)]
    elif form.holds == "texts":
        column, limit = only_column(form.column, "column"), settings.max_duplicate_texts
        readers = [partial(open_texts, file, name, options, column, limit)]
    else:
        given = form.answer_options() if form.labelled else form.check_options()
        # The answers' column can be shown while the model answer is still to be typed.
        readers = [
            partial(open_answers, file, name, options, each, limit)
            for each in (given, replace(given, references=("?",)))
        ]
    return preview(file, name, options, readers, limit, may_be_list=form.holds != "pairs")


def _cut(cell: object) -> str:
    text = cell_text(cell)
    return text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"
