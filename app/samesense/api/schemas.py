"""The parts that JSON requests share."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field, WrapValidator, model_validator

from samesense.core.messages import Message
from samesense.core.options import OptionsModel
from samesense.errors import InvalidInputError

MOST_FIELDS = 200
EXAMPLE_PAIR = {"a": "Refunds take 5 days.", "b": "A refund takes 15 days."}


class FieldError(InvalidInputError):
    """A field has the wrong type. The refusal opens with its path, such as `pairs[3].id`."""


def one_message(message: Message) -> WrapValidator:
    """For a field whose type is a union: one message, where pydantic gives one for each member."""

    def validate(value: Any, handler: Any) -> Any:
        try:
            return handler(value)
        except ValueError:
            raise FieldError(message) from None

    return WrapValidator(validate)


def example(**fields: Any) -> ConfigDict:
    """The config of a body that Swagger UI fills with these fields."""
    return ConfigDict(json_schema_extra={"examples": [fields]}, defer_build=False)


ItemId = Annotated[
    Annotated[str, Field(strict=True)] | Annotated[int, Field(strict=True)],
    one_message(Message("bad_id")),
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
            raise InvalidInputError("body_not_an_object")
        return body
