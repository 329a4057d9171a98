"""Reads the model-labelled pairs in `pairs/`. README.md gives their format."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

from models.judge.example import Example, as_answer, as_duplicates, with_verdict
from models.judge.public import WITHOUT_QUESTION, lines, rows

PAIRS = Path(__file__).with_name("pairs")
VERDICT_OF_TAG = {
    "=": "equivalent",
    "!": "conflict",
    "~": "related",
    ">": "a_says_more",
    "<": "b_says_more",
}
DUPLICATES, ANSWERS = ("questions", "support", "listings", "reports"), ("courses", "chat")
HELD_OUT = 12  # every twelfth group is for calibration

Group = list[tuple[str, str]]  # each line's tag and text


def verdicts() -> Iterator[Example]:
    """The pairs that are labelled with a verdict."""
    for row in rows(PAIRS / "verdicts.jsonl"):
        yield with_verdict(row["a"], row["b"], row["verdict"])


def edits(data: Path, *, held_out: bool = False) -> Iterator[Example]:
    """Sentences beside small edits of them. `held_out` gives the groups kept for calibration."""
    for (_, anchor), *others in _groups(data, "meaning-edits", held_out):
        for tag, text in others:
            yield with_verdict(anchor, text, VERDICT_OF_TAG[tag])


def duplicates(data: Path, name: str, *, held_out: bool = False) -> Iterator[Example]:
    """The pairs of one file of duplicates and near misses."""
    for (_, anchor), *others in _groups(data, f"duplicate-{name}", held_out):
        for tag, text in others:
            yield as_duplicates(anchor, text, tag == "+")


def answers(data: Path, name: str, rng: Random, *, held_out: bool = False) -> Iterator[Example]:
    """The right and wrong answers of one file, some of them without their question."""
    for (_, question), (_, reference), *others in _groups(data, f"answer-{name}", held_out):
        for tag, text in others:
            example = as_answer(text, reference, question, tag == "+")
            # A bare yes or a fragment means nothing without its question.
            stands_alone = min(len(text.split()), len(reference.split())) > 5
            if stands_alone and rng.random() < WITHOUT_QUESTION:
                has_similar_length = 0.5 < len(text) / len(reference) < 2
                duplicate = example.answer if has_similar_length and name == "courses" else None
                example = replace(example, question="", duplicate=duplicate)
            yield example


def neighbours(data: Path, *, held_out: bool = False) -> Iterator[Example]:
    """Pairs of people's questions that are similar. The file gives their line numbers."""
    for number, line in enumerate(lines(PAIRS / "neighbours.tsv")):
        source, *line_numbers, label = line.split("\t")
        if (number % HELD_OUT == 0) == held_out:
            a, b = (
                public_texts(data, source)[int(line_number) - 1] for line_number in line_numbers
            )
            yield as_duplicates(a, b, label == "1")


@cache
def public_texts(data: Path, name: str) -> list[str]:
    """The texts of a public file, in order."""
    if (path := data / f"text/{name}.txt").exists():
        return lines(path)
    return [json.loads(line)["text"] for line in lines(data / f"duplicates/{name}.train.jsonl")]


def _groups(data: Path, name: str, held_out: bool) -> Iterator[Group]:
    """The groups of a file: either those for training, or those that are held out."""

    def text_of(line: str) -> str:
        source, _, line_number = line[3:].partition(":")
        if line.startswith("A @") and line_number.isdigit():
            return public_texts(data, source)[int(line_number) - 1]
        return line[2:].replace("\\n", "\n")

    blocks = re.split(r"\n+(?=[AQ] )", (PAIRS / f"{name}.txt").read_text(encoding="utf-8"))
    for number, block in enumerate(blocks):
        if (number % HELD_OUT == 0) == held_out:
            yield [(line[0], text_of(line)) for line in block.split("\n") if line]
