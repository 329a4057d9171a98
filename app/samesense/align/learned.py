"""The aligner's trained parts, and the one file of plain arrays that holds them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from samesense.align.stretch import Floats
from samesense.core.wordlists import WEIGHTS, short_hash
from samesense.resources.trees import Trees

WEIGHTS_FILE = WEIGHTS / "aligner.npz"

Cues = Sequence[Sequence[str]]  # for each row, the facts that hold of it


class CueWeights:
    """A linear model over named facts. A fact that training never saw weighs nothing."""

    def __init__(self, names: Sequence[str], table: Floats) -> None:
        self.rows = {name: row for row, name in enumerate(names, 1)}
        self.table = table  # its first row is the intercept

    def predict(self, cues: Cues) -> Floats:
        rows: list[int] = []
        starts = []
        for own in cues:
            starts.append(len(rows))
            rows += [0, *filter(None, map(self.rows.get, own))]
        sums: Floats = np.add.reduceat(self.table[rows], starts) if rows else self.table[:0]
        return sums


class Blend(NamedTuple):
    """Trees over the features, averaged with a linear model that also remembers words."""

    trees: Trees
    slopes: Floats
    cues: CueWeights

    def predict(self, rows: Floats, cues: Cues) -> Floats:
        total = self.trees.predict(rows) + rows @ self.slopes + self.cues.predict(cues)
        return (total / 2).astype(np.float32, copy=False)


class LinkModel(NamedTuple):
    boundaries: CueWeights
    guess: Trees
    link: Blend
    relation: Blend
    score: Blend


@cache
def load_model(path: Path = WEIGHTS_FILE) -> LinkModel:
    with np.load(path, allow_pickle=False) as arrays:

        def trees(name: str) -> Trees:
            return Trees(*(arrays[f"{name}.{field}"] for field in Trees._fields))

        def cues(name: str) -> CueWeights:
            names = arrays[f"{name}.names"].tobytes().decode().split("\n")
            return CueWeights(names, arrays[f"{name}.table"].astype(np.float32))

        def blend(name: str) -> Blend:
            return Blend(trees(name), arrays[f"{name}.slopes"], cues(name))

        return LinkModel(cues("boundaries"), trees("guess"), *map(blend, LinkModel._fields[2:]))


def save_model(model: LinkModel, path: Path = WEIGHTS_FILE) -> None:
    arrays = {
        f"{name}.{field}": array
        for name, part in model._asdict().items()
        for field, array in _arrays(part).items()
    }
    np.savez_compressed(path, allow_pickle=False, **arrays)


def _arrays(part: Trees | CueWeights | Blend) -> dict[str, Any]:
    if isinstance(part, Trees):
        return part._asdict()
    if isinstance(part, Blend):
        return _arrays(part.trees) | _arrays(part.cues) | {"slopes": part.slopes}
    names = np.frombuffer("\n".join(part.rows).encode(), np.uint8)
    return {"names": names, "table": part.table.astype(np.float16)}


@cache
def revision() -> str:
    return short_hash(WEIGHTS_FILE)
