"""The routes that grade a method against pairs with known answers."""

import io
from dataclasses import fields
from typing import Annotated, Any, Literal

from fastapi import APIRouter, File, Request, Response, UploadFile
from pydantic import BaseModel, Field, StrictBool, StrictFloat, StrictStr, model_validator
from pydantic.json_schema import SkipJsonSchema

from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import PairChoice, example, one_message
from samesense.api.service import Service, check_pair_count, service_of
from samesense.api.settings import ServerSettings
from samesense.api.similarity import options_of
from samesense.engine import check_options
from samesense.errors import InvalidInputError, TooLargeError
from samesense.evaluation.answer import Answer
from samesense.evaluation.grading import check_precision, grade
from samesense.files.gold import GoldSet, from_rows
from samesense.files.options import ReadOptions
from samesense.files.reading import read_gold
from samesense.options import WordSimilarity

EXAMPLE_ROWS = (
    ("She bought a bike.", "She bought a bicycle.", 5),
    ("The shop opens early.", "The shop opens early on most days.", 4),
    ("Refunds take 5 days.", "A refund takes 15 days.", 3),
    ("The train was late.", "The station was crowded.", 1),
    ("Snow fell overnight.", "He plays the violin.", 0),
)
EXAMPLE_CSV = "a,b,gold\n" + "".join(f"{a},{b},{gold}\n" for a, b, gold in EXAMPLE_ROWS)
HOW_TO_UPLOAD = "Upload a file under the name file, as with `curl -F file=@pairs.csv`"

router = APIRouter(tags=["Evaluate"], responses=documented_errors())


def _optional(description: str, **limits: float) -> Any:
    """Without the blank example, Swagger UI would send a value that it made up."""
    return Field(default=None, description=description, examples=[""], **limits)  # type: ignore[call-overload]


class GoldPair(BaseModel):
    a: str
    b: str
    gold: Annotated[
        StrictBool | StrictFloat | StrictStr,
        one_message("Give a number, true or false, yes or no, or a verdict's name"),
    ]
    dataset: str | None = None


class EvaluationChoice(PairChoice):
    precision: float | None = _optional(
        "With yes/no gold, also find the threshold that reaches this precision.", gt=0, le=1
    )
    worst: int = Field(default=10, ge=0, le=100, description="How many of the worst pairs to list.")


class EvaluateRequest(EvaluationChoice):
    model_config = example(pairs=[{"a": a, "b": b, "gold": gold} for a, b, gold in EXAMPLE_ROWS])

    pairs: list[GoldPair] = Field(min_length=1, fail_fast=True)


class EvaluateForm(EvaluationChoice):
    word_similarity: WordSimilarity | None = _optional("Only for the `bipartite-*` methods.")
    task: Literal["meaning", "duplicate"] | None = _optional("What `same` asks.")
    profile: str | None = _optional("A file in the folder `SAMESENSE_PROFILES`, without `.json`.")
    file: Annotated[UploadFile | SkipJsonSchema[None], one_message(HOW_TO_UPLOAD)] = Field(
        default=None, description="CSV, TSV, JSON, JSON Lines or xlsx."
    )
    text: str | None = Field(
        default=None,
        description="A small table pasted as text. Read only when there is no `file`.",
        examples=[EXAMPLE_CSV],
        json_schema_extra={"format": "textarea"},
    )
    a_column: str | None = _optional("A name, or a number from 1. Needed only if guessing fails.")
    b_column: str | None = _optional("As `a_column`.")
    gold_column: str | None = _optional("As `a_column`.")
    dataset_column: str | None = _optional("Groups the pairs into data sets.")
    sheet: str | None = _optional("Of a workbook.")
    encoding: str | None = _optional("Such as `cp1252`. Needed only if guessing fails.")
    header: bool = Field(default=True, description="False if the first row is already a pair.")
    skip_bad_rows: bool = Field(default=False, description="Warn of bad rows and go on.")

    @model_validator(mode="before")
    @classmethod
    def _blank_is_unset(cls, form: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in form.items() if value != ""}


@router.post("/evaluate", response_model=Answer, summary="Grade a method on labelled pairs")
async def evaluate(body: EvaluateRequest, request: Request) -> Response:
    """Gold may be graded on any scale, yes/no, or verdict names. An undefined figure is null."""
    service = service_of(request)
    limit = service.settings.max_evaluate_pairs
    check_pair_count(len(body.pairs), limit, "SAMESENSE_MAX_EVALUATE_PAIRS")
    rows = ((pair.a, pair.b, pair.gold, pair.dataset) for pair in body.pairs)
    return await _grade(service, await service.scheduler.beside(lambda: from_rows(rows)), body)


@router.post("/evaluate/file", response_model=Answer, summary="Grade a method on a file")
async def evaluate_file(form: Annotated[EvaluateForm, File()], request: Request) -> Response:
    """As `/evaluate`, with the pairs in an upload named `file`."""
    service = service_of(request)
    check_options(form.method, form.word_similarity)
    gold = await service.scheduler.beside(lambda: _read(form, service.settings))
    return await _grade(service, gold, form)


def _read(form: EvaluateForm, settings: ServerSettings) -> GoldSet:
    if form.file:
        content, name = form.file.file, form.file.filename or ""
    elif form.text:
        content, name = io.BytesIO(form.text.encode(errors="backslashreplace")), ""
    else:
        raise InvalidInputError(f"{HOW_TO_UPLOAD}.")
    options = ReadOptions(**{each.name: getattr(form, each.name) for each in fields(ReadOptions)})
    gold = read_gold(
        content, name, options, settings.max_evaluate_pairs, max_text_chars=settings.max_text_chars
    )
    if sum(len(a) + len(b) for a, b in gold.texts) > settings.max_body_bytes:
        raise TooLargeError(  # a small workbook can hold far more than any body
            f"The file's texts unpack to over {settings.max_body_bytes:,} characters. "
            "Send a sample, use `samesense evaluate`, or raise SAMESENSE_MAX_BODY_BYTES."
        )
    return gold


async def _grade(service: Service, gold: GoldSet, choice: EvaluationChoice) -> Response:
    gold.check_lengths(service.settings.max_text_chars)
    check_precision(gold, choice.precision)
    options = options_of(choice, service)
    outcomes = await service.scheduler.compare_each(gold.texts, **options)

    def answer() -> Response:
        signature = service.scheduler.engine.signature(
            choice.method, choice.word_similarity, options["profile"]
        )
        graded = grade(gold, outcomes, signature, precision=choice.precision, worst=choice.worst)
        return json_response(graded.to_dict())

    return await service.scheduler.beside(answer)
