"""One description of each result gives its JSON, its `to_dict()` and its part of /openapi.json."""

from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import (
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    PlainSerializer,
    TypeAdapter,
    WrapSerializer,
)
from pydantic_core import core_schema

Tuple = TypeVar("Tuple", bound=type)

Score = Annotated[float, Field(ge=0, le=5)]
Share = Annotated[float, Field(ge=0, le=1)]
# For a field that only code needs, and that JSON leaves out.
INTERNAL = Field(exclude=True)


class Serialisable:
    """The base of a dataclass that users get as JSON. A field's docstring describes it in /docs."""

    __slots__ = ()
    __pydantic_config__ = ConfigDict(
        extra="forbid",
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )

    def to_dict(self) -> dict[str, Any]:
        """As the route answers it."""
        shape: type = type(self)
        content: dict[str, Any] = adapter(shape).dump_python(self, mode="json")
        return content


@cache
def adapter(shape: type) -> TypeAdapter[Any]:
    """pydantic's serialiser for a type. Building one takes milliseconds, so each is kept."""
    return TypeAdapter(shape)


def rounded(digits: int) -> PlainSerializer:
    """For a number that JSON shows with only so many decimals."""
    return PlainSerializer(lambda number: round(number, digits), return_type=float)


def first(count: int) -> WrapSerializer:
    """For a list of which JSON shows only so many items."""
    return WrapSerializer(lambda items, serialise: serialise(items[:count]))


def as_object(named_tuple: Tuple) -> Tuple:
    """A decorator: JSON shows this NamedTuple as an object, where pydantic would make an array."""

    def schema(_: type, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        fields = {
            name: core_schema.typed_dict_field(handler.generate_schema(annotation))
            for name, annotation in named_tuple.__annotations__.items()
        }
        as_dict = core_schema.plain_serializer_function_ser_schema(
            lambda value: value._asdict(),
            return_schema=core_schema.typed_dict_schema(fields, extra_behavior="forbid"),
        )
        return core_schema.any_schema(serialization=as_dict)

    named_tuple.__get_pydantic_core_schema__ = schema  # type: ignore[attr-defined]
    return named_tuple
