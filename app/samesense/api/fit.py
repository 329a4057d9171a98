"""The route that fits a profile on an uploaded sheet. The profile goes back, and is not kept."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, File, Request, Response
from pydantic import Field

from samesense.api.evaluate import EXAMPLE_CSV
from samesense.api.forms import (
    AnswerFields,
    LabelFields,
    OtherUpload,
    PairFields,
    SheetForm,
    optional,
    pasted,
)
from samesense.api.progress import Progress, with_progress
from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import Closed, Share
from samesense.api.service import Service, service_of
from samesense.api.uploads import Download, download, read_labels
from samesense.core.options import Task
from samesense.core.wording import printable
from samesense.files.paths import naming
from samesense.jobs.fit import fit, observe_for_fit
from samesense.jobs.fit.fitting import check_max_error
from samesense.jobs.fit.labels import cases_of, glossary_profile, same_from
from samesense.judge.profile import Profile

MOST_DOUBTFUL = 100
CASES_A_TURN = 16  # other requests get the engine in between

router = APIRouter(tags=["Evaluate"], responses=documented_errors())


class FitForm(SheetForm, PairFields, AnswerFields, LabelFields):
    text: str | None = pasted(EXAMPLE_CSV)
    task: Task = Task.MEANING
    max_error: float | None = optional(
        "Promise that at most this share of passes is wrong. If that cannot be, the answer is 422."
    )
    glossary: OtherUpload = Field(
        default=None, description="A table of terms, with the columns a, b and same."
    )


class Figures(Closed):
    balanced_accuracy: Share
    wrongly_passed: int
    wrongly_failed: int


class Doubtful(Closed):
    place: str
    a: str
    b: str
    label: bool
    probability: Share


class FitAnswer(Closed):
    count: int
    positives: int
    columns: dict[str, str]
    same_from: float | None = Field(description="Of graded labels, the lowest that is a yes.")
    before: Figures = Field(description="With no profile.")
    after: Figures = Field(description="With this profile. Fitted weights are cross-validated.")
    fitted: bool = Field(description="False if the default's weights were kept.")
    glossary_count: int
    doubtful: list[Doubtful] = Field(description=f"Up to {MOST_DOUBTFUL} labels that look wrong.")
    notes: list[str]
    warnings: list[str]
    files: list[Download] = Field(description="The profile.")


@router.post("/fit", response_model=FitAnswer, summary="Fit a profile on a labelled sheet")
async def fit_file(form: Annotated[FitForm, File()], request: Request) -> Response:
    """As `samesense fit`."""
    service = service_of(request)
    check_max_error(form.max_error)

    async def work(progress: Progress) -> Response:
        return await service.scheduler.at_length(lambda _: _fit(form, service, progress))

    return await with_progress(request, work)


def _fit(form: FitForm, service: Service, progress: Progress) -> Response:
    start = Profile(form.task)
    if form.glossary:
        name = printable(form.glossary.filename or "glossary")
        with naming(Path(name)):
            limit = service.settings.max_evaluate_pairs
            start = glossary_profile(form.task, form.glossary.file, name, limit)
    answers = form.answer_options() if form.task is Task.ANSWER else None
    gold = read_labels(form, service.settings, answers)
    cases = cases_of(gold)
    progress.begin("comparing", len(cases))
    observed = list(
        progress.through(observe_for_fit(service.scheduler.engine, cases, start, CASES_A_TURN))
    )
    progress.begin("fitting")
    fitted = fit(cases, observed, start, form.max_error)
    assert fitted.before and fitted.after
    doubtful = [
        {"place": pair.place, "a": pair.a, "b": pair.b, "label": label, "probability": chance}
        for place, chance in fitted.doubtful[:MOST_DOUBTFUL]
        for pair, label in [(gold.pairs[place], cases[place].same)]
    ]
    return json_response(
        {
            "count": len(cases),
            "positives": sum(bool(case.same) for case in cases),
            "columns": gold.columns,
            "same_from": same_from(gold),
            "before": fitted.before._asdict(),
            "after": fitted.after._asdict(),
            "fitted": fitted.profile.weights is not None,
            "glossary_count": len(start.glossary.entries),
            "doubtful": doubtful,
            "notes": fitted.notes,
            "warnings": gold.warnings,
            "files": [download(form.source()[1], "profile.json", fitted.profile.to_json())],
        }
    )
