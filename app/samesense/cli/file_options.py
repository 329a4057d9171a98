"""The options with which `score` and `evaluate` are told how to read a file."""

from typing import Annotated

import typer

AColumn = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="The first text's column: a name, or a number from 1."),
]
BColumn = Annotated[str | None, typer.Option(metavar="COLUMN", help="The second text's column.")]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="The workbook's sheet.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The file's encoding, if the guess is wrong.")
]
NoHeader = Annotated[bool, typer.Option("--no-header", help="The first row is a pair.")]
