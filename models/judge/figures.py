"""Prints the tables of docs/accuracy.md: the judge beside a bare cosine, on people's labels.

python -m models.judge.figures DATA [scores] [pairs] [answers]
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from models.judge import public
from models.judge.example import EQUIVALENT
from scipy.stats import pearsonr, spearmanr

from samesense import Engine
from samesense.evaluation.decisions import calibration_gaps
from samesense.files.options import ReadOptions
from samesense.files.sources import read_sources
from samesense.jobs.mapping import in_batches

COSINE_PASSES_FROM = 0.8
DUPLICATES = ("quora", "mrpc", "parade", "amazon-google", "walmart-amazon")
ANSWERS = ("evouna-nq", "scientsbank", "kpqa", "saf")
GRADED = ("sts2012/test", "stsb/sts-test.csv")


def cosines(engine: Engine, pairs: list[tuple[str, str]]) -> np.ndarray:
    found = []
    for batch in in_batches(pairs, 256):
        encoded = engine.resources.encoder.encode(
            [text.strip() or "?" for p in batch for text in p]
        )
        vectors = np.array([each.total / np.linalg.norm(each.total) for each in encoded])
        found += (vectors[::2] * vectors[1::2]).sum(axis=1).tolist()
    return np.array(found)


def balanced(passed: np.ndarray, yes: np.ndarray) -> float:
    return (passed[yes].mean() + (~passed[~yes]).mean()) / 2


def row(name: str, yes: list[bool], answers: list[tuple[bool, float]], *peers: np.ndarray) -> str:
    labels, (passed, chances) = np.array(yes), map(np.array, zip(*answers, strict=True))
    figures = [balanced(each, labels) for each in (passed, *peers)]
    figures += [passed[~labels].mean(), calibration_gaps(chances, labels)["calibration_error"]]
    return f"| {name} | {len(labels):,} | " + " | ".join(f"{each:.3f}" for each in figures) + " |"


def scores(engine: Engine, data: Path) -> Iterator[str]:
    yield "| Set | Scored by | Pearson | Mean of the sets | Spearman |\n|---|---|---|---|---|"
    for name in GRADED:
        gold = read_sources([data / name], ReadOptions()).gold
        grades, sets = (
            np.array([getattr(p, part) for p in gold.pairs]) for part in ("gold", "dataset")
        )
        own = np.array([each.score for each in engine.compare_many(gold.texts, explain=False)])
        for method, found in (("hybrid", own), ("cosine", cosines(engine, gold.texts))):
            mean = sum(
                pearsonr(found[sets == s], grades[sets == s])[0] * (sets == s).mean()
                for s in set(sets)
            )
            figures = pearsonr(found, grades)[0], mean, spearmanr(found, grades)[0]
            yield f"| {name} | {method} | " + " | ".join(f"{each:.4f}" for each in figures) + " |"


def pairs(engine: Engine, data: Path) -> Iterator[str]:
    yield "| Set | Pairs | Judge | Cosine | Wrong ones passed | Calibration error |"
    yield "|---|---|---|---|---|---|"
    sets = {
        "paws": [(e.a, e.b, e.verdicts == EQUIVALENT) for e in public.paws(data, reported=True)]
    }
    for name in DUPLICATES:
        sets[name] = [
            (r["a"], r["b"], r["same"]) for r in public.rows(data / f"duplicates/{name}.dev.jsonl")
        ]
    for name, labelled in sets.items():
        texts = [(a, b) for a, b, _ in labelled]
        task = "duplicate" if name in DUPLICATES else "meaning"
        answers = [
            (r.same, r.probability) for r in engine.compare_many(texts, task=task, explain=False)
        ]
        peer = cosines(engine, texts) >= COSINE_PASSES_FROM
        yield row(name, [same for *_, same in labelled], answers, peer)


def answers(engine: Engine, data: Path) -> Iterator[str]:
    yield "| Set | Answers | Check | Contains | Cosine | Wrong ones passed | Calibration error |"
    yield "|---|---|---|---|---|---|---|"
    for name in ANSWERS:
        rows = public.rows(data / f"answers/{name}.dev.jsonl")
        checks = engine.check_each((r["answer"], r["references"], r["question"]) for r in rows)
        contains = [any(t.lower() in r["answer"].lower() for t in r["references"]) for r in rows]
        each = iter(cosines(engine, [(r["answer"], t) for r in rows for t in r["references"]]))
        closest = np.array([max([next(each) for _ in r["references"]]) for r in rows])
        found = [(check.passed, check.probability) for check in checks]
        peers = np.array(contains), closest >= COSINE_PASSES_FROM
        yield row(name, [r["correct"] for r in rows], found, *peers)


def main(data: str, *chosen: str) -> None:
    engine = Engine.load()
    for table in (scores, pairs, answers):
        if not chosen or table.__name__ in chosen:
            for line in table(engine, Path(data)):
                print(line, flush=True)
            print()


if __name__ == "__main__":
    main(*sys.argv[1:])
