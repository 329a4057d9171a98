"""The parts that JSON requests share."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field, WrapValidator, model_validator

from samesense.core.options import OptionsModel

MOST_FIELDS = 200
EXAMPLE_PAIR = {"a": "Refunds take 5 days.", "b": "A refund takes 15 days."}


def one_message(message: str) -> WrapValidator:
    """Replaces the messages that pydantic would give for each member of a union."""

    def validate(value: Any, handler: Any) -> Any:
        try:
            return handler(value)
        except ValueError:
            raise ValueError(message) from None

    return WrapValidator(validate)


def example(**fields: Any) -> ConfigDict:
    """The config of a body that Swagger UI fills with these fields."""
    return ConfigDict(json_schema_extra={"examples": [fields]}, defer_build=False)


ItemId = Annotated[
    Annotated[str, Field(strict=True)] | Annotated[int, Field(strict=True)],
    one_message("Give a string or a whole number"),
]
MinProbability = Annotated[
    float | None,
    Field(ge=0, le=1, strict=True, description="The lowest probability that counts as a yes."),
]


class Body(OptionsModel):
    """A JSON body that may name a profile. A misspelt field is an error, and not the default."""

    profile: str | None = None
    """A file in the folder `SAMESENSE_PROFILES`, without `.json`."""

    @model_validator(mode="before")
    @classmethod
    def _has_few_fields(cls, body: Any) -> Any:
        """Each unknown field is an error of its own, and a million of those take seconds."""
        if isinstance(body, dict) and len(body) > MOST_FIELDS:
            raise ValueError("too many fields")
        return body
