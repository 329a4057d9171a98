"""Routes in the shapes that other tools already send."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import EXAMPLE_PAIR, Closed, MethodChoice, MinProbability, Share
from samesense.api.service import Service, check_pair_count, service_of
from samesense.core.options import MethodName, WordSimilarity
from samesense.core.result import Comparison
from samesense.engine import check_options
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.check import AnswerCase
from samesense.methods.table import METHODS
from samesense.tables.lists import as_sources
from samesense.tables.options import Only

TOP_SCORE = 5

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
    reference: Text | list[Text] | None = None
    question: Any = Field(default=None, description="Used if it is a text.")
    context: Any = Field(default=None, description="The sources, if it is a text or a list.")

    def case(self, answer: str, only: Only | None) -> AnswerCase:
        reference = None if only is Only.SOURCES else self.reference
        has_sources = isinstance(self.context, str | list) and only is not Only.REFERENCES
        sources = as_sources(self.context) if has_sources else []
        if reference is None and not sources:
            raise InvalidInputError(
                "There is nothing to check against. "
                "Give a text or a list of texts in context.vars.reference or context.vars.context."
            )
        question = self.question if isinstance(self.question, str) else None
        return AnswerCase(answer, reference, question, None, sources)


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
    min_probability: MinProbability = None


class PromptfooAnswer(Closed):
    passed: bool = Field(alias="pass")
    sure: bool
    score: Share
    reason: str


class ChoiceInUrl:
    """These tools let their user set a URL, but not the body."""

    def __init__(
        self,
        method: MethodName | None = None,
        word_similarity: WordSimilarity | None = None,
        profile: str | None = None,
    ) -> None:
        self._chosen = {"method": method, "word_similarity": word_similarity, "profile": profile}

    def over(self, body: MethodChoice, service: Service) -> dict[str, Any]:
        chosen = {name: value or getattr(body, name) for name, value in self._chosen.items()}
        return chosen | {"profile": service.profiles.get(chosen["profile"])}


Choice = Annotated[ChoiceInUrl, Depends()]


@router.post("/huggingface", response_model=list[Share], summary="Hugging Face sentence similarity")
async def huggingface(body: HuggingFaceRequest, choice: Choice, request: Request) -> Response:
    """For each of `sentences`, in order, its score against `source_sentence`, divided by 5."""
    service = service_of(request)
    pairs = [(body.inputs.source_sentence, sentence) for sentence in body.inputs.sentences]
    check_pair_count(len(pairs), service.settings.max_batch_pairs, "SAMESENSE_MAX_BATCH_PAIRS")
    shares = []
    for place, outcome in enumerate(
        await service.scheduler.compare_each(pairs, explain=False, **choice.over(body, service))
    ):
        if isinstance(outcome, SameSenseError):  # a list of numbers has no room for an error
            raise type(outcome)(f"source_sentence (a) with sentences[{place}] (b): {outcome}")
        shares.append(_share(outcome))
    return json_response(shares)


@router.post("/promptfoo", response_model=PromptfooAnswer, summary="promptfoo webhook assertion")
async def promptfoo(
    body: PromptfooRequest,
    choice: Choice,
    request: Request,
    min_probability: Annotated[float | None, Query(ge=0, le=1)] = None,
    only: Annotated[Only | None, Query(description="For a test that has both.")] = None,
) -> Response:
    """Checks the output as `/check` does, with the variables `reference`, `context`, `question`."""
    service = service_of(request)
    chosen = choice.over(body, service)
    method, _ = check_options(chosen["method"], chosen["word_similarity"])
    if not METHODS[method].gives_verdict:
        judges = ", ".join(name for name in METHODS if METHODS[name].gives_verdict)
        raise InvalidInputError(f"{method} gives no verdict to pass on. Use one of: {judges}.")
    case = body.context.vars.case(body.output, only)
    if min_probability is None:
        min_probability = body.min_probability
    [check] = await service.scheduler.check_each([case], chosen["profile"], min_probability)
    if isinstance(check, SameSenseError):
        raise check
    return json_response(
        {
            "pass": check.passed,
            "sure": check.sure,
            "score": check.probability,
            "reason": check.reason,
        }
    )


def _share(comparison: Comparison) -> float:
    return round(comparison.score / TOP_SCORE, 6)
