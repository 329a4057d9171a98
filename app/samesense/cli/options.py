"""Options that several commands share, as annotations: `method: MethodOption = DEFAULT_METHOD`."""

from pathlib import Path
from typing import Annotated

import typer

from samesense.core.options import DEFAULT_METHOD, MethodName, Task, WordSimilarity

METHOD_NAMES = ", ".join(MethodName)

MethodOption = Annotated[
    MethodName,
    typer.Option("--method", "-m", metavar="METHOD", help=f"One of: {METHOD_NAMES}."),
]
MethodsOption = Annotated[
    list[MethodName] | None,
    typer.Option(
        "--method",
        "-m",
        metavar="METHOD",
        show_default=DEFAULT_METHOD.value,
        help=f"One of: {METHOD_NAMES}. Repeat it to compare methods.",
    ),
]
WordSimilarityOption = Annotated[
    WordSimilarity | None,
    typer.Option(
        "--word-similarity",
        metavar="MEASURE",
        help="For the bipartite-* methods: vectors (the default), wordnet or combined.",
    ),
]
TaskOption = Annotated[
    Task | None,
    typer.Option(
        "--task",
        metavar="TASK",
        help="What `same` asks: meaning or duplicate. Default: the profile's, else meaning.",
    ),
]
ProfileOption = Annotated[
    Path | None, typer.Option("--profile", metavar="FILE", help="A profile from `samesense fit`.")
]
MinProbabilityOption = Annotated[
    float | None,
    typer.Option(
        "--min-probability",
        metavar="P",
        help="Your own line, from 0 to 1: the lowest probability that counts as a yes.",
    ),
]
ExplainOption = Annotated[
    bool,
    typer.Option("--explain/--no-explain", help="Without differences and rewordings it is faster."),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Spread the work over this Dask cluster."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
