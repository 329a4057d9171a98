"""Trains chunk-corpus: python -m models.chunk_corpus.train DATA [--paper]"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from models.overlap import pair_key, reported_keys
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from samesense.analysis.analyser import analyse
from samesense.methods.papers.chunk_base import ChunkMethod, length_key
from samesense.methods.papers.chunk_corpus import (
    CLASSIFIER_WEIGHTS,
    align,
    classifier_inputs,
    table_2,
)
from samesense.methods.papers.levels import ChunkMatcher
from samesense.resources.store import Resources
from samesense.settings import Settings

STRENGTHS = (0.01, 0.03, 0.1, 0.3, 1.0)  # scikit-learn's C: the lower, the more regularised
GRADES = np.arange(6)
SHARE_SCALE = 10  # the few real-valued inputs need less regularising than the many one-hot ones


def read(folder: Path) -> Iterator[tuple[str, str, float]]:
    """The pairs of a SemEval-2012 folder, with their gold scores."""
    for path in sorted(folder.glob("STS.input.*.txt")):
        gold = path.with_name(path.name.replace(".input.", ".gs.")).read_text().split()
        lines = path.read_text(encoding="utf-8").rstrip("\n").split("\n")
        for line, score in zip(lines, gold, strict=True):
            a, b = line.split("\t")
            yield a, b, float(score)


def read_benchmark(folder: Path) -> Iterator[tuple[str, str, float]]:
    """STS-B's training and development pairs, without Microsoft's, which a business may not use."""
    for split in ("train", "dev"):
        for line in (folder / f"sts-{split}.csv").read_text(encoding="utf-8").splitlines():
            _, source, _, _, gold, a, b, *_ = line.split("\t")
            if not source.startswith("MSR"):
                yield a, b, float(gold)


def inputs(a: str, b: str, resources: Resources, matcher: ChunkMatcher) -> dict[str, float]:
    """The classifier's inputs for one pair, as `chunk-corpus` makes them."""
    sides = [(each, matcher.chunks(each)) for each in analyse([a, b], ChunkMethod.needs, resources)]
    (_, shorter), (_, longer) = sorted(sides, key=lambda side: length_key(*side))
    return classifier_inputs(table_2(longer, shorter, align(matcher, longer, shorter)))


def cross_validate(model: LogisticRegression, table: np.ndarray, gold: np.ndarray) -> float:
    """The Pearson correlation of the model's cross-validated scores. It also prints it."""
    folds = KFold(5, shuffle=True, random_state=0)
    probabilities = cross_val_predict(model, table, classes(gold), cv=folds, method="predict_proba")
    expected, most_probable = (
        np.corrcoef(scores, gold)[0, 1]
        for scores in (probabilities @ GRADES, probabilities.argmax(axis=1))
    )
    print(f"C {model.C}: Pearson {expected:.4f} (with the most probable class {most_probable:.4f})")
    return float(expected)


def classes(gold: np.ndarray) -> np.ndarray:
    """The gold scores rounded to whole grades, with halves rounded up."""
    return np.floor(gold + 0.5).astype(int)


def main(data: Path, paper: bool) -> None:
    """Fits the classifier with the best regularisation, and writes its weights."""
    reported = reported_keys(data)
    pairs = list(read(data / "sts2012" / "train") if paper else read_benchmark(data / "stsb"))
    kept = [(a, b, gold) for a, b, gold in pairs if pair_key(a, b) not in reported]
    print(f"Dropped {len(pairs) - len(kept)} of {len(pairs)} pairs that stand in a reported set.")

    resources = Resources(Settings.load())
    matcher = ChunkMatcher(resources.wordnet)
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(inputs(a, b, resources, matcher) for a, b, _ in kept)
    names = vectorizer.feature_names_
    scales = np.array([1 if "=" in name else SHARE_SCALE for name in names])
    table = table.multiply(scales).tocsr()
    gold = np.array([score for _, _, score in kept])

    models = [LogisticRegression(C=each, fit_intercept=False, max_iter=2000) for each in STRENGTHS]
    model = max(models, key=lambda each: cross_validate(each, table, gold))
    weights = (model.fit(table, classes(gold)).coef_ * scales).T.round(4).tolist()
    rows = (f"{json.dumps(name)}: {row}" for name, row in zip(names, weights, strict=True))
    CLASSIFIER_WEIGHTS.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
    print(f"Wrote the weights of {len(names)} inputs, fitted with C {model.C}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--paper",
        action="store_true",
        help="fit on the 2012 training sets, as the paper does; for non-commercial use only",
    )
    main(**vars(parser.parse_args()))
