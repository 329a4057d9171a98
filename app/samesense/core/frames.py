"""Turns DataFrames, Series and arrays into plain lists, with missing values as blanks."""

from collections.abc import Iterable, Sequence
from datetime import date, time, timedelta
from numbers import Number
from typing import Any

import numpy as np

from samesense.errors import InvalidInputError


def is_frame(value: object) -> bool:
    """Whether it is a DataFrame, which would iterate over its columns and not its rows."""
    # Asked of the type, because a pandas Series has an attribute for each label of its index.
    return hasattr(type(value), "columns")


def frame_columns(frame: Any, names: Sequence[Any] | None = None) -> dict[Any, list[Any]]:
    """The cells of the named columns, or of all, by their names."""
    import narwhals  # only DataFrames need it

    try:
        table = narwhals.from_native(frame, eager_only=True)
    except (TypeError, ValueError) as error:
        raise InvalidInputError("frame_not_readable", type=type(frame).__name__) from error
    names = table.columns if names is None else names
    for name in names:
        if name not in table.columns:
            known = [str(each) for each in table.columns]
            raise InvalidInputError("no_such_frame_column", name=str(name), names=known)
    return {name: as_list(table.get_column(name)) for name in names}


def as_rows(rows: Iterable[Any]) -> Iterable[Any]:
    """The rows of a DataFrame, an array or any iterable. Each that has cells becomes a list."""
    if is_frame(rows):
        rows = zip(*frame_columns(rows).values(), strict=True)
    elif _is_array(rows):
        rows = as_list(rows)
    return (
        as_list(row) if isinstance(row, tuple | list) or _is_array(row) else row for row in rows
    )


def as_list(values: Any) -> list[Any]:
    """The items of a Series, an array or any iterable, in which a missing one is blank.

    A Series or an array has its types from a file's reader, so its numbers and dates become texts.
    """
    if not _is_array(values):
        return [_item(value) for value in values]
    items = values.to_list() if hasattr(values, "to_list") else values.tolist()
    return [_as_text(_item(value)) for value in items]


def _is_array(value: object) -> bool:
    is_numpy = isinstance(value, np.ndarray) and value.ndim > 0
    return is_numpy or hasattr(type(value), "to_list")


def _item(value: Any) -> Any:
    """Blank for None, NaN, NaT and pandas' NA, and a list for an array."""
    if value is None or type(value).__name__ == "NAType":
        return ""
    if isinstance(value, Number | date | np.datetime64) and value != value:
        return ""
    return as_list(value) if _is_array(value) else value


def _as_text(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_text(_item(each)) for each in value]
    if isinstance(value, float) and value.is_integer():  # pandas reads 7 as 7.0 beside a blank
        return str(int(value))
    return str(value) if isinstance(value, Number | date | time | timedelta) else value
