"""The route that compares two documents."""

from typing import Annotated

from fastapi import APIRouter, File, Request, Response, UploadFile
from pydantic import ConfigDict, Field

from samesense.api.forms import ProfileForm
from samesense.api.progress import Progress, with_progress
from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import Closed, Difference, Rewording, one_message
from samesense.api.service import service_of
from samesense.api.uploads import Download, download, profile_of
from samesense.core.result import Verdict
from samesense.documents import read_document
from samesense.jobs.diff import ChangeKind, find_changes
from samesense.jobs.diff.report import marked, render_diff, summary

router = APIRouter(tags=["Documents"], responses=documented_errors())

Upload = Annotated[
    UploadFile, one_message("Upload two files, as with `curl -F old=@v1.docx -F new=@v2.docx`")
]


class DiffForm(ProfileForm):
    model_config = ConfigDict(extra="ignore")

    old: Upload = Field(description="Text, Markdown, HTML, .docx, or PDF with text.")
    new: Upload = Field(description="It may be of another format.")
    report: bool = Field(default=False, description="Adds `summary`, `marked` and `files`.")


class Excerpt(Closed):
    where: str = Field(description="The heading and clause number.")
    text: str


class Change(Closed):
    change: ChangeKind
    sure: bool = Field(description="False where a person must decide if the meaning changed.")
    old: Excerpt | None
    new: Excerpt | None
    verdict: Verdict | None
    differences: list[Difference] = Field(description="a is the old text, and b the new.")
    rewordings: list[Rewording]
    other_heading: bool = Field(description="It now stands under another heading or clause.")
    note: str | None = Field(description="Why it is listed, where the texts do not show it.")
    marked: list[list[tuple[str, bool]]] = Field(
        default=[], description="The old and the new text in pieces, and whether each differs."
    )


class DiffAnswer(Closed):
    same_meaning: bool
    changes: list[Change] = Field(description="Sure changes of meaning first, then the unsure.")
    warnings: list[str]
    signature: str
    summary: str = ""
    files: list[Download] = Field(default=[], description="A side-by-side page.")


@router.post("/diff", response_model=DiffAnswer, summary="Compare two documents")
async def diff(form: Annotated[DiffForm, File()], request: Request) -> Response:
    """What changed in meaning. Formatting and renumbering are no change. Nothing is stored."""
    service = service_of(request)
    profile = await profile_of(form, service)
    old_name, new_name = form.old.filename or "old", form.new.filename or "new"

    def compare(progress: Progress) -> Response:
        old, new = (
            read_document(upload.file, name, service.settings)
            for upload, name in progress.through([(form.old, old_name), (form.new, new_name)])
        )
        progress.begin("comparing")
        engine = service.scheduler.engine
        found = find_changes(engine, old, new, profile)
        answer = found.to_dict()
        if form.report:
            progress.begin("writing")
            for fields, change in zip(answer["changes"], found.changes, strict=True):
                fields["marked"] = marked(change)
            page = download(new_name, "changes.html", render_diff(found, old_name, new_name))
            answer |= {"summary": summary(found), "files": [page]}
        return json_response(answer)

    async def work(progress: Progress) -> Response:
        return await service.scheduler.at_length(lambda _: compare(progress))

    return await with_progress(request, work)
