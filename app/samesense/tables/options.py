"""What a user can say about a file where guessing is not enough."""

from dataclasses import dataclass
from enum import StrEnum

from samesense.errors import InvalidInputError


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """A column is given by its name, or by its number counted from 1."""

    a_column: str | None = None
    b_column: str | None = None
    gold_column: str | None = None
    dataset_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    header: bool = True
    skip_bad_rows: bool = False


class Only(StrEnum):
    """What answers are checked against, where there are both."""

    REFERENCES = "references"  # with any key points
    SOURCES = "sources"


@dataclass(frozen=True, slots=True)
class AnswerOptions:
    """The columns of a file of answers, and what is given once for all of its rows."""

    answer_column: str | None = None
    reference_columns: tuple[str, ...] = ()
    question_column: str | None = None
    points_column: str | None = None
    references: tuple[str, ...] = ()
    question: str | None = None
    points: tuple[str, ...] = ()
    guess_columns: bool = True  # False: all but the answers only where named
    sources_column: str | None = None
    sources: tuple[str, ...] = ()
    only: Only | None = Only.REFERENCES  # as evaluating and fitting need it; None takes both

    def __post_init__(self) -> None:
        if (self.only is Only.SOURCES and (self.references or self.points)) or (
            self.only is Only.REFERENCES and (self.sources or self.sources_column)
        ):
            raise InvalidInputError(
                f"With {option('only')} set to {self.only}, the other texts that you gave "
                "would not be used. Leave out one or the other."
            )


class OutputFormat(StrEnum):
    CSV = "csv"
    EXCEL_CSV = "excel-csv"
    TSV = "tsv"
    JSONL = "jsonl"
    XLSX = "xlsx"
    SEMEVAL = "semeval"


def option(name: str) -> str:
    """As a message names it to users of the route and of the command alike."""
    return f"{name} (--{name.replace('_', '-')})"
