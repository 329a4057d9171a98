"""Routes in the shapes that other tools already send."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import EXAMPLE_PAIR, Closed, MethodChoice, Share
from samesense.api.service import check_pair_count, service_of
from samesense.errors import InvalidInputError, SameSenseError
from samesense.methods import METHODS
from samesense.options import MethodName, WordSimilarity
from samesense.result import Comparison, Difference, Verdict

TOP_SCORE = 5
MOST_DIFFERENCES = 10  # the reason stands in a cell of promptfoo's table
OPENINGS = {
    Verdict.EQUIVALENT: "The output means the same as the reference.",
    Verdict.A_SAYS_MORE: "The output states the reference and adds detail.",
    Verdict.B_SAYS_MORE: "The output leaves out part of the reference.",
    Verdict.CONFLICT: "The output conflicts with the reference.",
    Verdict.RELATED: "The output is on the reference's topic but says something else.",
    Verdict.UNRELATED: "The output is unrelated to the reference.",
}
RESTRICTED = "The output restricts or changes what the reference states."

router = APIRouter(prefix="/compat", tags=["Other tools"], responses=documented_errors())


def _number_as_text(value: Any) -> Any:
    """YAML reads `reference: 42` as a number."""
    return str(value) if type(value) in (int, float) else value


Text = Annotated[str, BeforeValidator(_number_as_text)]


class ToolRequest(MethodChoice):
    """Tools add fields of their own, such as `options`, and more with each release."""

    model_config = ConfigDict(extra="ignore")


class Sentences(BaseModel):
    source_sentence: str
    sentences: list[str] = Field(fail_fast=True)


class HuggingFaceRequest(ToolRequest):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "inputs": {
                        "source_sentence": EXAMPLE_PAIR["a"],
                        "sentences": ["A refund takes five days.", EXAMPLE_PAIR["b"]],
                    }
                }
            ]
        }
    )

    inputs: Sentences


class Variables(BaseModel):
    reference: Text


class Context(BaseModel):
    vars: Variables


class PromptfooRequest(ToolRequest):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "output": EXAMPLE_PAIR["b"],
                    "context": {"vars": {"reference": EXAMPLE_PAIR["a"]}},
                }
            ]
        }
    )

    output: Text
    context: Context


class PromptfooAnswer(Closed):
    passed: bool = Field(alias="pass")
    score: Share
    reason: str


class ChoiceInUrl:
    """These tools let their user set a URL, but not the body."""

    def __init__(
        self, method: MethodName | None = None, word_similarity: WordSimilarity | None = None
    ) -> None:
        self._method = method
        self._word_similarity = word_similarity

    def over(self, body: MethodChoice) -> tuple[MethodName, WordSimilarity | None]:
        return self._method or body.method, self._word_similarity or body.word_similarity


Choice = Annotated[ChoiceInUrl, Depends()]


@router.post("/huggingface", response_model=list[Share], summary="Hugging Face sentence similarity")
async def huggingface(body: HuggingFaceRequest, choice: Choice, request: Request) -> Response:
    """For each of `sentences`, in order, its score against `source_sentence`, divided by 5."""
    service = service_of(request)
    pairs = [(body.inputs.source_sentence, sentence) for sentence in body.inputs.sentences]
    check_pair_count(len(pairs), service.settings.max_batch_pairs, "SAMESENSE_MAX_BATCH_PAIRS")
    shares = []
    for place, outcome in enumerate(
        await service.scheduler.compare_each(pairs, *choice.over(body))
    ):
        if isinstance(outcome, SameSenseError):  # a list of numbers has no room for an error
            raise type(outcome)(f"source_sentence (a) with sentences[{place}] (b): {outcome}")
        shares.append(_share(outcome))
    return json_response(shares)


@router.post("/promptfoo", response_model=PromptfooAnswer, summary="promptfoo webhook assertion")
async def promptfoo(body: PromptfooRequest, choice: Choice, request: Request) -> Response:
    """Passes an output that is equivalent to the variable `reference`, or only adds detail."""
    method, word_similarity = choice.over(body)
    if not METHODS[method].gives_verdict:
        judges = ", ".join(name for name in METHODS if METHODS[name].gives_verdict)
        raise InvalidInputError(f"{method} gives no verdict to pass on. Use one of: {judges}.")
    comparison = await service_of(request).scheduler.compare(
        body.output, body.context.vars.reference, method, word_similarity
    )
    return json_response(
        {"pass": comparison.a_covers_b, "score": _share(comparison), "reason": _reason(comparison)}
    )


def _share(comparison: Comparison) -> float:
    return round(comparison.score / TOP_SCORE, 6)


def _reason(comparison: Comparison) -> str:
    verdict = comparison.verdict or Verdict.UNRELATED
    restricted = verdict is Verdict.A_SAYS_MORE and not comparison.a_covers_b
    parts = [RESTRICTED if restricted else OPENINGS[verdict]]
    parts += map(_describe, comparison.differences[:MOST_DIFFERENCES])
    if (hidden := len(comparison.differences) - MOST_DIFFERENCES) > 0:
        parts.append(f"And {hidden} more.")
    for warning in comparison.warnings:
        parts.append(warning.replace("Text a ", "The output ").replace("Text b ", "The reference "))
    return " ".join(parts)


def _describe(difference: Difference) -> str:
    """Like its `message`, but promptfoo's user has never heard of a and b."""
    sides = [
        f'"{" ".join(span.text.split())}" in the {name}'
        for span, name in ((difference.a, "output"), (difference.b, "reference"))
        if span
    ]
    return f"{difference.kind.capitalize()}: {', '.join(sides)}{' only' * (len(sides) == 1)}."
