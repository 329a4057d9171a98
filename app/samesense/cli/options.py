"""The flags that name a command's files and outputs. Its other flags are its job's options."""

from pathlib import Path
from typing import Annotated

import typer

from samesense.tables.options import OutputFormat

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
ReportPath = Annotated[
    Path | None, typer.Option("--report", metavar="OUT.html", help="Also write a page to read.")
]
ProfilePath = Annotated[
    Path | None, typer.Option("--profile", metavar="FILE", help="A profile from `samesense fit`.")
]
SchedulerAddress = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Spread the work over this Dask cluster."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
