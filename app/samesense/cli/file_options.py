"""The options with which commands are told how to read and write a file."""

from pathlib import Path
from typing import Annotated

import typer

from samesense.tables.options import OutputFormat

AColumn = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="The first text's column: a name, or a number from 1."),
]
BColumn = Annotated[str | None, typer.Option(metavar="COLUMN", help="The second text's column.")]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="The workbook's sheet.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The file's encoding, if the guess is wrong.")
]
NoHeader = Annotated[bool, typer.Option("--no-header", help="The first row is data.")]

GoldColumn = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The column of grades or labels.")
]
SkipBadRows = Annotated[
    bool, typer.Option("--skip-bad-rows", help="Warn of bad rows instead of stopping.")
]

References = Annotated[
    list[str] | None,
    typer.Option("--reference", metavar="TEXT", help="The model answer for every row. Repeatable."),
]
Question = Annotated[
    str | None, typer.Option("--question", metavar="TEXT", help="The question for every row.")
]
AnswerColumn = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="The answers' column: a name, or a number from 1."),
]
ReferenceColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--reference-column", metavar="COLUMN", help="A column of references. Repeatable."
    ),
]
QuestionColumn = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The questions' column.")
]
PointsColumn = Annotated[str | None, typer.Option(metavar="COLUMN", help="The key points' column.")]
# A list, so that a second --column is refused rather than taken in place of the first.
TextColumn = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="COLUMN", help="The texts' column: a name, or a number from 1."
    ),
]

OutputPath = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="OUT",
        help="The file to write, such as out.csv or out.xlsx. Default: standard output.",
    ),
]
Format = Annotated[
    OutputFormat | None,
    typer.Option(
        "--format",
        metavar="FORMAT",
        help=f"One of: {', '.join(OutputFormat)}. Default: by OUT's name, else csv.",
    ),
]
