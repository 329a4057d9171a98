"""Each job's options. A command's flags and a route's fields are both generated from these.

A field's docstring is its help text. This module imports nothing heavy, for `samesense --help`.
"""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, WithJsonSchema

from samesense.core.options import (
    DEFAULT_METHOD,
    Flag,
    MethodName,
    OptionsModel,
    Task,
    WordSimilarity,
    check_min_probability,
)
from samesense.errors import InvalidInputError
from samesense.tables.options import (
    AnswerOptions,
    Columns,
    LabelOptions,
    Name,
    PairOptions,
    TextOptions,
)

SMALLEST_MAX_ERROR = 0.0001


def _check_precision(precision: float | None) -> float | None:
    if precision is not None and not 0 < precision <= 1:
        raise InvalidInputError("bad_precision", value=precision)
    return precision


def _check_max_error(max_error: float | None) -> float | None:
    if max_error is not None and not SMALLEST_MAX_ERROR <= max_error < 1:
        raise InvalidInputError("bad_max_error", value=max_error)
    return max_error


MinProbability = Annotated[float | None, AfterValidator(check_min_probability), Flag("P")]
# The engine refuses `answer` here, with a message that points to `check`.
PairTask = Annotated[Task, WithJsonSchema({"type": "string", "enum": ["meaning", "duplicate"]})]


class MethodSettings(OptionsModel):
    """What applies to whichever method is chosen."""

    word_similarity: Annotated[WordSimilarity | None, Flag("MEASURE")] = None
    """For the bipartite-* methods: vectors (the default), wordnet or combined."""
    explain: bool = True
    """Whether to find the differences and rewordings. Without them it is faster."""


class CompareOptions(MethodSettings):
    """How two texts are compared."""

    method: Annotated[MethodName, Flag("METHOD", "-m", list_choices=True)] = DEFAULT_METHOD
    """The way to score."""
    task: Annotated[PairTask | None, Flag("TASK")] = None
    """What `same` asks: meaning or duplicate. Default: the profile's, else meaning."""


class ScoreOptions(CompareOptions, PairOptions):
    """For scoring a sheet of pairs."""


class CheckOptions(AnswerOptions):
    """For checking a sheet of answers."""

    min_probability: MinProbability = None
    """The lowest probability, from 0 to 1, at which an answer passes."""


class DedupeOptions(TextOptions):
    """For finding the duplicates in a sheet, or the rows that another list already has."""

    min_probability: MinProbability = None
    """The lowest probability, from 0 to 1, at which a row counts as a duplicate."""
    against_column: Columns = []
    """The other list's column, if it differs. Repeat it in the order of the first list's."""
    against_sheet: Name = None
    """The other list's sheet."""
    against_encoding: Name = None
    """The other list's encoding."""
    against_header: bool | None = None
    """Whether the other list's first row may name its columns, if that differs."""


class GradingOptions(OptionsModel):
    """What an evaluation reports."""

    precision: Annotated[float | None, AfterValidator(_check_precision), Flag("SHARE")] = None
    """With yes/no labels, also find the threshold for this precision, such as 0.95."""
    worst: Annotated[int, Field(ge=0, le=1000), Flag("N")] = 10
    """How many of the worst pairs to list."""


class EvaluateOptions(GradingOptions, MethodSettings, LabelOptions):
    """For grading methods on labelled rows."""

    method: Annotated[list[MethodName], Flag("METHOD", "-m", list_choices=True)] = []
    """The method to grade, by default hybrid. Repeat it to compare methods."""
    task: Annotated[Task | None, Flag("TASK")] = None
    """meaning, duplicate, or answer to grade the check. Default: the profile's, else meaning."""
    dataset_column: Annotated[str | None, Flag("COLUMN")] = None
    """Also report each value of this column."""


class FitOptions(LabelOptions):
    """For fitting a profile on labelled rows."""

    task: Annotated[Task, Flag("TASK", list_choices=True)] = Task.MEANING
    """The question that the labels answer."""
    max_error: Annotated[float | None, AfterValidator(_check_max_error), Flag("SHARE")] = None
    """Promise that at most this share of passes is wrong, or fail."""
    suggest: Annotated[int | None, Field(ge=1), Flag("N")] = None
    """Fit nothing, and write the N rows that are most worth labelling."""


class PreviewOptions(LabelOptions, AnswerOptions, TextOptions):
    """For showing how a sheet would be read."""

    holds: Literal["pairs", "answers", "texts"] = "pairs"
    """What a row is."""
    labelled: bool = False
    """Also look for a column of labels."""
    first_list_column: Columns = []
    """For the other list of a search for duplicates: the columns that the first list uses."""
