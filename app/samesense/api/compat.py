"""Routes in the shapes that other tools already send."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import EXAMPLE_PAIR, Body, MinProbability, example
from samesense.api.service import Service, service_of
from samesense.core.messages import Message
from samesense.core.options import DEFAULT_METHOD, MethodName, WordSimilarity
from samesense.core.serialising import Share
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.check import AnswerCase
from samesense.jobs.check.job import Checking
from samesense.jobs.options import CompareOptions
from samesense.jobs.score import Comparing
from samesense.methods.table import METHODS
from samesense.tables.lists import as_sources
from samesense.tables.options import Only

TOP_SCORE = 5

router = APIRouter(prefix="/compat", tags=["Other tools"], responses=documented_errors())


def _number_as_text(value: Any) -> Any:
    """YAML reads `reference: 42` as a number."""
    return str(value) if type(value) in (int, float) else value


Text = Annotated[str, BeforeValidator(_number_as_text)]


class ToolRequest(Body):
    """The body that another tool sends. Unknown fields are ignored, since tools add their own."""

    model_config = ConfigDict(extra="ignore")

    method: MethodName = DEFAULT_METHOD
    word_similarity: WordSimilarity | None = None


class HuggingFaceInputs(BaseModel):
    """One sentence, and those to compare it with."""

    source_sentence: str
    sentences: list[str] = Field(fail_fast=True)


class HuggingFaceRequest(ToolRequest):
    """The body of Hugging Face's sentence similarity task."""

    model_config = example(
        inputs={
            "source_sentence": EXAMPLE_PAIR["a"],
            "sentences": ["A refund takes five days.", EXAMPLE_PAIR["b"]],
        }
    )

    inputs: HuggingFaceInputs


class PromptfooVariables(BaseModel):
    """The variables of a promptfoo test that we read."""

    reference: Text | list[Text] | None = None
    question: Any = Field(default=None, description="Used if it is a text.")
    context: Any = Field(default=None, description="The sources, if it is a text or a list.")

    def case(self, answer: str, only: Only | None) -> AnswerCase:
        """The answer with these variables, as the check takes it."""
        reference = None if only is Only.SOURCES else self.reference
        has_sources = isinstance(self.context, str | list) and only is not Only.REFERENCES
        sources = as_sources(self.context) if has_sources else []
        if reference is None and not sources:
            raise InvalidInputError("no_promptfoo_variables")
        question = self.question if isinstance(self.question, str) else None
        return AnswerCase(answer, reference, question, None, sources)


class PromptfooContext(BaseModel):
    """What promptfoo tells of the test."""

    vars: PromptfooVariables


class PromptfooRequest(ToolRequest):
    """The body of promptfoo's webhook assertion."""

    model_config = example(
        output=EXAMPLE_PAIR["b"], context={"vars": {"reference": EXAMPLE_PAIR["a"]}}
    )

    output: Text
    context: PromptfooContext
    min_probability: MinProbability = None


class PromptfooResult(BaseModel):
    """What promptfoo expects back."""

    passed: bool = Field(alias="pass")
    sure: bool
    score: Share
    reason: str


@dataclass
class OptionsInUrl:
    """The options as query parameters, since these tools let users set a URL but not the body."""

    method: MethodName | None = None
    word_similarity: WordSimilarity | None = None
    profile: str | None = None

    def work(self, body: ToolRequest, service: Service) -> Comparing:
        """The comparison that the URL asks for, or else the body."""
        options = CompareOptions(
            method=self.method or body.method,
            word_similarity=self.word_similarity or body.word_similarity,
            explain=False,
        )
        return Comparing.of(options, service.profiles.get(self.profile or body.profile))


InUrl = Annotated[OptionsInUrl, Depends()]


@router.post("/huggingface", response_model=list[Share], summary="Hugging Face sentence similarity")
async def huggingface(body: HuggingFaceRequest, in_url: InUrl, request: Request) -> Response:
    """For each of `sentences`, in order, its score against `source_sentence`, divided by 5."""
    service = service_of(request)
    pairs = [(body.inputs.source_sentence, sentence) for sentence in body.inputs.sentences]
    service.check_count(len(pairs), "pairs", "max_batch_pairs")
    outcomes = await service.scheduler.each(in_url.work(body, service), pairs)
    shares = []
    for index, outcome in enumerate(outcomes):
        if isinstance(outcome, SameSenseError):  # a list of numbers has no room for an error
            raise outcome.at(Message("sentence_of_request", index=index))
        shares.append(round(outcome.score / TOP_SCORE, 6))
    return json_response(shares)


@router.post("/promptfoo", response_model=PromptfooResult, summary="promptfoo webhook assertion")
async def promptfoo(
    body: PromptfooRequest,
    in_url: InUrl,
    request: Request,
    min_probability: Annotated[float | None, Query(ge=0, le=1)] = None,
    only: Annotated[Only | None, Query(description="For a test that has both.")] = None,
) -> Response:
    """Checks the output as `/check` does, with the variables `reference`, `context`, `question`."""
    service = service_of(request)
    chosen = in_url.work(body, service)
    if not METHODS[chosen.method].gives_verdict:
        others = [name for name in METHODS if METHODS[name].gives_verdict]
        raise InvalidInputError("method_gives_no_verdict", method=chosen.method, methods=others)
    if min_probability is None:
        min_probability = body.min_probability
    case = body.context.vars.case(body.output, only)
    check = await service.scheduler.one(Checking(chosen.profile, min_probability), case)
    return json_response(
        {
            "pass": check.passed,
            "sure": check.sure,
            "score": check.probability,
            "reason": check.reason,
        }
    )
