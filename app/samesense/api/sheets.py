"""The routes that score or check every row of an uploaded sheet, and send it back."""

from collections import Counter
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, File, Request, Response
from pydantic import Field

from samesense.api.check import CheckAnswer
from samesense.api.forms import (
    CheckFields,
    MethodFields,
    MinProbabilityField,
    PairFields,
    ProfileForm,
    SheetForm,
    optional,
    pasted,
)
from samesense.api.progress import Progress, with_progress
from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import Closed, SimilarityAnswer
from samesense.api.service import Service, service_of
from samesense.api.uploads import Download, bounded, format_for, profile_of, sheet_download
from samesense.engine import check_options, pair_task
from samesense.errors import SameSenseError
from samesense.jobs import score as results
from samesense.jobs.check import Check
from samesense.jobs.runner import row_outcome
from samesense.judge.profile import Profile
from samesense.tables.answers import open_answers
from samesense.tables.options import AnswerOptions, OutputFormat
from samesense.tables.output import Values
from samesense.tables.pairs import open_table
from samesense.tables.records import cell_text
from samesense.tables.sheet import Rows

EXAMPLE_PAIRS = (
    "a,b\nRefunds take 5 days.,A refund takes 15 days.\nIt opens at 3 pm.,It opens at 15:00.\n"
)
EXAMPLE_ANSWERS = "question,reference,answer\nHow long is the trial?,14 days,Two weeks.\n"
MOST_SHOWN = 100  # rows of each outcome, and of those that are not sure
LONGEST_NAME = 40
# Without the sources, which are long: each claim quotes its own evidence.
TEXT_ROLES = ("a", "b", "question", "references", "answer")

router = APIRouter(tags=["Sheets"], responses=documented_errors())

Run = Callable[[Sequence[Any]], Awaitable[list[Any]]]


class ScoreForm(SheetForm, ProfileForm, MethodFields, PairFields):
    text: str | None = pasted(EXAMPLE_PAIRS)
    task: Literal["meaning", "duplicate"] | None = optional("What `same` asks.")


class CheckForm(SheetForm, ProfileForm, CheckFields, MinProbabilityField):
    text: str | None = pasted(EXAMPLE_ANSWERS)


class ShownRow(Closed):
    line: int
    name: str = Field(description="The first cell that is no compared text, such as an id.")
    outcome: str = Field(description="A key of `outcomes`.")
    texts: dict[str, str | list[str] | None] = Field(description="As they were read, by role.")
    result: SimilarityAnswer | CheckAnswer | None
    error: str | None


class SheetAnswer(Closed):
    count: int
    outcomes: dict[str, int] = Field(
        description="The rows by verdict, or as `scored`, `passed`, `failed` or `error`."
    )
    not_sure_count: int = Field(description="The rows whose yes or no needs a look.")
    columns: dict[str, str] = Field(description="Those that were used, by their role.")
    rows: list[ShownRow] = Field(
        description=f"The first {MOST_SHOWN} of each outcome, and of those that are not sure."
    )
    warnings: list[str]
    files: list[Download] = Field(description="The whole sheet with the added columns.")


@dataclass
class SheetJob:
    """A sheet that has been read, and how its rows become results."""

    name: str
    sheet: Rows[Any]
    rows: list[Any]
    item: Callable[[Any], Hashable]
    added: Sequence[str]
    values: Callable[[Any, OutputFormat], Values]
    ending: str

    @classmethod
    def read(
        cls, form: SheetForm, answers: AnswerOptions | None, service: Service, progress: Progress
    ) -> "SheetJob":
        """Given `answers`, the rows are answers to check. Otherwise they are pairs to score."""
        (file, name), settings = form.source(), service.settings
        if answers:
            cases = open_answers(
                file, name, form.read_options(), answers, settings.max_evaluate_pairs
            )
            rows = bounded(cases, settings, progress)
            added = results.check_columns(cases, answers, format_for(cases, name))
            return cls(
                name, cases, list(rows), results.answer_case, added, results.check_values, "checked"
            )
        table = open_table(file, name, form.read_options(), settings.max_evaluate_pairs)
        pairs, added = list(bounded(table, settings, progress)), results.SCORE_COLUMNS
        return cls(
            name, table, pairs, lambda row: (row.a, row.b), added, results.score_values, "scored"
        )

    def items(self) -> list[Hashable]:
        return [self.item(row) for row in self.rows if not row.problem]

    def outcomes(self, found: Mapping[Hashable, Any]) -> list[Any]:
        return [row_outcome(row, found.get(self.item(row))) for row in self.rows]

    def download(self, outcomes: list[Any], progress: Progress) -> Download:
        progress.begin("writing", len(outcomes))
        output_format = format_for(self.sheet, self.name)
        values = (self.values(outcome, output_format) for outcome in progress.through(outcomes))
        return sheet_download(
            self.name, self.ending, self.sheet, self.added, zip(self.rows, values, strict=True)
        )


def comparing(service: Service, form: MethodFields, task: str | None, profile: Profile) -> Run:
    """Raises for a wrong option, before any work is done."""
    check_options(form.method, form.word_similarity)
    pair_task(task, profile)
    return partial(
        service.scheduler.compare_each,
        method=form.method,
        word_similarity=form.word_similarity,
        explain=form.explain,
        task=task,
        profile=profile,
    )


async def run_each(items: list[Hashable], run: Run, progress: Progress) -> dict[Hashable, Any]:
    distinct = list(dict.fromkeys(items))
    return dict(zip(distinct, await progress.compare(distinct, run), strict=True))


@router.post("/similarity/file", response_model=SheetAnswer, summary="Score a sheet of pairs")
async def score_file(form: Annotated[ScoreForm, File()], request: Request) -> Response:
    """As `samesense score`. A row that cannot be scored keeps its place, with its error."""
    service = service_of(request)
    run = comparing(service, form, form.task, await profile_of(form, service))
    return await with_progress(request, partial(_fill, service, form, None, run))


@router.post("/check/file", response_model=SheetAnswer, summary="Check a sheet of answers")
async def check_file(form: Annotated[CheckForm, File()], request: Request) -> Response:
    """As `samesense check`. A row that cannot be checked keeps its place, with the reason."""
    service = service_of(request)
    profile = await profile_of(form, service)
    run = partial(
        service.scheduler.check_each, profile=profile, min_probability=form.min_probability
    )
    return await with_progress(request, partial(_fill, service, form, form.check_options(), run))


async def _fill(
    service: Service, form: SheetForm, answers: AnswerOptions | None, run: Run, progress: Progress
) -> Response:
    job = await service.scheduler.beside(lambda: SheetJob.read(form, answers, service, progress))
    found = await run_each(job.items(), run, progress)
    return await service.scheduler.beside(lambda: _answer(job, job.outcomes(found), progress))


def _answer(job: SheetJob, outcomes: list[Any], progress: Progress) -> Response:
    counts: Counter[str] = Counter()
    not_sure_count = 0
    shown = []
    spare = next((at for at in range(len(job.sheet.names)) if at not in job.sheet.places), None)
    for row, outcome in zip(job.rows, outcomes, strict=True):
        counts[kind := _kind(outcome)] += 1
        failed = kind == "error"
        is_not_sure = not failed and outcome.sure is False
        not_sure_count += is_not_sure
        if counts[kind] <= MOST_SHOWN or (is_not_sure and not_sure_count <= MOST_SHOWN):
            texts = {role: getattr(row, role) for role in TEXT_ROLES if hasattr(row, role)}
            shown.append(
                {
                    "line": row.line,
                    "name": "" if spare is None else cell_text(row.cells[spare])[:LONGEST_NAME],
                    "outcome": kind,
                    "texts": {} if failed else texts,
                    "result": None if failed else outcome.to_dict(),
                    "error": str(outcome) if failed else None,
                }
            )
    return json_response(
        {
            "count": len(outcomes),
            "outcomes": counts,
            "not_sure_count": not_sure_count,
            "columns": job.sheet.used,
            "rows": shown,
            "warnings": job.sheet.warnings,
            "files": [job.download(outcomes, progress)],
        }
    )


def _kind(outcome: Any) -> str:
    if isinstance(outcome, SameSenseError):
        return "error"
    if isinstance(outcome, Check):
        return "passed" if outcome.passed else "failed"
    return str(outcome.verdict or "scored")
