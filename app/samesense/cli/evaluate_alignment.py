"""`samesense evaluate-alignment`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from samesense.cli.options import JsonOption
from samesense.cli.row_progress import stopping_cleanly, with_progress
from samesense.core.wording import counted
from samesense.files.paths import check_not_input, replacing

TITLES = {"alignment": "Alignment", "type": "Type", "score": "Score", "type_score": "Type+score"}


def evaluate_alignment(
    gold: Annotated[
        Path, typer.Argument(metavar="GOLD.wa", help="Alignments as in SemEval-2016 Task 2.")
    ],
    gold_chunks: Annotated[
        bool,
        typer.Option(
            "--gold-chunks",
            help="Take the chunks from GOLD.sent1.chunk.txt and GOLD.sent2.chunk.txt.",
        ),
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT.wa", help="Also write our alignments."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Grade the labelled chunk alignment against a .wa file."""
    from samesense.align import wa_files as alignment_files
    from samesense.jobs.evaluate import alignment
    from samesense.library import Engine

    pairs = alignment_files.read_wa(gold)
    chunks = alignment_files.read_chunks(gold, pairs) if gold_chunks else None
    if output:
        check_not_input(output, [gold, *alignment_files.chunk_paths(gold)])
    alignment.check_lengths(pairs)
    engine = Engine.load()
    with stopping_cleanly(), replacing(output) if output else nullcontext() as file:
        aligned = alignment.align_pairs(pairs, engine.resources, chunks)
        found = list(with_progress(aligned, len(pairs), "aligning"))
        if file:
            file.write(alignment_files.format_wa(found))
    answer = alignment.report(pairs, found, gold_chunks=gold_chunks)
    print(json.dumps(answer, indent=2) if as_json else _table(answer))


def _table(answer: dict[str, Any]) -> str:
    source = "with gold chunks" if answer["gold_chunks"] else "from raw text"
    lines = [
        f"{counted(answer['count'], 'pair')}, {source}",
        "",
        f"{'':12}F       Precision  Recall",
    ]
    for name, title in TITLES.items():
        lines.append("{:12}{f1:<8.4f}{precision:<11.4f}{recall:.4f}".format(title, **answer[name]))
    lines += ["", *(f"Warning: {warning}" for warning in answer["warnings"]), answer["signature"]]
    return "\n".join(lines)
