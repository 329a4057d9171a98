"""The routes that grade a method against pairs with known answers."""

from typing import Annotated, NotRequired

from fastapi import APIRouter, File, Request, Response
from pydantic import BaseModel, Field, StrictBool, StrictFloat, StrictStr
from typing_extensions import TypedDict

from samesense.api.downloads import Download, SheetInMemory, download
from samesense.api.forms import ProfileForm, SheetForm, pasted
from samesense.api.responses import documented_errors, json_response
from samesense.api.running import run_job
from samesense.api.schemas import Body, example, one_message
from samesense.api.service import service_of
from samesense.api.wording import reworded
from samesense.core.messages import Message
from samesense.jobs.context import JobContext
from samesense.jobs.evaluate import job as evaluate_job
from samesense.jobs.evaluate.figures import MethodFigures, MethodGap
from samesense.jobs.options import CompareOptions, EvaluateOptions, GradingOptions
from samesense.tables.gold import from_rows

EXAMPLE_ROWS = (
    ("She bought a bike.", "She bought a bicycle.", 5),
    ("The shop opens early.", "The shop opens early on most days.", 4),
    ("Refunds take 5 days.", "A refund takes 15 days.", 3),
    ("The train was late.", "The station was crowded.", 1),
    ("Snow fell overnight.", "He plays the violin.", 0),
)
EXAMPLE_TABLE = "a,b,gold\n" + "".join(f"{a},{b},{gold}\n" for a, b, gold in EXAMPLE_ROWS)

router = APIRouter(tags=["Evaluate"], responses=documented_errors())


class GoldPair(BaseModel):
    """Two texts and their label."""

    a: str
    b: str
    gold: Annotated[
        StrictBool | StrictFloat | StrictStr,
        one_message(Message("bad_gold_type")),
    ]
    dataset: str | None = None


class EvaluateRequest(GradingOptions, CompareOptions, Body):
    """Labelled pairs."""

    model_config = example(
        pairs=[{"a": a, "b": b, "gold": gold} for a, b, gold in EXAMPLE_ROWS], method="hybrid"
    )

    pairs: list[GoldPair] = Field(min_length=1, fail_fast=True)


class EvaluateForm(EvaluateOptions, ProfileForm, SheetForm):
    """A labelled sheet."""

    text: str | None = pasted(EXAMPLE_TABLE)
    report: bool = False
    """Adds `files`: the scored sheet and a report."""
    mistakes: bool = False
    """With yes/no labels, adds a last one of `files`: every wrong row."""


class OneMethod(MethodFigures):
    """The figures for one method."""

    files: NotRequired[list[Download]]


class SeveralMethods(TypedDict):
    """The figures for each method, and whether their differences are more than chance."""

    methods: dict[str, MethodFigures]
    gaps: list[MethodGap]
    files: NotRequired[list[Download]]


@router.post("/evaluate", response_model=MethodFigures, summary="Grade a method on labelled pairs")
async def evaluate(body: EvaluateRequest, request: Request) -> Response:
    """Gold may be graded on any scale, yes/no, or verdict names. An undefined figure is null."""
    service = service_of(request)
    service.check_count(len(body.pairs), "pairs", "max_evaluate_pairs")
    profile = service.profiles.get(body.profile)
    fields = body.model_dump(include=set(EvaluateOptions.model_fields))
    options = EvaluateOptions.of(**fields | {"method": [body.method]})

    def job(context: JobContext) -> Response:
        gold = from_rows((pair.a, pair.b, pair.gold, pair.dataset) for pair in body.pairs)
        result = evaluate_job.run(gold, options, profile, context)
        return json_response(result.to_dict())

    return await run_job(request, job)


@router.post(
    "/evaluate/file", response_model=OneMethod | SeveralMethods, summary="Grade methods on a file"
)
async def evaluate_file(form: Annotated[EvaluateForm, File()], request: Request) -> Response:
    """As `samesense evaluate`, with the labelled rows in an upload named `file`."""
    service = service_of(request)
    profile = await form.load_profile(service)

    def job(context: JobContext) -> Response:
        source = form.source(service.upload_limits())
        sheet = SheetInMemory() if form.report else None
        result = evaluate_job.run(source, form, profile, context, scored=sheet)
        files = []
        if sheet:
            files.append(sheet.download(source.name, "checked" if result.of_answers else "scored"))
            files.append(download(source.name, "report.html", result.report(reworded)))
        if form.mistakes and result.has_yes_or_no:
            result.write_mistakes(mistakes := SheetInMemory())
            files.append(mistakes.download(source.name, "mistakes"))
        return json_response(result.to_dict() | ({"files": files} if files else {}))

    return await run_job(request, job)
