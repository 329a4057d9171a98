"""The bodies of the scoring and status routes. Answers are described here, not built from here."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, SkipValidation, WrapValidator, model_validator
from pydantic.json_schema import SkipJsonSchema

from samesense.core.options import DEFAULT_METHOD, MethodName, WordSimilarity
from samesense.core.result import Kind, Relation, Verdict

MOST_FIELDS = 200
EXAMPLE_PAIR = {"a": "Refunds take 5 days.", "b": "A refund takes 15 days."}

Score = Annotated[float, Field(ge=0, le=5)]
Share = Annotated[float, Field(ge=0, le=1)]


def one_message(message: str) -> WrapValidator:
    """In place of pydantic's message for each member of a union."""

    def validate(value: Any, handler: Any) -> Any:
        try:
            return handler(value)
        except ValueError:
            raise ValueError(message) from None

    return WrapValidator(validate)


def example(**fields: Any) -> ConfigDict:
    """The body that Swagger UI fills in."""
    return ConfigDict(json_schema_extra={"examples": [{**fields, "method": DEFAULT_METHOD.value}]})


PairId = Annotated[
    Annotated[str, Field(strict=True)] | Annotated[int, Field(strict=True)] | None,
    one_message("Give a string or a whole number"),
]


class Closed(BaseModel):
    """Has no other fields, so that a misspelt option is an error and not the default."""

    model_config = ConfigDict(extra="forbid")


ProfileName = Annotated[
    str | None, Field(description="A file in the folder `SAMESENSE_PROFILES`, without `.json`.")
]

MinProbability = Annotated[
    float | None,
    Field(ge=0, le=1, strict=True, description="Your own line: the lowest probability of a yes."),
]


class Body(Closed):
    profile: ProfileName = None

    @model_validator(mode="before")
    @classmethod
    def _has_few_fields(cls, body: Any) -> Any:
        """Each unknown field is an error of its own, and a million of those take seconds."""
        if isinstance(body, dict) and len(body) > MOST_FIELDS:
            raise ValueError("too many fields")
        return body


class MethodChoice(Body):
    method: MethodName = DEFAULT_METHOD
    word_similarity: WordSimilarity | None = Field(
        default=None, description="Only for the `bipartite-*` methods, whose default is `vectors`."
    )


class PairChoice(MethodChoice):
    task: Literal["meaning", "duplicate"] | None = Field(
        default=None,
        description="What `same` and `probability` ask. By default the profile's, else `meaning`.",
    )
    explain: bool = Field(
        default=True, description="False leaves out differences and rewordings, and is faster."
    )


class PairRequest(PairChoice):
    model_config = example(**EXAMPLE_PAIR)

    a: str
    b: str


class BatchPair(BaseModel):
    id: PairId = None
    # The engine checks these, so that one null from a table's empty cell fails only its own pair.
    a: SkipValidation[str]
    b: SkipValidation[str]


class BatchRequest(PairChoice):
    model_config = example(
        pairs=[
            {"id": "refund", **EXAMPLE_PAIR},
            {"id": "bike", "a": "She bought a bike.", "b": "She bought a bicycle."},
        ]
    )

    pairs: list[BatchPair] = Field(fail_fast=True)


class ErrorAnswer(Closed):
    error: str = Field(description="What is wrong and what to do.")
    error_type: Literal[
        "unauthorized", "not_found", "too_large", "validation", "overloaded", "unavailable"
    ]


class Span(Closed):
    """Counts code points in the caller's own text, so that `text` is `a[start:end]`."""

    start: int = Field(ge=0)
    end: int = Field(ge=0)
    text: str
    value: str | SkipJsonSchema[None] = Field(
        default=None, description="The normalised value, where there is one."
    )


class Difference(Closed):
    kind: Kind
    message: str
    a: Span | None
    b: Span | None


class Rewording(Closed):
    a: Span | None
    b: Span | None


class SimilarityAnswer(Closed):
    score: Score = Field(description="From 0, different topics, to 5, equivalent.")
    verdict: Verdict | None = Field(description="Only the `hybrid` methods give one.")
    same: bool | None = Field(description="The answer to the task's question.")
    sure: bool | None = Field(description="Whether `same` can be acted on without a look.")
    probability: Share | None = Field(description="That people would say yes.")
    differences: list[Difference] = Field(description="The most decisive first.")
    rewordings: list[Rewording] = Field(description="The changed words that were judged harmless.")
    warnings: list[str]
    method: MethodName
    signature: str = Field(description="The version, options and models behind the score.")


class Link(Closed):
    a: list[Span]
    b: list[Span]
    relation: Relation
    score: Score


class Coverage(Closed):
    """The share of each text's content that the other one states."""

    a: Share
    b: Share


class Term(Closed):
    name: str
    value: float


class AlignAnswer(SimilarityAnswer):
    links: list[Link]
    coverage: Coverage
    breakdown: list[Term] = Field(description="The terms and caps that make up the score.")


class BatchResult(SimilarityAnswer):
    id: str | int | None


class BatchFailure(ErrorAnswer):
    id: str | int | None


class BatchAnswer(Closed):
    results: list[BatchResult | BatchFailure] = Field(description="In input order.")


class HealthAnswer(Closed):
    status: Literal["ok"]


class MethodInfo(Closed):
    name: MethodName
    summary: str
    available: bool = Field(description="Whether it can score.")
    gives_verdict: bool
    takes_word_similarity: bool


class Limits(Closed):
    max_text_chars: int
    max_batch_pairs: int
    max_evaluate_pairs: int
    max_body_bytes: int
    max_references: int
    max_points: int
    max_sources: int
    max_check_chars: int
    max_duplicate_texts: int
    max_collection_items: int
    max_data_bytes: int


class InfoAnswer(Closed):
    version: str
    default_method: MethodName
    methods: list[MethodInfo]
    word_similarities: list[WordSimilarity]
    limits: Limits
    profiles: list[str]
    key_required: bool
