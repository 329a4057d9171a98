"""The routes that grade a method against pairs with known answers."""

from functools import partial
from typing import Annotated, Any, NotRequired

from fastapi import APIRouter, File, Request, Response
from pydantic import BaseModel, Field, StrictBool, StrictFloat, StrictStr

from samesense.api import forms
from samesense.api.progress import Progress, with_progress
from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import PairChoice, example, one_message
from samesense.api.service import check_pair_count, service_of
from samesense.api.sheets import Run, SheetJob, comparing, run_each
from samesense.api.similarity import options_of
from samesense.api.uploads import Download, download, profile_of, read_labels
from samesense.core.options import DEFAULT_METHOD, Task
from samesense.errors import InvalidInputError
from samesense.jobs.check import AnswerCase
from samesense.jobs.evaluate.answer import Answer
from samesense.jobs.evaluate.grading import check_precision, grade
from samesense.jobs.evaluate.report import render_report
from samesense.jobs.evaluate.scored import as_graded
from samesense.tables.gold import GoldSet, from_rows

EXAMPLE_ROWS = (
    ("She bought a bike.", "She bought a bicycle.", 5),
    ("The shop opens early.", "The shop opens early on most days.", 4),
    ("Refunds take 5 days.", "A refund takes 15 days.", 3),
    ("The train was late.", "The station was crowded.", 1),
    ("Snow fell overnight.", "He plays the violin.", 0),
)
EXAMPLE_CSV = "a,b,gold\n" + "".join(f"{a},{b},{gold}\n" for a, b, gold in EXAMPLE_ROWS)

router = APIRouter(tags=["Evaluate"], responses=documented_errors())


class GoldPair(BaseModel):
    a: str
    b: str
    gold: Annotated[
        StrictBool | StrictFloat | StrictStr,
        one_message("Give a number, true or false, yes or no, or a verdict's name"),
    ]
    dataset: str | None = None


class Grading(BaseModel):
    precision: float | None = forms.optional(
        "With yes/no gold, also find the threshold that reaches this precision.", gt=0, le=1
    )
    worst: int = Field(default=10, ge=0, le=100, description="How many of the worst pairs to list.")


class EvaluateRequest(Grading, PairChoice):
    model_config = example(pairs=[{"a": a, "b": b, "gold": gold} for a, b, gold in EXAMPLE_ROWS])

    pairs: list[GoldPair] = Field(min_length=1, fail_fast=True)


class EvaluateForm(
    forms.SheetForm,
    forms.ProfileForm,
    forms.MethodFields,
    forms.PairFields,
    forms.AnswerFields,
    forms.LabelFields,
    Grading,
):
    text: str | None = forms.pasted(EXAMPLE_CSV)
    task: Task | None = forms.optional("What `same` asks, or `answer` to grade the check.")
    dataset_column: str | None = forms.optional("Groups the pairs into data sets.")
    report: bool = Field(default=False, description="Adds `files`: the scored sheet and a report.")


class FileAnswer(Answer):
    files: NotRequired[list[Download]]


@router.post("/evaluate", response_model=Answer, summary="Grade a method on labelled pairs")
async def evaluate(body: EvaluateRequest, request: Request) -> Response:
    """Gold may be graded on any scale, yes/no, or verdict names. An undefined figure is null."""
    service = service_of(request)
    limit = service.settings.max_evaluate_pairs
    check_pair_count(len(body.pairs), limit, "SAMESENSE_MAX_EVALUATE_PAIRS")
    rows = ((pair.a, pair.b, pair.gold, pair.dataset) for pair in body.pairs)
    gold = await service.scheduler.beside(lambda: from_rows(rows))
    gold.check_lengths(service.settings.max_text_chars)
    check_precision(gold, body.precision)
    options = options_of(body, service)
    outcomes = await service.scheduler.compare_each(gold.texts, **options)

    def answer() -> Response:
        engine = service.scheduler.engine
        signature = engine.signature(body.method, body.word_similarity, options["profile"])
        return json_response(_grade(gold, outcomes, signature, body))

    return await service.scheduler.beside(answer)


@router.post("/evaluate/file", response_model=FileAnswer, summary="Grade a method on a file")
async def evaluate_file(form: Annotated[EvaluateForm, File()], request: Request) -> Response:
    """As `/evaluate`, with the pairs in an upload named `file`."""
    service = service_of(request)
    scheduler, profile = service.scheduler, await profile_of(form, service)
    answers = form.answer_options() if form.task is Task.ANSWER else None
    if answers and (form.method is not DEFAULT_METHOD or form.word_similarity):
        raise InvalidInputError("Answers are checked in one way only. Leave out the method.")
    run: Run = (
        partial(scheduler.check_each, profile=profile)
        if answers
        else comparing(service, form, form.task, profile)
    )

    async def work(progress: Progress) -> Response:
        gold = await scheduler.beside(lambda: read_labels(form, service.settings, answers))
        check_precision(gold, form.precision)
        labelled: list[Any] = [
            AnswerCase(p.a, p.references, p.question, (), ()) if answers else (p.a, p.b)
            for p in gold.pairs
        ]
        job = None
        if form.report:  # the rows without a label come back scored too
            job = await scheduler.beside(lambda: SheetJob.read(form, answers, service, progress))
        found = await run_each(labelled + (job.items() if job else []), run, progress)

        def answer() -> Response:
            progress.begin("writing")
            signature = scheduler.engine.signature(form.method, form.word_similarity, profile)
            graded = _grade(gold, [as_graded(found[item]) for item in labelled], signature, form)
            if not job:
                return json_response(graded)
            report = render_report(job.name or "the table", {graded["method"]: graded}, [])
            sheet = job.download(job.outcomes(found), progress)
            files = [sheet, download(job.name, "report.html", report)]
            return json_response({**graded, "files": files})

        return await scheduler.beside(answer)

    return await with_progress(request, work)


def _grade(gold: GoldSet, outcomes: list[Any], signature: str, choice: Grading) -> Answer:
    return grade(gold, outcomes, signature, precision=choice.precision, worst=choice.worst).answer
