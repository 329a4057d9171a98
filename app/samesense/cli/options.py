"""Options that several commands share, as annotations: `method: MethodOption = DEFAULT_METHOD`."""

from typing import Annotated

import typer

from samesense.options import DEFAULT_METHOD, MethodName, WordSimilarity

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
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
