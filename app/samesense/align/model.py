"""The aligner's trained models, and the one file of plain arrays that holds them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from samesense.align.passage_words import Floats
from samesense.core.wordlists import WEIGHTS, short_hash
from samesense.resources.trees import Trees

WEIGHTS_FILE = WEIGHTS / "aligner.npz"

Indicators = Sequence[Sequence[str]]  # for each row, the names of its features that are 1


class IndicatorModel:
    """A linear model over indicator features, which are strings such as "head a dog".

    A feature that training never saw has no weight.
    """

    def __init__(self, names: Sequence[str], table: Floats) -> None:
        self.rows = {name: row for row, name in enumerate(names, 1)}
        self.table = table  # its first row is the intercept

    def predict(self, indicators: Indicators) -> Floats:
        """The logits, with a row for each list of features and a column for each output."""
        rows: list[int] = []
        starts = []
        for own in indicators:
            starts.append(len(rows))
            rows.append(0)  # the intercept
            rows += [self.rows[name] for name in own if name in self.rows]
        sums: Floats = np.add.reduceat(self.table[rows], starts) if rows else self.table[:0]
        return sums


class Blend(NamedTuple):
    """Boosted trees over numeric features, averaged with a linear model that also sees words."""

    trees: Trees
    slopes: Floats
    indicators: IndicatorModel

    def predict(self, rows: Floats, indicators: Indicators) -> Floats:
        """The logits, with a row for each row of features and a column for each output."""
        total = self.trees.predict(rows) + rows @ self.slopes + self.indicators.predict(indicators)
        return (total / 2).astype(np.float32, copy=False)


class LinkModel(NamedTuple):
    """All the models of the aligner. The names of the fields are also those in the file."""

    boundaries: IndicatorModel  # whether a word starts a chunk
    guess: Trees  # whether two chunks are linked, by those two alone
    link: Blend  # the same, given the guesses for all pairs
    relation: Blend
    score: Blend


@cache
def load_model(path: Path = WEIGHTS_FILE) -> LinkModel:
    """Reads the models from their file, once."""
    with np.load(path, allow_pickle=False) as arrays:

        def trees(name: str) -> Trees:
            return Trees(*(arrays[f"{name}.{field}"] for field in Trees._fields))

        def indicators(name: str) -> IndicatorModel:
            names = arrays[f"{name}.names"].tobytes().decode().split("\n")
            return IndicatorModel(names, arrays[f"{name}.table"].astype(np.float32))

        def blend(name: str) -> Blend:
            return Blend(trees(name), arrays[f"{name}.slopes"], indicators(name))

        return LinkModel(
            indicators("boundaries"),
            trees("guess"),
            blend("link"),
            blend("relation"),
            blend("score"),
        )


def save_model(model: LinkModel, path: Path = WEIGHTS_FILE) -> None:
    """Writes the models in the form that `load_model` reads."""
    arrays = {
        f"{name}.{field}": array
        for name, part in model._asdict().items()
        for field, array in _arrays(part).items()
    }
    np.savez_compressed(path, allow_pickle=False, **arrays)


def _arrays(part: Trees | IndicatorModel | Blend) -> dict[str, Any]:
    if isinstance(part, Trees):
        return part._asdict()
    if isinstance(part, Blend):
        return _arrays(part.trees) | _arrays(part.indicators) | {"slopes": part.slopes}
    names = np.frombuffer("\n".join(part.rows).encode(), np.uint8)
    return {"names": names, "table": part.table.astype(np.float16)}


@cache
def revision() -> str:
    """Names the shipped weights in a signature."""
    return short_hash(WEIGHTS_FILE)
