"""Rebuilds the chunk aligner: python -m models.aligner.train DATA [--cross-validate]"""

import argparse
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from models.aligner.examples import Example, read_examples
from models.aligner.fitting import fit_blend, fit_linear, fit_trees

from samesense import Engine
from samesense.align import labels, linking
from samesense.align.aligner import ChunkAligner, mean_probability
from samesense.align.boundaries import boundary_indicators
from samesense.align.features import pair_features
from samesense.align.measure import measure
from samesense.align.model import (
    WEIGHTS_FILE,
    Blend,
    IndicatorModel,
    LinkModel,
    save_model,
)
from samesense.core.result import Relation
from samesense.jobs.evaluate.alignment import align_pair
from samesense.resources.store import Resources
from samesense.resources.trees import Trees

FOLDS = 4
INNER_FOLDS = 3


def fit(examples: Sequence[Example]) -> LinkModel:
    """Fits all the aligner's models."""
    return LinkModel(fit_boundaries(examples), *fit_links(examples), *fit_labels(examples))


def fit_boundaries(examples: Sequence[Example]) -> IndicatorModel:
    """Fits the model that says whether a word starts a chunk."""
    indicators, targets = [], []
    for example in examples:
        for sentence, chunks in zip((example.a, example.b), example.chunks, strict=True):
            starts = {chunk[0] for chunk in sentence.our_chunks(chunks)}
            indicators += boundary_indicators(sentence.passage)
            targets += [position in starts for position in range(1, len(sentence.passage))]
    return fit_linear(
        np.zeros((len(indicators), 1)), indicators, np.array(targets), inverse_penalty=0.3
    )[1]


class ChunkPairs:
    """An example's candidate pairs of gold chunks."""

    def __init__(self, example: Example) -> None:
        self.wording = example.wording
        self.views = example.chunk_views()
        self.a, self.b = (view.own for view in self.views)
        self.i, self.j = linking.candidates(self.a, self.b)
        self.features = pair_features(*self.views, self.i, self.j)
        self.linked = example.linked(self.a, self.b)

    def in_context(self, guess: Trees) -> tuple[np.ndarray, list, np.ndarray]:
        """The rows, indicators and targets of the pairs that survive the first guess."""
        guesses = np.zeros(self.linked.shape, np.float32)
        guesses[self.i, self.j] = mean_probability(guess.predict(self.features.both_ways()))
        _, _, rows, indicators = linking.second_pass_inputs(
            *self.views, self.features, self.i, self.j, guesses
        )
        return rows, indicators, np.tile(self.linked[guesses >= linking.LEAST_GUESS], 2)


def fit_guess(pairs: Sequence[ChunkPairs]) -> Trees:
    """Fits the first pass, which judges each pair of chunks on its own."""
    rows = np.concatenate([each.features.both_ways() for each in pairs])
    targets = np.concatenate([np.tile(each.linked[each.i, each.j], 2) for each in pairs])
    return fit_trees(rows, targets, rounds=80, depth=5, rate=0.12)


def fit_links(examples: Sequence[Example]) -> tuple[Trees, Blend]:
    """Fits both passes. The second learns from guesses on pairs that the first did not see."""
    pairs = [ChunkPairs(example) for example in examples]
    parts = []
    for seen, unseen in folds(pairs, INNER_FOLDS):
        guess = fit_guess(seen)
        parts += [each.in_context(guess) for each in unseen]
    return fit_guess(pairs), fit_blend(*stack(parts), rounds=250, depth=5, inverse_penalty=0.5)


def label_rows(example: Example) -> Iterator[tuple[np.ndarray, list, np.ndarray]]:
    """The features, indicators and targets of an example's links, if any two sides differ."""
    a, b = example.a.passage, example.b.passage
    if links := [link for link in example.links() if a.text(link.a) != b.text(link.b)]:
        sides = example.views([link.a for link in links], [link.b for link in links])
        relations = [labels.RELATIONS.index(link.relation) for link in links]
        relations += [labels.MIRRORED[relation] for relation in relations]
        scores = 2 * [np.clip(link.score, labels.SCORES[0], labels.SCORES[-1]) for link in links]
        rows = labels.label_features(*sides).both_ways()
        yield (
            rows,
            labels.label_indicators(*sides),
            np.column_stack([relations, scores]).astype(int),
        )


def fit_labels(examples: Sequence[Example]) -> tuple[Blend, Blend]:
    """Fits the model of the relation, and that of the score of links that are not equivalent."""
    rows, indicators, targets = stack(
        [part for example in examples for part in label_rows(example)]
    )
    relations, scores = targets.T
    graded = np.flatnonzero(relations != labels.RELATIONS.index(Relation.EQUIVALENT))
    graded_indicators = [indicators[row] for row in graded]
    return (
        fit_blend(rows, indicators, relations, rounds=100, depth=4, inverse_penalty=0.8),
        fit_blend(
            rows[graded], graded_indicators, scores[graded], rounds=60, depth=4, inverse_penalty=0.3
        ),
    )


def stack(parts: list[tuple[np.ndarray, list, np.ndarray]]) -> tuple[np.ndarray, list, np.ndarray]:
    """Joins the features, the indicators and the targets of several examples."""
    rows, indicators, targets = zip(*parts, strict=True)
    return (
        np.concatenate(rows),
        [own for part in indicators for own in part],
        np.concatenate(targets),
    )


def folds(items: Sequence, count: int) -> Iterator[tuple[list, list]]:
    """The training part and the held-out part of each fold.

    Pairs with the same second sentence stay together, since many answers share a reference answer.
    """
    assigned = [(zlib.crc32(item.wording.encode()) % count, item) for item in items]
    for held_out in range(count):
        seen = [item for fold, item in assigned if fold != held_out]
        unseen = [item for fold, item in assigned if fold == held_out]
        yield seen, unseen


def cross_validate(examples: Sequence[Example], resources: Resources) -> None:
    """Prints the four measures for each source, with gold chunks and from raw text."""
    runs: dict[tuple[str, str], list] = {}
    for seen, unseen in folds(examples, FOLDS):
        aligner = ChunkAligner(resources, fit(seen))
        for each in unseen:
            for mode, chunks in (("gold chunks", each.chunks), ("raw text", None)):
                found = align_pair(each.pair, each.a, each.b, aligner, chunks)
                runs.setdefault((mode, each.source), []).append((each.pair, found))
    for (mode, source), pairs in sorted(runs.items()):
        measures = measure(*zip(*pairs, strict=True))
        print(
            f"{mode:12}{source:17}",
            *(f"{name} {result.f1:.4f}" for name, result in measures.items()),
        )


def main() -> None:
    """Writes the weights, or reports on cross-validation."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--cross-validate", action="store_true", help="report; write nothing")
    options = parser.parse_args()
    resources = Engine.load().resources
    examples = list(read_examples(options.data, resources))
    if options.cross_validate:
        cross_validate(examples, resources)
    else:
        save_model(fit(examples))
        print(f"Wrote {WEIGHTS_FILE} ({WEIGHTS_FILE.stat().st_size:,} bytes)")


if __name__ == "__main__":
    main()
