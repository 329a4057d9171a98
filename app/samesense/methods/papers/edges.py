"""The weight of an edge between two units: sections 5 and 6 of the matching paper."""

from collections.abc import Iterator, Sequence

import numpy as np
from more_itertools import constrained_batches
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from samesense.methods.papers.assignment import Matrix
from samesense.methods.papers.units import UnitContent
from samesense.methods.papers.words import BLOCK_CELLS, TargetWords, WordMeasure

CONTEXT_SHARE = 0.2  # lexical : context = 4 : 1
MOST_WORDS_BY_SUBSETS = 6  # `matching_sums` takes time exponential in this

Indexes = NDArray[np.intp]


def weigh_units(
    measure: WordMeasure, a: Sequence[UnitContent], b: Sequence[UnitContent]
) -> Iterator[Matrix]:
    """The weights of all edges between the units of a and b, a block of rows at a time."""
    words_b = [word for content in b for word in content.words]
    targets, layout_b, contexts_b = TargetWords(measure, words_b), WordLayout(b), Contexts(b)
    most_words = max(1, BLOCK_CELLS // len(words_b))
    for block in constrained_batches(a, most_words, get_len=_word_count, strict=False):
        table = targets.table([word for content in block for word in content.words])
        if table.shape != (len(block), len(b)):  # some unit has several words
            table = _inner_matching(table, WordLayout(block), layout_b)
        yield contexts_b.blend(table, block)


class WordLayout:
    """Where each unit's words stand in a table of word similarities."""

    def __init__(self, contents: Sequence[UnitContent]) -> None:
        self.sizes = [len(content.words) for content in contents]
        self.starts = np.cumsum([0, *self.sizes[:-1]])

    def by_size(self) -> list[tuple[Indexes, Indexes]]:
        """For each number of words: the units that have it, and a row of word indexes for each."""
        sizes = np.array(self.sizes)
        groups = ((size, np.flatnonzero(sizes == size)) for size in set(self.sizes))
        return [(units, self.starts[units, None] + np.arange(size)) for size, units in groups]


class Contexts:
    """The dependency contexts of one text's units, indexed by their lemmas."""

    def __init__(self, contents: Sequence[UnitContent]) -> None:
        self._sizes = np.array([len(content.context) for content in contents], np.float32)
        holders: dict[str, list[int]] = {}
        for index, content in enumerate(contents):
            for lemma in content.context:
                holders.setdefault(lemma, []).append(index)
        self._holders = {lemma: np.array(indexes) for lemma, indexes in holders.items()}

    def blend(self, lexical: Matrix, contents: Sequence[UnitContent]) -> Matrix:
        """Mixes the contexts' Jaccard similarity into the weights, unless both are empty."""
        sizes = np.array([len(content.context) for content in contents], np.float32)
        if not self._holders and not sizes.any():
            return lexical
        shared = np.zeros_like(lexical)
        for row, content in zip(shared, contents, strict=True):
            for lemma in content.context & self._holders.keys():
                row[self._holders[lemma]] += 1
        united = sizes[:, None] + self._sizes - shared
        jaccard = np.divide(shared, united, out=lexical.copy(), where=united > 0)
        return lexical + CONTEXT_SHARE * (jaccard - lexical)


def _word_count(content: UnitContent) -> int:
    return len(content.words)


def _inner_matching(table: Matrix, a: WordLayout, b: WordLayout) -> Matrix:
    """For each two units, the best matching of their words, divided by the smaller count."""
    result = np.empty((len(a.sizes), len(b.sizes)), np.float32)
    groups_b = b.by_size()
    for units_a, words_a in a.by_size():
        rows = table[words_a.T]
        for units_b, words_b in groups_b:
            # A table of words by words for each pair of units, with the pairs on the last axis.
            tables = rows[:, :, words_b.T].swapaxes(1, 2)
            tables = tables.reshape(*tables.shape[:2], -1)
            if len(tables) > tables.shape[1]:
                tables = tables.swapaxes(0, 1)
            means = matching_sums(tables) / len(tables)
            result[units_a[:, None], units_b] = means.reshape(len(units_a), len(units_b))
    return result


def matching_sums(tables: Matrix) -> Matrix:
    """The best matching's sum for each `tables[:, :, k]`, which has no more rows than columns."""
    rows, columns, count = tables.shape
    if rows == 1:
        return np.asarray(tables[0].max(axis=0))
    subsets = 2**rows
    if rows > MOST_WORDS_BY_SUBSETS or count < columns * subsets:
        each = np.moveaxis(tables, 2, 0)
        best = [table[linear_sum_assignment(table, maximize=True)].sum() for table in each]
        return np.array(best, np.float32)
    # Long texts have millions of small tables, too many to solve one by one. For all at once,
    # `sums[subset]` is the best that a subset of the rows can do with the columns so far.
    sums = np.zeros((subsets, count), np.float32)
    for column in range(columns):
        for subset in reversed(range(1, subsets)):
            for row in range(rows):
                bit = 1 << row
                if subset & bit:
                    gained = sums[subset - bit] + tables[row, column]
                    np.maximum(sums[subset], gained, out=sums[subset])
    return np.asarray(sums[-1])
