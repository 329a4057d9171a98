"""`samesense evaluate-alignment`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from samesense.cli.destination import optional_file
from samesense.cli.options import AsJson
from samesense.core.context import Stage
from samesense.core.wording import counted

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
    as_json: AsJson = False,
) -> None:
    """Grade the labelled chunk alignment against a .wa file."""
    from samesense.align import wa_files as alignment_files
    from samesense.cli.running import terminal_context
    from samesense.jobs.evaluate import alignment

    pairs = alignment_files.read_wa(gold)
    chunks = alignment_files.read_chunks(gold, pairs) if gold_chunks else None
    alignment.check_lengths(pairs)
    inputs = [gold, *alignment_files.chunk_paths(gold)]
    with terminal_context("aligning") as context, optional_file(output, inputs) as file:
        context.begin(Stage.COMPARING, len(pairs))
        found = list(context.track(alignment.align_pairs(pairs, context.engine.resources, chunks)))
        if file:
            file.write(alignment_files.format_wa(found))
    figures = alignment.report(pairs, found, gold_chunks=gold_chunks)
    print(json.dumps(figures, indent=2) if as_json else _table(figures))


def _table(figures: dict[str, Any]) -> str:
    source = "with gold chunks" if figures["gold_chunks"] else "from raw text"
    lines = [
        f"{counted(figures['count'], 'pair')}, {source}",
        "",
        f"{'':12}F       Precision  Recall",
    ]
    for name, title in TITLES.items():
        lines.append("{:12}{f1:<8.4f}{precision:<11.4f}{recall:.4f}".format(title, **figures[name]))
    lines += ["", *(f"Warning: {warning}" for warning in figures["warnings"]), figures["signature"]]
    return "\n".join(lines)
