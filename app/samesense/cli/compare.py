"""`samesense compare`."""

import json
import os
import re
import shlex
import sys
from typing import Annotated

import typer

from samesense.cli.options import (
    ExplainOption,
    JsonOption,
    MethodOption,
    ProfileOption,
    TaskOption,
    WordSimilarityOption,
)
from samesense.cli.running import load_engine
from samesense.cli.terminal import report_error
from samesense.core.options import DEFAULT_METHOD
from samesense.errors import InvalidInputError

UNDECODED_BYTE = re.compile("[\udc80-\udcff]")  # how Python passes on a byte that it cannot read


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="The first text.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The second text.")],
    method: MethodOption = DEFAULT_METHOD,
    word_similarity: WordSimilarityOption = None,
    as_json: JsonOption = False,
    align: Annotated[
        bool,
        typer.Option("--align", help="Add coverage and breakdown; with --json, the links too."),
    ] = False,
    task: TaskOption = None,
    profile: ProfileOption = None,
    explain: ExplainOption = True,
) -> None:
    """Score two texts and show what differs.

    If a text starts with a dash, put -- before the texts.
    """
    _check_decoded("a", a)
    _check_decoded("b", b)
    if all(map(os.path.isfile, (a, b))):
        report_error(
            "These are the names of files, and only the names were compared. "
            f"For their contents, run: {shlex.join(['samesense', 'diff', a, b])}"
        )
    comparison = load_engine().compare(
        a,
        b,
        method,
        word_similarity,
        links=align or (explain and not as_json),
        task=task,
        profile=profile,
        explain=explain,
    )
    if as_json:
        print(json.dumps(comparison.to_dict(alignment=align), indent=2))
    else:
        from samesense.cli.comparison_view import render

        print(render(a, b, comparison, details=align), end="")


def _check_decoded(side: str, text: str) -> None:
    if byte := UNDECODED_BYTE.search(text):
        encoding = sys.getfilesystemencoding().upper()
        raise InvalidInputError(
            f"Text {side} is not valid {encoding} at offset {byte.start()}. "
            f"Convert it to {encoding}, for example with iconv."
        )
