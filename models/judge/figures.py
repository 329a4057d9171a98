"""Prints the tables of docs/accuracy.md: the judge beside a bare cosine, on people's labels.

python -m models.judge.figures DATA [scores] [pairs] [answers] [sources]
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from models.judge import claims, public
from models.judge.example import EQUIVALENT
from scipy.stats import pearsonr, spearmanr

from samesense import Engine
from samesense.jobs.evaluate.decisions import calibration_gaps
from samesense.jobs.mapping import in_batches
from samesense.judge.answer_words import share_of_words
from samesense.judge.policy import Decision
from samesense.tables.labelled_files import read_sources
from samesense.tables.options import ReadOptions

COSINE_PASSES_FROM = 0.8
DUPLICATES = ("quora", "mrpc", "parade", "amazon-google", "walmart-amazon")
ANSWERS = ("evouna-nq", "scientsbank", "kpqa", "saf")
SUPPORTED = ("wice", "qags", "healthver", "ragtruth-summary")
GRADED = ("sts2012/test", "stsb/sts-test.csv")


def embeddings(engine: Engine, texts: list[str]) -> np.ndarray:
    """The sentence encoder's, each of length 1."""
    batches = in_batches((text.strip() or "?" for text in texts), 256)
    found = np.array(
        [e.embedding for batch in batches for e in engine.resources.encoder.encode(batch)]
    )
    return found / np.linalg.norm(found, axis=1, keepdims=True)


def cosines(engine: Engine, pairs: list[tuple[str, str]]) -> np.ndarray:
    own, other = (embeddings(engine, list(texts)) for texts in zip(*pairs, strict=True))
    return (own * other).sum(axis=1)


def balanced(passed: np.ndarray, yes: np.ndarray) -> float:
    return (passed[yes].mean() + (~passed[~yes]).mean()) / 2


def row(name: str, yes: list[bool], decisions: list[Decision], *peers: np.ndarray) -> str:
    labels, (passed, chances, _) = np.array(yes), map(np.array, zip(*decisions, strict=True))
    figures = [balanced(each, labels) for each in (passed, *peers)]
    figures += [passed[~labels].mean(), calibration_gaps(chances, labels)["calibration_error"]]
    return f"| {name} | {len(labels):,} | " + " | ".join(f"{each:.4f}" for each in figures) + " |"


def sure_rows(results: dict[str, tuple[list[bool], list[Decision]]]) -> Iterator[str]:
    """For each set, and together for all but those of the task `meaning`."""
    yield "\n| Set | Sure | Then right | Sure yes: true, false pairs | Sure no: true, false pairs |"
    yield "|---|---|---|---|---|"
    pooled = [own for name, own in results.items() if name not in ("paws", "argrewrite")]
    together = [y for yes, _ in pooled for y in yes], [d for _, own in pooled for d in own]
    for name, (yes, decisions) in (results | {"together": together}).items():
        labels, (same, _, sure) = np.array(yes), map(np.array, zip(*decisions, strict=True))
        shares = [
            f"{(sure & answer)[labels].mean():.1%}, {(sure & answer)[~labels].mean():.1%}"
            for answer in (same, ~same)
        ]
        right = (same == labels)[sure].mean()
        yield f"| {name} | {sure.mean():.1%} | {right:.1%} | {' | '.join(shares)} |"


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


def labelled_pairs(path: Path) -> list[tuple[str, str, bool]]:
    return [(row["a"], row["b"], row["same"]) for row in public.rows(path)]


def pairs(engine: Engine, data: Path) -> Iterator[str]:
    yield "| Set | Pairs | Judge | Cosine | Wrong ones passed | Calibration error |"
    yield "|---|---|---|---|---|---|"
    sets = {
        "paws": [(e.a, e.b, e.verdicts == EQUIVALENT) for e in public.paws(data, reported=True)],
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
        yield row(name, *results[name], peer)
    yield from sure_rows(results)


def answers(engine: Engine, data: Path) -> Iterator[str]:
    yield "| Set | Answers | Check | Contains | Cosine | Wrong ones passed | Calibration error |"
    yield "|---|---|---|---|---|---|---|"
    results = {}
    for name in ANSWERS:
        rows = public.rows(data / f"answers/{name}.dev.jsonl")
        checks = engine.check_each((r["answer"], r["references"], r["question"]) for r in rows)
        contains = [any(t.lower() in r["answer"].lower() for t in r["references"]) for r in rows]
        each = iter(cosines(engine, [(r["answer"], t) for r in rows for t in r["references"]]))
        closest = np.array([max([next(each) for _ in r["references"]]) for r in rows])
        decisions = [Decision(each.passed, each.probability, each.sure) for each in checks]
        results[name] = [r["correct"] for r in rows], decisions
        peers = np.array(contains), closest >= COSINE_PASSES_FROM
        yield row(name, *results[name], *peers)
    yield from sure_rows(results)


def sources(engine: Engine, data: Path) -> Iterator[str]:
    """Beside word coverage alone, at the one threshold that suits the training sets best."""

    def coverage(rows: list[claims.Labelled]) -> np.ndarray:
        return np.array([share_of_words(r.claim, " ".join(r.sources), r.question) for r in rows])

    training = [
        (coverage(rows), np.array([r.supported for r in rows]))
        for rows in claims.training_sets(data)[: len(claims.TRAINING)]
    ]
    line = max(
        np.arange(0.05, 1, 0.05), key=lambda x: sum(balanced(c >= x, yes) for c, yes in training)
    )
    yield f"| Set | Rows | Check | Coverage from {line:.2f} | Wrong passed | Calibration error |"
    yield "|---|---|---|---|---|---|"
    results = {}
    for name in SUPPORTED:
        rows = claims.public_claims(data, f"{name}.dev")
        checks = engine.check_each((r.claim, None, r.question, None, _cut(r.sources)) for r in rows)
        decisions = [Decision(each.passed, each.probability, each.sure) for each in checks]
        results[name] = [r.supported for r in rows], decisions
        yield row(name, *results[name], coverage(rows) >= line)
    yield from sure_rows(results)


def _cut(texts: list[str]) -> list[str]:
    """A few web pages are longer than one source, or one check, may be."""
    text = "\n".join(texts)
    return [text[start : start + 19_000] for start in range(0, min(len(text), 57_000), 19_000)]


def main(data: str, *chosen: str) -> None:
    engine = Engine.load()
    for table in (scores, pairs, answers, sources):
        if not chosen or table.__name__ in chosen:
            for line in table(engine, Path(data)):
                print(line, flush=True)
            print()


if __name__ == "__main__":
    main(*sys.argv[1:])
