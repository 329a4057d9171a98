"""The route that finds the duplicates in an uploaded sheet, and sends it back."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, File, Request, Response
from pydantic import Field

from samesense.api.forms import (
    MinProbabilityField,
    OtherUpload,
    ProfileForm,
    SheetForm,
    optional,
    pasted,
    single_column,
)
from samesense.api.progress import Progress, with_progress
from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import Closed, Share
from samesense.api.service import Service, service_of
from samesense.api.uploads import Download, bounded, download, profile_of, sheet_download
from samesense.core.options import Task
from samesense.core.wording import counted, printable
from samesense.files.paths import naming
from samesense.jobs.dedupe.groups import Duplicates, find_groups
from samesense.jobs.dedupe.job import Search, TextList
from samesense.jobs.dedupe.report import least_sure_first, likeliest_first, render_groups
from samesense.jobs.mapping import on_engine
from samesense.judge.profile import Profile
from samesense.tables.options import ReadOptions
from samesense.tables.texts import only_column, open_texts

EXAMPLE = (
    "text\nHow do I cancel my subscription?\nWhere is my order?\nhow can i cancel my subscription\n"
)
MOST_GROUPS, MOST_MEMBERS, MOST_POSSIBLE, MOST_PROBLEMS = 200, 20, 200, 20

router = APIRouter(tags=["Sheets"], responses=documented_errors())


class DedupeForm(SheetForm, ProfileForm, MinProbabilityField):
    text: str | None = pasted(EXAMPLE)
    column: list[str] = single_column("The texts' column: a name, or a number from 1.")
    against: OtherUpload = Field(
        default=None, description="Find the rows that this other list already has."
    )
    against_column: list[str] = single_column("As `column`, for the other list.")
    against_sheet: str | None = optional("As `sheet`, for the other list.")
    against_encoding: str | None = optional("As `encoding`, for the other list.")
    against_header: bool = Field(default=True, description="As `header`, for the other list.")


class Member(Closed):
    line: int
    text: str


class DuplicateMember(Member):
    probability: Share


class ShownGroup(Closed):
    group: int = Field(description="Its number in the sheet.")
    keep: Member = Field(description="With `against`, a row of the other list.")
    count: int
    duplicates: list[DuplicateMember] = Field(description=f"The {MOST_MEMBERS} least sure.")


class ShownPossible(DuplicateMember):
    of: Member = Field(description="With `against`, a row of the other list.")


class DedupeAnswer(Closed):
    count: int
    duplicate_count: int
    group_count: int
    possible_count: int = Field(description="The rows that are kept, but may be duplicates.")
    columns: dict[str, str]
    groups: list[ShownGroup] = Field(description=f"The {MOST_GROUPS} least sure.")
    possible: list[ShownPossible] = Field(description=f"The {MOST_POSSIBLE} likeliest.")
    warnings: list[str]
    files: list[Download] = Field(description="The sheet with the added columns, and a report.")


@router.post("/duplicates/file", response_model=DedupeAnswer, summary="Find a sheet's duplicates")
async def duplicates_file(form: Annotated[DedupeForm, File()], request: Request) -> Response:
    """As `samesense dedupe`. Every row comes back, with its group and whether to keep it."""
    service = service_of(request)
    profile = await profile_of(form, service)

    async def work(progress: Progress) -> Response:
        return await service.scheduler.at_length(
            lambda _: _dedupe(form, profile, service, progress)
        )

    return await with_progress(request, work)


def _dedupe(form: DedupeForm, profile: Profile, service: Service, progress: Progress) -> Response:
    settings, engine = service.settings, service.scheduler.engine
    (file, name), limit = form.source(), settings.max_duplicate_texts
    column = only_column(form.column, "column")
    against_column = only_column(form.against_column, "against_column")
    sheet = open_texts(file, name, form.read_options(), column, limit)
    rows = list(bounded(sheet, settings, progress))
    own, other, other_name = TextList.of(rows, engine), None, None
    columns = dict(sheet.used)
    warnings = [*profile.warnings_for(Task.DUPLICATE), *sheet.warnings, *_left_out(own)]
    if form.against:
        other_name = printable(form.against.filename or "against")
        options = ReadOptions(
            sheet=form.against_sheet, encoding=form.against_encoding, header=form.against_header
        )
        with naming(Path(other_name)):
            known = open_texts(form.against.file, other_name, options, against_column, limit)
            other = TextList.of(bounded(known, settings, progress), engine)
        columns["against"] = known.used["text"]
        warnings += [f"{other_name}: {each}" for each in known.warnings + _left_out(other)]

    search = Search(own, other)
    progress.begin("comparing", len(search.texts))
    groups = find_groups(
        search.texts,
        on_engine(engine),
        profile,
        search.known,
        progress.advance,
        form.min_probability,
    )
    warnings += search.warnings(groups)
    warnings += [f"{other_name}: {each}" for each in search.warnings(groups, of_other=True)]
    progress.begin("writing", len(rows))
    marked = zip(progress.through(rows), search.values(groups), strict=True)
    report = render_groups(
        name or "the list", other_name, groups, search.texts, search.lines, warnings
    )
    return json_response(
        {
            "count": len(rows),
            "duplicate_count": sum(len(group.duplicates) for group in groups),
            "group_count": len(groups),
            "possible_count": len(groups.possible),
            "columns": columns,
            "groups": _least_sure(groups, search),
            "possible": _likeliest(groups, search),
            "warnings": warnings,
            "files": [
                sheet_download(name, "groups", sheet, search.columns, marked),
                download(name, "report.html", report),
            ],
        }
    )


def _left_out(texts: TextList) -> list[str]:
    if not texts.problems:
        return []
    lead = f"{counted(len(texts.problems), 'row')} could not be compared."
    return [" ".join([lead, *texts.problems[:MOST_PROBLEMS]])]


def _member(index: int, search: Search) -> dict[str, object]:
    return {"line": search.lines[index], "text": search.texts[index]}


def _likeliest(groups: Duplicates, search: Search) -> list[dict[str, Any]]:
    return [
        _member(index, search) | {"probability": probability, "of": _member(of, search)}
        for index, of, probability in likeliest_first(groups.possible)[:MOST_POSSIBLE]
    ]


def _least_sure(groups: Duplicates, search: Search) -> list[dict[str, Any]]:
    return [
        {
            "group": number,
            "keep": _member(keep, search),
            "count": len(duplicates),
            "duplicates": [
                _member(place, search) | {"probability": chance}
                for place, chance in duplicates[:MOST_MEMBERS]
            ],
        }
        for number, keep, duplicates in least_sure_first(groups)[:MOST_GROUPS]
    ]
