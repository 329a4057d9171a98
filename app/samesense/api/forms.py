"""The fields of the routes that take a sheet. They are the options of the commands."""

import io
from dataclasses import fields, replace
from typing import Annotated, Any, BinaryIO

from fastapi import UploadFile
from pydantic import BaseModel, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from samesense.api.schemas import Closed, one_message
from samesense.core.options import DEFAULT_METHOD, MethodName, WordSimilarity
from samesense.errors import InvalidInputError
from samesense.tables.lists import as_points
from samesense.tables.options import AnswerOptions, Only, ReadOptions

HOW_TO_UPLOAD = "Upload a file under the name file, as with `curl -F file=@pairs.csv`"

OtherUpload = Annotated[
    UploadFile | SkipJsonSchema[None], one_message("Upload a file, as with `curl -F NAME=@FILE`")
]


def optional(description: str, **limits: float) -> Any:
    """Without the blank example, Swagger UI would send a value that it made up."""
    return Field(default=None, description=description, examples=[""], **limits)  # type: ignore[call-overload]


def repeatable(description: str) -> Any:
    return Field(default=[], description=f"{description} Repeatable.", examples=[[]])


def single_column(description: str) -> Any:
    """For a list: as a plain field, all but the last of several values would be dropped unseen."""
    return Field(default=[], description=f"{description} Only one.", examples=[[]])


def pasted(example: str) -> Any:
    return Field(
        default=None,
        description="A small table pasted as text. Read only when there is no `file`.",
        examples=[example],
        json_schema_extra={"format": "textarea"},
    )


class Form(Closed):
    @model_validator(mode="before")
    @classmethod
    def _blank_is_unset(cls, form: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in form.items() if value not in ("", [""])}


class ProfileForm(Form):
    profile: str | None = optional("A file in the folder `SAMESENSE_PROFILES`, without `.json`.")
    profile_file: OtherUpload = Field(default=None, description="Or a profile as an upload.")


class SheetForm(Form):
    file: Annotated[UploadFile | SkipJsonSchema[None], one_message(HOW_TO_UPLOAD)] = Field(
        default=None, description="CSV, TSV, JSON, JSON Lines or xlsx."
    )
    text: str | None = None
    sheet: str | None = optional("Of a workbook.")
    encoding: str | None = optional("Such as `cp1252`. Needed only if guessing fails.")
    header: bool = Field(default=True, description="False if the first row is already data.")

    def source(self) -> tuple[BinaryIO, str]:
        """The content and its name."""
        if self.file:
            return self.file.file, self.file.filename or ""
        if self.text:
            return io.BytesIO(self.text.encode(errors="backslashreplace")), ""
        raise InvalidInputError(f"{HOW_TO_UPLOAD}.")

    def read_options(self) -> ReadOptions:
        names = (each.name for each in fields(ReadOptions))
        return ReadOptions(**{name: getattr(self, name) for name in names if hasattr(self, name)})


class MethodFields(BaseModel):
    method: MethodName = DEFAULT_METHOD
    word_similarity: WordSimilarity | None = optional("Only for the `bipartite-*` methods.")
    explain: bool = Field(
        default=True, description="False leaves out differences and rewordings, and is faster."
    )


class MinProbabilityField(BaseModel):
    min_probability: float | None = optional(
        "Your own line: the lowest probability of a yes.", ge=0, le=1
    )


class PairFields(BaseModel):
    a_column: str | None = optional("A name, or a number from 1. Needed only if guessing fails.")
    b_column: str | None = optional("As `a_column`.")


class LabelFields(BaseModel):
    gold_column: str | None = optional("The labels' column: a name, or a number from 1.")
    skip_bad_rows: bool = Field(default=False, description="Warn of bad rows and go on.")


class AnswerFields(BaseModel):
    answer_column: str | None = optional("A name, or a number from 1.")
    reference_column: list[str] = repeatable("A column of references.")
    question_column: str | None = optional("The questions' column.")
    points_column: str | None = optional("The key points' column.")
    guess_columns: bool = Field(
        default=True,
        description="False finds only the answers, and takes the columns that are named.",
    )
    reference: list[str] = repeatable("The model answer for every row.")
    question: str | None = optional("The question for every row.")
    points: str | None = optional("The key points for every row, one on each line.")

    def answer_options(self) -> AnswerOptions:
        return AnswerOptions(
            self.answer_column,
            tuple(self.reference_column),
            self.question_column,
            self.points_column,
            tuple(text.strip() for text in self.reference if text.strip()),
            (self.question or "").strip() or None,
            tuple(as_points(self.points)),
            self.guess_columns,
        )


class CheckFields(AnswerFields):
    """Only the check takes sources. Evaluating and fitting are about references."""

    sources_column: str | None = optional("The sources' column.")
    sources: list[str] = repeatable("A source for every row.")
    only: Only | None = optional("For a sheet that has both, what to check against.")

    def check_options(self) -> AnswerOptions:
        return replace(
            self.answer_options(),
            sources_column=self.sources_column,
            sources=tuple(text.strip() for text in self.sources if text.strip()),
            only=self.only,
        )
