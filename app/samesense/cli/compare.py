"""`samesense compare`."""

import json
import os
import re
import shlex
import sys
from typing import Annotated

import typer

from samesense.cli.flags import with_flags
from samesense.cli.options import AsJson, ProfilePath
from samesense.cli.terminal import report_error
from samesense.core.messages import Message
from samesense.errors import InvalidInputError
from samesense.jobs.options import CompareOptions

UNDECODED_BYTE = re.compile("[\udc80-\udcff]")  # how Python passes on a byte that it cannot read


@with_flags
def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="The first text.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The second text.")],
    options: CompareOptions,
    as_json: AsJson = False,
    align: Annotated[
        bool,
        typer.Option("--align", help="Add coverage and breakdown; with --json, the links too."),
    ] = False,
    profile: ProfilePath = None,
) -> None:
    """Score two texts and show what differs.

    If a text starts with a dash, put -- before the texts.
    """
    from samesense.cli.running import load_engine

    _check_decoded("a", a)
    _check_decoded("b", b)
    if all(map(os.path.isfile, (a, b))):
        command = shlex.join(["samesense", "diff", a, b])
        report_error(Message("compared_file_names", command=command))
    links = align or (options.explain and not as_json)
    comparison = load_engine().compare(a, b, links=links, profile=profile, **options.model_dump())
    if as_json:
        print(json.dumps(comparison.to_dict(alignment=align), indent=2))
    else:
        from samesense.cli.comparison_view import render

        print(render(a, b, comparison, details=align), end="")


def _check_decoded(side: str, text: str) -> None:
    if byte := UNDECODED_BYTE.search(text):
        encoding = sys.getfilesystemencoding().upper()
        raise InvalidInputError(
            "argument_not_decoded", side=side, encoding=encoding, offset=byte.start()
        )
