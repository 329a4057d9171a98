"""Labelled claims with their sources, and what the support mechanism finds for them."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from models.judge import public
from models.judge.written import PAIRS

from samesense import Engine
from samesense.analysis.glossary import Glossary
from samesense.analysis.prepare import ANSWER, prepare
from samesense.jobs.check.grounding import Grounder
from samesense.jobs.check.screening import Screen
from samesense.judge.support.weighing import Support

TRAINING = (
    "begin-wow", "expertqa", "factcg", "fever-symmetric", "fool-me-twice", "q2", "summedits"
)  # fmt: skip
MOST_ROWS = 300  # of a training set


class Labelled(NamedTuple):
    """A claim, its sources, and whether they support it."""

    claim: str
    sources: list[str]
    question: str
    supported: bool


def public_claims(data: Path, name: str) -> list[Labelled]:
    """The claims of a file in `support/`. In some files, a claim is a whole answer."""
    found = []
    for row in public.rows(data / f"support/{name}.jsonl"):
        claim = row.get("claim") or row.get("answer") or ""
        if not claim.strip():
            continue
        sources = row.get("sources") or [row["source"]]
        if "".join(sources).strip():
            found.append(Labelled(claim, sources, row.get("question") or "", row["supported"]))
    return found


def written_claims() -> Iterator[Labelled]:
    """A help desk's answers, against its passages."""
    for line in public.lines(PAIRS / "support-passages.txt"):
        tag, text = line.split(" ", 1)
        if tag == "A":
            sources = text.split("\\n")
        else:
            question, _, claim = text.rpartition(" | ")
            yield Labelled(claim, sources, question, tag == "+")


def written_points() -> Iterator[Labelled]:
    """Key points, against pupils' answers."""
    for line in public.lines(PAIRS / "support-points.txt"):
        tag, text = line.split(" ", 1)
        if tag == "Q":
            question, points = text, []
        elif tag == "P":
            points.append(text)
        else:
            for point, mark in zip(points, tag, strict=True):
                yield Labelled(point, [text], question, mark == "1")


def training_sets(data: Path) -> list[list[Labelled]]:
    """The sets to fit on. The model-labelled ones are listed twice, as the closest to real use."""
    sets = (public_claims(data, f"{name}.train") for name in TRAINING)
    own = [list(written_claims()), list(written_points())]
    return [*(Random(0).sample(rows, MOST_ROWS) for rows in sets), *own, *own]


def supports(engine: Engine, row: Labelled) -> list[Support]:
    """The support for each clause of the claim."""
    screen = Screen(prepare(row.claim, Glossary(), ANSWER), row.question, "")
    with engine.lock:
        weighed = Grounder(engine, Glossary(), screen, row.question).weigh(row.sources)
    return [support for each in weighed for support in each.supports]
