"""Generates a command's flags from its job's options, so that the route has the same ones."""

import inspect
from collections.abc import Callable
from enum import Enum
from functools import wraps
from typing import Annotated, Any, get_args

import typer
from annotated_types import Ge, Le
from pydantic.fields import FieldInfo

from samesense.core.options import Flag, OptionsModel

Command = Callable[..., None]


def with_flags(command: Command) -> Command:
    """A decorator. It replaces the parameter `options` by one flag for each field of its type.

    A field that the command has a parameter for, such as `points`, is left to the command.
    """
    own = dict(inspect.signature(command).parameters)
    model: type[OptionsModel] = own.pop("options").annotation
    # In --help, the job's own options come before those that it inherits for reading the file.
    names = [name for base in model.__mro__ for name in inspect.get_annotations(base)]
    fields = {
        name: model.model_fields[name]
        for name in names
        if name in model.model_fields and name not in own
    }

    @wraps(command)
    def run(**arguments: Any) -> None:
        values = {name: arguments.pop(name) for name in fields}
        options = model.of(**{name: value for name, value in values.items() if value is not None})
        command(options=options, **arguments)

    flags = [_parameter(name, field) for name, field in fields.items()]
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in [*own.values(), *flags]]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _parameter(name: str, field: FieldInfo) -> inspect.Parameter:
    marks = {type(mark): mark for mark in field.metadata}
    flag: Flag | None = marks.get(Flag)
    word = name.replace("_", "-")
    names = [f"--{word}"]
    if flag and flag.short:
        names.append(flag.short)
    if not flag and field.default is not False:  # a switch that can be turned off
        names = [f"--{word}/--no-{word}"]
    help_text = field.description or ""
    if flag and flag.list_choices:
        help_text += f" One of: {', '.join(_enum_of(field.annotation))}."
    option = typer.Option(
        *names,
        metavar=flag.metavar if flag else None,
        help=help_text,
        min=marks[Ge].ge if Ge in marks else None,
        max=marks[Le].le if Le in marks else None,
    )
    annotation, default = _bare(field.annotation), field.default
    if default == []:  # typer gives None for a repeatable flag that was left out
        annotation, default = annotation | None, None
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=default, annotation=Annotated[annotation, option])


def _bare(annotation: Any) -> Any:
    """`Annotated[X, ...] | None` as `X | None`, which is all that typer reads."""
    first = next(iter(get_args(annotation)), None)
    return get_args(first)[0] | None if hasattr(first, "__metadata__") else annotation


def _enum_of(annotation: Any) -> Any:
    """The enum in `Choice` or `list[Choice]`."""
    is_enum = isinstance(annotation, type) and issubclass(annotation, Enum)
    return annotation if is_enum else get_args(annotation)[0]
