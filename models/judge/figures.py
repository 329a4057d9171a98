"""Prints the tables of docs/accuracy.md: the judge beside a bare cosine, on people's labels.

python -m models.judge.figures DATA [scores] [pairs] [answers] [sources]
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from models.judge import claims, public
from models.judge.example import EQUIVALENT
from more_itertools import chunked, sliced
from scipy.stats import pearsonr, spearmanr

from samesense import Engine
from samesense.jobs.evaluate.decisions import calibration_gaps
from samesense.judge.answer_words import share_of_words
from samesense.judge.policy import Decision
from samesense.tables.labelled_files import read_labelled
from samesense.tables.options import LabelOptions

COSINE_PASSES_FROM = 0.8
MOST_SOURCES, LONGEST_SOURCE = 3, 19_000  # within the default limits, in characters
DUPLICATES = ("quora", "mrpc", "parade", "amazon-google", "walmart-amazon")
ANSWERS = ("evouna-nq", "scientsbank", "kpqa", "saf")
SUPPORTED = ("wice", "qags", "healthver", "ragtruth-summary")
GRADED = ("sts2012/test", "stsb/sts-test.csv")


def embeddings(engine: Engine, texts: list[str]) -> np.ndarray:
    """The normalised embedding of each text."""
    batches = chunked((text.strip() or "?" for text in texts), 256)
    found = np.array(
        [each.embedding for batch in batches for each in engine.resources.encoder.encode(batch)]
    )
    return found / np.linalg.norm(found, axis=1, keepdims=True)


def cosines(engine: Engine, pairs: list[tuple[str, str]]) -> np.ndarray:
    """The cosine of each pair's embeddings."""
    own, other = (embeddings(engine, list(texts)) for texts in zip(*pairs, strict=True))
    return (own * other).sum(axis=1)


def balanced(passed: np.ndarray, yes: np.ndarray) -> float:
    """The balanced accuracy of some decisions against their labels."""
    return (passed[yes].mean() + (~passed[~yes]).mean()) / 2


def table_row(name: str, yes: list[bool], decisions: list[Decision], *peers: np.ndarray) -> str:
    """One set's row of a table. `peers` are the decisions of the baselines."""
    labels, (passed, probabilities, _) = np.array(yes), map(np.array, zip(*decisions, strict=True))
    figures = [balanced(each, labels) for each in (passed, *peers)]
    figures += [
        passed[~labels].mean(),
        calibration_gaps(probabilities, labels)["calibration_error"],
    ]
    return f"| {name} | {len(labels):,} | " + " | ".join(f"{each:.4f}" for each in figures) + " |"


def sure_rows(results: dict[str, tuple[list[bool], list[Decision]]]) -> Iterator[str]:
    """The table of sure decisions: a row for each set, and one for all but those of `meaning`."""
    yield "\n| Set | Sure | Then right | Sure yes: true, false pairs | Sure no: true, false pairs |"
    yield "|---|---|---|---|---|"
    pooled = [own for name, own in results.items() if name not in ("paws", "argrewrite")]
    together = (
        [label for yes, _ in pooled for label in yes],
        [decision for _, own in pooled for decision in own],
    )
    for name, (yes, decisions) in (results | {"together": together}).items():
        labels, (same, _, sure) = np.array(yes), map(np.array, zip(*decisions, strict=True))
        shares = [
            f"{(sure & answer)[labels].mean():.1%}, {(sure & answer)[~labels].mean():.1%}"
            for answer in (same, ~same)
        ]
        right = (same == labels)[sure].mean()
        yield f"| {name} | {sure.mean():.1%} | {right:.1%} | {' | '.join(shares)} |"


def scores(engine: Engine, data: Path) -> Iterator[str]:
    """The table of correlations with people's scores."""
    yield "| Set | Scored by | Pearson | Mean of the sets | Spearman |\n|---|---|---|---|---|"
    for name in GRADED:
        gold = read_labelled([data / name], LabelOptions()).gold
        grades, sets = (
            np.array([getattr(pair, part) for pair in gold.pairs]) for part in ("gold", "dataset")
        )
        own = np.array([each.score for each in engine.compare_many(gold.texts, explain=False)])
        for method, found in (("hybrid", own), ("cosine", cosines(engine, gold.texts))):
            mean = sum(
                pearsonr(found[sets == dataset], grades[sets == dataset])[0]
                * (sets == dataset).mean()
                for dataset in set(sets)
            )
            figures = pearsonr(found, grades)[0], mean, spearmanr(found, grades)[0]
            yield f"| {name} | {method} | " + " | ".join(f"{each:.4f}" for each in figures) + " |"


def labelled_pairs(path: Path) -> list[tuple[str, str, bool]]:
    """The two texts and the label of each row of a file."""
    return [(row["a"], row["b"], row["same"]) for row in public.rows(path)]


def pairs(engine: Engine, data: Path) -> Iterator[str]:
    """The tables for the tasks `meaning` and `duplicate`."""
    yield "| Set | Pairs | Judge | Cosine | Wrong ones passed | Calibration error |"
    yield "|---|---|---|---|---|---|"
    sets = {
        "paws": [
            (each.a, each.b, each.verdicts == EQUIVALENT)
            for each in public.paws(data, reported=True)
        ],
        "argrewrite": labelled_pairs(data / "edits/argrewrite.dev.jsonl"),
    }
    for name in DUPLICATES:
        sets[name] = labelled_pairs(data / f"duplicates/{name}.dev.jsonl")
    results = {}
    for name, labelled in sets.items():
        texts = [(a, b) for a, b, _ in labelled]
        task = "duplicate" if name in DUPLICATES else "meaning"
        compared = engine.compare_many(texts, task=task, explain=False)
        decisions = [Decision(each.same, each.probability, each.sure) for each in compared]
        results[name] = [same for *_, same in labelled], decisions
        peer = cosines(engine, texts) >= COSINE_PASSES_FROM
        yield table_row(name, *results[name], peer)
    yield from sure_rows(results)


def answers(engine: Engine, data: Path) -> Iterator[str]:
    """The tables for answers against references."""
    yield "| Set | Answers | Check | Contains | Cosine | Wrong ones passed | Calibration error |"
    yield "|---|---|---|---|---|---|---|"
    results = {}
    for name in ANSWERS:
        rows = public.rows(data / f"answers/{name}.dev.jsonl")
        checks = engine.check_each(
            (row["answer"], row["references"], row["question"]) for row in rows
        )
        contains = [
            any(text.lower() in row["answer"].lower() for text in row["references"]) for row in rows
        ]
        each = iter(
            cosines(engine, [(row["answer"], text) for row in rows for text in row["references"]])
        )
        closest = np.array([max([next(each) for _ in row["references"]]) for row in rows])
        decisions = [Decision(each.passed, each.probability, each.sure) for each in checks]
        results[name] = [row["correct"] for row in rows], decisions
        peers = np.array(contains), closest >= COSINE_PASSES_FROM
        yield table_row(name, *results[name], *peers)
    yield from sure_rows(results)


def sources(engine: Engine, data: Path) -> Iterator[str]:
    """The tables for claims against sources. The baseline is the share of covered words."""

    def coverage(rows: list[claims.Labelled]) -> np.ndarray:
        return np.array(
            [share_of_words(row.claim, " ".join(row.sources), row.question) for row in rows]
        )

    training = [
        (coverage(rows), np.array([row.supported for row in rows]))
        for rows in claims.training_sets(data)[: len(claims.TRAINING)]
    ]
    threshold = max(
        np.arange(0.05, 1, 0.05),
        key=lambda each: sum(balanced(shares >= each, yes) for shares, yes in training),
    )
    baseline = f"Coverage from {threshold:.2f}"
    yield f"| Set | Rows | Check | {baseline} | Wrong passed | Calibration error |"
    yield "|---|---|---|---|---|---|"
    results = {}
    for name in SUPPORTED:
        rows = claims.public_claims(data, f"{name}.dev")
        checks = engine.check_each(
            (row.claim, None, row.question, None, _cut(row.sources)) for row in rows
        )
        decisions = [Decision(each.passed, each.probability, each.sure) for each in checks]
        results[name] = [row.supported for row in rows], decisions
        yield table_row(name, *results[name], coverage(rows) >= threshold)
    yield from sure_rows(results)


def _cut(texts: list[str]) -> list[str]:
    """Cuts the sources to size, since a few web pages exceed the limits of one check."""
    text = "\n".join(texts)[: MOST_SOURCES * LONGEST_SOURCE]
    return list(sliced(text, LONGEST_SOURCE))


def main(data: str, *chosen: str) -> None:
    """Prints the chosen tables, or all of them."""
    engine = Engine.load()
    for table in (scores, pairs, answers, sources):
        if not chosen or table.__name__ in chosen:
            for line in table(engine, Path(data)):
                print(line, flush=True)
            print()


if __name__ == "__main__":
    main(*sys.argv[1:])
