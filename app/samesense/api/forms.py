"""The fields with which routes take files. A route's other fields are its job's options."""

import io
from typing import Annotated, Any

from fastapi import UploadFile
from pydantic import BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator
from pydantic.json_schema import SkipJsonSchema

from samesense.api.schemas import one_message
from samesense.api.service import Service
from samesense.core.messages import Message
from samesense.core.options import OptionsModel
from samesense.core.wording import printable
from samesense.errors import InvalidInputError
from samesense.files.source import Source, UploadLimits
from samesense.judge.profile import Profile
from samesense.tables.lists import as_points

LARGEST_PROFILE = 2 * 1024 * 1024  # a full glossary takes about half of it

OtherUpload = Annotated[UploadFile | SkipJsonSchema[None], one_message(Message("not_an_upload"))]
Points = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda texts: [point for text in texts for point in as_points(text)]),
    WithJsonSchema({"type": "string"}),
    Field(description="The key points for every row, one on each line."),
]


def pasted(example: str) -> Any:
    """The field `text`, with the table that Swagger UI fills in."""
    return Field(
        default=None,
        description="A small table pasted as text. Read only when there is no `file`.",
        examples=[example],
        json_schema_extra={"format": "textarea"},
    )


def _leave_optional_fields_blank(schema: dict[str, Any]) -> None:
    """Without a blank example, Swagger UI would send a value that it made up."""
    for field in schema["properties"].values():
        if field.get("default") in (None, []):
            field.setdefault("examples", [[] if field.get("type") == "array" else ""])


def _is_blank(value: object) -> bool:
    return isinstance(value, str) and not value.strip()


class Form(OptionsModel):
    """A multipart form, in which a blank field counts as unset."""

    model_config = ConfigDict(defer_build=False, json_schema_extra=_leave_optional_fields_blank)

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, form: dict[str, Any]) -> dict[str, Any]:
        filled = {}
        for name, value in form.items():
            if isinstance(value, list):
                filled[name] = [item for item in value if not _is_blank(item)]
            elif not _is_blank(value):
                filled[name] = value
        return filled


class ProfileForm(Form):
    """A form that may name or bring a profile."""

    profile: str | None = None
    """A file in the folder `SAMESENSE_PROFILES`, without `.json`."""
    profile_file: OtherUpload = None
    """A profile as an upload, in place of a named one."""

    async def load_profile(self, service: Service) -> Profile:
        """The uploaded profile, the named one, or the default."""
        content = await self.profile_file.read(LARGEST_PROFILE + 1) if self.profile_file else None
        return await chosen_profile(service, self.profile, content)


async def chosen_profile(service: Service, name: str | None, content: bytes | None) -> Profile:
    """The profile whose file's content a request sent, the one that it names, or the default."""
    if content is None:
        return service.profiles.get(name)
    if name:
        raise InvalidInputError("two_profiles")
    if len(content) > LARGEST_PROFILE:
        raise InvalidInputError("profile_too_large", limit=LARGEST_PROFILE)
    return await service.scheduler.without_engine(lambda: Profile.parse(content, "file"))


class SheetForm(Form):
    """A form with a sheet, uploaded or pasted."""

    file: Annotated[UploadFile | SkipJsonSchema[None], one_message(Message("no_upload"))] = None
    """CSV, TSV, JSON, JSON Lines or a workbook."""
    text: str | None = None

    def source(self, limits: UploadLimits) -> Source:
        """The sheet. Raises if there is none."""
        if self.file:
            return Source(self.file.file, self.file.filename or "", limits=limits)
        if self.text:
            return Source(io.BytesIO(self.text.encode(errors="backslashreplace")), limits=limits)
        raise InvalidInputError("no_upload")


def other_source(upload: UploadFile, field: str, limits: UploadLimits | None = None) -> Source:
    """An upload beside the main one, which errors therefore name."""
    name = printable(upload.filename or field)
    return Source(upload.file, name, label=name, limits=limits)
