"""The route that finds the duplicates in an uploaded sheet, and sends it back."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, File, Request, Response
from pydantic import Field

from samesense.api.forms import OtherUpload, ProfileForm, SheetForm, optional, pasted
from samesense.api.progress import Progress, with_progress
from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import Closed, Share
from samesense.api.service import Service, service_of
from samesense.api.uploads import Download, bounded, download, profile_of, sheet_download
from samesense.evaluation.groups_report import least_sure_first, render_groups
from samesense.files.duplicates import Search, TextList
from samesense.files.options import ReadOptions
from samesense.files.paths import naming
from samesense.files.texts import open_texts
from samesense.jobs.duplicates import Group, find_groups
from samesense.jobs.mapping import on_engine
from samesense.judge.profile import Profile
from samesense.options import Task
from samesense.wording import counted, printable

EXAMPLE = "text\nHow do I cancel my subscription?\nWhere is my order?\ncancel subscription\n"
MOST_GROUPS, MOST_MEMBERS, MOST_PROBLEMS = 200, 20, 20

router = APIRouter(tags=["Sheets"], responses=documented_errors())


class DedupeForm(SheetForm, ProfileForm):
    text: str | None = pasted(EXAMPLE)
    column: str | None = optional("The texts' column: a name, or a number from 1.")
    against: OtherUpload = Field(
        default=None, description="Find the rows that this other list already has."
    )
    against_column: str | None = optional("As `column`, for the other list.")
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


class DedupeAnswer(Closed):
    count: int
    duplicate_count: int
    group_count: int
    columns: dict[str, str]
    groups: list[ShownGroup] = Field(description=f"The {MOST_GROUPS} least sure.")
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
    sheet = open_texts(file, name, form.read_options(), form.column, limit)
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
            known = open_texts(form.against.file, other_name, options, form.against_column, limit)
            other = TextList.of(bounded(known, settings, progress), engine)
        columns["against"] = known.used["text"]
        warnings += [f"{other_name}: {each}" for each in known.warnings + _left_out(other)]

    search = Search(own, other)
    progress.begin("comparing", len(search.texts))
    groups = find_groups(search.texts, on_engine(engine), profile, search.known, progress.advance)
    progress.begin("writing", len(rows))
    marked = zip(progress.through(rows), search.values(groups), strict=True)
    report = render_groups(name or "the list", other_name, groups, search.texts, search.lines)
    return json_response(
        {
            "count": len(rows),
            "duplicate_count": sum(len(group.duplicates) for group in groups),
            "group_count": len(groups),
            "columns": columns,
            "groups": _least_sure(groups, search),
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


def _least_sure(groups: list[Group], search: Search) -> list[dict[str, Any]]:
    def member(place: int) -> dict[str, object]:
        return {"line": search.lines[place], "text": search.texts[place]}

    return [
        {
            "group": number,
            "keep": member(keep),
            "count": len(duplicates),
            "duplicates": [
                member(place) | {"probability": chance}
                for place, chance in duplicates[:MOST_MEMBERS]
            ],
        }
        for number, keep, duplicates in least_sure_first(groups)[:MOST_GROUPS]
    ]
