"""The route that compares two documents."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, File, Request, Response, UploadFile
from pydantic import BaseModel, Field

from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import Closed, Difference, Rewording, one_message
from samesense.api.service import service_of
from samesense.files.documents import read_document
from samesense.jobs.diff import ChangeKind, find_changes
from samesense.result import Verdict

router = APIRouter(tags=["Documents"], responses=documented_errors())

Upload = Annotated[
    UploadFile, one_message("Upload two files, as with `curl -F old=@v1.docx -F new=@v2.docx`")
]


class DiffForm(BaseModel):
    old: Upload = Field(description="Text, Markdown, HTML, .docx, or PDF with text.")
    new: Upload = Field(description="It may be of another format.")
    profile: str = Field(
        default="",
        description="A file in the folder `SAMESENSE_PROFILES`, without `.json`.",
        examples=[""],
    )


class Excerpt(Closed):
    where: str = Field(description="The heading and clause number.")
    text: str


class Change(Closed):
    change: ChangeKind
    old: Excerpt | None
    new: Excerpt | None
    verdict: Verdict | None
    differences: list[Difference] = Field(description="a is the old text, and b the new.")
    rewordings: list[Rewording]
    other_heading: bool = Field(description="It now stands under another heading or lead-in.")


class DiffAnswer(Closed):
    same_meaning: bool
    changes: list[Change] = Field(description="Those of meaning first.")
    warnings: list[str]
    signature: str


@router.post("/diff", response_model=DiffAnswer, summary="Compare two documents")
async def diff(form: Annotated[DiffForm, File()], request: Request) -> Response:
    """What changed in meaning. Formatting and renumbering are no change. Nothing is stored."""
    service = service_of(request)
    profile = service.profiles.get(form.profile or None)

    def work(go_on: Callable[[], None]) -> Response:
        old = read_document(form.old.file, form.old.filename or "old", service.settings)
        go_on()
        new = read_document(form.new.file, form.new.filename or "new", service.settings)
        changes = find_changes(service.scheduler.engine, old, new, profile, go_on)
        return json_response(changes.to_dict())

    return await service.scheduler.at_length(work)
