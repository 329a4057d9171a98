"""The public sets that people labelled and that a business may use, as training pairs."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from models.judge.example import (
    A_COVERS_B,
    ANY,
    DISAGREEING,
    NOT_EQUIVALENT,
    Example,
    as_answer,
    as_duplicates,
    graded,
    with_verdict,
)

PAWS_REPORTED = 2_000  # the last of the file
ENTAILMENT = {
    "entailment": A_COVERS_B,
    "neutral": ANY - A_COVERS_B - {"conflict"},
    "contradiction": DISAGREEING,
}
WITHOUT_QUESTION = 0.2  # the share of answers that are trained on without their question


def lines(path: Path) -> list[str]:
    """The lines of a text file."""
    return path.read_text(encoding="utf-8").rstrip("\n").split("\n")


def rows(path: Path) -> list[dict[str, Any]]:
    """The records of a JSON Lines file."""
    return [json.loads(line) for line in lines(path)]


def words(text: str) -> set[str]:
    """The distinct words of a text, in lower case."""
    return set(re.findall(r"\w+", text.lower()))


def answers(data: Path, name: str, rng: Random) -> Iterator[Example]:
    """Each answer against the reference that shares most words with it."""
    for row in rows(data / f"answers/{name}.jsonl"):
        said = words(row["answer"])
        reference = max(
            row["references"], key=lambda text: len(words(text) & said) / (1 + len(words(text)))
        )
        question = "" if rng.random() < WITHOUT_QUESTION else row["question"]
        if row["answer"].strip():
            yield as_answer(row["answer"], reference, question, row["correct"])


def is_plain_repeat(example: Example) -> bool:
    """Whether a right answer holds its whole reference. Most do, and they teach little."""
    return bool(example.answer) and words(example.b) <= words(example.a)


def entailment(data: Path, name: str) -> Iterator[Example]:
    """The pairs of an entailment set, each with the verdicts that its label allows."""
    for row in rows(data / f"entailment/{name}.train.jsonl"):
        duplicate = 0.0 if row["label"] == "contradiction" else None
        yield Example(row["premise"], row["hypothesis"], ENTAILMENT[row["label"]], duplicate)


def paws(data: Path, *, reported: bool = False) -> Iterator[Example]:
    """The PAWS pairs for training or, with `reported`, those that are kept for reporting."""
    table = [line.split("\t") for line in lines(data / "paws/dev.tsv")[1:]]
    chosen = table[-PAWS_REPORTED:] if reported else table[:-PAWS_REPORTED]
    for _, a, b, label in chosen:
        if label == "1":
            yield replace(with_verdict(a, b, "equivalent"), score=(4.2, 5.0))
        else:
            yield Example(a, b, NOT_EQUIVALENT - {"unrelated"}, 0.0, score=(2.0, 4.0))


def negations(data: Path) -> Iterator[Example]:
    """Each SemAntoNeg sentence with its paraphrase, and with one that contradicts it."""
    for row in rows(data / "semantoneg/SemAntoNeg_v1.0.json"):
        wrong = row["sentences"][row["idx"] % 2]
        yield with_verdict(row["input"], row["sentences"][row["label"]], "equivalent")
        yield with_verdict(row["input"], wrong, "conflict")


def stsb(data: Path, split: str) -> Iterator[Example]:
    """A split of the STS Benchmark, without the non-commercial MSR pairs."""
    for line in lines(data / f"stsb/sts-{split}.csv"):
        _, source, _, _, gold, a, b, *_ = line.split("\t")
        if not source.startswith("MSR"):
            yield graded(a, b, float(gold))


def semeval(data: Path, folder: str, name: str) -> Iterator[Example]:
    """The scored pairs of one SemEval set."""
    golds = (data / folder / f"STS.gs.{name}.txt").read_text().split("\n")
    for line, gold in zip(lines(data / folder / f"STS.input.{name}.txt"), golds, strict=False):
        if gold.strip():
            a, b = line.split("\t")[:2]
            yield graded(a, b, float(gold))


def self_corrections(data: Path) -> Iterator[Example]:
    """Each Disfl-QA question, and the same with a self-correction, as duplicates."""
    for row in rows(data / "duplicates/disfl-qa.train.jsonl"):
        yield as_duplicates(row["a"], row["b"], True)
