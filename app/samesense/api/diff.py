"""The route that compares two documents."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, File, Request, Response, UploadFile
from pydantic import ConfigDict

from samesense.api.downloads import Download, download
from samesense.api.forms import ProfileForm, other_source
from samesense.api.responses import content_of, documented_errors, json_response
from samesense.api.running import run_job
from samesense.api.schemas import one_message
from samesense.api.service import service_of
from samesense.core.messages import Message
from samesense.jobs.context import JobContext
from samesense.jobs.diff import Change, Diff
from samesense.jobs.diff import job as diff_job
from samesense.jobs.diff.report import marked, render_diff, summary

router = APIRouter(tags=["Documents"], responses=documented_errors())

Upload = Annotated[UploadFile, one_message(Message("documents_not_uploaded"))]


class DiffForm(ProfileForm):
    """Two versions of a document."""

    model_config = ConfigDict(extra="ignore")

    old: Upload
    """Text, Markdown, HTML, .docx, or PDF with text."""
    new: Upload
    """It may be of another format."""
    report: bool = False
    """Adds `summary`, `marked` and `files`."""


@dataclass(frozen=True, kw_only=True)
class MarkedChange(Change):
    """A change, as `report=true` gives it."""

    marked: list[list[tuple[str, bool]]]
    """The old and the new text in parts, and whether each part differs."""


@dataclass(frozen=True, kw_only=True)
class DiffWithReport(Diff):
    """The answer with `report=true`."""

    changes: tuple[MarkedChange, ...]
    summary: str
    files: list[Download]
    """A side-by-side page."""


@router.post("/diff", response_model=Diff | DiffWithReport, summary="Compare two documents")
async def diff(form: Annotated[DiffForm, File()], request: Request) -> Response:
    """What changed in meaning. Formatting and renumbering are no change. Nothing is stored."""
    profile = await form.load_profile(service_of(request))
    old, new = other_source(form.old, "old"), other_source(form.new, "new")

    def job(context: JobContext) -> Response:
        found = diff_job.run(old, new, profile, context)
        content = content_of(found)
        if form.report:
            for fields, change in zip(
                content["changes"], context.track(found.changes), strict=True
            ):
                fields["marked"] = marked(change)
            page = download(new.name, "changes.html", render_diff(found, old.name, new.name))
            content |= {"summary": summary(found), "files": [page]}
        return json_response(content)

    return await run_job(request, job, is_long=True)
