"""What a user can say about a sheet where guessing is not enough.

The jobs' options inherit these fields, so each is a flag of the commands and a field of the routes.
A column is given by its name, or by its number counted from 1.
"""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import field_validator, model_validator

from samesense.core.options import Flag, OptionsModel
from samesense.errors import InvalidInputError

Column = Annotated[str | None, Flag("COLUMN")]
Columns = Annotated[list[str], Flag("COLUMN")]
Name = Annotated[str | None, Flag("NAME")]


class OutputFormat(StrEnum):
    """The formats in which rows are written."""

    CSV = "csv"
    EXCEL_CSV = "excel-csv"
    TSV = "tsv"
    JSONL = "jsonl"
    XLSX = "xlsx"
    SEMEVAL = "semeval"


class Only(StrEnum):
    """What answers are checked against, where there are both."""

    REFERENCES = "references"  # with any key points
    SOURCES = "sources"


class ReadOptions(OptionsModel):
    """How any sheet is read."""

    sheet: Name = None
    """The workbook's sheet."""
    encoding: Name = None
    """The file's encoding, such as cp1252, if the guess is wrong."""
    header: bool = True
    """Whether the first row may name the columns."""


class PairOptions(ReadOptions):
    """For a sheet with two texts in each row."""

    a_column: Column = None
    """The first text's column: a name, or a number from 1."""
    b_column: Column = None
    """The second text's column."""


class TextOptions(ReadOptions):
    """For a sheet with a text in each row, or several that count together."""

    column: Columns = []
    """The texts' column: a name, or a number from 1. Repeat it to compare several."""


class ReferenceOptions(ReadOptions):
    """For a sheet of answers and their references."""

    answer_column: Column = None
    """The answers' column: a name, or a number from 1."""
    reference_column: Columns = []
    """A column of references. Repeatable."""
    question_column: Column = None
    """The questions' column."""
    points_column: Columns = []
    """A column of key points. Repeatable."""
    guess_columns: bool = True
    """Whether to look for references, questions, points and sources that are not named."""
    reference: Annotated[list[str], Flag("TEXT")] = []
    """The model answer for every row. Repeatable."""
    question: Annotated[str | None, Flag("TEXT")] = None
    """The question for every row."""

    @field_validator("reference")
    @classmethod
    def _is_not_blank(cls, references: list[str]) -> list[str]:
        if not all(text.strip() for text in references):
            raise InvalidInputError("blank_reference")
        return [text.strip() for text in references]


class AnswerOptions(ReferenceOptions):
    """For a sheet of answers, which may also have key points and sources."""

    points: tuple[str, ...] = ()
    """The key points for every row."""
    sources_column: Column = None
    """The column of passages that must support the answer."""
    sources: Annotated[list[str], Flag("TEXT")] = []
    """A passage that must support every row's answer. Repeatable."""
    only: Annotated[Only | None, Flag("WHAT")] = None
    """For a file that has references and sources, what to check against."""

    @model_validator(mode="after")
    def _uses_all_that_is_given(self) -> Self:
        unused = {
            Only.SOURCES: self.reference or self.points,
            Only.REFERENCES: self.sources or self.sources_column,
        }
        if self.only and unused[self.only]:
            raise InvalidInputError("only_leaves_texts_unused", only=self.only)
        return self


class LabelOptions(PairOptions, ReferenceOptions):
    """For a sheet of labelled pairs or labelled answers."""

    gold_column: Column = None
    """The column of grades or labels."""
    skip_bad_rows: bool = False
    """Warn of bad rows instead of stopping."""

    def for_answers(self) -> AnswerOptions:
        """The options for reading the rows as answers, with `b_column` as their references."""
        fields = self.model_dump(include=set(ReferenceOptions.model_fields))
        fields["answer_column"] = self.answer_column or self.a_column
        if self.b_column and not self.reference_column:
            fields["reference_column"] = [self.b_column]
        return AnswerOptions(**fields, only=Only.REFERENCES)
